"""A grid as a Matplotlib figure, in the colours of the viewer and the saved pictures."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from . import _core

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ._results import Floats, Grid, Object

_INK = "white"
_WHEEL_PIXELS = 128


def plot(
    grid: Grid[Floats],
    objects: Iterable[Object] = (),
    *,
    ax: Axes | None = None,
    full_speed_mps: float = 5.0,
    color_blind: bool = False,
) -> Axes:
    """Draws a grid in world coordinates, and objects as boxes with their ids and a second's travel. Needs Matplotlib.

    Unknown space is darkest, free space lighter and what stands near white. What moves has the colour of its
    velocity, for which the wheel in the corner is the legend.

    Args:
        grid: From Tracker.grid(), with the layers occupied, free, dynamic, vx and vy.
        ax: Where to draw. None makes a new figure.
        full_speed_mps: The speed at the wheel's rim. Slower things are paler.
        color_blind: A palette that red-green colour blindness leaves apart.
    """
    if not full_speed_mps > 0:
        raise ValueError(f"full_speed_mps must be above 0, not {full_speed_mps}")
    colors = _core.grid_colors(grid.occupied, grid.free, grid.dynamic, grid.vx, grid.vy, full_speed_mps, color_blind)
    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(figsize=(8, 8), layout="constrained")
    ax.imshow(colors, extent=grid.geometry.extent)
    ax.set(xlabel="x (m)", ylabel="y (m)", autoscale_on=False)
    for item in objects:
        _draw_object(ax, item)

    legend = ax.inset_axes((0.87, 0.02, 0.11, 0.11))
    legend.imshow(_core.color_wheel(_WHEEL_PIXELS, color_blind))
    legend.set_title(f"{full_speed_mps:g} m/s", color=_INK, fontsize="small", pad=2)
    legend.set_axis_off()
    return ax


def _draw_object(ax: Axes, item: Object) -> None:
    cos, sin = math.cos(item.yaw), math.sin(item.yaw)
    corners = [(a * item.length / 2, b * item.width / 2) for a, b in ((1, 1), (-1, 1), (-1, -1), (1, -1))]
    xs = [item.x + along * cos - across * sin for along, across in corners]
    ys = [item.y + along * sin + across * cos for along, across in corners]
    ax.fill(xs, ys, fill=False, edgecolor=_INK, linewidth=0.8)
    ax.quiver(item.x, item.y, item.vx, item.vy, color=_INK, angles="xy", scale_units="xy", scale=1, width=0.002)
    ax.text(max(xs), max(ys), str(item.id), color=_INK, fontsize="small", clip_on=True)
