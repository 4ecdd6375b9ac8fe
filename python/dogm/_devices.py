"""What this build can run on, on this machine."""

from typing import NamedTuple

from . import _core


class Gpu(NamedTuple):
    device: int  # The value for `execution.device`.
    name: str
    compute_capability: int  # 90 for 9.0.
    memory_bytes: int


class Devices(NamedTuple):
    gpus: list[Gpu]
    no_gpu_reason: str  # Why `gpus` is empty, if it is.
    cpu_threads: int
    cpu_instructions: str


def devices() -> Devices:
    """The usable GPUs and the CPU, as `dogm devices` prints them."""
    gpus, reason, threads, instructions = _core.devices()
    return Devices([Gpu(*gpu) for gpu in gpus], reason, threads, instructions)
