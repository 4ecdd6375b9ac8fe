"""The manual keeps up with the code."""

import re
import subprocess
import sys

import pytest


def test_generated_pages_and_listings_are_current(repository, bin_dir):
    command = [sys.executable, repository / "scripts/update_docs.py", "--check", "--dogm", bin_dir / "dogm"]
    done = subprocess.run(command, text=True, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr


def test_every_option_of_run_is_described(repository, dogm):
    options = set(re.findall(r"--[a-z-]+", dogm("run", "--help").stdout)) - {"--help"}
    assert len(options) > 20
    assert options <= set(re.findall(r"--[a-z-]+", (repository / "docs/command.md").read_text("utf-8")))


def test_every_option_of_the_viewer_is_described(repository, bin_dir):
    if not (bin_dir / "dogm-demo").exists():
        pytest.skip("this build has no dogm-demo")
    options = set(re.findall(r"--[a-z0-9-]+", subprocess.check_output([bin_dir / "dogm-demo", "--help"], text=True)))
    pages = "".join((repository / "docs" / page).read_text("utf-8") for page in ("demo.md", "command.md"))
    assert "--3d" in options
    assert options - {"--help", "--version"} <= set(re.findall(r"--[a-z0-9-]+", pages))


def test_links_lead_somewhere(repository):
    links = [
        page.parent / target
        for page in [repository / "README.md", repository / "CHANGELOG.md", *repository.glob("docs/*.md")]
        for target in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text("utf-8"))
    ]
    assert len(links) > 10
    assert [link for link in links if not link.exists()] == []


def test_the_readme_lists_every_page(repository):
    readme = (repository / "README.md").read_text("utf-8")
    assert [page.name for page in repository.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


def test_the_api_reference_builds_without_a_warning(repository, tmp_path):
    settings = (repository / "docs/Doxyfile").read_text() + f'OUTPUT_DIRECTORY = "{tmp_path}"\n'
    subprocess.run(["doxygen", "-"], input=settings, text=True, cwd=repository, check=True)
    assert "collision_probability" in (tmp_path / "api/classdogm_1_1Tracker.html").read_text("utf-8")


def test_the_example_config_loads(repository, dogm):
    assert "doppler_is_compensated: true" in dogm("config", "--config", repository / "docs/example.yaml").stdout
