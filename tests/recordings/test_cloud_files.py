"""KITTI sequences, and PCD and .bin files."""

import cloud_file_kit as files
import numpy as np
import pytest
import recording_kit as kit

TIMES = files.TIMES
FIRST_FROM_WORLD = np.linalg.inv(files.lidar_at(TIMES[0]))
STILL = "input.stationary=true"


def assert_points(reading, times=TIMES):
    found = np.stack([reading.column(axis) for axis in "xyz"], axis=-1)
    np.testing.assert_allclose(found, [files.xyz_at(t) for t in times], rtol=0, atol=1e-6)


@pytest.mark.parametrize("poses", ["sequences/00/poses.txt", "poses/00.txt"])
def test_kitti_odometry_is_read_in_the_first_lidar_pose(read, tmp_path, poses):
    folder = files.write_kitti_odometry(tmp_path / "sequences/00", tmp_path / poses)
    for settings in [[], [f"input.poses={tmp_path / poses}"]]:
        reading = read(f"{folder}/", *settings)
        reading.assert_follows_the_drive(TIMES, FIRST_FROM_WORLD)
        assert_points(reading)


def test_poses_are_the_sensors_unless_a_calibration_lies_beside_them(read, tmp_path):
    folder = files.write_kitti_odometry(tmp_path / "00", tmp_path / "00/poses.txt")
    read(folder, f"input.poses={files.write_kitti_poses(tmp_path / 'own.txt')}").assert_follows_the_drive(TIMES)


def test_kittis_own_car_is_blanked_unless_a_footprint_is_set(read, tmp_path):
    folder = files.write_kitti_odometry(tmp_path / "00", tmp_path / "00/poses.txt")
    bonnet, road, cyclist = [2, 0, -0.8, 0], [2, 0, -1.7, 0], [0, 1.75, -0.5, 0]
    np.float32([bonnet, road, cyclist]).tofile(folder / "velodyne/000000.bin")
    np.testing.assert_array_equal(read(folder).measurements[0]["x"], [np.nan, 2, 0])
    assert read(folder, "vehicle.footprint_max_x_m=1").measurements[0]["x"] == [2, 2, 0]
    assert read(folder / "velodyne", STILL).measurements[0]["x"] == [2, 2, 0]


def test_kitti_raw_is_read_in_the_first_lidar_pose(read, refused, tmp_path):
    folder = files.write_kitti_raw(tmp_path)
    reading = read(folder)
    reading.assert_follows_the_drive(TIMES, FIRST_FROM_WORLD)
    assert_points(reading)
    (tmp_path / "calib_imu_to_velo.txt").unlink()
    assert "calib_imu_to_velo.txt" in refused(folder)


@pytest.mark.parametrize("encoding", ["ascii", "binary", "binary_compressed"])
def test_a_pcd_folder_sorts_by_number(read, tmp_path, encoding):
    for i, t in enumerate(TIMES):
        files.write_pcd(tmp_path / f"scan_{i}.pcd", files.xyz_at(t), encoding)
    (tmp_path / "._scan_0.pcd").write_bytes(b"left by a Mac")
    reading = read(tmp_path, f"input.poses={files.write_tum_poses(tmp_path / 'tum.txt')}")
    reading.assert_follows_the_drive(TIMES)
    assert_points(reading)


def test_names_that_are_times_order_and_stamp_the_clouds(read, tmp_path):
    for name, t in zip(["9.5", "10.25", "10.3"], TIMES, strict=False):
        files.write_pcd(tmp_path / f"{name}.pcd", files.xyz_at(t))
    reading = read(tmp_path, STILL)
    assert reading.stamps == [9_500_000_000, 10_250_000_000, 10_300_000_000]
    assert_points(reading, TIMES[:3])


@pytest.mark.parametrize(("name", "columns"), [("{}.bin", 4), ("{}.pcd.bin", 5)])
def test_a_bin_folder_takes_poses_and_times(read, tmp_path, name, columns):
    folder = files.write_bins(tmp_path / "clouds", name, columns)
    poses = f"input.poses={files.write_kitti_poses(tmp_path / 'poses.txt')}"
    reading = read(folder, poses, f"input.times={files.write_times(tmp_path / 'times.txt')}")
    reading.assert_follows_the_drive(TIMES)
    assert_points(reading)
    assert read(folder, poses, "input.rate_hz=0.5").stamps == [i * 2 * 10**9 for i in range(len(TIMES))]


