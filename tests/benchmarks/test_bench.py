"""`dogm bench` and its report. The sizes are cut down, and no test depends on how long anything takes."""

import json
import re
import shutil
import subprocess
import sys

import pytest

QUICK = ["--size", "small", "--particles", 20000, "--updates", 3]
CPU = ["--backend", "cpu", "--threads", 1]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("results")


@pytest.fixture(scope="module")
def bench(dogm, folder):
    def run(name, *arguments):
        path = folder / f"{name}.json"
        done = dogm("bench", *arguments, "--json", path)
        return json.loads(path.read_text("utf-8")) | {"printed": done.stdout}

    return run


@pytest.fixture(scope="module")
def sizes(bench):
    return bench("sizes", *QUICK, "--backend", "cpu,reference", "--threads", 1, "--primitives")


@pytest.fixture(scope="module")
def suites(bench):
    report = bench("suites", *QUICK, *CPU, "--suite", "sweep,extremes,trackers,soak")
    return {(row["suite"], row["workload"]): row for row in report["results"]}


def test_the_json_has_the_keys_of_a_summary(dogm, sizes, tmp_path):
    dogm("run", "four-vehicles", "--particles", 1000, "--out", tmp_path)
    assert json.loads((tmp_path / "summary.json").read_text()).keys() <= sizes.keys()
    assert (sizes["backend"], sizes["updates"], sizes["config"]["filter"]["particles"]) == ("cpu", 3, 20000)
    times = sizes["update_ms"]
    assert 0 < times["min"] <= times["median"] <= times["p99"] <= times["max"]


def test_the_cpu_is_checked_and_stated_as_a_ratio_to_reference(sizes):
    reference, cpu = (row for row in sizes["results"] if row["suite"] == "sizes")
    assert (reference["backend"], cpu["backend"], cpu["threads"]) == ("reference", "cpu", 1)
    assert cpu["difference_from_reference"] == 0
    assert cpu["times_reference"] == pytest.approx(reference["update_ms"]["median"] / cpu["update_ms"]["median"])
    assert {"init_ms", "first_update_ms", "second_update_ms", "paced_ms", "without_objects_ms"} <= cpu.keys()
    assert re.search(r"small +cpu x1 ", sizes["printed"])


def test_a_stages_share_follows_from_its_traffic_and_the_copy_bandwidth(sizes):
    cpu, limits = sizes["results"][1:]
    assert all(limits[f"{name}_per_s"] > 0 for name in ("copy_bytes", "random", "sum", "scan", "sort"))
    assert cpu["bandwidth_share"].keys() == {"measurement", "weights", "particles", "cells"}
    moved = cpu["bandwidth_share"]["particles"] * limits["copy_bytes_per_s"] * cpu["stage_ms"]["particles"] / 1000
    assert moved / cpu["particles"] == pytest.approx(44)


@pytest.mark.parametrize(
    ("size", "particles", "cells"),
    [("small", 300_000, 250**2), ("demo", 3_000_000, 250**2), ("paper", 2_000_000, 1200**2)],
)
def test_the_sizes_are_those_of_the_literature(dogm, tmp_path, size, particles, cells):
    scenario = tmp_path / "brief.yaml"
    scenario.write_text("format_version: 1\nduration_s: 0.2\nsensors: [{type: laser}]\n")
    dogm("bench", scenario, "--size", size, *CPU, "--updates", 1, "--json", tmp_path / "out.json")
    (row,) = json.loads((tmp_path / "out.json").read_text())["results"]
    assert (row["particles"], row["cells"]) == (particles, cells)


def test_the_sweep_reaches_ten_times_the_size(suites):
    base, tenfold = suites["sweep", "small"], suites["sweep", "both x10"]
    assert tenfold["particles"] == 10 * base["particles"]
    assert tenfold["cells"] == pytest.approx(10 * base["cells"], rel=0.01)
    assert tenfold["memory_ratio"] == pytest.approx(tenfold["memory_bytes"] / base["memory_bytes"])


def test_the_extremes_put_the_particles_where_they_say(suites):
    assert suites["extremes", "empty world"]["fullest_cell_share"] == 0
    assert suites["extremes", "one cell"]["fullest_cell_share"] > 0.9
    assert 0 < suites["extremes", "every cell"]["fullest_cell_share"] < 0.01


def test_several_trackers_run_at_once(suites):
    assert [row["trackers"] for (suite, _), row in suites.items() if suite == "trackers"] == [1, 2, 4, 8]


def test_the_soak_ends_a_thousand_kilometres_on_as_accurate_as_it_began(suites):
    start, end = suites["soak", "small at the start"], suites["soak", "small at the end"]
    assert end["distance_km"] == pytest.approx(1000, abs=1)
    assert (end["restarts"], end["updates"], end["memory_bytes"]) == (0, 2 * start["updates"], start["memory_bytes"])
    assert start["moving_recall"] > 0.5
    assert end["moving_recall"] == pytest.approx(start["moving_recall"], abs=0.05)


def test_a_recording_is_timed_but_has_no_accuracy(dogm, tmp_path):
    dogm("simulate", "four-vehicles", "--out", tmp_path)
    arguments = ["bench", tmp_path / "recording.mcap", *CPU, "--particles", 5000, "--updates", 2]
    assert "recording.mcap  cpu x1" in dogm(*arguments).stdout
    assert "no ground truth" in dogm(*arguments, "--suite", "accuracy", status=2).stderr


