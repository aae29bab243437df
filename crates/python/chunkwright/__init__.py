"""A fast Minecraft Java Edition world editor with exact undo.

Open a `World`, start a `Session`, and run the commands of the shell or edit with NumPy arrays.
Each edit is all or nothing, and goes into a history that the `chunkwright` program shares.
"""

from .arrays import NO_GROUND, Data, Position, read_schematic, write_schematic
from .edit import Edit
from .error import Error
from .picture import Picture
from .reply import Reply
from .session import Session
from .world import World

__all__ = [
    "NO_GROUND",
    "Data",
    "Edit",
    "Error",
    "Picture",
    "Position",
    "Reply",
    "Session",
    "World",
    "read_schematic",
    "write_schematic",
]
