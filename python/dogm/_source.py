"""Recordings and simulated scenarios, as `dogm run` opens them. Their remarks go to the logger "dogm"."""

import json
import os
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import _core
from ._config import Config, StrPath, own_config
from ._errors import InputError
from ._measurements import Ego, Measurement, Twist


@dataclass(frozen=True)
class TrueObject:
    """A simulated body that moves at some time, as it truly is."""

    id: int
    x: float
    y: float
    yaw: float
    length: float
    width: float
    vx: float
    vy: float


@dataclass(frozen=True, eq=False)
class Update:
    """The arguments of one Tracker.update(), and for a scenario the truth behind them."""

    stamp: int
    ego: Ego
    measurements: list[Measurement]
    truth: list[TrueObject] | None = None


def ego_from(pose: _core.Pose | None, twist: tuple[Any, Any] | None) -> Ego:
    return Ego(pose, None if twist is None else Twist(*twist))


class Source(Iterator[Update]):
    """The updates of a recording or scenario, once, in order. read() makes one."""

    def __init__(self, native: _core.Source) -> None:
        self._native = native
        self._lock = threading.Lock()

    def __next__(self) -> Update:
        with self._lock:
            fields = self._native.next()
        if fields is None:
            raise StopIteration
        stamp, ego, measurements, rows = fields
        return Update(stamp, ego_from(*ego), measurements, None if rows is None else [TrueObject(*row) for row in rows])

    @property
    def config(self) -> Config:
        """The settings to track it with: a scenario's own, then those given to read()."""
        return Config(None, dict(self._native.settings().choices()))

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        with self._lock:
            return self._native.progress()

    @property
    def skipped(self) -> int:
        """The measurements dropped so far, for want of a pose or for coming too late."""
        with self._lock:
            return self._native.skipped()

    @property
    def world_frame(self) -> str:
        """Empty before the first update."""
        with self._lock:
            return self._native.world_frame()

    def sensor_name(self, sensor_id: int) -> str:
        """The topic or name behind the `sensor_id` of a measurement that has been read."""
        with self._lock:
            return self._native.sensor_name(sensor_id)


def scenarios() -> list[str]:
    """The names of the built-in scenarios. So are "random-N", "rough-N" and "crossing-N", for any whole number N."""
    return _core.scenarios()


def read(recording: StrPath, config: Config | None = None) -> Source:
    """Opens a recording, a scenario file or a built-in scenario, and streams it.

    Args:
        recording: Anything that `dogm run` takes.
        config: Its `input.*` and `sensors.*` choose the topics, frames and sensor models.
    """
    return Source(_core.Source(os.fsencode(recording), own_config(config)._settings))


def run(
    recording: StrPath,
    out: StrPath,
    config: Config | None = None,
    *,
    save: str | Iterable[str] = (),
    overwrite: bool = False,
    hindsight: bool = False,
    horizons_s: Iterable[float] = (),
) -> dict[str, Any]:
    """Does what `dogm run RECORDING --out OUT` does, without the GIL. If it raises, it has left no results.

    Args:
        save: Any of "cells", "grids", "forecast", "labels", "semantickitti", "images", "mcap" and "map".
        overwrite: Replace earlier results in `out`, once the new ones are whole.
        hindsight: Use the whole recording for objects and labels. The map always does.
        horizons_s: How far ahead the saved forecasts look, in place of 0.5, 1 and 2 s.

    Returns:
        The content of summary.json.
    """
    if not os.fspath(out):
        raise InputError("out must name a folder")
    kinds = save.split(",") if isinstance(save, str) else list(save)
    read(recording, config)._native.run(os.fsencode(out), kinds, overwrite, hindsight, tuple(map(float, horizons_s)))
    summary: dict[str, Any] = json.loads(Path(out, "summary.json").read_text("utf-8"))
    return summary
