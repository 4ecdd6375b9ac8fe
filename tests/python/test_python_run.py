import json
import logging
import os
import pickle
import signal
import subprocess
import sys

import numpy as np
import pytest

import dogm

TIMES = ("init_ms", "update_ms", "wall_s")


def assert_same_objects(actual, saved):
    assert actual.dtype == saved.dtype
    for field in saved.dtype.names:
        if field in ("x", "y", "z"):
            np.testing.assert_allclose(actual[field], saved[field], rtol=0, atol=0.51e-4)  # The file has four decimals.
        else:
            np.testing.assert_array_equal(actual[field], saved[field], err_msg=field)


def test_python_and_the_command_give_identical_results(command, recording, tmp_path):
    bag, config_file = recording
    command("run", bag, "--config", config_file, "--out", tmp_path / "command", "--save", "cells")
    summary = dogm.run(bag, tmp_path / "python", dogm.Config.load(config_file), save=["cells"])
    for name in ("objects.csv", "cells.csv"):
        assert (tmp_path / "python" / name).read_bytes() == (tmp_path / "command" / name).read_bytes()
    expected = json.loads((tmp_path / "command/summary.json").read_text("utf-8"))
    assert summary | dict.fromkeys(TIMES) == expected | dict.fromkeys(TIMES)


@pytest.mark.parametrize("scenario", [None, "four-vehicles", "lidar-radar"])
def test_a_loop_in_python_gives_the_commands_objects(command, recording, config, tmp_path, scenario):
    if scenario:
        options = [f"--set={key}={value}" for key, value in config.choices().items()]
    else:
        config, options = dogm.Config.load(recording[1]), ["--config", recording[1]]
    command("run", scenario or recording[0], *options, "--out", tmp_path)
    expected = np.genfromtxt(tmp_path / "objects.csv", delimiter=",", names=True)

    source = dogm.read(scenario or recording[0], config)
    tracker = dogm.Tracker(source.config)
    objects = []
    for update in source:
        update = pickle.loads(pickle.dumps(update))
        tracker.update(update.stamp, update.ego, update.measurements)
        objects += tracker.objects()
    assert len(objects) == len(expected) > 20
    assert set(expected.dtype.names) == {"t", *vars(objects[0])}
    assert {(type(item.moving), type(item.kind)) for item in objects} == {(bool, dogm.ObjectClass)}
    for field in vars(objects[0]):
        actual, column = np.array([getattr(item, field) for item in objects]), expected[field]
        if field in ("x", "y", "z"):
            np.testing.assert_allclose(actual, column, rtol=0, atol=0.51e-4)  # The file has four decimals.
        else:
            np.testing.assert_array_equal(actual.astype(np.float32), column.astype(np.float32), err_msg=field)


def test_a_loop_in_python_gives_the_saved_labels(config, tmp_path):
    dogm.run("four-vehicles", tmp_path, config, save="labels")
    source = dogm.read("four-vehicles", config)
    tracker = dogm.Tracker(source.config)
    files = sorted((tmp_path / "labels").iterdir())
    for update, file in zip(source, files, strict=True):
        tracker.update(update.stamp, update.ego, update.measurements)
        labels, saved = tracker.labels(), np.load(file)
        assert set(saved) == {"sensor", "stamp_ns", *vars(labels)}
        for field, values in vars(labels).items():
            assert values.dtype == saved[field].dtype, field
            np.testing.assert_array_equal(values, saved[field], err_msg=field)
    assert labels.object_id.shape == labels.kind.shape == update.measurements[0].ranges_m.shape


def test_the_object_array_holds_the_objects_and_loads_from_a_run_s_folder(config, tmp_path):
    dogm.run("four-vehicles", tmp_path, config)
    source = dogm.read("four-vehicles", config)
    tracker = dogm.Tracker(source.config)
    arrays = [tracker.object_array()]
    for update in source:
        tracker.update(update.stamp, update.ego, update.measurements)
        arrays.append(tracker.object_array())
    assert arrays[-1]["stamp_ns"].tolist() == [update.stamp] * 4
    assert arrays[-1]["vx"].tolist() == [item.vx for item in tracker.objects()]
    assert_same_objects(np.concatenate(arrays), dogm.load_objects(tmp_path))


