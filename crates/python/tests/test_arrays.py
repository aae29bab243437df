import chunkwright
import litemapy
import nbtlib
import numpy as np
import pytest
from chunkwright import NO_GROUND, Error

PALETTE = ["minecraft:air", "minecraft:stone", "minecraft:oak_log[axis=x]", "minecraft:glass"]


def names(blocks, palette):
    return np.array(palette)[blocks]


def noise(shape, seed=1):
    return np.random.default_rng(seed).integers(0, len(PALETTE), shape)


@pytest.mark.parametrize("seed", range(4))
def test_a_box_agrees_with_commands_across_chunk_borders(session, seed):
    random = np.random.default_rng(seed)
    corner, shape = random.integers(-20, 0, 3), random.integers(1, 30, 3)
    blocks = noise(shape, seed)
    with session.edit("noise") as edit:
        edit.write(tuple(corner), np.asfortranarray(blocks), PALETTE)
    assert edit.reply.changed == np.count_nonzero(blocks)

    read = session.read(tuple(corner + shape - 1), tuple(corner))
    assert np.array_equal(names(*read), names(blocks, PALETTE))
    for offset in random.integers(0, shape, (20, 3)):
        at = ",".join(map(str, corner + offset))
        session.run(f"//pos {at} {at}")
        assert session.run(f"//count {PALETTE[blocks[tuple(offset)]]}").count == 1


def test_writing_back_what_was_read_changes_nothing(session):
    session.run('/setblock 3 -60 3 chest{Items:[{Slot:0b,id:"minecraft:egg",count:2}]}')
    blocks, palette = session.read((-40, -70, -40), (40, -50, 40))
    assert palette[blocks[0, 0, 0]] == "minecraft:structure_void"
    assert len(np.unique(blocks)) == len(palette)
    with session.edit("nothing") as edit:
        edit.write((-40, -70, -40), blocks, palette)
    assert edit.reply.changed == 0


def test_an_edit_takes_a_copy_and_is_one_step_of_undo(session):
    blocks = np.ones((2, 2, 2), np.uint16)
    with session.edit("two cubes") as edit:
        edit.write((0, 0, 0), blocks, PALETTE)
        blocks[:] = 3
        edit.write((4, 0, 0), blocks, PALETTE)
        edit.replace((0, 0, 0), (9, 0, 0), "stone", "dirt")
        edit.set((9, 9, 9), (9, 9, 9), "bricks")
    found = [session.block(at) for at in [(0, 0, 0), (0, 1, 0), (4, 0, 0), (9, 9, 9)]]
    assert found == [f"minecraft:{name}" for name in ["dirt", "stone", "glass", "bricks"]]
    assert [row["command"] for row in session.run("//history").rows] == ["two cubes"]
    assert session.run("//undo").changed == 17


@pytest.mark.parametrize(
    ("blocks", "palette", "words"),
    [
        ([[0]], PALETTE, "2 dimensions"),
        ([[[0.5]]], PALETTE, "float64"),
        ([[[-1]]], PALETTE, "-1"),
        ([[[65537]]], PALETTE, "65537"),
        ([[[4]]], PALETTE, "outside the palette"),
        ([[[0]]], ["stoen"], "stoen"),
        (np.zeros((0, 1, 1), int), PALETTE, "0 by 1 by 1"),
    ],
)
def test_a_wrong_array_is_named_and_rolls_the_edit_back(session, blocks, palette, words):
    with pytest.raises(Error, match=words), session.edit("wrong") as edit:
        edit.set((0, 0, 0), (0, 0, 0), "stone")
        edit.write((0, 0, 0), blocks, palette)
    assert session.block((0, 0, 0)) == "minecraft:air"


def test_a_huge_box_is_refused_at_once(session):
    for read in [session.read, session.biomes, session.heights]:
        with pytest.raises(Error) as caught:
            read((-(10**7), 0, -(10**7)), (10**7, 9, 10**7))
        assert caught.value.kind == "limit"


def test_heights_are_written_and_read(session):
    box = (-5, -64, 0), (14, -20, 9)
    heights = np.random.default_rng(2).integers(-60, -30, (20, 10))
    heights[3, 4] = NO_GROUND
    with session.edit("hills") as edit:
        edit.write_heights(*box, heights, water=-40)
    assert np.array_equal(session.heights(*box), np.where(heights == NO_GROUND, -61, heights))
    x, z = np.argwhere((heights < -40) & (heights != NO_GROUND))[0]
    assert session.block((x - 5, -40, z)) == "minecraft:water[level=0]"
    assert session.heights((31, -64, 0), (32, 0, 0)).tolist() == [[-61], [NO_GROUND]]
    with pytest.raises(Error, match="shape"), session.edit("turned") as edit:
        edit.write_heights(*box, heights.T)


def test_biomes_are_written_and_read(session):
    biomes = np.zeros((8, 4, 4), int)
    biomes[4:] = 1
    with session.edit("a desert") as edit:
        edit.write_biomes((-4, 0, 0), biomes, ["", "desert"])
    expected = names(biomes, ["minecraft:plains", "minecraft:desert"])
    assert np.array_equal(names(*session.biomes((-4, 0, 0), (3, 3, 3))), expected)
    with pytest.raises(Error, match="dessert"), session.edit("a typo") as edit:
        edit.write_biomes((0, 0, 0), [[[0]]], ["dessert"])


@pytest.mark.parametrize("extension", ["schem", "litematic", "nbt"])
def test_a_schematic_is_written_and_read(tmp_path, extension):
    blocks, path = noise((19, 5, 33)), tmp_path / f"noise.{extension}"
    chunkwright.write_schematic(path, blocks, PALETTE)
    assert np.array_equal(names(*chunkwright.read_schematic(path)), names(blocks, PALETTE))


def test_another_library_reads_a_schematic(tmp_path):
    blocks, path = noise((4, 3, 18)), tmp_path / "noise.litematic"
    chunkwright.write_schematic(path, blocks, PALETTE)
    [region] = litemapy.Schematic.load(str(path)).regions.values()
    for position in np.ndindex(blocks.shape):
        assert region[position].to_block_state_identifier() == PALETTE[blocks[position]]


def test_another_library_inflates_a_schematic_of_many_pieces(tmp_path):
    blocks, path = noise((170, 170, 170)), tmp_path / "large.schem"
    chunkwright.write_schematic(path, blocks, PALETTE)
    stored = nbtlib.load(path)["Schematic"]["Blocks"]
    ours = {int(index): PALETTE.index(name) for name, index in stored["Palette"].items()}
    data = np.array([ours[index] for index in range(len(ours))])[np.asarray(stored["Data"])]
    assert np.array_equal(data.reshape(blocks.shape), blocks.transpose(1, 2, 0))
