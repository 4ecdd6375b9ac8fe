"""Fixtures that read a recording: `read` shows what the tracker is given, `track` what `dogm run` makes of it."""

import itertools
import json
import subprocess
from dataclasses import dataclass, field

import numpy as np
import pytest
import recording_kit as kit


@dataclass
class Reading:
    updates: list
    skipped: int
    said: str = field(compare=False)

    @property
    def stamps(self):
        return [update["stamp"] for update in self.updates]

    @property
    def measurements(self):
        return [measurement for update in self.updates for measurement in update["measurements"]]

    def column(self, name):
        return np.array([measurement[name] for measurement in self.measurements])

    def sensor_poses(self):
        def square(rows):
            return np.vstack([np.reshape(rows, (3, 4)), [0, 0, 0, 1]])

        return np.array([square(each["pose"]) @ square(each["measurements"][-1]["mount"]) for each in self.updates])

    def assert_follows_the_drive(self, times=None, world=None):
        """Each scan is there, with the sensor where it was."""
        times = kit.scan_times() if times is None else times
        assert self.stamps == [kit.nanoseconds(t) for t in times]
        world = np.eye(4) if world is None else world
        expected = [world @ kit.vehicle_at(t) @ kit.matrix(*kit.MOUNT) for t in times]
        np.testing.assert_allclose(self.sensor_poses(), expected, rtol=0, atol=2e-4)


@dataclass
class Tracking:
    cells: str
    objects: str
    summary: dict = field(compare=False)
    said: str = field(compare=False)


@pytest.fixture
def as_file(tmp_path):
    """A path as it is, or a list of messages as a ROS 1 bag."""
    numbers = itertools.count()
    return lambda source: (
        kit.write_bag(tmp_path / f"{next(numbers)}.bag", source) if isinstance(source, list) else source
    )


@pytest.fixture
def read(bin_dir, as_file):
    def run(source, *settings):
        command = [bin_dir / "dump_updates", as_file(source), *settings]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, timeout=600)
        assert done.returncode == 0, done.stderr
        *updates, end = map(json.loads, done.stdout.splitlines())
        return Reading(updates, end["skipped"], done.stderr)

    return run


SMALL_TRACKER = ["--backend", "cpu", "--threads", 1, "--size", 32, "--resolution", 0.5, "--particles", 2000]


@pytest.fixture
def track(dogm, as_file, tmp_path):
    numbers = itertools.count()

    def run(source, *arguments, cells=True):
        out = tmp_path / f"out{next(numbers)}"
        save = ["--save", "cells"] if cells else []
        done = dogm("run", as_file(source), "--out", out, *save, *SMALL_TRACKER, *arguments)
        table = (out / "cells.csv").read_text() if cells else ""
        summary = json.loads((out / "summary.json").read_text())
        return Tracking(table, (out / "objects.csv").read_text(), summary, done.stderr)

    return run


@pytest.fixture
def refused(dogm, as_file):
    """The error of a run that ends with the status for bad input."""
    return lambda source, *arguments, **options: (
        dogm("run", as_file(source), *SMALL_TRACKER, *arguments, status=2, **options).stderr
    )
