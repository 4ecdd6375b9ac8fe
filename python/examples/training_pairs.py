"""Turns each drive in a folder into training pairs for occupancy prediction, on a Dask cluster.

A pair's input is what the tracker knew at the time. Only its target uses hindsight.
"""

import sys
import tempfile
from collections import deque
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from reprocess import main

import dogm

STEP_S = 0.5  # From one pair to the next.
PAST_STEPS, FUTURE_STEPS = (-2, -1, 0), (1, 2, 4)
INPUTS = ("occupied", "free", "vx", "vy")
SIDE = 256  # The cells across a pair's window, which has the world's axes and the vehicle in its middle.
UNKNOWN = -1


@dataclass
class Step:
    stamp: int
    grid: dogm.Grid[NDArray[np.float32]]
    forecast: dogm.Forecast
    objects: list[dogm.Object]


def make_pair(past: list[Step], future: list[Step]) -> dict[str, Any]:
    now, cell_m = past[-1], past[-1].grid.geometry.resolution_m
    left, right, bottom, top = now.grid.geometry.extent
    origin = cell_m * (np.floor(np.array([left + right, bottom + top]) / 2 / cell_m + 0.25) - SIDE // 2)
    xs, ys = origin[:, None] + cell_m * (np.arange(SIDE) + 0.5)

    def window(layer: NDArray[np.float32], where: dogm.GridGeometry) -> NDArray[np.float32]:
        """The grid follows the vehicle by whole cells, so nothing is interpolated. Outside it, all is 0."""
        rows = np.clip((ys - where.origin_y_m) // cell_m, -1, where.rows).astype(int)
        columns = np.clip((xs - where.origin_x_m) // cell_m, -1, where.columns).astype(int)
        return np.asarray(np.pad(layer, 1)[np.ix_(rows + 1, columns + 1)], np.float32)

    inputs = [[window(step.grid.layers[name], step.grid.geometry) for name in INPUTS] for step in past]
    targets = np.full((len(future), SIDE, SIDE), UNKNOWN, np.int8)
    ids = np.zeros(targets.shape, np.uint32)
    for step, target, owner in zip(future, targets, ids, strict=True):
        target[window(step.grid.free, step.grid.geometry) >= 0.5] = 0
        target[window(step.grid.static_occupied, step.grid.geometry) >= 0.5] = 1
        for box in step.objects:
            local = (xs - box.x + 1j * (ys[:, None] - box.y)) * np.exp(-1j * box.yaw)
            owner[(2 * abs(local.real) < box.length + cell_m) & (2 * abs(local.imag) < box.width + cell_m)] = box.id
        target[owner > 0] = 1
    return {
        "stamps_ns": np.array([step.stamp for step in past + future]),
        "origin_m": origin,
        "resolution_m": np.array(cell_m),
        "past": np.array(inputs, np.float16),
        "future": targets,
        "future_ids": ids,
        "forecast": np.array([window(layer, now.forecast.geometry) for layer in now.forecast.occupancy], np.float16),
    }


def write_pairs(drive: Path, out: Path, config: dogm.Config) -> int:
    source = dogm.read(drive, config)
    tracker = dogm.Tracker(source.config)
    steps: deque[Step] = deque(maxlen=FUTURE_STEPS[-1] - PAST_STEPS[0] + 1)
    count, due = 0, 0
    for review in dogm.hindsight(source, scratch=out):
        report = tracker.update(review.stamp, review.ego, review.measurements)
        late_s = (review.stamp - due) / 1e9
        if report.restart or late_s > STEP_S / 2:  # No pair spans a break in the recording.
            steps.clear()
        if steps and late_s < -STEP_S / 10:
            continue
        due = (due if steps else review.stamp) + round(STEP_S * 1e9)
        forecast = tracker.forecast(STEP_S * step for step in FUTURE_STEPS)
        grid = tracker.grid(*INPUTS, "static_occupied")
        steps.append(Step(review.stamp, grid, forecast, dogm.to_objects(review.objects)))
        if len(steps) == steps.maxlen:
            past, future = ([steps[step - PAST_STEPS[0]] for step in some] for some in (PAST_STEPS, FUTURE_STEPS))
            np.savez_compressed(out / f"pair_{count:06}.npz", **make_pair(past, future))
            count += 1
    return count


def job(drive: Path, out: Path, config: dogm.Config, overwrite: bool) -> str:
    """The pairs get their names once all are written."""
    earlier = list(out.glob(f"pair_{'[0-9]' * 6}.npz"))
    if earlier and not overwrite:
        raise dogm.InputError(f"{str(out)!r} holds earlier pairs; replace them with --overwrite")
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out) as partial:
        count = write_pairs(drive, Path(partial), config)
        for path in earlier:
            path.unlink()
        for path in list(Path(partial).iterdir()):
            path.rename(out / path.name)
    return f"{count} pairs"


if __name__ == "__main__":
    sys.exit(main(job, __doc__))
