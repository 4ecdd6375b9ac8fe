"""The tracker."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from . import _core
from ._config import Config, own_config
from ._core import Pose
from ._errors import InputError
from ._measurements import Ego, Measurement, Twist
from ._objects import to_objects, unpack_objects
from ._results import (
    DeviceArray,
    Forecast,
    Grid,
    GridGeometry,
    Labels,
    Object,
    Overflow,
    Particles,
    PathRisks,
    PoseEstimate,
    Restart,
    SensorTiming,
    UpdateReport,
)

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._objects import ObjectArray
    from ._results import Floats

_IN_ORDER = UpdateReport(Restart.NONE, 0.0)
_LEGACY_STREAM = 1  # cudaStreamLegacy. Frameworks call it 0, which to the library means "make your own".


def _stream_address(stream: Any) -> int:
    if stream is None:
        return 0
    address = getattr(stream, "cuda_stream", getattr(stream, "ptr", None))
    if address is None:
        raise TypeError(f"stream must be a CUDA stream of CuPy or PyTorch, not {type(stream).__name__}")
    return int(address) or _LEGACY_STREAM


def _report_from(remark: tuple[int, float, tuple[int, ...]] | None) -> UpdateReport:
    return _IN_ORDER if remark is None else UpdateReport(Restart(remark[0]), remark[1], Overflow(*remark[2]))


class Tracker:
    """A dynamic occupancy grid that follows a vehicle, and the objects in it.

    Its methods release the GIL, so trackers in different threads run side by side. Threads that share a tracker take
    turns. Every result is a copy.

    Args:
        config: It is copied.
        stream: A CuPy or PyTorch stream for the CUDA back end to work on, in place of one of its own.
    """

    def __init__(self, config: Config | None = None, *, stream: Any = None) -> None:
        self._config = own_config(config)
        self._lock = threading.RLock()
        self._native = _core.Tracker(self._config._settings, _stream_address(stream))
        self._stream = stream

    def update(self, stamp: int, ego: Ego | Pose, measurements: Measurement | Iterable[Measurement]) -> UpdateReport:
        """Runs one cycle and waits for it. Without measurements it only advances time.

        Args:
            stamp: Nanoseconds, on any one clock.
            ego: The vehicle in the world at that stamp. For Ego.unknown() the tracker estimates it.
            measurements: One, or up to 16.

        Raises:
            InputError: And then nothing has changed.
        """
        with self._lock:
            remark = self._native.update(stamp, ego, measurements, True)
        return _report_from(remark)

    def enqueue(self, stamp: int, ego: Ego | Pose, measurements: Measurement | Iterable[Measurement]) -> UpdateReport:
        """Like update(), but on CUDA it returns once the cycle is on the stream.

        Host arrays may be reused on return. Arrays on the GPU are kept alive, and read later: write to them only on
        the tracker's stream, or after wait().
        """
        with self._lock:
            remark = self._native.update(stamp, ego, measurements, False)
        return _report_from(remark)

    def wait(self) -> None:
        """Waits for the updates that are enqueued, as every method that returns a result does."""
        with self._lock:
            self._native.wait()

    def reset(self) -> None:
        """Forgets the grid, the objects and the time."""
        with self._lock:
            self._native.reset()

    def reconfigure(self, config: Config) -> None:
        """Changes settings for the updates to come.

        It raises ConfigError for one that is fixed at construction, but `execution.max_points` may rise.
        """
        config = own_config(config)
        with self._lock:
            self._native.reconfigure(config._settings)
            self._config = config

    def grid(self, *layers: str) -> Grid[Floats]:
        """The layers named, or all, as NumPy arrays."""
        names = layers or _core.LAYERS
        with self._lock:
            geometry, arrays = self._native.grid(names)
            return Grid(self._native.stamp(), GridGeometry(*geometry), dict(zip(names, arrays, strict=True)))

    def device_grid(self, *layers: str) -> Grid[DeviceArray]:
        """The layers named, or all, copied within the GPU. Any stream may read them. It needs the CUDA back end."""
        names = layers or _core.LAYERS
        with self._lock:
            geometry, arrays = self._native.device_grid(names)
            return Grid(self._native.stamp(), GridGeometry(*geometry), dict(zip(names, arrays, strict=True)))

    def objects(self) -> list[Object]:
        """The confirmed objects, by rising id."""
        return to_objects(self.object_array())

    def object_array(self) -> ObjectArray:
        """The same as one structured array, with the field `stamp_ns` and then those of Object."""
        with self._lock:
            return unpack_objects(self._native.objects())

    def pose(self) -> PoseEstimate:
        """The vehicle at the last update, in the frame of the results."""
        with self._lock:
            pose, linear, angular, *rest = self._native.pose()
        return PoseEstimate(pose, Twist(linear, angular), *rest)

    def sensor_timings(self) -> list[SensorTiming]:
        """The sensors whose timing has proved to differ from what their measurements say."""
        with self._lock:
            return [SensorTiming(*row) for row in self._native.sensor_timings()]

    def labels(self, measurement: int = 0) -> Labels:
        """A label for each beam, point or detection of the measurement at that position in the last update."""
        with self._lock:
            return Labels(*self._native.labels(measurement))

    def particles(self, max_count: int) -> Particles:
        """Up to `max_count` particles, drawn in proportion to their weight."""
        with self._lock:
            return Particles(*self._native.particles(max_count))

    def forecast(self, horizons_s: Iterable[float]) -> Forecast:
        """Occupancy at the given times after `stamp`, each from 0 to 60 s."""
        horizons = tuple(map(float, horizons_s))
        with self._lock:
            geometry, occupancy, unseen = self._native.forecast(horizons)
        return Forecast(GridGeometry(*geometry), horizons, occupancy, unseen)

    def collision_probability(self, footprint: Sequence[float], times_s: Iterable[float], paths: ArrayLike) -> Floats:
        """For each path, the probability that the footprint meets something from its first waypoint to its last.

        A path that leaves what has been seen reads 0.5 or more. The arguments are those of `path_risks`.
        """
        return self.path_risks(footprint, times_s, paths).probability

    def path_risks(self, footprint: Sequence[float], times_s: Iterable[float], paths: ArrayLike) -> PathRisks:
        """The risk of each path, in its parts.

        Between two waypoints the footprint goes straight and turns evenly. To include the way from where the vehicle
        is, begin with its pose at the time 0.

        Args:
            footprint: (min_x, max_x, min_y, max_y), in the frame of the body that follows a path.
            times_s: When each waypoint is reached, after `stamp`. All paths share them.
            paths: Shape (paths, len(times_s), 3): x, y and yaw in the world.
        """
        import numpy as np

        times = tuple(map(float, times_s))
        waypoints = np.ascontiguousarray(paths, dtype=np.float64)
        if waypoints.shape[1:] != (len(times), 3):
            raise InputError(f"paths has the shape {waypoints.shape}; it must have (paths, {len(times)}, 3)")
        if len(footprint) != 4:
            raise InputError("footprint must be (min_x, max_x, min_y, max_y)")
        with self._lock:
            return PathRisks(*self._native.path_risks(footprint, times, waypoints.reshape(-1, 3)))

    @property
    def stamp(self) -> int:
        """The newest stamp so far; 0 before the first update."""
        with self._lock:
            return self._native.stamp()

    @property
    def config(self) -> Config:
        """A copy; reconfigure() applies changes."""
        return self._config.copy()

    @property
    def backend(self) -> str:
        """Which of "cuda", "cpu" and "reference" is in use."""
        return self._native.backend()

    @property
    def backend_reason(self) -> str:
        """What it runs on and, where the back end was "auto", why."""
        return self._native.backend_reason()

    @property
    def memory_bytes(self) -> int:
        """The bytes allocated for the filter, on the device for CUDA."""
        with self._lock:
            return self._native.memory_bytes()
