"""--hindsight, and the map, the benchmark's labels and the forecast, read by independent readers."""

import json
import resource

import numpy as np
import pytest
import walker_bag as scene
import yaml
from PIL import Image
from pypcd4 import PointCloud

KINDS = "labels,semantickitti,map,forecast"
FREE, UNKNOWN, OCCUPIED = 0, -1, 100

# A robot with a mast passes a post and a wall 3 m high. Someone waits, walks 3 m and stays.
YARD = """\
format_version: 2
duration_s: 3.6
tracker: {preset: indoor, filter: {particles: 2000}, grid: {size_x_m: 12, size_y_m: 12, resolution_m: 0.2}}
ego: {at: [-2, -1], speed_mps: 1.3, body: [{at: [-0.7, 0, 0.45], size_m: [0.1, 0.3, 0.9]}]}
sensors: [{type: lidar, at: [0, 0, 0.8], rate_hz: 5, columns: 240, beams: 20, elevation_deg: [-25, 30]}]
walls: [{points: [[-6, 4], [6, 4]], height_m: 3}]
objects:
  - {type: pole, at: [3, -3], width_m: 0.3}
  - {type: walker, at: [-1.5, 2],
     path: [{for_s: 0.6}, {for_s: 0.4, to_mps: 1.5}, {for_s: 1.6}, {for_s: 0.4, to_mps: 0}]}
"""
# A car passes behind a wall for longer than a track coasts.
HIDDEN = """\
format_version: 2
duration_s: 6
tracker: {filter: {particles: 2000}, grid: {size_x_m: 60, size_y_m: 30, resolution_m: 0.4}, objects: {coast_s: 0.3}}
sensors: [{type: laser, rate_hz: 10, beams: 540, fov_deg: 360}]
walls: [{points: [[-5, 5], [5, 5]]}]
objects: [{type: car, at: [-21, 10], speed_mps: 7}]
"""


def read_objects(folder):
    return np.genfromtxt(folder / "objects.csv", delimiter=",", names=True, ndmin=1)


def read_cloud(folder):
    cloud = PointCloud.from_path(folder / "map.pcd")
    assert (cloud.fields, cloud.types) == (("x", "y", "z"), (np.float32,) * 3)
    return cloud.numpy().astype(float) + cloud.metadata.viewpoint[:3]