@pytest.mark.parametrize(
    ("figure", "factor", "status"), [("time", 1e4, 0), ("time", 1e-4, 1), ("memory", 0.95, 0), ("memory", 0.85, 1)]
)
def test_compare_fails_on_a_regression_only(dogm, sizes, tmp_path, figure, factor, status):
    old = json.loads(json.dumps(sizes))
    old["results"][1]["update_ms"]["median"] *= factor if figure == "time" else 1e4
    old["results"][1]["memory_bytes"] *= factor if figure == "memory" else 1
    (tmp_path / "old.json").write_text(json.dumps(old), "utf-8-sig")
    done = dogm("bench", *QUICK, *CPU, "--compare", tmp_path / "old.json", status=status)
    assert done.stdout.count("REGRESSION") == status


def test_compare_refuses_another_size(dogm, sizes, folder):
    arguments = ["--size", "small", "--particles", 1000, "--updates", 1, *CPU, "--compare", folder / "sizes.json"]
    assert "none of these workloads" in dogm("bench", *arguments, status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--size", "huge"], "no size 'huge'"),
        (["--size", ","], "no size ''"),
        (["--suite", "all"], "no suite 'all'"),
        (["--backend", "gpu"], "--backend"),
        (["--threads", "1,x"], "--threads"),
        (["--updates", "0"], "--updates must be from 1"),
        (["--json", "missing/out.json"], "cannot write 'missing/out.json'"),
        (["--compare", "missing.json"], "cannot read 'missing.json'"),
        (["--compare", "kept.json", "--json", "kept.json"], "is not what `dogm bench --json` writes"),
        (["--compare", "newer.json", "--json", "new.json"], "format version 2"),
        (["--config", "newer.json", "--json", "./newer.json"], "is an input"),
        (["missing.bag"], "missing.bag"),
    ],
)
def test_bad_arguments_are_named_and_no_file_changes(dogm, tmp_path, arguments, cause):
    files = {"kept.json": '{"format_version": 1, "results": [1]}', "newer.json": '{"format_version": 2}'}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert cause in dogm("bench", *arguments, status=2, cwd=tmp_path).stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_the_report_rewrites_the_tables_that_it_has_results_for(repository, bench, folder, sizes, suites, tmp_path):
    curve = bench("accuracy", "four-vehicles", "--suite", "accuracy", *CPU, "--updates", 3)["results"]
    assert [row["particles"] for row in curve] == sorted({row["particles"] for row in curve})
    (tmp_path / "docs").mkdir()
    shutil.copy(repository / "docs/performance.md", tmp_path / "docs")
    readme = "Kept.\n<!-- figures headline -->\nFrom a GPU.\n<!-- end -->\n"
    (tmp_path / "README.md").write_text(readme)
    subprocess.run(
        [sys.executable, repository / "scripts/performance_report.py", folder, "--root", tmp_path], check=True
    )

    page = (tmp_path / "docs/performance.md").read_text("utf-8")
    assert f"| both x10 | `cpu` x1 | 200,000 | {suites['sweep', 'both x10']['cells']:,} |" in page
    assert sizes["machine"]["cpu"] in page
    assert (tmp_path / "README.md").read_text() == readme
    assert sorted(path.name for path in (tmp_path / "docs/images").iterdir()) == ["accuracy.png", "sweep.png"]


def test_every_option_of_its_own_is_described(repository, dogm):
    own = set(re.findall(r"--[a-z-]+", dogm("bench", "--help").stdout.split("Tracker:")[0])) - {"--help"}
    assert len(own) >= 8
    assert own <= set(re.findall(r"--[a-z-]+", (repository / "docs/performance.md").read_text("utf-8")))


def test_paths_with_a_higher_risk_collide_more_often(repository, dogm, tmp_path):
    path = tmp_path / "calibration.json"
    dogm("bench", "four-vehicles", "--suite", "calibration", *CPU, "--particles", 5000, "--json", path)
    *classes, whole = json.loads(path.read_text("utf-8"))["results"]
    assert sum(row["paths"] for row in classes) == whole["paths"] > 1000
    for least, most in (0, 0.15), (0.15, 0.85), (0.85, 1):
        rows = [row for row in classes if least <= row["given"] <= most]
        collided = sum(row["paths"] * row["collided"] for row in rows) / sum(row["paths"] for row in rows)
        assert least < collided < most

    (tmp_path / "docs").mkdir()
    shutil.copy(repository / "README.md", tmp_path)
    shutil.copy(repository / "docs/risk.md", tmp_path / "docs")
    subprocess.run(
        [sys.executable, repository / "scripts/performance_report.py", tmp_path, "--root", tmp_path], check=True
    )
    assert f"| all | {whole['paths']:,} |" in (tmp_path / "docs/risk.md").read_text("utf-8")
    assert (tmp_path / "docs/images/calibration.png").exists()


def test_the_forecast_lets_people_pass_that_the_present_grid_drives_into(dogm, tmp_path):
    scenario = tmp_path / "row.yaml"
    scenario.write_text(
        """format_version: 2
duration_s: 15
tracker: {preset: indoor, grid: {size_x_m: 12, size_y_m: 12}, filter: {particles: 3000}}
ego: {goal: {at: [5, 0]}}
sensors: [{type: laser, at: [0, 0, 0.3], beams: 720}]
walls: [{points: [[-3, -9], [8, -9], [8, 9], [-3, 9]], closed: true}]
objects: [{type: walker, at: [2, -4.2], heading_deg: 90, speed_mps: 1.4, count: 3, every_m: [0.7, 0]}]
""",
        "utf-8",
    )
    dogm("bench", scenario, "--suite", "crossing", *CPU, "--json", tmp_path / "crossing.json")
    present, forecast = json.loads((tmp_path / "crossing.json").read_text("utf-8"))["results"]
    assert present["contacts"] > 0
    assert (forecast["contacts"], forecast["arrived"]) == (0, 1)
    assert 4.7 < forecast["time_to_goal_s"] < 15
    assert forecast["scoring_ms"]["median"] > 0
