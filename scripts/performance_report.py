#!/usr/bin/env python3
"""Rewrites the tables and plots of docs/performance.md from a folder of files that `dogm bench --json` wrote.

Each table stands between <!-- figures NAME --> and <!-- end -->, there or on another page. One whose results are not in
the folder stays as it is. Of two results for the same thing, the one in the later file by name counts.
"""

import argparse
import json
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"(<!-- figures (\w+) -->\n).*?<!-- end -->", re.DOTALL)


@dataclass(frozen=True)
class Result:
    machine: str
    figures: dict[str, Any]

    def __getitem__(self, name: str) -> Any:
        """None if absent. A dot in the name reaches into a group, as in "update_ms.median"."""
        group, _, member = name.partition(".")
        return self.figures.get(group, {}).get(member) if member else self.figures.get(group)

    @property
    def runs_on(self) -> str:
        return f"`{self['backend']}`" + (f" x{self['threads']}" if self["threads"] else "")


@dataclass(frozen=True)
class Results:
    rows: list[Result]

    def of(self, suite: str, **wanted: str) -> list[Result]:
        return [row for row in self.rows if all(row[key] == value for key, value in {"suite": suite, **wanted}.items())]


def read_results(folder: Path) -> Results:
    rows: dict[tuple[object, ...], Result] = {}
    for path in sorted(folder.glob("*.json")):
        try:
            report = json.loads(path.read_bytes())
            for figures in report["results"]:
                machine = report["machine"]
                cpu = f"{machine['cpu']} ({machine['cpu_threads']} cores, {machine['cpu_instructions']})"
                name = machine["gpus"][0] if figures["backend"] == "cuda" else cpu
                key = (name, *(figures[part] for part in ("suite", "workload", "backend", "threads")))
                rows[key] = Result(name, rows[key].figures | figures if key in rows else figures)
        except (ValueError, LookupError, TypeError) as error:
            sys.exit(f"{path} is not what `dogm bench --json` writes: {error!r}")
    if not rows:
        sys.exit(f"there are no results of `dogm bench --json` in {folder}")
    return Results(list(rows.values()))


# Tables

Column = Callable[[Result], Any]


def figure(name: str, scale: float = 1) -> Column:
    return lambda row: None if row[name] is None else row[name] * scale


def cell(value: Any) -> str:
    if value is None or isinstance(value, str):
        return (value or "").replace("|", "\\|")
    return f"{value:,.0f}" if value >= 100 or value == round(value) else f"{value:#.3g}".rstrip(".")


