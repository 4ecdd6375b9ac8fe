"""CDR version 2, as the serialiser of Cyclone DDS writes it: doubles aligned to four, and a size before structs."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import recording_kit as kit
from pycdr2 import make_idl_struct, types
from pycdr2._support import Endianness

STORE = kit.typestore(ros1=False)


def idl_type(node, detail):
    if node.name == "NAME":
        return idl_struct(detail)
    if node.name == "BASE":
        return {"string": str, "bool": bool}.get(detail[0]) or getattr(types, detail[0])
    item, count = idl_type(*detail[0]), detail[1]
    return types.array[item, count] if node.name == "ARRAY" else types.sequence[item]


@cache
def idl_struct(kind):
    fields = {name: idl_type(*field) for name, field in STORE.fielddefs[kind][1]}
    return make_idl_struct(kind.rpartition("/")[2], kind.replace("/", "."), fields)


def idl_value(value):
    if isinstance(value, list):
        return [idl_value(item) for item in value]
    if not hasattr(value, "__msgtype__"):
        return np.asarray(value).tolist()
    kind = value.__msgtype__
    return idl_struct(kind)(**{name: idl_value(getattr(value, name)) for name, _ in STORE.fielddefs[kind][1]})


def in_cdr2(message, endianness):
    value = idl_value(kit.build(STORE, message.type, message.fields))
    data = value.serialize(endianness=endianness, use_version_2=True)
    assert data[1] in (6, 7)
    return replace(message, fields=data)


def drive_with_every_layout():
    messages = [*kit.drive(0.5), *map(kit.odometry, kit.pose_times(0.5)), kit.mount("lidar"), kit.mount("radar")]
    returns = [{"range": 5.0 + i, "azimuth": 0.1 * i, "doppler_velocity": -1.0 * i} for i in range(3)]
    for t in kit.scan_times(0.5):
        messages.append(kit.cloud(t, kit.points(**kit.wall_points(t)), frame="lidar"))
        messages.append(kit.stamped("/radar", "radar_msgs/msg/RadarScan", t, "radar", returns=returns))
    return messages


@pytest.mark.parametrize("endianness", Endianness)
def test_it_gives_the_same_updates_as_version_1(read, tmp_path, endianness):
    messages = drive_with_every_layout()
    expected = read(kit.write_mcap(tmp_path / "1.mcap", messages))
    assert (len(expected.measurements), expected.skipped) == (15, 0)
    assert read(kit.write_mcap(tmp_path / "2.mcap", [in_cdr2(each, endianness) for each in messages])) == expected


@pytest.mark.parametrize("encapsulation", [3, 9, 11], ids=["parameter list", "appendable", "mutable"])
def test_an_extensible_type_is_refused(refused, tmp_path, encapsulation):
    messages = [replace(each, fields=bytes([0, encapsulation]) + kit.serialise(each)[2:]) for each in kit.drive(0.5)]
    assert f"CDR encapsulation {encapsulation - 1} is not read" in refused(
        kit.write_mcap(tmp_path / "a.mcap", messages)
    )
