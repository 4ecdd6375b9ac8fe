"""The map from above, the panel, the files that the viewer writes, and its errors."""

import json
import re
import signal
import subprocess
import time

import numpy as np
import pytest
from PIL import Image
from window_kit import (
    AHEAD_OF_CAR,
    CAR,
    HEIGHT,
    PANEL_WIDTH,
    SCENARIO,
    SPAN_M,
    STATUS,
    TIMELINE_HEIGHT,
    WALL,
    WIDTH,
    area,
    count_hue,
    hues,
    is_wall,
    paused_window,
    without_display,
)


def test_a_car_moving_east_has_easts_hue_and_a_wall_has_none(window):
    pixels = window.pixels()
    assert count_hue(area(pixels, CAR), 0) > 0.9 * len(hues(area(pixels, CAR))) > 200
    assert is_wall(area(pixels, WALL))
    east_of_the_wheel = pixels[HEIGHT - 140 : HEIGHT - 134, WIDTH - 40 : WIDTH - 32]
    assert count_hue(east_of_the_wheel, 0) > 20

    assert count_hue(area(window.press("c"), CAR), 42) > 200


def test_pause_stops_time_and_restart_repeats_it(window):
    paused = window.pixels()
    time.sleep(0.5)
    assert (window.catch_up() == paused).all()

    window.keys("space")
    window.wait_for(lambda pixels: count_hue(area(pixels, AHEAD_OF_CAR), 0) > 100)
    later = window.press("space")
    assert (later[STATUS] != paused[STATUS]).any()
    time.sleep(0.5)
    assert (window.catch_up() == later).all()

    assert (window.press("r", *["Right"] * 20) == paused).all()


def test_each_view_and_overlay_shows_its_own_thing(window):
    plain = window.pixels()
    occupancy = window.press("2")
    assert len(hues(area(occupancy, CAR))) == 0
    assert is_wall(area(occupancy, WALL))
    assert count_hue(area(window.press("3"), WALL), 42) > 500
    particles = window.press("4")
    assert count_hue(area(particles, CAR), 0) > 200
    assert not is_wall(area(particles, WALL))

    assert count_hue(area(window.press("1", "s"), WALL), 197) > 300
    far_side = (-4, 0, 8.8, 9)
    assert area(plain, far_side).min(axis=-1).max() < 100 < area(window.press("s", "t"), far_side).min(axis=-1).max()
    arrow = (1, 2, 6.8, 9.2)
    assert count_hue(area(plain, arrow), 0) == 0 < count_hue(area(window.press("t", "o"), arrow), 0)
    forecast = window.press("o", *["bracketright"] * 4)
    assert count_hue(area(plain, AHEAD_OF_CAR), 42) == 0 < count_hue(area(forecast, AHEAD_OF_CAR), 42)
    assert (window.press(*["bracketleft"] * 4) == plain).all()