def test_objects_of_the_first_release_load_and_other_tables_are_refused(repository, tmp_path):
    path = repository / "tests/compatibility/version_1/results/objects.csv"
    objects, table = dogm.load_objects(path), np.genfromtxt(path, delimiter=",", names=True)
    np.testing.assert_array_equal(objects["x"], table["x"])
    assert not objects["height"].any()
    whole = path.read_text()
    for text, problem in [(whole.replace(",vy,", ",v y,"), "no column 'vy'"), (whole + "2,1,0\n", "line 12")]:
        (tmp_path / "objects.csv").write_text(text)
        with pytest.raises(dogm.InputError, match=problem):
            dogm.load_objects(tmp_path)


def test_hindsight_in_python_gives_what_a_run_saves(config, tmp_path):
    summary = dogm.run("four-vehicles", tmp_path, config, save="labels,forecast", hindsight=True, horizons_s=[3])
    assert summary["hindsight"]
    assert np.load(tmp_path / "forecast/000000.npz")["horizons_s"].tolist() == [3]
    reviews = list(dogm.hindsight(dogm.read("four-vehicles", config)))
    assert_same_objects(np.concatenate([review.objects for review in reviews]), dogm.load_objects(tmp_path))
    for review, file in zip(reviews, sorted((tmp_path / "labels").iterdir()), strict=True):
        for field, values in vars(review.labels[0]).items():
            np.testing.assert_array_equal(values, np.load(file)[field], err_msg=field)
    first = reviews[0]
    assert len(first.objects) > 0
    for item in dogm.to_objects(first.objects):
        points = first.points[0][first.labels[0].object_id == item.id]
        assert np.hypot(*(points[:, :2] - [item.x, item.y]).T).max() < item.length


def test_hindsight_takes_updates_that_share_one_array_and_names_a_folder_that_it_cannot_use(tmp_path):
    angles, ranges = np.linspace(-np.pi, np.pi, 360, endpoint=False), np.empty(360, np.float32)

    def updates():
        for step in range(20):
            ranges[:] = np.where(np.abs(angles - np.arctan2(0.1 * step, 3)) < 0.06, np.hypot(3, 0.1 * step), 7)
            yield dogm.Update(step * 10**8, dogm.Pose(), dogm.LaserScan(ranges, -np.pi, 2 * np.pi / 360))

    config = dogm.Config("indoor", {"filter.particles": 2000, "grid.size_x_m": 16, "grid.size_y_m": 16})
    objects = np.concatenate([review.objects for review in dogm.hindsight(updates(), config, scratch=tmp_path)])
    np.testing.assert_allclose(objects["y"], 0.1 * np.arange(20), atol=0.15)
    assert not list(tmp_path.iterdir())
    with pytest.raises(dogm.Error, match=r"missing.*No such file"):
        dogm.hindsight(updates(), config, scratch=tmp_path / "missing")


def test_a_simulator_that_is_not_steered_gives_the_scenario():
    for ours, theirs in zip(dogm.Simulator("two-radars"), dogm.read("two-radars"), strict=True):
        assert (ours.stamp, ours.truth) == (theirs.stamp, theirs.truth)
        assert ours.measurements[0].model == theirs.measurements[0].model
        np.testing.assert_array_equal(ours.measurements[0].points, theirs.measurements[0].points)


