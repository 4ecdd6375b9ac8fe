"""These tests run against the installed wheel, in the environment that scripts/test-python makes."""

import subprocess
import sys
from pathlib import Path

import pytest

import dogm

# Small enough that a recording takes a second or so.
QUICK = {"filter.particles": 10_000, "grid.resolution_m": 0.4, "execution.threads": 1}


@pytest.fixture(scope="session")
def command():
    """Runs the `dogm` command that the wheel brought."""

    def run(*arguments, status=0):
        program = Path(sys.executable).with_name("dogm")
        done = subprocess.run([program, *map(str, arguments)], capture_output=True, encoding="utf-8", check=False)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def config():
    return dogm.Config(None, QUICK)


@pytest.fixture(scope="session")
def recording(command, tmp_path_factory):
    """A bag from two radars and its settings, as (bag, config file)."""
    folder = tmp_path_factory.mktemp("recording")
    command("simulate", "two-radars", "--out", folder)
    config = dogm.Config.load(folder / "config.yaml")
    for key, value in QUICK.items():
        config[key] = value
    (folder / "quick.yaml").write_text(config.to_yaml(), "utf-8")
    return next(folder.glob("*.mcap")), folder / "quick.yaml"
