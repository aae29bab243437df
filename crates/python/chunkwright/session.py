"""One builder at work."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from .arrays import Data, Position
from .edit import Edit
from .picture import Picture
from .reply import Reply


class Session:
    """A builder with a place, selections, clips and a history, from `World.session`.

    A box is given by two opposite corners, both of which are inside. Other threads run while a
    call works, and Ctrl-C cancels it.
    """

    def __init__(self, native: _native.Session) -> None:
        self._native = native

    def run(self, line: str) -> Reply:
        """Runs one command of the shell, such as `//undo 2`."""
        return Reply(json.loads(self._native.run(line)))

    def edit(self, label: str) -> Edit:
        """Starts one step of undo, which the history calls `label`."""
        return Edit(self._native, label)

    def read(self, one: Position, other: Position) -> tuple[NDArray[np.uint16], list[str]]:
        """The blocks of a box: indices by x, y and z, and the palette that they point into.

        Where the world has no block, as in a missing chunk, it is `minecraft:structure_void`.
        """
        return self._native.blocks(one, other)

    def block(self, position: Position) -> str:
        """One block, such as `minecraft:oak_log[axis=y]`. For many, `read` is much faster."""
        return self.read(position, position)[1][0]

    def biomes(self, one: Position, other: Position) -> tuple[NDArray[np.uint16], list[str]]:
        """The biomes of a box, as `read` gives its blocks. Where there is no block, it is empty."""
        return self._native.biomes(one, other)

    def heights(self, one: Position, other: Position) -> NDArray[np.int32]:
        """The y of the highest ground in a box by x and z, beneath trees and water.

        A column without ground has `NO_GROUND`.
        """
        return self._native.heights(one, other).reshape(abs(one[0] - other[0]) + 1, -1)

    def block_entities(self, one: Position, other: Position) -> dict[Position, Data]:
        """The data of the chests, signs and the like in a box, by position."""
        return {(x, y, z): data for (x, y, z), data in self._native.block_entities(one, other)}

    def entities(self, one: Position, other: Position) -> list[Data]:
        """The entities in a box, each with its passengers inside. Players are none of them."""
        return self._native.entities(one, other)

    def picture(
        self, one: Position, other: Position, view: Literal["iso", "top"] = "iso"
    ) -> Picture:
        """Draws a box, isometrically or as a map. It needs a session with `any_path`."""
        corners = " ".join(",".join(str(int(along)) for along in it) for it in (one, other))
        self.run(f"//pos {corners} --sel picture")
        with TemporaryDirectory() as folder:
            path = Path(folder, "picture.png")
            quoted = json.dumps(path.as_posix(), ensure_ascii=False)
            self.run(f"//render {quoted} --view {view} --sel picture")
            return Picture(path.read_bytes())
