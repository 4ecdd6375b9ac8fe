"""What this build can run on, on this machine."""

from dataclasses import dataclass

from . import _core


@dataclass(frozen=True)
class GpuInfo:
    index: int  # The value for `execution.device`.
    name: str
    compute_capability: int  # 90 for 9.0.
    memory_bytes: int


@dataclass(frozen=True)
class Devices:
    gpus: list[GpuInfo]
    no_gpu_reason: str  # Why `gpus` is empty, if it is.
    cpu_threads: int
    cpu_instructions: str


def devices() -> Devices:
    """The usable GPUs and the CPU, as `dogm devices` prints them."""
    gpus, reason, threads, instructions = _core.devices()
    return Devices([GpuInfo(*gpu) for gpu in gpus], reason, threads, instructions)
