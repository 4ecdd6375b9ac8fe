import shutil
import subprocess

import pytest
from window_kit import HEIGHT, SCENARIO, SPAN_M, WIDTH, paused_window, without_display


@pytest.fixture(scope="session")
def demo(bin_dir):
    if not (bin_dir / "dogm-demo").exists():
        pytest.skip("this build has no dogm-demo")
    return bin_dir / "dogm-demo"


@pytest.fixture(scope="session")
def environment():
    for tool in ("Xvfb", "xdotool", "ffmpeg"):
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield without_display() | {"DISPLAY": f":{server.stdout.readline().strip()}", "LIBGL_ALWAYS_SOFTWARE": "1"}
        server.terminate()


@pytest.fixture(scope="session")
def arguments(demo, tmp_path_factory):
    scenario = tmp_path_factory.mktemp("demo") / "east.yaml"
    scenario.write_text(SCENARIO)
    return [demo, scenario, "--window", f"{WIDTH}x{HEIGHT}", "--span", str(SPAN_M)]


@pytest.fixture
def window(arguments, environment):
    with paused_window(arguments, environment) as opened:
        yield opened