def test_the_pointer_pans_zooms_and_reads_a_cell(window):
    plain = window.pixels()
    below_pointer = np.s_[75:200, 325:500]
    window.send("mousemove", 300, 50)
    assert (window.catch_up()[below_pointer] == (22, 26, 35)).all(axis=-1).mean() > 0.5

    window.drag((100, 120), (140, 70))
    assert is_wall(area(window.catch_up(), WALL, shift=(40, -50)))
    assert is_wall(area(window.press("f"), WALL))
    window.send("click", "--repeat", 2, "--delay", 1, 4)
    assert is_wall(area(window.catch_up(), WALL, pixels_per_m=1.2**2 * HEIGHT / SPAN_M))
    window.send("mousemove", WIDTH - 1, HEIGHT // 2)
    assert (area(window.press("0"), WALL) == area(plain, WALL)).all()


def test_the_panel_changes_a_parameter_live_and_saves_it(dogm, arguments, environment, tmp_path):
    car = {
        "box": (-4.5, 8, 6.8, 9.2),
        "pixels_per_m": (HEIGHT - TIMELINE_HEIGHT) / SPAN_M,
        "shift": (PANEL_WIDTH // 2, -TIMELINE_HEIGHT // 2),
    }
    step_button, save_button, right_end_of_min_speed = (167, 100), (232, 566), (255, 595)
    saved = tmp_path / "tuned.yaml"
    saved.write_text("mine")
    with paused_window(arguments, environment, tmp_path) as window:
        assert count_hue(area(window.press("p"), **car), 0) > 200
        window.click(step_button)
        window.click(right_end_of_min_speed)
        assert count_hue(area(window.press(*["n"] * 15), **car), 0) < 20  # At 4 m/s, it no longer counts as moving.
        window.click(save_button)
        assert saved.read_text() == "mine"
        window.click(save_button)
        assert re.search(r"^updates +37$", window.quit(), re.MULTILINE)
    settings = dogm("config", "--config", saved).stdout
    assert float(re.search(r"min_speed_mps: (.*)", settings)[1]) > 4
    assert "size_x_m: 48" in settings
    assert list(tmp_path.iterdir()) == [saved]


def test_it_prints_the_figures_of_dogm_run_and_the_times(dogm, arguments, environment, tmp_path):
    (tmp_path / "short.yaml").write_text(SCENARIO.replace("duration_s: 60", "duration_s: 2.1"))
    command = [arguments[0], "short.yaml", *arguments[2:], "--show", "none", "--frames", "99", "--screenshot", "a.png"]
    done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True, check=True)
    figures, times = done.stdout.split("\nupdates ")
    assert figures == dogm("run", tmp_path / "short.yaml").stdout.split("\nupdates ")[0]
    assert re.fullmatch(r" +21\nstart-up .* ms\ncycle +min .* mean .* median .* max .* ms\n", times)
    assert count_hue(area(np.asarray(Image.open(tmp_path / "a.png").convert("RGB")).astype(int), CAR), 0) > 200

    again = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (again.returncode, "--overwrite" in again.stderr) == (2, True)


def test_it_plays_a_recording(dogm, arguments, environment, tmp_path):
    (tmp_path / "short.yaml").write_text(SCENARIO.replace("duration_s: 60", "duration_s: 3"))
    dogm("simulate", tmp_path / "short.yaml", "--out", tmp_path)
    command = [arguments[0], "recording.mcap", *arguments[2:], "--config", "config.yaml", "--backend", "reference"]
    command += ["--show", "truth", "--frames", "21", "--screenshot", "a.png"]
    subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, check=True)
    assert count_hue(area(np.asarray(Image.open(tmp_path / "a.png").convert("RGB")).astype(int), CAR), 0) > 200


@pytest.mark.parametrize(
    ("name", "speed", "codec", "frames"), [("-a b:%d;$(c).gif", 1, "gif", 7), ("a.mp4", 2, "h264", 10)]
)
def test_it_records_a_video_at_the_speed_asked_for(arguments, environment, tmp_path, name, speed, codec, frames):
    command = [*arguments[:2], "--window", "301x241", "--frames", "7", "--speed", str(speed), f"--record={name}"]
    own = tmp_path / f"{name}.partial"
    own.write_text("mine")
    subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, check=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == [name, own.name]
    assert own.read_text() == "mine"
    video = (tmp_path / name).rename(tmp_path / "video")
    probe = subprocess.check_output(["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", video])
    stream = json.loads(probe)["streams"][0]
    assert (stream["codec_name"], stream["width"], int(stream["nb_read_frames"])) == (codec, 302, frames)


def test_ctrl_c_still_prints_the_times(window):
    window.process.send_signal(signal.SIGINT)
    assert "median" in window.process.communicate(timeout=60)[0]
    assert window.process.returncode == -signal.SIGINT


def fail(command, environment, folder):
    done = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True, check=False)
    assert list(folder.iterdir()) == []
    return done.returncode, done.stderr


def test_without_a_display_it_says_what_to_run_instead(demo, tmp_path):
    status, message = fail([demo, "crowd", "--screenshot", "a.png"], without_display(), tmp_path)
    assert status == 1
    assert "there is no display" in message
    assert "dogm run crowd --out out --save images" in message


def test_it_names_a_missing_opengl_or_ffmpeg(arguments, environment, tmp_path):
    status, message = fail(arguments, environment | {"MESA_GL_VERSION_OVERRIDE": "2.1"}, tmp_path)
    assert (status, "no OpenGL 3.3" in message, "dogm run" in message) == (1, True, True)
    status, message = fail([*arguments, "--record", "a.gif"], environment | {"PATH": str(tmp_path)}, tmp_path)
    assert (status, "needs ffmpeg" in message) == (1, True)


@pytest.mark.parametrize(
    "option",
    [
        *("--view=hue", "--show=boxes", "--window=800", "--window=9x9", "--frames=0", "--speed=nan", "--record=a.avi"),
        *("--history=-1", "--heading=nan", "--elevation=0"),
    ],
)
def test_a_bad_option_is_named(demo, tmp_path, option):
    status, message = fail([demo, option], without_display(), tmp_path)
    assert (status, option.split("=")[0] in message) == (2, True)
