"""The drive of recording_kit as clouds in files of their own."""

import math
from datetime import datetime, timezone

import numpy as np
import recording_kit as kit
from pypcd4 import Encoding, PointCloud
from scipy.spatial.transform import Rotation

TIMES = kit.scan_times(1.2)
CAMERA_FROM_LIDAR = kit.matrix(0.1, -0.08, -0.27, math.pi / 2, -math.pi / 2 + 0.01, 0.02)


def lidar_at(t):
    return kit.vehicle_at(t) @ kit.matrix(*kit.MOUNT)


def xyz_at(t, step=1):
    return np.column_stack(list(kit.wall_points(t).values()))[::step]


def write_bins(folder, name="{:06}.bin", columns=4, step=1):
    folder.mkdir(parents=True)
    for i, t in enumerate(TIMES):
        np.pad(xyz_at(t, step), ((0, 0), (0, columns - 3)), constant_values=0.5).tofile(folder / name.format(i))
    return folder


def write_pcd(path, xyz, encoding="binary"):
    """With other fields, of other sizes, before and between those that count."""
    columns = [np.arange(len(xyz)), xyz[:, 0], xyz[:, 1], np.ones(len(xyz)), xyz[:, 2]]
    types = (np.uint16, np.float32, np.float64, np.int8, np.float32)
    PointCloud.from_points(columns, ("ring", "x", "y", "flag", "z"), types).save(path, Encoding(encoding))
    return path


def write_times(path):
    return kit.write_lines(path, [f"{kit.START + t:.6f}" for t in TIMES])


def write_kitti_poses(path):
    return kit.write_lines(path, [kit.kitti_line(lidar_at(t)) for t in TIMES])


def write_tum_poses(path, stamps=None):
    lines = ["# timestamp tx ty tz qx qy qz qw"]
    for stamp, t in zip(stamps or [kit.START + t for t in TIMES], TIMES, strict=True):
        values = [*lidar_at(t)[:3, 3], *Rotation.from_matrix(lidar_at(t)[:3, :3]).as_quat()]
        lines.append(f"{stamp:.6f} " + " ".join(f"{value:.9f}" for value in values))
    return kit.write_lines(path, lines)


def write_kitti_odometry(folder, poses_path, step=1):
    write_bins(folder / "velodyne", step=step)
    write_times(folder / "times.txt")
    kit.write_lines(folder / "calib.txt", ["P0:" + " 7" * 12, f"Tr: {kit.kitti_line(CAMERA_FROM_LIDAR)}"])
    cameras = [lidar_at(t) @ np.linalg.inv(CAMERA_FROM_LIDAR) for t in TIMES]
    kit.write_lines(poses_path, [kit.kitti_line(np.linalg.inv(cameras[0]) @ camera) for camera in cameras])
    return folder


def write_kitti_raw(day, step=1):
    """The vehicle is the IMU. Metres become degrees by the local scale of a sphere."""
    folder = day / "drive_0001_sync"
    write_bins(folder / "velodyne_points/data", "{:010}.bin", step=step)
    stamps = [divmod(kit.nanoseconds(t), 10**9) for t in TIMES]
    dates = [f"{datetime.fromtimestamp(whole, timezone.utc):%Y-%m-%d %H:%M:%S}.{part:09}" for whole, part in stamps]
    kit.write_lines(folder / "velodyne_points/timestamps.txt", dates)
    for i, t in enumerate(TIMES):
        east, north = np.degrees(kit.vehicle_at(t)[:2, 3] / 6378137)
        fix = f"{49 + north:.14f} {8.4 + east / math.cos(math.radians(49)):.14f} 115 0 0 {kit.TURN * t}"
        kit.write_lines(folder / f"oxts/data/{i:010}.txt", [fix + " 0" * 24])
    lidar_from_imu = np.linalg.inv(kit.matrix(*kit.MOUNT))
    rotation, shift = (" ".join(map(str, part)) for part in (lidar_from_imu[:3, :3].ravel(), lidar_from_imu[:3, 3]))
    lines = ["calib_time: 25-May-2012 16:47:16", f"R: {rotation}", f"T: {shift}"]
    kit.write_lines(day / "calib_imu_to_velo.txt", lines)
    return folder
