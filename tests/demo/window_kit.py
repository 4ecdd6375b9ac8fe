"""Drives the real window on a private Xvfb display with keys and the pointer, and reads its pixels."""

import contextlib
import os
import subprocess
import time

import numpy as np
from PIL import ImageGrab

WIDTH, HEIGHT, SPAN_M = 800, 640, 40
PANEL_WIDTH, TIMELINE_HEIGHT = 285, 36
PARKED = (WIDTH - 2, HEIGHT // 2)  # Off the grid, where the pointer brings up nothing.
SCENARIO = """\
format_version: 1
duration_s: 60
tracker: {grid: {size_x_m: 48, size_y_m: 48}}
sensors: [{type: laser}]
objects: [{type: car, at: [-10, 8], speed_mps: 4}]
walls: [{points: [[-12, -10], [12, -10]]}]
"""
# Areas as (west, east, south, north) in metres, two seconds in.
CAR = (-4.5, 0.5, 6.8, 9.2)
WALL = (-10, 10, -10.3, -9.7)
AHEAD_OF_CAR = (3, 9, 6, 10)
# Areas as slices of the window's rows and columns.
STATUS = np.s_[10:40, 10:70]
HELP = np.s_[400:460, 350:550]


def area(pixels, box, pixels_per_m=HEIGHT / SPAN_M, shift=(0, 0)):
    west, east, south, north = (round(side * pixels_per_m) for side in box)
    x, y = WIDTH // 2 + shift[0], HEIGHT // 2 + shift[1]
    return pixels[y - north : y - south, x + west : x + east]


def hues(pixels):
    """The hue, in degrees from -180 to 180, of each vivid pixel."""
    red, green, blue = pixels[np.ptp(pixels, axis=-1) > 90].T
    return np.degrees(np.arctan2(np.sqrt(3) * (green - blue), 2 * red - green - blue))


def count_hue(pixels, degrees, tolerance=15):
    return int((np.abs((hues(pixels) - degrees + 180) % 360 - 180) < tolerance).sum())


def is_wall(pixels):
    """Whether a light grey line runs through from left to right."""
    return pixels.size > 0 and (pixels.min(axis=-1).max(axis=0) > 150).mean() > 0.95 and len(hues(pixels)) == 0


def without_display():
    return {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}


class Window:
    def __init__(self, process, environment):
        self.process, self.environment = process, environment

    def send(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.environment, check=True, timeout=60)

    def keys(self, *keys):
        self.send("key", "--delay", 2, *keys)

    def pixels(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.environment["DISPLAY"]).convert("RGB")).astype(int)

    def wait_for(self, condition):
        """The first picture that meets the condition."""
        deadline = time.monotonic() + 30
        while not condition(pixels := self.pixels()):
            assert self.process.poll() is None, self.process.communicate()
            assert time.monotonic() < deadline, "the window never showed what was expected"
            time.sleep(0.03)
        return pixels

    def catch_up(self):
        """The picture once all input so far has been drawn, which the help's coming and going proves."""

        def shows_help(pixels):
            return (pixels[HELP] == (22, 26, 35)).all(axis=-1).mean() > 0.3

        self.keys("h")
        self.wait_for(shows_help)
        self.keys("h")
        return self.wait_for(lambda pixels: not shows_help(pixels))

    def press(self, *keys):
        self.keys(*keys)
        return self.catch_up()

    def drag(self, start, end, button=1):
        for words in (("mousemove", *start), ("mousedown", button), ("mousemove", *end), ("mouseup", button)):
            self.send(*words)
            pixels = self.catch_up()
        return pixels

    def click(self, place):
        for words in (("mousemove", *place), ("mousedown", 1), ("mouseup", 1)):
            self.send(*words)
            pixels = self.catch_up()
        return pixels

    def quit(self):
        self.keys("q")
        output, errors = self.process.communicate(timeout=60)
        assert self.process.returncode == 0, errors
        return output


@contextlib.contextmanager
def paused_window(command, environment, folder=None):
    """The bare map, paused two seconds in."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--paused", "--show", "none"], env=environment, cwd=folder, **pipes) as process:
        try:
            window = Window(process, environment)
            window.send("mousemove", *PARKED)  # On the window, so that it gets keys.
            window.wait_for(lambda pixels: area(pixels, WALL).max() > 100)
            window.press(*["n"] * 20)
            yield window
        finally:
            process.kill()
