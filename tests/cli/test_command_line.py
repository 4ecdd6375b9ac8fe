"""What the command takes and what it prints."""

import contextlib
import json
import os
import pty
import re
import subprocess

import pytest
import walker_bag
import yaml
from walker_bag import OPTIONS

STEERING = '\x1b]0;title\x07\x1b[31m"a,b"\u202e'


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Usage"),
        (["track"], "track"),
        (["run"], "INPUT"),
        (["run", "no/such.bag"], "no/such.bag"),
        (["run", "BAG", "--colour"], "--colour"),
        (["run", "BAG", "--out", ""], "empty"),
        (["run", "BAG", "--save", "cells"], "--out"),
        (["run", "BAG", "--out", "out", "--save", "cells,video"], "images,mcap,map, not 'video'"),
        (["run", "BAG", "--preset", "sea"], "road, indoor or paper"),
        (["run", "BAG", "--backend", "gpu"], "auto, cuda, cpu, reference"),
        (["run", "BAG", "--resolution", "0,2"], "--resolution: grid.resolution_m must be a number from"),
        (["run", "BAG", "--particles", "-5"], "--particles: filter.particles must be a whole number from"),
        (["run", "BAG", "--size", "90000"], "cells a side"),
        (["run", "BAG", "--transform", "a b 1 2"], "--transform"),
        (["run", "BAG", "--times", "t.txt", "--rate", "10"], "not both"),
        (["run", "BAG", "--set", "grid.resolution_m"], "KEY=VALUE"),
        (["run", "BAG", "--config", "none.yaml"], "'none.yaml': No such file"),
        (["run", "BAG", "--config", "."], "Is a directory"),
        (["config", "--config", "/dev/zero"], "over 1 MiB"),
        (["info", "no/such.bag"], "no/such.bag"),
    ],
)
def test_bad_arguments_give_status_2_and_the_cause(dogm, short_bag, tmp_path, arguments, cause):
    done = dogm(*[short_bag if word == "BAG" else word for word in arguments], status=2, cwd=tmp_path)
    assert cause in done.stderr
    assert done.stdout == ""
    assert list(tmp_path.iterdir()) == []


def test_a_missing_gpu_is_a_failure_at_run_time(dogm, short_bag):
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    reason = re.search(r"cuda    none: (.+)", dogm("devices", env=hidden).stdout)[1]
    assert reason in dogm("run", short_bag, "--backend", "cuda", *OPTIONS, env=hidden, status=1).stderr
    assert "back end: cpu" in dogm("run", short_bag, *OPTIONS, env=hidden).stderr


def test_a_run_ends_with_its_timing_and_writes_nothing_unasked(dogm, short_bag, tmp_path):
    report = dogm("run", short_bag, *OPTIONS, cwd=tmp_path).stdout
    assert re.search(r"^start-up +[\d.]+ ms$", report, re.M)
    assert re.search(r"^cycle +min [\d.]+ +mean [\d.]+ +median [\d.]+ +p99 [\d.]+ +max [\d.]+ ms$", report, re.M)
    assert list(tmp_path.iterdir()) == []


def test_a_terminal_gets_one_progress_line_that_replaces_itself(bin_dir, tmp_path):
    bag = walker_bag.write(tmp_path / "long.bag", range(500))
    screen, terminal = pty.openpty()
    command = [bin_dir / "dogm", "run", bag, "--preset", "indoor", "--backend", "reference"]
    with subprocess.Popen(command, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):
            while shown.count(b"\r\x1b[K") < 3:
                shown += os.read(screen, 4096)
        process.kill()
    os.close(screen)
    assert re.search(rb"(\r\x1b\[K *\d+%  update \d+ [^\n\r]*){2}", shown)


def test_a_clock_that_jumps_back_is_reported(dogm, tmp_path):
    bag = walker_bag.write(tmp_path / "loop.bag", [*range(100, 105), *range(5)])
    assert "starts afresh" in dogm("run", bag, "--out", tmp_path, *OPTIONS).stderr
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (summary["updates"], summary["restarts"]) == (10, 1)


def test_info_shows_topics_rates_and_frames(dogm, bag):
    shown = dogm("info", bag).stdout
    assert re.search(r"^/scan +sensor_msgs/(msg/)?LaserScan +20 +10.0 Hz +laser +scan$", shown, re.M)
    assert "odom\n  base_link (10.0 Hz)\n    laser (static: 0 0 0.25 0 0 0)\n" in shown
    assert "1.900 s, from 1700000000.123456789" in shown


def test_names_from_a_recording_and_file_names_stay_text(dogm, tmp_path):
    path = tmp_path / os.fsdecode(STEERING.encode() + b"\xff.bag")
    walker_bag.write(path, range(3), topic="/" + STEERING, world="wörld" + STEERING)
    out = tmp_path / STEERING
    runs = [dogm("info", path), dogm("run", path, "--out", out, *OPTIONS), dogm("run", path, "--topic", "x", status=2)]
    for done in runs:
        shown = done.stdout + done.stderr
        assert r"\x1b]0;title\x07" in shown
        assert shown.replace("\n", "").isprintable()
    summary = json.loads((out / "summary.json").read_bytes().decode("utf-8"))
    assert summary["world_frame"] == "wörld" + STEERING
    assert summary["input"].endswith(STEERING + "\ufffd.bag")


def test_config_prints_plain_yaml_that_loads_back(dogm, tmp_path):
    options = ["--preset", "indoor", "--size", "30", "--stationary", "--topic", 'a "b": #c', "--topic", "[d,e]"]
    options += ["--transform", "a b -1 0 0 0 0 0", "--set", "filter.free_persistence_per_s=1e-5"]
    options += ["--set", "sensors./front.scan.free_mass=0.5", "--set", "sensors.front.filters=[rcs -5 inf]"]
    printed = dogm("config", *options).stdout
    config = yaml.safe_load(printed)
    assert (config["format_version"], config["preset"]) == (2, "indoor")
    assert config["grid"] == {"resolution_m": 0.1, "size_x_m": 30, "size_y_m": 30}
    assert config["filter"]["free_persistence_per_s"] == 1e-5
    assert config["input"]["topics"] == ['a "b": #c', "[d,e]"]
    assert config["input"]["stationary"] is True
    assert config["sensors"] == {"front": {"filters": ["rcs -5 inf"], "scan": {"free_mass": 0.5}}}
    (tmp_path / "config.yaml").write_text(printed)
    assert dogm("config", "--config", tmp_path / "config.yaml").stdout == printed


def test_flags_override_set_which_overrides_the_file_which_overrides_the_preset(dogm, tmp_path):
    (tmp_path / "c.yaml").write_text("preset: road\nexecution: {seed: 2, threads: 2, device: 2}\n")
    options = ["--seed", "4", "--set", "execution.seed=3", "--set", "execution.threads=3", "--preset", "indoor"]
    config = yaml.safe_load(dogm("config", *options, "--config", tmp_path / "c.yaml").stdout)
    assert [config["execution"][key] for key in ("seed", "threads", "device")] == [4, 3, 2]
    assert config["grid"]["resolution_m"] == 0.1


def test_a_sensor_s_section_reaches_the_recording(dogm, short_bag, tmp_path):
    dogm("run", short_bag, "--out", tmp_path, "--set", "sensors./scan.time_offset_s=0.05", *OPTIONS)
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert summary["first_stamp_ns"] == walker_bag.START_NS + 50_000_000
