"""Fixtures for the end-to-end tests, which run the programs in DOGM_BIN_DIR."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parent.parent

# A shell ignores SIGINT for what it runs in the background, and the programs under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def repository():
    return REPOSITORY


@pytest.fixture(scope="session")
def bin_dir():
    folder = Path(os.environ.get("DOGM_BIN_DIR", REPOSITORY / "build/release/bin")).resolve()
    if not (folder / "dogm").exists():
        pytest.fail(f"there is no dogm in {folder}: build it, or set DOGM_BIN_DIR", pytrace=False)
    return folder


@pytest.fixture(scope="session")
def dogm(bin_dir):
    """dogm("run", path, status=2) runs the command, checks its exit status and returns the finished process."""

    def run(*arguments, status=0, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 600, **options}
        done = subprocess.run([bin_dir / "dogm", *map(str, arguments)], encoding="utf-8", check=False, **options)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def shared():
    """The folder of public recordings beside the checkout. A test that needs it is skipped without it."""
    folder = REPOSITORY.parent / "shared"
    if not (folder / "recordings").is_dir():
        pytest.skip(f"there are no public recordings in {folder}")
    return folder
