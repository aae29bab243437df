"""One step of undo that a program puts together."""

import json
from collections.abc import Iterable, Mapping, Sequence
from types import TracebackType
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from .arrays import Data, Position, whole_numbers
from .error import Error
from .reply import Reply


class Edit:
    """One step of undo, from `Session.edit`. Use it in a `with`.

    Its methods take copies of their arguments. They are carried out in order when the `with`
    ends, so reading inside it shows the world as it was. After an exception nothing has changed.
    """

    def __init__(self, session: _native.Session, label: str) -> None:
        self._session = session
        self._label = label
        self._open: _native.Steps | None = None
        self.reply: Reply | None = None
        """What it has changed, once the `with` has ended."""

    def __enter__(self) -> Self:
        if self._open is not None:
            raise Error("this edit has begun already")
        self._open = _native.Steps()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        steps, self._open = self._steps, None
        if error is None:
            self.reply = Reply(json.loads(self._session.edit(self._label, steps)))

    def set(self, one: Position, other: Position, pattern: str) -> None:
        """Fills a box as `//set` does, with a pattern such as `70%andesite,30%tuff`."""
        self._session.replace(self._steps, (one, other), None, pattern)

    def replace(self, one: Position, other: Position, mask: str, pattern: str) -> None:
        """Changes the blocks of a box that pass a mask, as `//replace` does."""
        self._session.replace(self._steps, (one, other), mask, pattern)

    def write(self, corner: Position, blocks: ArrayLike, palette: Sequence[str]) -> None:
        """Sets blocks from their lowest corner. `blocks[x, y, z]` is an index into `palette`.

        `structure_void` leaves the world as it is. A block that stays keeps its block entity.
        """
        self._steps.blocks(corner, whole_numbers(blocks, 3, np.uint16), palette)

    def write_biomes(self, corner: Position, biomes: ArrayLike, palette: Sequence[str]) -> None:
        """Sets biomes as `write` does blocks. An empty name leaves the world as it is.

        The game keeps one biome for each cube of 4x4x4 blocks: the latest in the palette.
        """
        self._steps.biomes(corner, whole_numbers(biomes, 3, np.uint16), palette)

    def write_heights(
        self, one: Position, other: Position, heights: ArrayLike, *, water: int | None = None
    ) -> None:
        """Rebuilds the ground in a box as `//heightmap` does, with its surface at `heights[x, z]`.

        Columns at `NO_GROUND` stay. Up to the layer `water`, the others are flooded.
        """
        array = whole_numbers(heights, 2, np.int32)
        shape = (abs(one[0] - other[0]) + 1, abs(one[2] - other[2]) + 1)
        if array.shape != shape:
            raise Error(f"the array's shape is {array.shape}, and the box needs {shape}")
        self._steps.heights((one, other), array, water)

    def set_block_entities(self, block_entities: Mapping[Position, Data]) -> None:
        """Gives blocks such as chests and signs this data, in place of all that they have."""
        self._steps.block_entities(list(block_entities.items()))

    def add_entities(self, entities: Iterable[Data]) -> None:
        """Adds entities, each of which has an `id` and a `Pos`.

        Each gets a new UUID, unless this edit has removed the entity that had its own. So to
        change an entity, remove it, change its dict, and add that.
        """
        self._steps.add_entities(list(entities))

    def remove_entities(self, entities: Iterable[Data]) -> None:
        """Removes entities that `Session.entities` gave, with their passengers."""
        self._steps.remove_entities(list(entities))

    @property
    def _steps(self) -> _native.Steps:
        if self._open is None:
            raise Error("an edit is used inside its `with`")
        return self._open
