"""Reads a box of a world and writes it back changed, and prints the seconds that each takes.

Usage: box.py chunkwright|nucleation WORLD SIDE
"""

import sys
import time

import chunkwright
import numpy  # noqa: F401 (loading it is not to be timed)

HEIGHT = 128
OLD, NEW = "minecraft:stone", "minecraft:andesite"


def with_chunkwright(path: str, side: int) -> tuple[float, float]:
    with chunkwright.World.open(path) as world:
        session = world.session()
        start = time.perf_counter()
        blocks, palette = session.read((0, 0, 0), (side - 1, HEIGHT - 1, side - 1))
        read = time.perf_counter()
        with session.edit("andesite") as edit:
            edit.write((0, 0, 0), blocks, [NEW if it == OLD else it for it in palette])
        world.save()
        return read - start, time.perf_counter() - read


def with_nucleation(path: str, side: int) -> tuple[float, float]:
    """Reading gives its own object and no array. Writing keeps no undo, and syncs nothing."""
    from nucleation import _native

    box = (0, 0, 0, side - 1, HEIGHT - 1, side - 1)
    start = time.perf_counter()
    _native.Schematic("box").from_world_directory_bounded(path, *box)
    read = time.perf_counter()
    # Its reader fails if the file is written meanwhile.
    chunks = list(_native.WorldSource.open_dir(path).chunks_bounded(*box))
    sink = _native.WorldSink.open_existing(path)
    for chunk in chunks:
        for x, y, z, name in chunk.blocks():
            if name == OLD and 0 <= y < HEIGHT:
                chunk.set_block(x, y, z, NEW)
        sink.put_chunk(chunk)
    sink.finish()
    return read - start, time.perf_counter() - read


if __name__ == "__main__":
    work = {"chunkwright": with_chunkwright, "nucleation": with_nucleation}[sys.argv[1]]
    print(*work(sys.argv[2], int(sys.argv[3])))
