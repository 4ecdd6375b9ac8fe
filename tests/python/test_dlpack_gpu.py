"""DLPack in both directions with CuPy and PyTorch. It needs a GPU, and stands alone so that it can be taken to one."""

import dataclasses
import gc
import itertools
import weakref

import numpy as np
import pytest

import dogm

pytestmark = pytest.mark.skipif(not dogm.devices().gpus, reason=f"no GPU: {dogm.devices().no_gpu_reason}")

CUDA = dogm.Config(None, {"execution.backend": "cuda", "filter.particles": 50_000})
ARRAY_FIELDS = ("ranges_m", "points", "time_s", "doppler_mps", "occupied", "free")
BUSY_CYCLES = 400_000_000  # About a fifth of a second: far longer than an update and the Python around it.


class CuPy:
    def __init__(self):
        self.module = pytest.importorskip("cupy")
        self.from_dlpack = self.module.from_dlpack
        self.to_gpu = self.module.asarray
        self.to_host = self.module.asnumpy
        self.wait = self.module.cuda.runtime.deviceSynchronize
        code = "{ const long long end = clock64() + cycles; while (clock64() < end) {} }"
        self._spin = self.module.RawKernel('extern "C" __global__ void spin(long long cycles) ' + code, "spin")

    def new_stream(self):
        return self.module.cuda.Stream(non_blocking=True)

    def on(self, stream):
        return stream

    def address(self, array):
        return array.data.ptr

    def keep_busy(self, cycles=BUSY_CYCLES):
        self._spin((1,), (1,), (np.int64(cycles),))


class PyTorch:
    def __init__(self):
        self.module = pytest.importorskip("torch")
        if not self.module.cuda.is_available():
            pytest.skip("this PyTorch has no CUDA")
        self.from_dlpack = self.module.from_dlpack
        self.wait = self.module.cuda.synchronize
        self.new_stream = self.module.cuda.Stream
        self.on = self.module.cuda.stream

    def to_gpu(self, array):
        return self.module.tensor(array, device="cuda")

    def to_host(self, array):
        return array.cpu().numpy()

    def address(self, array):
        return array.data_ptr()

    def keep_busy(self, cycles=BUSY_CYCLES):
        self.module.cuda._sleep(cycles)


@pytest.fixture(params=[CuPy, PyTorch])
def gpu(request):
    return request.param()


def opened(scenario, count=12):
    source = dogm.read(scenario, CUDA)
    return source.config, list(itertools.islice(source, count))


def moved(measurement, move):
    arrays = {name: getattr(measurement, name, None) for name in ARRAY_FIELDS}
    return dataclasses.replace(measurement, **{name: move(a) for name, a in arrays.items() if a is not None})


def tracked(config, updates, move=lambda array: array):
    tracker = dogm.Tracker(config)
    for update in updates:
        tracker.update(update.stamp, update.ego, [moved(item, move) for item in update.measurements])
    return tracker


def assert_same_grid(actual, expected):
    assert expected.grid().occupied.max() > 0.3
    for name, layer in expected.grid().layers.items():
        np.testing.assert_array_equal(actual.grid().layers[name], layer, err_msg=name)


@pytest.mark.parametrize("scenario", ["junction", "hills", "two-radars"])
def test_arrays_on_the_gpu_give_what_arrays_on_the_host_give(gpu, scenario):
    config, updates = opened(scenario)
    assert_same_grid(tracked(config, updates, gpu.to_gpu), tracked(config, updates))


def test_an_evidence_grid_on_the_gpu_gives_what_one_on_the_host_gives(gpu):
    occupied = np.zeros((40, 60), np.float32)
    occupied[10:12, 20:50] = 0.9
    update = dogm.Update(0, dogm.Pose(), [dogm.EvidenceGrid(occupied, (0.9 - occupied) / 2, 0.2)], None)
    assert_same_grid(tracked(CUDA, [update], gpu.to_gpu), tracked(CUDA, [update]))


