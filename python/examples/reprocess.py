"""Tracks each recording in a folder on a Dask cluster, one tracker a task. A bad recording fails alone."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from dask.distributed import Client, KilledWorker, LocalCluster, as_completed

import dogm

# Takes a recording, its folder of results, the settings and whether to overwrite. Returns a line for the user.
Job = Callable[[Path, Path, dogm.Config, bool], str]


def track(recording: Path, out: Path, config: dogm.Config, overwrite: bool) -> str:
    summary = dogm.run(recording, out, config, overwrite=overwrite)
    return f"{summary['updates']} updates, {summary['objects']} objects"


def reprocess(client: Client, job: Job, recordings: list[Path], out: Path, config: dogm.Config, overwrite: bool) -> int:
    """Prints a line for each recording as it ends, and returns how many failed."""
    tasks = {client.submit(job, path, out / path.name, config, overwrite, pure=False): path for path in recordings}
    failures = 0
    for task in as_completed(tasks):
        try:
            print(f"{tasks[task].name!r}: {task.result()}")
        except (dogm.Error, KilledWorker, MemoryError, OSError) as error:
            print(f"{tasks[task].name!r} failed: {error}", file=sys.stderr)
            failures += 1
    return failures


def main(job: Job, description: str | None) -> int:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="each file or folder in it is a recording")
    parser.add_argument("out", type=Path, help="gets a folder of results for each recording")
    parser.add_argument("--config", type=Path, help="a config file")
    parser.add_argument("--overwrite", action="store_true", help="replace earlier results")
    parser.add_argument("--scheduler", help="the address of a cluster whose workers see the same paths")
    parser.add_argument("--workers", type=int, default=2, help="the size of the local cluster that is otherwise used")
    arguments = parser.parse_args()

    out = arguments.out.resolve()
    try:
        config = dogm.Config.load(arguments.config) if arguments.config else dogm.Config()
        recordings = sorted(
            path for path in arguments.folder.resolve().iterdir() if path.name[0] != "." and path != out
        )
    except (dogm.Error, OSError) as error:
        parser.error(str(error))
    if config["execution.threads"] == 0:
        config["execution.threads"] = 1  # Dask counts a task as one core.

    cluster = arguments.scheduler or LocalCluster(
        n_workers=arguments.workers, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with Client(cluster) as client:
        failures = reprocess(client, job, recordings, out, config, arguments.overwrite)
    if not arguments.scheduler:
        cluster.close()
    print(f"{len(recordings) - failures} of {len(recordings)} recordings done")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(track, __doc__))