def table(rows: Sequence[Result], columns: dict[str, Column], label: str = "size") -> str:
    """A table for each machine, without the columns that are empty there."""
    texts = []
    for machine in dict.fromkeys(row.machine for row in rows):
        own = [row for row in rows if row.machine == machine]
        used = {label: lambda row: row["workload"], "on": lambda row: row.runs_on} | columns
        used = {heading: of for heading, of in used.items() if any(of(row) is not None for row in own)}
        lines = [list(used), ["---"] * 2 + ["---:"] * (len(used) - 2)]
        lines += [[cell(of(row)) for of in used.values()] for row in own]
        texts.append(f"{machine}:\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines))
    return "\n".join(texts)


def fastest(rows: Sequence[Result]) -> list[Result]:
    """The GPU's rows, and the CPU's with the most threads on each machine."""
    most = {row.machine: max(other["threads"] for other in rows if other.machine == row.machine) for row in rows}
    chosen = [row for row in rows if row["backend"] != "reference" and row["threads"] == most[row.machine]]
    return sorted(chosen, key=lambda row: row["backend"] != "cuda")


def calibration_table(rows: Sequence[Result]) -> str:
    lines = [f"| {row['workload']} | {row['paths']:,} | {row['given']:.1%} | {row['collided']:.1%} |\n" for row in rows]
    return "".join(["| `known` | paths | its mean | collided |\n|---|---:|---:|---:|\n", *lines]) if rows else ""


def tables(results: Results) -> dict[str, str]:
    sizes, gpu = results.of("sizes"), results.of("sizes", backend="cuda")
    paper = results.of("sizes", workload="paper")
    median, p99, megabytes = figure("update_ms.median"), figure("update_ms.p99"), figure("memory_bytes", 1e-6)
    size = {"particles": figure("particles"), "cells": figure("cells")}
    times = {"median, ms": median, "p99, ms": p99}
    accuracy = {
        "moving recall": figure("moving_recall"),
        "velocity error, m/s": figure("velocity_error"),
        "false moving, %": figure("false_moving", 100),
        "MOTA": figure("mota"),
    }

    def times_one_thread(row: Result) -> float | None:
        ones = [one for one in paper if one.machine == row.machine and one["threads"] == 1]
        return median(ones[0]) / median(row) if ones and row["threads"] else None

    def family(group: str, scale: float) -> dict[str, Column]:
        return {name: figure(f"{group}.{name}", scale) for row in sizes for name in row[group] or {}}

    statistics = {name: figure(f"update_ms.{name}") for name in ("min", "mean", "median", "p99", "max")}
    ways = {
        "back to back": median,
        "paced at 10 Hz": figure("paced_ms.median"),
        "without objects": figure("without_objects_ms.median"),
        "4 layers to the host": figure("with_four_layers_ms.median"),
        "all layers to the host": figure("with_all_layers_ms.median"),
    }
    start = {
        "without a context, ms": figure("cold_init_ms"),
        "construction, ms": figure("init_ms"),
        "first update, ms": figure("first_update_ms"),
        "second update, ms": figure("second_update_ms"),
        "memory, MB": megabytes,
    }
    speed_up = {"times `reference`": figure("times_reference"), "times one thread": times_one_thread}
    growth = {"time, x": figure("time_ratio"), "memory, MB": megabytes, "memory, x": figure("memory_ratio")}
    drive = {
        "updates": figure("updates"),
        "km": figure("distance_km"),
        "host, MB": figure("resident_bytes", 1e-6),
        "GPU, MB": figure("gpu_bytes", 1e-6),
    }
    limits = {
        "copy, GB/s": figure("copy_bytes_per_s", 1e-9),
        "to the device, GB/s": figure("to_device_bytes_per_s", 1e-9),
        "from it, GB/s": figure("from_device_bytes_per_s", 1e-9),
        "random": figure("random_per_s", 1e-9),
        "random, to the host": figure("random_with_copy_per_s", 1e-9),
    } | {name: figure(f"{name}_per_s", 1e-9) for name in ("sum", "scan", "sort")}
    tenfold = [row for row in results.of("sweep") if row["workload"].endswith("x10") or " x" not in row["workload"]]
    at_once = {"GPUs": figure("gpus"), **times, "updates a second, in all": figure("updates_per_s")}
    return {
        "headline": table(gpu, {**size, "median, ms": median}),
        "updates": table(fastest(sizes), statistics),
        "ways": table(fastest(sizes), ways),
        "start": table(fastest(sizes), start),
        "cpu": table([row for row in paper if row["backend"] != "cuda"], times | speed_up),
        "stages": table(fastest(sizes), family("stage_ms", 1000)),
        "shares": table([row for row in fastest(paper) if row["bandwidth_share"]], family("bandwidth_share", 100)),
        "primitives": table(fastest(results.of("primitives")), limits, ""),
        "sweep": table(tenfold, {**size, "objects": figure("objects"), "median, ms": median, **growth}),
        "extremes": table(results.of("extremes"), {**times, "time, x": figure("time_ratio")}, "scene"),
        "trackers": table(results.of("trackers"), at_once, "trackers"),
        "accuracy": table(results.of("accuracy"), {"median, ms": median, **accuracy}, "scene, particles"),
        "soak": table(results.of("soak"), drive | times | accuracy, "when"),
        "calibration": calibration_table(results.of("calibration")),
    }


# Plots


def draw_lines(axes: Axes, rows: Sequence[Result], x: str, y: str, name: Callable[[Result], str]) -> None:
    for label in dict.fromkeys(map(name, rows)):
        points = sorted((row[x], row[y]) for row in rows if name(row) == label and row[y] is not None)
        axes.plot([point[0] for point in points], [point[1] for point in points], "o-", label=label.replace("`", ""))
    axes.grid(alpha=0.3)
    axes.legend()


def plot_sweep(rows: Sequence[Result]) -> Figure:
    picture = Figure(figsize=(9, 3.4), layout="constrained")
    for place, (varied, fixed) in enumerate((("particles", "cells"), ("cells", "particles")), 1):
        axes = picture.add_subplot(1, 2, place)
        own = [row for row in rows if row[fixed] == rows[0][fixed]]
        draw_lines(axes, own, varied, "update_ms.median", lambda row: row.runs_on)
        axes.set(xscale="log", yscale="log", xlabel=varied, ylabel="median update, ms")
        axes.set_title(f"{rows[0][fixed]:,} {fixed}")
    return picture


def plot_accuracy(rows: Sequence[Result]) -> Figure:
    picture = Figure(figsize=(9, 3.4), layout="constrained")
    own = [row for row in rows if row.machine == fastest(rows)[0].machine]
    for place, (name, label) in enumerate((("velocity_error", "velocity error, m/s"), ("moving_recall", "recall")), 1):
        axes = picture.add_subplot(1, 2, place)
        draw_lines(axes, own, "update_ms.median", name, lambda row: str(row["workload"]).rpartition(" ")[0])
        axes.set(xlabel=f"median update on {own[0]['backend']}, ms", ylabel=f"moving cells: {label}")
    return picture


def plot_calibration(rows: Sequence[Result]) -> Figure:
    picture = Figure(figsize=(4.2, 4), layout="constrained")
    axes = picture.add_subplot()
    axes.plot([0, 1], [0, 1], ":", color="grey", label="perfect")
    draw_lines(axes, [row for row in rows if row["workload"] != "all"], "given", "collided", lambda _: "measured")
    axes.set(xlabel="risk from known things", ylabel="share of the paths that collide", aspect="equal")
    return picture


PLOTS = (
    ("sweep", plot_sweep, "The median update against the particles and against the cells"),
    ("accuracy", plot_accuracy, "Velocity error and recall against the median update"),
    ("calibration", plot_calibration, "The share of paths that collide against the risk that they were given"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the JSON files")
    parser.add_argument("--root", type=Path, default=ROOT, help="the checkout whose pages are rewritten")
    arguments = parser.parse_args()
    results = read_results(arguments.folder)

    texts = tables(results)
    for suite, plot, caption in PLOTS:
        if rows := [row for row in results.of(suite) if row["backend"] != "reference"]:
            texts[suite] = f"![{caption}](images/{suite}.png)\n\n{texts[suite]}"
            path = arguments.root / f"docs/images/{suite}.png"
            path.parent.mkdir(exist_ok=True)
            plot(rows).savefig(path, dpi=100)
    for page in (arguments.root / "README.md", *arguments.root.glob("docs/*.md")):
        text = page.read_text("utf-8")
        text = BLOCK.sub(lambda old: f"{old[1]}{texts[old[2]]}<!-- end -->" if texts[old[2]] else old[0], text)
        page.write_text(text, "utf-8")
    if missing := [name for name, text in texts.items() if not text]:
        print("left as they were, for want of results:", ", ".join(missing))


if __name__ == "__main__":
    main()
