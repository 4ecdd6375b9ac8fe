"""Going back and on in the real window. player_test.cpp takes many more ways, without one."""

import numpy as np
from window_kit import HEIGHT, PANEL_WIDTH, PARKED, SCENARIO, TIMELINE_HEIGHT, paused_window

BAR_Y, BAR_LEFT, BAR_RIGHT = HEIGHT - TIMELINE_HEIGHT // 2, 300, 717
MAP = np.s_[: HEIGHT - TIMELINE_HEIGHT, PANEL_WIDTH:]


def on_bar(share):
    return round(BAR_LEFT + share * (BAR_RIGHT - BAR_LEFT)), BAR_Y


def knob(pixels):
    """Where it lies on the bar, from 0 to 1."""
    columns = np.flatnonzero((pixels[BAR_Y, : BAR_RIGHT + 10] == (240, 243, 247)).all(axis=-1))
    return (columns[columns > PANEL_WIDTH].mean() - BAR_LEFT) / (BAR_RIGHT - BAR_LEFT)


def test_a_step_back_shows_what_was_and_playing_on_repeats_it(window):
    before = window.press("o")
    later = window.press(*["n"] * 5)
    assert (later != before).any()
    window.keys("Left", "Left", "b", "b", "b")
    window.wait_for(lambda pixels: (pixels == before).all())
    window.keys(*["n"] * 5)
    window.wait_for(lambda pixels: (pixels == later).all())


def test_the_timeline_of_a_recording_is_true_and_can_be_dragged(dogm, arguments, environment, tmp_path):
    (tmp_path / "short.yaml").write_text(SCENARIO.replace("duration_s: 60", "duration_s: 4.1"))
    dogm("simulate", tmp_path / "short.yaml", "--out", tmp_path)
    command = [arguments[0], "recording.mcap", *arguments[2:], "--config", "config.yaml"]
    with paused_window(command, environment, tmp_path) as window:
        window.press("o", "p")
        halfway = window.wait_for(lambda pixels: abs(knob(pixels) - 20 / 40) < 0.005)
        late = window.press(*["n"] * 10)
        assert abs(knob(late) - 30 / 40) < 0.005

        def drag_to(share, expected):
            window.drag(on_bar(0.1), on_bar(share))
            window.send("mousemove", *PARKED)
            window.wait_for(lambda pixels: (pixels[MAP] == expected[MAP]).all())

        drag_to(0.5, halfway)
        drag_to(0.75, late)
        window.drag(on_bar(0.9), on_bar(1.1))
        window.wait_for(lambda pixels: abs(knob(pixels) - 1) < 0.005)