def read_map(folder):
    """Gives a function from world positions to cell values, by the rules of Nav2's map server."""
    info = yaml.safe_load((folder / "map.yaml").read_text())
    assert (info["mode"], info["negate"], info["origin"][2]) == ("trinary", 0, 0)
    darkness = 1 - np.asarray(Image.open(folder / info["image"]))[::-1] / 255
    values = np.select([darkness > info["occupied_thresh"], darkness < info["free_thresh"]], [OCCUPIED, FREE], UNKNOWN)

    def at(positions):
        columns, rows = ((np.asarray(positions) - info["origin"][:2]) // info["resolution"]).astype(int).T
        assert min(columns.min(), rows.min()) >= 0
        return values[rows, columns]

    return at


@pytest.fixture(scope="module")
def out(dogm, bag, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hindsight")
    dogm("run", "--horizons", "0,0.5", bag, "--out", folder, "--hindsight", "--save", KINDS, *scene.OPTIONS)
    return folder


@pytest.fixture
def run_scenario(dogm, tmp_path):
    def run(text, *options):
        (tmp_path / "scene.yaml").write_text(text)
        dogm("run", tmp_path / "scene.yaml", "--out", tmp_path / "out", "--overwrite", *options)
        return tmp_path / "out"

    return run


def test_the_walker_is_one_object_of_one_size_from_the_first_scan_on(out):
    objects = read_objects(out)
    assert objects["id"].tolist() == [1] * scene.STEPS
    assert len(set(objects[["length", "width", "kind"]].tolist())) == 1
    true_path = scene.CENTRE + [scene.walker(step) for step in range(scene.STEPS)]
    np.testing.assert_allclose(np.c_[objects["x"], objects["y"]], true_path, rtol=0, atol=0.25)
    np.testing.assert_allclose(objects["vy"], scene.WALKER_SPEED, atol=0.15)
    np.testing.assert_allclose(objects["yaw"], np.pi / 2, atol=0.3)
    summary = json.loads((out / "summary.json").read_text())
    assert (summary["hindsight"], summary["objects"]) == (True, 1)
    assert {path.name for path in out.iterdir()} == {"summary.json", *summary["files"]}


def test_each_of_the_walker_s_returns_moves_in_both_kinds_of_labels_and_no_other(out):
    assert len(list((out / "predictions").iterdir())) == scene.STEPS
    for step in range(scene.STEPS):
        on_walker = scene.ranges(step) < scene.ROOM_RADIUS
        labels = np.load(out / f"labels/{step:06}.npz")
        assert labels["stamp_ns"] == scene.START_NS + step * scene.STEP_NS
        np.testing.assert_array_equal(labels["kind"], np.where(on_walker, 3, 2))
        np.testing.assert_array_equal(labels["object_id"], on_walker)
        np.testing.assert_allclose(labels["vy"], scene.WALKER_SPEED * on_walker, atol=0.15)
        packed = np.fromfile(out / f"predictions/{step:06}.label", np.int32)
        np.testing.assert_array_equal(packed & 0xFFFF, np.where(on_walker, 251, 9))
        np.testing.assert_array_equal(packed >> 16, on_walker)


def test_the_forecast_has_the_walker_ahead_and_the_wall_in_place(out):
    forecast = np.load(out / f"forecast/{scene.STEPS - 1:06}.npz")
    assert forecast["horizons_s"].tolist() == [0, 0.5]
    assert forecast["occupancy"].shape == (2, *forecast["unseen"].shape) == (2, 140, 120)

    def at(layers, position):
        column, row = ((scene.CENTRE + position - forecast["origin_m"]) // forecast["resolution_m"]).astype(int)
        return layers[..., row, column].tolist()

    now, later = at(forecast["occupancy"], scene.walker(scene.STEPS + 4) + np.array([-0.1, 0.1]))
    assert now < 0.1 and later > 0.4
    assert min(at(forecast["occupancy"], [-4.95, 0.05])) > 0.8
    assert (at(forecast["unseen"], [0, 1]), at(forecast["unseen"], [0, 6])) == (0, 1)


def test_the_map_has_the_room_to_the_centimetre_at_utm_coordinates_and_no_walker(out):
    points = read_cloud(out)
    np.testing.assert_allclose(np.hypot(*(points[:, :2] - scene.CENTRE).T), scene.ROOM_RADIUS, atol=0.01)
    np.testing.assert_allclose(points[:, 2], 0.25, atol=0.001)
    assert 250 < len(points) < scene.BEAMS

    at = read_map(out)
    assert (at(points[:, :2]) == OCCUPIED).all()
    assert (at(scene.CENTRE + [scene.walker(step) - [0.25, 0] for step in range(scene.STEPS)]) == FREE).all()
    assert at([scene.CENTRE + 4.5]) == UNKNOWN


def test_a_lidar_s_map_keeps_ground_and_what_is_overhead_but_no_one_who_waits_and_not_the_vehicle(run_scenario):
    out = run_scenario(YARD, "--save", "map")
    x, y, z = read_cloud(out).T
    on_wall, on_post = np.abs(y - 4) < 0.2, np.hypot(x - 3, y + 3) < 0.35
    assert z[on_wall].max() > 2.7
    assert on_post.sum() > 5
    assert np.abs(z[~on_wall & ~on_post]).max() < 0.1
    at = read_map(out)
    assert at([[2.9, -2.9], [-1.5, 2], [0, 2], [0, 0.5]]).tolist() == [OCCUPIED, FREE, FREE, FREE]
    assert not json.loads((out / "summary.json").read_text())["hindsight"]
    assert read_objects(out)["t"][0] > 1000.6


def test_beams_that_a_wall_has_lost_free_nothing_behind_it_unlike_those_through_a_door(dogm, tmp_path, monkeypatch):
    def ranges(step):
        is_lost = (step in (5, 6)) & (np.abs(scene.ANGLES - np.pi / 2) < 0.3)
        is_door = np.abs(scene.ANGLES - 1.5 * np.pi) < 0.3
        return np.where(is_lost | is_door, np.inf, scene.ROOM_RADIUS).astype(np.float32)

    monkeypatch.setattr(scene, "ranges", ranges)
    dogm("run", scene.write(tmp_path / "room.bag"), "--out", tmp_path, "--save", "map,grids", *scene.OPTIONS)
    assert np.load(tmp_path / "grids/000006.npz")["free"][70 + 60, 60] > 0.7
    assert read_map(tmp_path)(scene.CENTRE + np.array([[0, 4], [0, -6]])).tolist() == [FREE, FREE]
    info = yaml.safe_load((tmp_path / "map.yaml").read_text())
    north_m = info["origin"][1] + info["resolution"] * Image.open(tmp_path / "map.pgm").height
    assert north_m - scene.CENTRE[1] == pytest.approx(scene.ROOM_RADIUS, abs=0.25)


def test_a_car_keeps_its_id_and_its_course_behind_a_wall(run_scenario):
    assert len(set(read_objects(run_scenario(HIDDEN))["id"])) > 1
    out = run_scenario(HIDDEN, "--hindsight")
    scores = json.loads((out / "evaluation.json").read_text())["objects"]
    assert (scores["tracks"], scores["id_switches"], scores["misses"]) == (1, 0, 0)
    objects = read_objects(out)
    assert objects["id"].tolist() == [1] * 60
    assert objects["unseen_s"].max() > 1.5
    np.testing.assert_allclose(objects["x"], -21 + 7 * (objects["t"] - 1000), atol=0.7)


def test_nothing_is_joined_across_a_jump_back_in_time_and_the_pictures_show_hindsight_s_objects(dogm, tmp_path):
    bag = scene.write(tmp_path / "twice.bag", [*range(22, 32), *range(10)])
    for name, options in [("live", []), ("later", ["--hindsight"])]:
        dogm("run", bag, "--out", tmp_path / name, "--save", "images", *options, *scene.OPTIONS)
    assert read_objects(tmp_path / "later")["id"].tolist() == [1] * 10 + [2] * 10
    live, later = (np.asarray(Image.open(tmp_path / name / "images/000000.png")) for name in ("live", "later"))
    assert 0 < (live != later).any(axis=2).mean() < 0.01


def test_a_full_disk_is_named_and_leaves_nothing(dogm, bag, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    done = dogm("run", bag, "--out", tmp_path, "--hindsight", *scene.OPTIONS, status=1, preexec_fn=limit_files)
    assert f"cannot keep the recording for hindsight in '{tmp_path}': File too large" in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (["--horizons", "1"], "give --save forecast"),
        (["--save", "forecast", "--horizons", "1,70"], "from 0 to 60 s"),
        (["--save", "forecast", "--horizons", "soon"], "--horizons"),
        (["--save", "map", "--set", "objects.enabled=false"], "objects.enabled"),
    ],
)
def test_options_that_cannot_work_are_refused(dogm, short_bag, tmp_path, options, problem):
    assert problem in dogm("run", short_bag, "--out", tmp_path, *options, *scene.OPTIONS, status=2).stderr
    assert not list(tmp_path.iterdir())
