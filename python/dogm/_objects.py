"""Objects as one structured array, with the field `stamp_ns` and then those of Object."""

from __future__ import annotations

import csv
import dataclasses
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING

from ._config import StrPath
from ._errors import InputError
from ._results import Object, ObjectClass

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    ObjectArray = NDArray[np.void]

_FIRST_RELEASE_COLUMNS = 15
_NOT_FLOAT32 = {"id": "u4", "x": "f8", "y": "f8", "z": "f8", "moving": "?", "kind": "u1"}
_FIELDS = [("stamp_ns", "i8"), *((it.name, _NOT_FLOAT32.get(it.name, "f4")) for it in dataclasses.fields(Object))]


def unpack_objects(rows: bytearray) -> ObjectArray:
    import numpy as np

    return np.frombuffer(rows, _FIELDS)


def to_objects(array: ObjectArray) -> list[Object]:
    """An Object for each row of a structured array of objects."""
    return [Object(*fields, kind=ObjectClass(kind)) for _, *fields, kind in array.tolist()]  # type: ignore[misc]


def load_objects(results: StrPath) -> ObjectArray:
    """All the rows of a run's objects.csv as one structured array, with exact stamps.

    Args:
        results: The run's folder, or the file. A field that an earlier version did not write is 0.
    """
    import numpy as np

    path = Path(results, "objects.csv") if Path(results).is_dir() else Path(results)
    with path.open(newline="", encoding="utf-8-sig", errors="replace") as file:
        table = csv.DictReader(file)
        names = ["t", *(name for name, _ in _FIELDS[1:])]
        missing = [name for name in names if name not in (table.fieldnames or ())]
        if missing not in ([], names[_FIRST_RELEASE_COLUMNS:]):
            raise InputError(f"{str(path)!r} is no objects.csv as dogm writes it: it has no column {missing[0]!r}")
        rows = (
            (round(Decimal(row["t"]) * 10**9), *(float(row.get(name, 0)) for name, _ in _FIELDS[1:])) for row in table
        )
        try:
            return np.fromiter(rows, _FIELDS)
        except (ArithmeticError, TypeError, ValueError, csv.Error):
            raise InputError(f"{str(path)!r}, line {table.line_num}: a value is missing or is no number") from None
