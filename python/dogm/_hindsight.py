"""Objects and labels that use a whole recording."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import _core
from ._config import Config, StrPath, own_config
from ._measurements import Ego, Measurement
from ._objects import unpack_objects
from ._results import Labels
from ._source import Source, Update, ego_from

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ._objects import ObjectArray


@dataclass(frozen=True, eq=False)
class Review:
    """An update, and what is known of it in the end.

    Attributes:
        ego: The pose and the twist that the tracker used, also where it had to estimate them.
        objects: A structured array, as from Tracker.object_array().
        labels: One for each measurement.
        points: For each measurement, shape (N, 3): its returns in the world, de-skewed. NaN where there is none.
    """

    stamp: int
    ego: Ego
    measurements: list[Measurement]
    objects: ObjectArray
    labels: list[Labels]
    points: list[NDArray[np.float64]]


def hindsight(updates: Iterable[Update], config: Config | None = None, *, scratch: StrPath = "") -> Iterator[Review]:
    """Tracks all the updates forwards and then backwards, and then yields a Review of each, in order.

    Args:
        updates: From read(), or your own. Their arrays are in host memory. They are copied, so you may reuse them.
        config: By default that of a Source, and else the preset "road".
        scratch: The folder in which the measurements wait meanwhile, in place of the system's temporary folder.
    """
    if isinstance(updates, str | os.PathLike):
        raise TypeError("hindsight() takes updates; open a recording with dogm.read()")
    settings = updates.config if config is None and isinstance(updates, Source) else own_config(config)
    native = _core.Hindsight(settings._settings, os.fsencode(scratch))
    for update in updates:
        native.record(update.stamp, update.ego, update.measurements)
    native.look_back()
    return (
        Review(stamp, ego_from(*ego), measurements, unpack_objects(objects), [Labels(*it) for it in labels], points)
        for stamp, ego, measurements, objects, labels, points in iter(native.next, None)
    )
