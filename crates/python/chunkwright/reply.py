"""What a command or an edit has to say."""

from dataclasses import dataclass
from typing import Any

from .arrays import Position


@dataclass(frozen=True, repr=False)
class Reply:
    """The result of a command or an edit that worked."""

    data: dict[str, Any]
    """All that it tells, under the keys of `chunkwright edit --json`."""

    @property
    def message(self) -> str:
        """Text for a person. Its wording may change between releases."""
        return str(self.data["message"])

    @property
    def warnings(self) -> list[str]:
        """What the builder should know, though it worked."""
        return list(self.data["warnings"])

    @property
    def changed(self) -> int | None:
        """For an edit, undo or redo: how many positions now hold another block or block entity."""
        return self.data.get("changed")

    @property
    def skipped(self) -> dict[str, int]:
        """How many selected positions were left alone, by reason, such as `ungenerated`."""
        return dict(self.data.get("skipped", {}))

    @property
    def count(self) -> int | None:
        """For a command that counts: the result."""
        return self.data.get("count")

    @property
    def position(self) -> Position | None:
        """For a command that looks for a place: the place, if there is one."""
        found = self.data.get("position")
        return None if found is None else (found[0], found[1], found[2])

    @property
    def rows(self) -> list[dict[str, Any]]:
        """For a command that lists things: each of them."""
        return list(self.data.get("rows", []))

    def __str__(self) -> str:
        return self.message

    def __repr__(self) -> str:
        return f"<Reply {self.message!r}>"
