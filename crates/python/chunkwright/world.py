"""Opening, making and saving worlds."""

from os import PathLike
from types import TracebackType
from typing import Literal, Self

from . import _native
from .arrays import Position
from .session import Session


class World:
    """An open world with its history. Leaving its `with` saves and closes it.

    An edit shows at once to all its sessions, and is on disk after the next save. Edits that are
    never saved leave no trace.
    """

    def __init__(self, native: _native.World) -> None:
        self._native = native

    @classmethod
    def open(cls, path: str | PathLike[str]) -> Self:
        """Opens a world's folder, and holds its `session.lock` until it is closed."""
        return cls(_native.World.open(path, False))

    @classmethod
    def dry_run(cls, path: str | PathLike[str]) -> Self:
        """Opens a world so that all works, but no lock is taken and nothing on disk changes."""
        return cls(_native.World.open(path, True))

    @classmethod
    def create(
        cls,
        path: str | PathLike[str],
        terrain: Literal["hills", "flat", "void"] = "hills",
        *,
        radius: int = 8,
        seed: int = 0,
        version: str | None = None,
    ) -> Self:
        """Makes a creative world in a folder that is missing or empty, and opens it.

        It has the chunks from `-radius` to `radius - 1`. By default it is for 1.21.11.
        """
        return cls(_native.World.create(path, terrain, radius, seed, version))

    def session(
        self,
        builder: str = "console",
        dimension: str = "overworld",
        *,
        seed: int | None = None,
        any_path: bool = True,
    ) -> Session:
        """Starts a session at the spawn, with every permission.

        `builder` says whose history and clips it uses; the shell's is `console`. `seed` fixes its
        random choices. Without `any_path`, commands reach only files in the world's own folders,
        which suits commands that others have typed.
        """
        return Session(self._native.session(builder, dimension, seed, any_path))

    def save(self) -> None:
        """Puts all edits so far on disk. If that fails, all since the last save are rolled back."""
        self._native.save()

    def close(self, *, save: bool = True) -> None:
        """Ends its sessions, saves it unless `save` is false, and gives up its lock."""
        self._native.close(save)

    @property
    def version(self) -> str:
        """The game's version, such as `1.21.11`."""
        return self._native.version()

    @property
    def dimensions(self) -> list[str]:
        """The ids of its dimensions."""
        return self._native.dimensions()

    @property
    def spawn(self) -> Position:
        """Where players first appear."""
        x, y, z = self._native.spawn()
        return x, y, z

    def take_notices(self) -> list[str]:
        """What has happened unasked since the last call, such as a crash that was rolled back."""
        return self._native.take_notices()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()
