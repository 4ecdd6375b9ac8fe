"""A robot crosses a crowd. At each scan it tries some manoeuvres, and asks the tracker how risky each is."""

import sys

import numpy as np

import dogm

STEP_S, STEPS, MARGIN_M, NEAR_M = 0.25, 10, 0.15, 0.3


def plan(tracker: dogm.Tracker, simulator: dogm.Simulator, goal: dogm.Goal, pose: dogm.Pose) -> tuple[float, float]:
    """Each manoeuvre turns to a heading and holds a speed. Gives the speed and the turn rate that begin the best."""
    headings, shares = np.meshgrid(np.linspace(-np.pi, np.pi, 24, endpoint=False), [1, 0.5, 0, -0.5])
    turns, speeds = headings.ravel(), goal.speed_mps * shares.ravel()
    times = STEP_S * np.arange(1, STEPS + 1)
    yaws = pose.yaw + np.clip(turns[:, None], -2 * times, 2 * times)  # At up to 2 rad/s.
    places = complex(*pose.translation[:2]) + np.cumsum(speeds[:, None] * STEP_S * np.exp(1j * yaws), axis=1)
    target = complex(goal.x_m, goal.y_m)
    places[np.logical_or.accumulate(np.abs(places - target) < NEAR_M, axis=1)] = target  # It stops there.

    half = simulator.radius_m + MARGIN_M
    late_s = (simulator.steered_at - tracker.stamp) / 1e9  # The sweep took time.
    paths = np.dstack([places.real, places.imag, yaws])
    risks = tracker.path_risks((-half, half, -half, half), late_s + times, paths)
    best = np.argmin(np.abs(places - target).mean(axis=1) + 20 * risks.known * np.exp(-risks.first_contact_s))
    return float(speeds[best]), float(np.clip(turns[best] / STEP_S, -2, 2))


def main(scenario: str = "crossing-1") -> int:
    simulator = dogm.Simulator(scenario)
    tracker = dogm.Tracker(simulator.config)
    goal, start = simulator.goal, simulator.steered_at
    if goal is None:
        sys.exit(f"{scenario} has no goal")
    for update in simulator:
        tracker.update(update.stamp, update.ego, update.measurements)
        pose = simulator.ego_at(simulator.steered_at).world_from_vehicle
        assert pose is not None
        if np.hypot(pose.translation[0] - goal.x_m, pose.translation[1] - goal.y_m) < NEAR_M:
            print(f"{len(simulator.contacts)} contacts, and at the goal after {(update.stamp - start) / 1e9:.1f} s")
            return 0
        simulator.steer(*plan(tracker, simulator, goal, pose))
    print("it did not arrive in time")
    return 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))