def test_strided_views_on_the_gpu_are_read_in_place(gpu):
    def as_view(array):
        return gpu.to_gpu(np.stack([np.zeros_like(array), array], axis=-1))[..., 1]

    config, updates = opened("hills", 3)
    assert_same_grid(tracked(config, updates, as_view), tracked(config, updates))


@pytest.mark.parametrize("own_stream", [False, True])
def test_an_update_waits_for_the_stream_that_fills_its_input(gpu, own_stream):
    config, updates = opened("junction", 3)
    tracker = dogm.Tracker(config)
    scans = [moved(update.measurements[0], gpu.to_gpu) for update in updates]
    buffer = gpu.to_gpu(np.zeros_like(updates[0].measurements[0].ranges_m))
    gpu.keep_busy(1)  # Loading a kernel waits for the device, which would hide a missing wait.
    buffer[:] = scans[-1].ranges_m
    gpu.wait()

    def feed():
        for update, scan in zip(updates, scans, strict=True):
            gpu.keep_busy()
            buffer[:] = scan.ranges_m
            tracker.update(update.stamp, update.ego, dataclasses.replace(scan, ranges_m=buffer))

    if own_stream:
        with gpu.on(gpu.new_stream()):
            feed()
    else:
        feed()
    assert_same_grid(tracker, tracked(config, updates))


def test_enqueue_on_the_callers_stream_keeps_its_input_until_it_has_run(gpu):
    config, updates = opened("junction")
    stream = gpu.new_stream()
    tracker = dogm.Tracker(config, stream=stream)
    with gpu.on(stream):
        for update in updates:
            scan = moved(update.measurements[0], gpu.to_gpu)
            tracker.enqueue(update.stamp, update.ego, scan)
    last_input = weakref.ref(scan.ranges_m)
    del scan
    assert last_input() is not None
    tracker.wait()
    assert last_input() is None
    assert_same_grid(tracker, tracked(config, updates))


def test_the_device_grid_arrives_without_a_further_copy_and_equals_the_hosts(gpu):
    tracker = tracked(*opened("junction"))
    on_device, on_host = tracker.device_grid(), tracker.grid()
    assert on_device.geometry == on_host.geometry
    assert on_device.occupied.__dlpack_device__() == (2, 0)
    assert gpu.address(gpu.from_dlpack(on_device.vx)) == gpu.address(gpu.from_dlpack(on_device.vx))
    assert on_host.occupied.max() > 0.5
    with gpu.on(gpu.new_stream()):
        for name, layer in on_host.layers.items():
            np.testing.assert_array_equal(gpu.to_host(gpu.from_dlpack(on_device.layers[name]) * 1), layer, err_msg=name)


def test_a_device_array_outlives_later_updates_and_the_tracker(gpu):
    config, updates = opened("junction")
    tracker = tracked(config, updates[:5])
    held, expected = gpu.from_dlpack(tracker.device_grid("occupied").occupied), tracker.grid().occupied
    for update in updates[5:]:
        tracker.update(update.stamp, update.ego, update.measurements)
        tracker.device_grid("free")
    assert not np.array_equal(tracker.grid().occupied, expected)
    del tracker
    gc.collect()
    dogm.Tracker(config).device_grid()
    np.testing.assert_array_equal(gpu.to_host(held), expected)


def test_arrays_that_cannot_be_read_in_place_are_refused(gpu):
    tracker = dogm.Tracker(CUDA)
    points = np.ones((5, 2), np.float32)
    with pytest.raises(dogm.InputError, match="ranges_m is on a GPU, where it must be float32"):
        tracker.update(0, dogm.Pose(), dogm.LaserScan(gpu.to_gpu(np.ones(5)), 0, 0.1))
    with pytest.raises(dogm.InputError, match="on one device"):
        tracker.update(0, dogm.Pose(), dogm.RadarScan(gpu.to_gpu(points), points[:, 0]))
    on_cpu = dogm.Tracker(dogm.Config(None, {"execution.backend": "cpu"}))
    with pytest.raises(dogm.InputError, match="the tracker runs on the CPU"):
        on_cpu.update(0, dogm.Pose(), dogm.LaserScan(gpu.to_gpu(points)[:, 0], 0, 0.1))
