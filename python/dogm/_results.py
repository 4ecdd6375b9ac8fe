"""What comes out of a tracker. Each result owns its values. Positions and velocities are in the world frame."""

from __future__ import annotations

import enum
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

if TYPE_CHECKING:  # The `dogm` command imports this package, and should not wait for NumPy.
    import numpy as np
    from numpy.typing import NDArray

    Floats = NDArray[np.float32]


class DeviceArray(Protocol):
    """Float32 values on the GPU, for `cupy.from_dlpack` or `torch.from_dlpack`."""

    def __dlpack__(self, **options: Any) -> Any: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...


class Restart(enum.IntEnum):
    """Why an update began with an empty grid."""

    NONE = 0
    TIME_JUMP = 1
    POSE_JUMP = 2


@dataclass(frozen=True)
class UpdateReport:
    restart: Restart
    lag_s: float  # How far the update's stamp lies behind the newest one so far.


@dataclass(frozen=True)
class Object:
    """Something that moves or has moved: a box around (x, y), whose length points along yaw."""

    id: int
    x: float
    y: float
    yaw: float
    length: float
    width: float
    vx: float
    vy: float
    var_vx: float
    var_vy: float
    cov_vxvy: float
    age_s: float  # Since it was first seen.
    unseen_s: float  # Since it was last seen; above 0 while it coasts.
    confidence: float  # From 0 to 1.


class PointClass(enum.IntEnum):
    IGNORED = 0  # Invalid, without a return, on the vehicle, overhead or outside the grid.
    GROUND = 1
    STATIC = 2
    MOVING = 3


@dataclass(frozen=True, eq=False)
class Labels:
    """The verdict on each beam, point or detection. `kind` holds values of PointClass."""

    kind: NDArray[np.uint8]
    vx: Floats
    vy: Floats


@dataclass(frozen=True, eq=False)
class Particles:
    """Hypotheses of the filter, for display. `evidence`, from 0 to 1, is how well the motion has been borne out."""

    x: NDArray[np.float64]
    y: NDArray[np.float64]
    vx: Floats
    vy: Floats
    evidence: Floats


@dataclass(frozen=True)
class GridGeometry:
    """Where a grid lies. Arrays are indexed [row, column]; rows run along the world's y and columns along its x."""

    columns: int
    rows: int
    resolution_m: float
    origin_x_m: float  # The outer corner of cell [0, 0].
    origin_y_m: float

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """The least and greatest x, then y, as `imshow(layer, origin="lower", extent=...)` takes them."""
        x, y = self.origin_x_m, self.origin_y_m
        return x, x + self.columns * self.resolution_m, y, y + self.rows * self.resolution_m

    def index_at(self, x_m: float, y_m: float) -> tuple[int, int]:
        """The [row, column] of the cell that holds a world position. Outside the grid it raises IndexError."""
        row, column = (y_m - self.origin_y_m) / self.resolution_m, (x_m - self.origin_x_m) / self.resolution_m
        if not (0 <= row < self.rows and 0 <= column < self.columns):
            raise IndexError(f"({x_m}, {y_m}) is outside the grid, whose extent is {self.extent}")
        return int(row), int(column)


Array = TypeVar("Array")


class _Layer:
    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, grid: Grid[Array], owner: type | None = None) -> Array:
        if self._name not in grid.layers:
            raise AttributeError(f"the layer {self._name} was not asked for; this grid has {', '.join(grid.layers)}")
        return grid.layers[self._name]


@dataclass(frozen=True, eq=False)
class Grid(Generic[Array]):
    """A copy of the grid at one stamp. Each layer has the shape (rows, columns).

    Attributes:
        layers: Those that were asked for, by name. Each is an attribute too.
        occupied: Mass for "occupied". What `occupied + free` lacks of 1 is unknown.
        dynamic: From 0 to 1. At 0.5 and above, what occupies the cell moves.
        vx: With `vy`, the velocity over ground; `var_vx`, `var_vy` and `cov_vxvy` are its covariance.
        measured_occupied: With `measured_free`, what the last update's sensors alone said.
    """

    stamp: int
    geometry: GridGeometry
    layers: dict[str, Array]

    occupied = _Layer()
    free = _Layer()
    dynamic = _Layer()
    vx = _Layer()
    vy = _Layer()
    var_vx = _Layer()
    var_vy = _Layer()
    cov_vxvy = _Layer()
    measured_occupied = _Layer()
    measured_free = _Layer()


@dataclass(frozen=True, eq=False)
class Forecast:
    """`occupancy[horizon, row, column]` is the probability that the cell is occupied then."""

    geometry: GridGeometry
    horizons_s: tuple[float, ...]
    occupancy: Floats
