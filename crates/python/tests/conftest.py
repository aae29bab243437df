import chunkwright
import pytest


@pytest.fixture
def folder(tmp_path):
    """A flat world of 4 by 4 chunks, with grass at y = -61."""
    path = tmp_path / "Ann's world"
    chunkwright.World.create(path, "flat", radius=2).close()
    return path


@pytest.fixture
def session(folder):
    with chunkwright.World.open(folder) as world:
        yield world.session()