def test_clouds_without_times_run_at_10_hz_with_a_warning(read, tmp_path):
    numbered = files.write_tum_poses(tmp_path / "kiss_icp_tum.txt", range(len(TIMES)))
    reading = read(files.write_bins(tmp_path / "clouds"), f"input.poses={numbered}")
    assert reading.stamps == [i * 10**8 for i in range(len(TIMES))]
    assert "--rate" in reading.said


def test_a_transform_puts_the_lidar_on_a_vehicle(read, tmp_path):
    folder = files.write_bins(tmp_path / "clouds")
    poses = f"input.poses={files.write_tum_poses(tmp_path / 'tum.txt')}"
    reading = read(folder, poses, "input.transforms=base_link lidar " + " ".join(map(str, kit.MOUNT)))
    reading.assert_follows_the_drive(TIMES)
    np.testing.assert_allclose(reading.updates[3]["pose"], kit.vehicle_at(TIMES[3])[:3].ravel(), atol=1e-6)


def test_clouds_without_poses_say_how_to_make_them(refused, tmp_path):
    error = refused(files.write_bins(tmp_path / "clouds"))
    assert all(hint in error for hint in ["--poses", "--stationary", "kiss_icp_pipeline"])


@pytest.mark.parametrize(
    ("name", "change", "expected"),
    [
        ("poses.txt", lambda lines: lines[1:], "12 clouds, but 11 poses"),
        ("times.txt", lambda lines: [*lines, "9"], "12 clouds, but 13 times"),
        ("poses.txt", lambda lines: [lines[0], "1 2 3", *lines[2:]], "poses.txt: line 2: expected 12 numbers"),
        ("poses.txt", lambda lines: ["2 " * 12, *lines[1:]], "line 1: the matrix is not a rigid transform"),
        ("poses.txt", lambda lines: ["nan " * 12, *lines[1:]], "line 1: expected a finite number"),
        ("times.txt", lambda lines: ["1700000000000000000", *lines[1:]], "times are in seconds"),
        ("calib.txt", lambda lines: lines[:1], "'Tr:'"),
    ],
)
def test_bad_poses_and_times_are_errors(refused, tmp_path, name, change, expected):
    folder = files.write_kitti_odometry(tmp_path / "00", tmp_path / "00/poses.txt")
    kit.write_lines(folder / name, change((folder / name).read_text().splitlines()))
    assert expected in refused(folder)


def test_lines_that_end_in_a_carriage_return_are_named_as_the_cause(refused, tmp_path):
    folder = files.write_kitti_odometry(tmp_path / "00", tmp_path / "00/poses.txt")
    cloud = files.write_pcd(tmp_path / "0.pcd", files.xyz_at(0), "ascii")
    for source, path in [(folder, folder / "poses.txt"), (cloud, cloud)]:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r"))
        assert f"{path.name}: its lines end in a carriage return alone" in refused(source)


def test_text_files_may_be_saved_on_windows(read, tmp_path):
    folder = files.write_kitti_odometry(tmp_path / "00", tmp_path / "00/poses.txt")
    expected = read(folder)
    for path in folder.glob("*.txt"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b" \r\n") + b"\r\n")
    assert read(folder) == expected


@pytest.mark.parametrize("encoding", ["ascii", "binary", "binary_compressed"])
def test_only_the_last_cloud_may_be_cut_off(read, refused, tmp_path, encoding):
    paths = [files.write_pcd(tmp_path / f"{i}.pcd", files.xyz_at(t), encoding) for i, t in enumerate(TIMES)]
    paths[-1].write_bytes(paths[-1].read_bytes()[:900])
    reading = read(tmp_path, STILL)
    assert_points(reading, TIMES[:-1])
    assert "11.pcd is cut off" in reading.said
    paths[4].write_bytes(paths[4].read_bytes()[:900])
    assert "4.pcd: the file ends before its last point" in refused(tmp_path, "--stationary")


def test_one_pcd_file_is_recognised_by_its_content(read, tmp_path):
    header = ["# old", "VERSION .5", "FIELDS _ x y z t", "SIZE 1 4 4 4 4", "TYPE U F F F U", "COUNT 3 1 1 1 1"]
    body = ["WIDTH 1", "HEIGHT 2", "DATA ascii", "0 0 0 1 2 3 0", "0 0 0 nan nan nan 0"]
    (tmp_path / "cloud").write_bytes("\r\n".join(header + body).encode())
    np.testing.assert_array_equal(read(tmp_path / "cloud", STILL).column("z"), [[3, np.nan]])


def test_info_describes_a_sequence(dogm, tmp_path):
    shown = dogm("info", files.write_kitti_raw(tmp_path)).stdout
    assert all(part in shown for part in ["KITTI raw", "12  10.0 Hz", "lidar (10.0 Hz)"])
