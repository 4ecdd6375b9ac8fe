"""A dynamic occupancy grid tracker: scans, clouds and radar detections in; a grid, objects and a forecast out.

Units are SI, stamps are integer nanoseconds, and axes follow REP-103.
"""

from . import _core
from ._config import Config, Setting
from ._core import Pose
from ._devices import Devices, GpuInfo, devices
from ._errors import ConfigError, DeviceError, Error, InputError
from ._hindsight import Review, hindsight
from ._measurements import Ego, EvidenceGrid, LaserScan, Measurement, PointCloud, RadarScan, Twist
from ._objects import load_objects, to_objects
from ._plot import plot
from ._results import (
    DeviceArray,
    Forecast,
    Grid,
    GridGeometry,
    Labels,
    Object,
    ObjectClass,
    Overflow,
    Particles,
    PathRisks,
    PointClass,
    PoseEstimate,
    Restart,
    SensorTiming,
    UpdateReport,
)
from ._simulator import Contact, Goal, Simulator
from ._source import Source, TrueObject, Update, read, run, scenarios
from ._tracker import Tracker

__version__ = _core.version()

__all__ = [
    "Config",
    "ConfigError",
    "Contact",
    "DeviceArray",
    "DeviceError",
    "Devices",
    "Ego",
    "Error",
    "EvidenceGrid",
    "Forecast",
    "Goal",
    "GpuInfo",
    "Grid",
    "GridGeometry",
    "InputError",
    "Labels",
    "LaserScan",
    "Measurement",
    "Object",
    "ObjectClass",
    "Overflow",
    "Particles",
    "PathRisks",
    "PointClass",
    "PointCloud",
    "Pose",
    "PoseEstimate",
    "RadarScan",
    "Restart",
    "Review",
    "SensorTiming",
    "Setting",
    "Simulator",
    "Source",
    "Tracker",
    "TrueObject",
    "Twist",
    "Update",
    "UpdateReport",
    "devices",
    "hindsight",
    "load_objects",
    "plot",
    "read",
    "run",
    "scenarios",
    "to_objects",
]

# Tracebacks and pickles give the public names, so a stored pickle outlives any change to the files behind them.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__
