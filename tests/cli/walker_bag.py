"""A small recording, written by rosbags: a walker crosses a round room northwards, at UTM coordinates."""

import numpy as np
from rosbags.rosbag1 import Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

START_NS = 1_700_000_000_123_456_789
STEP_NS = 100_000_000
STEPS = 20
BEAMS = 360
CENTRE = np.array([500_000.0, 5_400_000.0])
ROOM_RADIUS = 5.0
WALKER_RADIUS = 0.3
WALKER_SPEED = 1.2
ANGLES = np.arange(BEAMS) * 2 * np.pi / BEAMS
# 120 by 140 cells, so that rows and columns cannot be confused.
OPTIONS = ["--preset", "indoor", "--set", "grid.size_x_m=12", "--set", "grid.size_y_m=14", "--particles", "10000"]


def walker(step):
    """Relative to the room's centre."""
    return np.array([2.0, -1 + WALKER_SPEED * step * STEP_NS * 1e-9])


def ranges(step):
    x, y = walker(step)
    along = x * np.cos(ANGLES) + y * np.sin(ANGLES)
    depth_squared = WALKER_RADIUS**2 - (x * np.sin(ANGLES) - y * np.cos(ANGLES)) ** 2
    hits = (along > 0) & (depth_squared > 0)
    return np.where(hits, along - np.sqrt(np.abs(depth_squared)), ROOM_RADIUS).astype(np.float32)


def write(path, steps=range(STEPS), topic="/scan", world="odom"):
    store = get_typestore(Stores.ROS1_NOETIC)
    # ROS 1's store lacks tf2_msgs.
    store.register(get_types_from_msg("geometry_msgs/TransformStamped[] transforms", "tf2_msgs/msg/TFMessage"))

    def make(name, *fields):
        return store.types[name.replace("/", "/msg/")](*fields)

    def header(stamp, frame):
        return make("std_msgs/Header", 0, make("builtin_interfaces/Time", *divmod(stamp, 10**9)), frame)

    def link(stamp, parent, child, *position):
        rotation = make("geometry_msgs/Quaternion", 0, 0, 0, 1)
        transform = make("geometry_msgs/Transform", make("geometry_msgs/Vector3", *position), rotation)
        stamped = make("geometry_msgs/TransformStamped", header(stamp, parent), child, transform)
        return make("tf2_msgs/TFMessage", [stamped])

    with Writer(path) as bag:
        connections = {}

        def put(name, time, message):
            if name not in connections:
                connections[name] = bag.add_connection(name, message.__msgtype__, typestore=store)
            bag.write(connections[name], time, store.serialize_ros1(message, message.__msgtype__))

        put("/tf_static", START_NS, link(START_NS, "base_link", "laser", 0, 0, 0.25))
        for count, step in enumerate(steps):
            stamp, logged = START_NS + step * STEP_NS, START_NS + count * STEP_NS
            put("/tf", logged, link(stamp, world, "base_link", *CENTRE, 0))
            geometry = (0, ANGLES[-1], ANGLES[1], 0, 0.1, 0.05, 20)
            scan = make("sensor_msgs/LaserScan", header(stamp, "laser"), *geometry, ranges(step), np.float32([]))
            put(topic, logged, scan)
    return path
