"""A picture of a part of a world."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path


@dataclass(frozen=True)
class Picture:
    """A PNG file in memory. A notebook shows it."""

    png: bytes = field(repr=False)

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the file."""
        Path(path).write_bytes(self.png)

    def _repr_png_(self) -> bytes:
        return self.png
