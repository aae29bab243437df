import numpy as np
import pytest
from chunkwright import Error

BOX = (-9, -64, -9), (9, 9, 9)


def test_a_chest_is_read_and_changed_with_its_types(session):
    session.run('/setblock 3 0 3 chest{Items:[{Slot:0b,id:"minecraft:egg",count:2}]}')
    chests = session.block_entities(*BOX)
    [stack] = chests[3, 0, 3]["Items"]
    assert stack == {"Slot": 0, "id": "minecraft:egg", "count": 2}
    assert (type(stack["Slot"]), type(stack["count"])) == (np.int8, int)

    stack["count"] = 9
    with session.edit("more eggs") as edit:
        edit.set_block_entities(chests)
    assert "{Slot:0b," in session.run("/data get block 3 0 3").message.replace(" ", "")
    assert session.block_entities(*BOX)[3, 0, 3]["Items"][0]["count"] == 9
    with pytest.raises(Error, match="holds no data"), session.edit("no chest") as edit:
        edit.set_block_entities({(0, 0, 0): chests[3, 0, 3]})


def test_every_type_comes_back_as_it_was_written(session):
    data = {
        "numbers": {str(n): it for n, it in enumerate([np.int8(-1), np.int16(2), 3, np.int64(4)])},
        "fractions": {"float": np.float32(0.1), "double": 0.1},
        "arrays": {it.__name__: np.array([-1, 2], it) for it in [np.int8, np.int32, np.int64]},
        "text": ["caf\xe9 \U0001f416\0", ""],
    }
    with session.edit("a marker") as edit:
        edit.add_entities([{"id": "marker", "Pos": [1, 2.5, 3], "data": data}])
    [marker] = session.entities(*BOX)
    assert repr(marker["data"]) == repr(data)
    assert marker["Pos"] == [1, 2.5, 3]


def test_an_entity_keeps_its_uuid_when_it_is_changed_and_a_copy_does_not(session):
    session.run("/summon pig 1.5,0,1.5")
    [pig] = session.entities(*BOX)
    with session.edit("two pigs") as edit:
        edit.remove_entities([pig])
        edit.add_entities([{**pig, "Pos": [-4.5, 0, 1.5], "NoAI": True}, pig])
    moved, copy = sorted(session.entities(*BOX), key=lambda it: it["Pos"])
    assert np.array_equal(moved["UUID"], pig["UUID"])
    assert not np.array_equal(copy["UUID"], pig["UUID"])
    assert type(moved["NoAI"]) is np.int8

    with pytest.raises(Error, match="no such entity"), session.edit("stale") as edit:
        edit.remove_entities([pig])
    session.run("//undo")
    assert repr(session.entities(*BOX)) == repr([pig])


def endless():
    data = {"id": "pig", "Pos": [0, 0, 0]}
    data["again"] = data
    return data


@pytest.mark.parametrize(
    ("entity", "words"),
    [
        ({"id": "pig"}, "Pos"),
        ({"id": "pgi", "Pos": [0, 0, 0]}, "pgi"),
        ({"id": "pig", "Pos": [0, 0, 0], "Tags": {"a"}}, "set"),
        ({"id": "pig", "Pos": [0, 0, 0], "CustomName": "a" * 70_000}, "65"),
        (endless(), "nested"),
    ],
)
def test_a_wrong_entity_is_named(session, entity, words):
    with pytest.raises(Error, match=words), session.edit("wrong") as edit:
        edit.add_entities([entity])
    assert session.entities(*BOX) == []
