"""The 3-D view and the selection in the real window."""

import subprocess

import numpy as np
import pytest
from PIL import Image
from window_kit import CAR, HEIGHT, SCENARIO, SPAN_M, WALL, WIDTH, area, count_hue, paused_window

LIDAR = SCENARIO.replace("{type: laser}", "{type: lidar, beams: 24, columns: 512, elevation_deg: [-20, 4]}")
ENTERED, VACATED, STAYED, ODDS = (255, 224, 80), (80, 200, 255), (226, 232, 242), (104, 176, 255)
CARD = np.s_[12:330, WIDTH - 297 : WIDTH - 12]


def pixel_of(place, heading_deg=90, elevation_deg=30):
    """A pinhole camera that looks at the origin. Its view is 1.2 of its heights away, and 1.4 times closer in 3-D."""
    heading, elevation = np.radians([heading_deg, elevation_deg])
    away = np.array([np.cos(elevation) * np.cos(heading), np.cos(elevation) * np.sin(heading), -np.sin(elevation)])
    right = np.array([np.sin(heading), -np.cos(heading), 0])
    offset = np.array(place) + 1.2 * SPAN_M / 1.4 * away
    x, y = 1.2 * HEIGHT * np.array([offset @ right, offset @ np.cross(away, right)]) / (offset @ away)
    return round(WIDTH / 2 + x), round(HEIGHT / 2 + y)


def around(pixels, pixel, reach=12):
    return pixels[pixel[1] - reach : pixel[1] + reach, pixel[0] - reach : pixel[0] + reach]


def count(pixels, color):
    return int((np.abs(pixels - color).max(axis=-1) < 25).sum())


def count_grey(pixels):
    return int(((pixels.min(axis=-1) > 120) & (np.ptp(pixels, axis=-1) < 45)).sum())


def bar(pixels, color):
    """The share that is filled of the longest bar of a colour on the card."""
    return (pixels[CARD][:, 83:223] == color).all(axis=-1).mean(axis=1).max()


@pytest.fixture
def lidar_window(arguments, environment, tmp_path):
    (tmp_path / "lidar.yaml").write_text(LIDAR)
    command = [arguments[0], tmp_path / "lidar.yaml", *arguments[2:], "--heading", "90", "--elevation", "30"]
    with paused_window(command, environment) as window:
        window.press("v")
        yield window


def test_the_cloud_has_height_and_classes_and_the_camera_orbits(lidar_window):
    car, wall, ground = (-2, 7.1, 0.8), (6, -10, 1.5), (6.5, 0, 0)
    first = lidar_window.pixels()
    assert count_hue(around(first, pixel_of(car)), 0) > 50
    assert count_grey(around(first, pixel_of(wall), 6)) > 10
    assert count(around(first, pixel_of(ground)), (66, 100, 150)) > 20
    above_the_car = pixel_of((-2, 8, 4))
    assert count_hue(around(first, above_the_car), 0) == 0

    far_upper_edge = pixel_of((-2, 8.6, 1.5))
    assert count_hue(around(lidar_window.press("o"), far_upper_edge, 8), 0) > count_hue(
        around(first, far_upper_edge, 8), 0
    )
    trail = pixel_of((-5.5, 8, 0.3))
    assert count_hue(around(first, trail, 8), 0) == 0 < count_hue(around(lidar_window.pixels(), trail, 8), 0)
    lidar_window.press("o")

    # A drag by the window's height turns it by 180 degrees.
    turned = lidar_window.drag((100, 20), (100 + HEIGHT // 2, 20 + HEIGHT // 6))
    assert count_hue(around(turned, pixel_of(car, 0, 60)), 0) > 30
    assert count_hue(around(turned, pixel_of(car)), 0) == 0
    lidar_window.press("0")
    panned = lidar_window.drag((100, 20), (200, 20), button=3)
    assert count_hue(around(panned, pixel_of(np.add(car, (100 / 1.4 * SPAN_M / HEIGHT, 0, 0)))), 0) > 50

    chosen = lidar_window.click(pixel_of(np.add(car, (100 / 1.4 * SPAN_M / HEIGHT, 0, 0))))
    assert bar(chosen, ENTERED) > 0.2


def test_a_click_says_why_a_car_moves_and_a_wall_does_not(window):
    scale = HEIGHT // SPAN_M
    plain = window.pixels()
    car = window.click((WIDTH // 2 - 2 * scale, HEIGHT // 2 - round(7.1 * scale)))
    assert bar(car, ENTERED) > 0.2
    assert count(car[CARD][235:], ODDS) > 100
    assert count(area(car, CAR), ENTERED) > 50
    assert count(area(car, (-8, -4.3, 6.8, 9.2)), VACATED) > 20

    # It follows the car, also back in time.
    ahead = (1, 4.5, 6.8, 9.2)
    assert count(area(car, ahead), ENTERED) == 0 < count(area(window.press(*["n"] * 10), ahead), ENTERED)
    window.keys(*["b"] * 10)
    window.wait_for(lambda pixels: (pixels == car).all())

    wall = window.click((WIDTH // 2, HEIGHT // 2 + 10 * scale))
    assert bar(wall, STAYED) > 0.95
    assert bar(wall, ENTERED) < 0.05
    assert count(area(wall, WALL), STAYED) > 200
    assert count(area(wall, CAR), ENTERED) == 0

    window.send("mousemove", WIDTH - 1, HEIGHT - 1)
    assert (window.press("Escape") == plain).all()


@pytest.mark.parametrize("view", [[], ["--3d"]])
def test_a_robots_plan_and_its_goal_are_drawn(arguments, environment, tmp_path, view):
    scenario = SCENARIO.replace("sensors:", "ego: {goal: {at: [0, 5], speed_mps: 1}, heading_deg: 90}\nsensors:")
    (tmp_path / "goal.yaml").write_text(scenario)
    command = [arguments[0], "goal.yaml", *arguments[2:], "--show", "none", "--heading", "90", "--elevation", "30"]
    command += ["--frames", "8", "--screenshot", "a.png", *view]
    subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, check=True)
    pixels = np.asarray(Image.open(tmp_path / "a.png").convert("RGB")).astype(int)
    for y, is_drawn in ((1.8, True), (4.85, True), (-4, False)):
        pixel = pixel_of((0, y, 0)) if view else (WIDTH // 2, round(HEIGHT / 2 - y * HEIGHT / SPAN_M))
        assert (count(around(pixels, pixel, 6), (255, 255, 255)) > 3) == is_drawn
