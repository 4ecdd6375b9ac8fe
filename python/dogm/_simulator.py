"""A scenario whose vehicle you steer."""

import os
from dataclasses import dataclass

from . import _core
from ._config import Config, StrPath, own_config
from ._measurements import Ego
from ._source import Source, ego_from


@dataclass(frozen=True)
class Goal:
    """Where a scenario wants its vehicle to go."""

    x_m: float
    y_m: float
    speed_mps: float  # The most that it may drive.


@dataclass(frozen=True)
class Contact:
    """The moment at which the vehicle began to touch a body."""

    stamp: int
    object: int  # The id of a TrueObject, or 0 for scenery.
    speed_mps: float  # The vehicle's own, forward.


class Simulator(Source):
    """A scenario that is simulated one update at a time, as it is read. The vehicle follows its path until steer().

    Args:
        scenario: A built-in scenario or a scenario file.
        config: Settings that override the scenario's own, as for read().
    """

    _native: _core.Simulator

    def __init__(self, scenario: StrPath, config: Config | None = None) -> None:
        super().__init__(_core.Simulator(os.fsencode(scenario), own_config(config)._settings))

    def steer(self, speed_mps: float, turn_rate_radps: float) -> None:
        """Holds this speed and turn rate from `steered_at` until the next call. A positive rate turns left."""
        with self._lock:
            self._native.steer(speed_mps, turn_rate_radps)

    @property
    def steered_at(self) -> int:
        """The stamp at which a command given now takes effect: once the sweeps that were read have ended."""
        with self._lock:
            return self._native.steered_at()

    def ego_at(self, stamp: int) -> Ego:
        """What odometry reports at any stamp. After `steered_at`, it assumes no further command."""
        with self._lock:
            return ego_from(*self._native.ego_at(stamp))

    @property
    def contacts(self) -> list[Contact]:
        """From the first command to the last update. Nothing gives way: the vehicle passes through what it touches."""
        with self._lock:
            return [Contact(*row) for row in self._native.contacts()]

    @property
    def goal(self) -> Goal | None:
        """The scenario's, if it has one. Getting there, and stopping there, is left to you."""
        goal = self._native.goal()
        return None if goal is None else Goal(*goal)

    @property
    def radius_m(self) -> float:
        """Of a circle about the vehicle's origin that holds the outline by which contacts are counted."""
        return self._native.radius_m()
