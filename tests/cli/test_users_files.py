"""Only what an earlier run wrote is replaced, and never the input."""

import json
import shutil

import numpy as np
import pytest
from walker_bag import OPTIONS

SCENARIO = """\
format_version: 1
duration_s: 0.3
tracker: {preset: indoor, filter: {particles: 2000}, grid: {size_x_m: 8, size_y_m: 8}}
sensors: [{type: laser}]
walls: [{points: [[3, -2], [3, 2]]}]
"""
ALL_KINDS = "cells,grids,labels,images,mcap,forecast,semantickitti,map"


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def own_file(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("mine")
    return path


def unlist_files(index):
    """Makes a folder like one of version 0.1.0."""
    content = json.loads(index.read_text())
    del content["files"]
    index.with_name("poses.tum").unlink(missing_ok=True)
    index.write_text(json.dumps(content | {"format_version": 1}))


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.fixture
def scenario(tmp_path):
    (tmp_path / "wall.yaml").write_text(SCENARIO)
    return tmp_path / "wall.yaml"


@pytest.fixture
def run(dogm, out, short_bag):
    def run_into_out(*options, source=short_bag, status=0):
        """A refusal must leave the folder as it was."""
        before = contents(out)
        done = dogm("run", source, "--out", out, "--overwrite", *OPTIONS, *options, status=status)
        assert status == 0 or contents(out) == before
        return done.stderr

    return run_into_out


@pytest.fixture
def clouds(out):
    """Three clouds of a wall, in the output folder."""
    wall = np.array([[3, y, z, 0] for y in np.arange(-2, 2, 0.1) for z in (0, 0.5)], np.float32)
    for index in range(3):
        wall.tofile(out / f"{index:06}.bin")
    return out


def test_the_summary_lists_every_other_result_with_its_size(run, out, scenario):
    run("--save", ALL_KINDS, source=scenario)
    sizes = {}
    for name, data in contents(out).items():
        sizes[name.split("/")[0]] = sizes.get(name.split("/")[0], 0) + len(data)
    del sizes["summary.json"]
    assert json.loads((out / "summary.json").read_text())["files"] == sizes
    assert {"evaluation.json", "images", "objects.csv", "results.mcap"} < sizes.keys()


def test_a_recording_with_a_result_s_name_stays(run, out, short_bag):
    recording = shutil.copy(short_bag, out / "results.mcap")
    run(source=recording)
    run(source=recording)
    assert "would be replaced" in run("--save", "mcap", source=recording, status=2)
    assert recording.read_bytes() == short_bag.read_bytes()


@pytest.mark.parametrize("linked", [False, True])
def test_an_earlier_result_is_not_replaced_while_it_is_the_input(run, out, tmp_path, linked):
    run("--save", "mcap")
    source = out / "../out/results.mcap"
    if linked:
        source = tmp_path / "link.mcap"
        source.symlink_to(out / "results.mcap")
    assert f"the input '{source}' would be replaced" in run(source=source, status=2)


def test_earlier_poses_are_not_replaced_while_they_are_the_input(run, clouds):
    run("--stationary", source=clouds)
    assert "poses.tum' would be replaced" in run("--poses", clouds / "poses.tum", source=clouds, status=2)


@pytest.mark.parametrize("after_a_run", [False, True])
def test_the_user_s_files_with_results_names_stay(run, out, after_a_run):
    if after_a_run:
        run()
    names = ["cells.csv", "evaluation.json", "results.mcap", "grids/000000.npz", "images.partial/000000.png"]
    own = [own_file(out / name) for name in [*names, "cells.csv.partial"]]
    run()
    assert {path.read_text() for path in own} == {"mine"}


@pytest.mark.parametrize(
    "name",
    [
        "summary.json",
        "objects.csv",
        "poses.tum",
        "cells.csv",
        "evaluation.json",
        "results.mcap",
        "map.yaml",
        "predictions/000000.label",
        "summary.json.partial",
        "objects.csv.partial",
        "images.partial/000000.png",
        ".dogm.partial",
    ],
)
def test_a_file_of_the_user_s_that_is_in_the_way_stops_the_run_at_its_start(run, out, scenario, name):
    own_file(out / name)
    message = run("--save", ALL_KINDS, source=scenario, status=2)
    assert f"'{out / name.split('/')[0]}' is in the way" in message
    assert "back end" not in message


def test_another_program_s_summary_vouches_for_nothing(run, out):
    own_file(out / "cells.csv")
    (out / "summary.json").write_text('{"saved": ["cells"], "files": {"cells.csv": 4}}')
    assert "summary.json' is in the way" in run(status=2)


def test_a_summary_vouches_for_nothing_outside_its_folder(run, out, tmp_path):
    run()
    outside = own_file(tmp_path / "notes.txt")
    summary = json.loads((out / "summary.json").read_text())
    summary["files"] |= {"../notes.txt": 4, str(outside): 4}
    (out / "summary.json").write_text(json.dumps(summary))
    run()
    assert outside.read_text() == "mine"


@pytest.mark.parametrize(("kind", "name"), [("cells", "cells.csv"), ("labels", "labels/000099.npz")])
def test_a_result_that_the_user_has_changed_stays(run, out, kind, name):
    run("--save", kind)
    changed = own_file(out / name)
    assert "has been changed since" in run("--save", kind, status=2)
    run()
    assert changed.read_text() == "mine"


@pytest.mark.parametrize(("kind", "name"), [("map", "map.pgm"), ("semantickitti", "predictions/000001.label")])
def test_an_edit_that_keeps_a_result_s_size_stays_too(run, out, kind, name):
    run("--save", kind)
    run("--save", kind)
    edited = (out / name).read_bytes()[:-1] + b"\x07"
    (out / name).write_bytes(edited)
    assert "has been changed since" in run("--save", kind, status=2)
    run()
    assert (out / name).read_bytes() == edited


def test_a_data_set_s_own_labels_never_pass_for_an_earlier_result(run, out):
    run("--save", "labels")
    unlist_files(out / "summary.json")
    truth = own_file(out / "labels/000000.label")
    run("--save", "semantickitti")
    assert truth.read_text() == "mine"


def test_a_saved_map_is_not_read_as_one_of_the_clouds_beside_it(run, out):
    for index in range(2):
        (out / f"{index}.pcd").write_text("FIELDS x y z\nPOINTS 2\nDATA ascii\n3 0 0\n3 1 0\n")
    for _ in range(2):
        run("--stationary", "--save", "map", source=out)
        assert json.loads((out / "summary.json").read_text())["updates"] == 2


def test_the_user_s_cells_csv_is_not_scored_as_the_run_s(dogm, run, out, scenario, tmp_path):
    dogm("simulate", scenario, "--out", tmp_path / "truth")
    own_file(out / "cells.csv")
    run(source=scenario)
    assert "only objects are scored" in dogm("evaluate", tmp_path / "truth", out).stderr


def test_a_run_among_its_clouds_does_not_track_its_own_results(run, clouds):
    run("--stationary", "--save", "mcap", source=clouds)
    first = (clouds / "results.mcap").read_bytes()
    assert "results.mcap holds the results of a run" in run("--stationary", "--save", "mcap", source=clouds)
    assert json.loads((clouds / "summary.json").read_text())["sensors"] == {"lidar": 3}
    assert (clouds / "results.mcap").read_bytes() == first


def test_a_run_in_its_bag_s_folder_does_not_track_its_own_results(dogm, run, out, scenario):
    dogm("simulate", scenario, "--out", out)
    for _ in range(2):
        run("--save", "mcap", source=out)
        assert json.loads((out / "summary.json").read_text())["sensors"] == {"/laser": 3}


def test_results_whose_summary_lists_no_files_can_be_replaced(run, out, scenario):
    run()
    usual = contents(out).keys()
    run("--save", "cells,grids,labels,images,mcap", source=scenario)
    unlist_files(out / "summary.json")
    run()
    assert contents(out).keys() == usual


def test_the_user_s_files_stay_beside_a_summary_that_lists_none(dogm, run, out, scenario, tmp_path):
    dogm("simulate", scenario, "--out", tmp_path / "truth")
    run("--save", "cells,mcap", source=tmp_path / "truth/recording.mcap")
    unlist_files(out / "summary.json")
    scores = dogm("evaluate", tmp_path / "truth", out, "--json").stdout
    (out / "evaluation.json").write_text(scores)
    own = [own_file(out / name) for name in ["cells.csv", "results.mcap", "images/000000.png"]]
    run()
    assert {path.read_text() for path in own} == {"mine"}
    assert (out / "evaluation.json").read_text() == scores


@pytest.mark.parametrize("name", ["config.yaml", "recording.mcap", "truth.json"])
def test_simulate_leaves_the_user_s_files(dogm, out, scenario, name):
    own_file(out / name)
    assert f"{name}' is in the way" in dogm("simulate", scenario, "--out", out, "--overwrite", status=2).stderr
    assert contents(out) == {name: b"mine"}


@pytest.mark.parametrize("listed", [True, False])
def test_simulate_replaces_its_own_files_unless_one_is_its_input(dogm, out, scenario, listed):
    dogm("simulate", scenario, "--out", out)
    if not listed:
        unlist_files(out / "truth.json")
    before = contents(out)
    message = dogm("simulate", out / "simulated.yaml", "--out", out, "--overwrite", status=2).stderr
    assert "simulated.yaml' would be replaced" in message
    assert contents(out) == before
    scenario.write_text(SCENARIO.replace("0.3", "0.5"))
    dogm("simulate", scenario, "--out", out, "--overwrite")
    assert contents(out).keys() == before.keys()
    assert (out / "simulated.yaml").read_text() == scenario.read_text()