def test_a_steered_vehicle_sees_the_wall_come_nearer_and_touches_it(tmp_path):
    (tmp_path / "wall.yaml").write_text(
        "format_version: 2\nduration_s: 3\ntracker: {preset: indoor}\nego: {goal: {at: [-4, 1], speed_mps: 0.5}}\n"
        "sensors: [{type: laser, rate_hz: 10, sweep_s: 0}]\nwalls: [{points: [[2, -5], [2, 5]]}]\n"
    )
    simulator = dogm.Simulator(tmp_path / "wall.yaml")
    assert (simulator.goal, simulator.config["preset"]) == (dogm.Goal(-4, 1, 0.5), "indoor")
    next(simulator)
    start = simulator.steered_at
    with pytest.raises(dogm.InputError):
        simulator.steer(float("nan"), 0)
    simulator.steer(1, 0)
    update = next(update for update in simulator if update.stamp >= start + 10**9)
    assert np.nanmin(update.measurements[0].ranges_m) == pytest.approx(1, abs=0.2)
    assert not simulator.contacts
    next(update for update in simulator if update.stamp >= start + 2 * 10**9)
    (contact,) = simulator.contacts
    assert (contact.object, contact.speed_mps) == (0, 1)
    assert (contact.stamp - start) / 1e9 == pytest.approx(2 - 0.25, abs=0.15)
    simulator.steer(0, 0.5)
    assert simulator.ego_at(simulator.steered_at + 10**9).world_from_vehicle.yaw == pytest.approx(0.5, abs=0.01)


def test_a_source_names_its_frames_and_logs_what_it_chose(recording, caplog):
    with caplog.at_level(logging.INFO, "dogm"):
        source = dogm.read(recording[0])
        updates = list(source)
    assert "world 'odom'" in caplog.text
    assert (source.world_frame, source.skipped, updates[0].truth, next(source, None)) == ("odom", 0, None, None)
    assert len({source.sensor_name(item.sensor_id) for update in updates for item in update.measurements}) == 2
    assert "junction" in dogm.scenarios()


def test_earlier_results_are_kept_unless_they_may_be_replaced(config, tmp_path):
    dogm.run("four-vehicles", tmp_path, config)
    before = (tmp_path / "summary.json").read_bytes()
    with pytest.raises(dogm.InputError, match="overwrite"):
        dogm.run("four-vehicles", tmp_path, config)
    assert (tmp_path / "summary.json").read_bytes() == before
    assert dogm.run("four-vehicles", tmp_path, config, save="labels", overwrite=True)["saved"] == ["labels"]


def test_an_error_names_a_file_whatever_its_bytes_and_pickles(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9 \x1b[2J.bag")
    path.write_bytes(b"no recording")
    with pytest.raises(dogm.InputError, match=r"caf\\xe9 \\x1b") as caught:
        dogm.run(path, tmp_path / "out")
    assert type(pickle.loads(pickle.dumps(caught.value))) is dogm.InputError


def test_ctrl_c_ends_a_run_and_leaves_no_results(tmp_path):
    code = "import dogm, logging; logging.basicConfig(level='INFO'); dogm.run('still-drive', 'out')"
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        assert any("back end" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in process.stderr.read()
    assert not list(tmp_path.rglob("*.*"))


FORKS = """
import os, signal, sys
import dogm
source = dogm.read(sys.argv[1])
next(source)
child = os.fork()
signal.alarm(60)
stamps = [update.stamp for update in source]
del source
os.write(1, b"%d %d %d\\n" % (len(stamps), stamps[0], stamps[-1]))  # In one piece, or the two lines may mix.
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) if child else 0)
"""


def test_a_recording_that_was_opened_before_a_fork_is_read_by_both_processes(recording):
    first, second = subprocess.check_output([sys.executable, "-c", FORKS, recording[0]], text=True).splitlines()
    assert first == second
    assert int(first.split()[0]) == sum(1 for _ in dogm.read(recording[0])) - 1


def test_a_lidars_doppler_goes_from_a_recording_to_the_tracker(config, tmp_path):
    header = "FIELDS x y z velocity ring\nPOINTS 2\nDATA ascii\n"
    (tmp_path / "fmcw.pcd").write_text(header + "5 0 0 -1.5 0\n6 1 0 2 1\n")
    config["input.stationary"] = True
    (update,) = dogm.read(tmp_path / "fmcw.pcd", config)
    (cloud,) = update.measurements
    assert isinstance(cloud, dogm.PointCloud)
    assert cloud.doppler_mps.tolist() == [-1.5, 2]
    tracker = dogm.Tracker(config)
    tracker.update(0, dogm.Pose(), cloud)
    with pytest.raises(dogm.InputError, match="doppler_mps"):
        tracker.update(1, dogm.Pose(), dogm.PointCloud(cloud.points, doppler_mps=np.ones((2, 2))))
