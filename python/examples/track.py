import dogm

source = dogm.read("junction")  # a built-in scenario, or the path of a recording
tracker = dogm.Tracker(source.config)
for update in source:
    tracker.update(update.stamp, update.ego, update.measurements)
for thing in tracker.objects():
    print(f"object {thing.id} at ({thing.x:.1f}, {thing.y:.1f}) m moves at ({thing.vx:.1f}, {thing.vy:.1f}) m/s")
grid = tracker.grid()  # NumPy arrays: grid.occupied, grid.vx, ...
