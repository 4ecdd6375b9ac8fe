import matplotlib.pyplot as plt
import numpy as np

import dogm

tracker = dogm.Tracker(dogm.Config("indoor", {"grid.size_x_m": 16, "grid.size_y_m": 16}))
angles = np.linspace(-np.pi, np.pi, 720, endpoint=False)
for step in range(30):
    ranges = np.full(angles.shape, 7.0)  # a round room
    x, y = 3.0, -1.5 + 0.1 * step  # and someone who crosses it at 1 m/s
    ranges[np.abs(angles - np.arctan2(y, x)) < 0.06] = np.hypot(x, y)
    scan = dogm.LaserScan(ranges, angle_min_rad=-np.pi, angle_increment_rad=2 * np.pi / 720)
    tracker.update(step * 100_000_000, dogm.Pose.planar(0, 0, 0), scan)

grid = tracker.grid()
print(f"{grid.vy[grid.geometry.index_at(x, y)]:.1f} m/s")
dogm.plot(grid, tracker.objects(), full_speed_mps=2)
plt.savefig("grid.png")
