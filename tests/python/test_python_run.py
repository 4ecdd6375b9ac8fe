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
    for field in vars(objects[0]):
        actual, column = np.array([getattr(item, field) for item in objects]), expected[field]
        if field in ("x", "y"):
            np.testing.assert_allclose(actual, column, rtol=0, atol=0.51e-4)  # The file has four decimals.
        else:
            np.testing.assert_array_equal(actual.astype(np.float32), column.astype(np.float32), err_msg=field)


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
