"""The wheel as a user meets it: its examples, its command, its types and what it needs of the system."""

import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import numpy as np
import pytest

import dogm

# What the manylinux standard lets a wheel expect of any system.
SYSTEM_LIBRARIES = {"libc", "libm", "libdl", "librt", "libpthread", "libgcc_s", "libstdc++", "libz"}


def python(*arguments, cwd, status=0):
    done = subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def test_the_readmes_example_runs(repository, tmp_path):
    (code,) = re.findall(r"^```python\n(.*?)^```$", (repository / "README.md").read_text("utf-8"), re.DOTALL | re.M)
    assert re.search(r"object \d+ at .* m/s", python("-c", code, cwd=tmp_path).stdout)


def test_the_example_with_its_own_scans_finds_the_walker(repository, tmp_path):
    printed = python(repository / "python/examples/own_scans.py", cwd=tmp_path).stdout
    assert float(printed.split()[0]) == pytest.approx(1, abs=0.3)
    assert (tmp_path / "grid.png").read_bytes().startswith(b"\x89PNG")


def test_on_two_dask_workers_a_bad_recording_fails_alone(repository, recording, tmp_path):
    bag, config_file = recording
    (tmp_path / "in").mkdir()
    for name in ("a.mcap", "c d.mcap"):
        shutil.copy(bag, tmp_path / "in" / name)
    (tmp_path / "in/b.mcap").write_bytes(b"no recording")
    script = repository / "python/examples/reprocess.py"
    done = python(script, "in", "out", "--workers", "2", "--config", config_file, cwd=tmp_path, status=1)
    assert "2 of 3 recordings done" in done.stdout
    assert re.search(r"'b.mcap' failed: .*b.mcap", done.stderr)

    dogm.run(bag, tmp_path / "alone", dogm.Config.load(config_file))
    results = {path.parent.name: path.read_bytes() for path in tmp_path.glob("out/*/objects.csv")}
    assert results == dict.fromkeys(["a.mcap", "c d.mcap"], (tmp_path / "alone/objects.csv").read_bytes())


def test_the_training_pairs_show_a_car_where_it_was_and_where_it_will_be(repository, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/car.yaml").write_text(
        "format_version: 2\nduration_s: 4.1\ntracker: {filter: {particles: 5000}, grid: {size_x_m: 60, size_y_m: 60}}\n"
        "ego: {speed_mps: 3}\nsensors: [{type: laser, rate_hz: 10, fov_deg: 360}]\n"
        "walls: [{points: [[-30, 12], [40, 12]]}]\nobjects: [{type: car, at: [-8, 6], speed_mps: 6}]\n"
    )
    script = repository / "python/examples/training_pairs.py"
    assert "'car.yaml': 3 pairs" in python(script, "in", "out", "--workers", "1", cwd=tmp_path).stdout
    pair = np.load(tmp_path / "out/car.yaml/pair_000002.npz")
    assert pair["past"].shape == (3, 4, 256, 256)
    assert pair["future"].shape == pair["future_ids"].shape == pair["forecast"].shape == (3, 256, 256)

    def mean_x(cells):
        return pair["origin_m"][0] + (np.nonzero(cells)[1].mean() + 0.5) * pair["resolution_m"]

    times_s = 2 + np.array([-1, -0.5, 0, 0.5, 1, 2])
    cars = [(occupied > 0.5) & (vx > 3) for occupied, _, vx, _ in pair["past"]] + list(pair["future_ids"] == 1)
    np.testing.assert_allclose([mean_x(car) for car in cars], -8 + 6 * times_s, atol=1.2)
    assert (pair["future"][pair["future_ids"] == 1] == 1).all()
    assert set(np.unique(pair["future"])) == {-1, 0, 1}


def test_the_crowd_example_gets_to_its_goal(repository, tmp_path):
    assert "at the goal" in python(repository / "python/examples/crowd.py", cwd=tmp_path).stdout


def test_the_command_has_the_packages_version_and_its_own_exit_status(command):
    assert metadata.version("dogm") == dogm.__version__
    assert dogm.__version__ in command("--version").stdout
    assert "missing.bag" in command("run", "missing.bag", status=2).stderr


def test_it_brings_every_library_that_a_bare_system_lacks():
    package = Path(dogm.__file__).parent
    assert package.is_relative_to(sys.prefix)
    for binary in (dogm._core.__file__, package / "bin/dogm"):
        found = re.findall(r"(lib[^./]+)\S* => (\S+)", subprocess.check_output(["ldd", binary], text=True))
        from_the_system = {name for name, path in found if not Path(path).resolve().is_relative_to(package.parent)}
        assert {"libc"} <= from_the_system <= SYSTEM_LIBRARIES


def test_the_package_and_its_examples_pass_a_strict_type_check(repository, tmp_path):
    for source in (Path(dogm.__file__).parent, repository / "python/examples"):
        shutil.copytree(source, tmp_path / source.name, ignore=shutil.ignore_patterns("bin", "*.so"))
    (tmp_path / "wrong.py").write_text("import dogm\ndogm.Tracker().objects()[0].speed\n", "utf-8")
    (tmp_path / "mypy.ini").write_text("[mypy]\nstrict = true\n[mypy-dask.*]\nfollow_imports = skip\n", "utf-8")
    errors = python("-m", "mypy", "--no-error-summary", "dogm", "examples", "wrong.py", cwd=tmp_path, status=1).stdout
    assert errors == 'wrong.py:2: error: "Object" has no attribute "speed"  [attr-defined]\n'


def test_the_stub_names_what_the_extension_has():
    stub = Path(dogm.__file__).with_name("_core.pyi").read_text("utf-8")
    owners = [dogm._core, *(value for value in vars(dogm._core).values() if isinstance(value, type))]
    names = {name for owner in owners for name in vars(owner) if name[0] != "_"}
    assert names == set(re.findall(r"^(?: *def |class )?([a-zA-Z]\w*)[(:]", stub, re.M))
