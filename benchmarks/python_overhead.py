"""Measures what Python adds to an update: the time of the whole call, less the time inside the C++ Tracker::update."""

import argparse
import statistics
import time

import dogm


def added_us(scenario: str, settings: dict[str, str]) -> list[float]:
    source = dogm.read(scenario, dogm.Config(None, settings))
    tracker = dogm.Tracker(source.config)
    samples = []
    for update in list(source):
        start = time.perf_counter_ns()
        tracker.update(update.stamp, update.ego, update.measurements)
        whole_us = (time.perf_counter_ns() - start) / 1000
        samples.append(whole_us - 1000 * tracker._native.last_update_ms())
    return samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=["junction", "hills", "two-radars"])
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="as for dogm run")
    arguments = parser.parse_args()
    for scenario in arguments.scenarios:
        samples = added_us(scenario, dict(item.split("=", 1) for item in arguments.set))
        median, p90 = statistics.median(samples), statistics.quantiles(samples, n=10)[-1]
        print(f"{scenario:12} {len(samples):4} updates   Python adds: median {median:.1f} us, p90 {p90:.1f} us")


if __name__ == "__main__":
    main()
