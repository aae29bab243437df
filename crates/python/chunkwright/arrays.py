"""Positions, boxes of blocks as arrays, and schematic files."""

from collections.abc import Sequence
from os import PathLike
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from .error import Error

Position: TypeAlias = tuple[int, int, int]
"""A block's x, y and z."""

Data: TypeAlias = dict[str, Any]
"""The NBT of an entity or a block entity.

An `int` is NBT's int and a `float` its double. Other numbers are NumPy scalars, such as
`numpy.int8`, and NBT's arrays are NumPy arrays. A `bool` is written as a byte.
"""

NO_GROUND = -(2**31)
"""The height of a column that has no ground, or that is to stay as it is."""

Whole = TypeVar("Whole", np.uint16, np.int32)


def whole_numbers(values: ArrayLike, dimensions: int, dtype: type[Whole]) -> NDArray[Whole]:
    """The same numbers in C order. It refuses any that the type cannot hold."""
    array = np.asarray(values)
    if array.ndim != dimensions:
        raise Error(f"the array has {array.ndim} dimensions, and needs {dimensions}")
    if array.dtype.kind not in "iub":
        raise Error(f"the array holds {array.dtype}", help="round it, and use `.astype(int)`")
    if array.size and not np.can_cast(array.dtype, dtype):
        for extreme in (int(array.min()), int(array.max())):
            if not np.iinfo(dtype).min <= extreme <= np.iinfo(dtype).max:
                raise Error(f"the array holds {extreme}, which is out of range")
    return np.ascontiguousarray(array, dtype)


def read_schematic(path: str | PathLike[str]) -> tuple[NDArray[np.uint16], list[str]]:
    """The blocks of a `.schem`, `.litematic`, `.nbt` or `.schematic`, as `Session.read` has them.

    For its chests, signs and entities too, run `/schematic load` and `//paste`.
    """
    return _native.load_schematic(path)


def write_schematic(
    path: str | PathLike[str], blocks: ArrayLike, palette: Sequence[str], version: str = "1.21.11"
) -> None:
    """Writes blocks to a `.schem`, `.litematic` or `.nbt`, in place of any file of that name."""
    _native.save_schematic(path, whole_numbers(blocks, 3, np.uint16), palette, version)
