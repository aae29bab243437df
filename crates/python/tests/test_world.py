import _thread
import pickle
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from chunkwright import Error, World

ROOT = Path(__file__).parents[3]
ORIGIN = (0, 0, 0)


def block_on_disk(folder):
    with World.dry_run(folder) as world:
        return world.session().block(ORIGIN)


def test_leaving_the_with_saves_and_gives_up_the_lock(folder):
    with World.open(folder) as world:
        session = world.session()
        assert (world.version, world.spawn) == ("1.21.11", (0, -60, 0))
        assert session.run("/setblock 0 0 0 glass").changed == 1
        with pytest.raises(Error) as caught:
            World.open(folder)
        assert caught.value.kind == "busy"
    assert block_on_disk(folder) == "minecraft:glass"
    with pytest.raises(Error, match="closed"):
        session.run("//undo")
    with World.open(folder) as world:
        assert world.session().run("//undo").changed == 1


def test_a_dry_run_and_an_unsaved_edit_leave_no_trace(folder):
    with World.dry_run(folder) as world:
        world.session().run("/setblock 0 0 0 glass")
    world = World.open(folder)
    world.session().run("/setblock 0 0 0 glass")
    world.close(save=False)
    assert block_on_disk(folder) == "minecraft:air"


def test_an_exception_inside_an_edit_rolls_it_back(session):
    with pytest.raises(ZeroDivisionError), session.edit("half") as edit:
        edit.set(ORIGIN, ORIGIN, "stone")
        print(1 / 0)
    assert (session.block(ORIGIN), edit.reply) == ("minecraft:air", None)
    with pytest.raises(Error, match="inside its `with`"):
        edit.set(ORIGIN, ORIGIN, "stone")


def test_a_failure_carries_its_kind(session, folder):
    with pytest.raises(Error, match="stone") as caught:
        session.run("//set stoen")
    assert pickle.loads(pickle.dumps(caught.value)).kind == "syntax"
    with pytest.raises(Error, match="moon"), World.dry_run(folder) as world:
        world.session(dimension="moon")


def test_ctrl_c_cancels_a_long_call_during_which_other_threads_run(session):
    session.run("//pos -32,-64,-32 31,319,31")
    # A job in the background starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread needs the interpreter's lock. Without the signal this takes many seconds.
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        session.run("//generate stone for(i=0;i<250;i++){a=sin(i)};1")
    assert session.block(ORIGIN) == "minecraft:air"
    assert session.run("/setblock 0 0 0 glass").changed == 1


def test_a_picture_shows_itself_and_leaves_the_selection(session):
    session.run("//pos 0,0,0 1,1,1")
    assert session.picture((0, -64, 0), (15, -50, 15))._repr_png_().startswith(b"\x89PNG")
    assert session.run("//count air").count == 8


def test_the_examples_in_the_manual_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    World.create("saves/Island", radius=4).close()
    page = (ROOT / "docs/reference/python.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert examples
    names = {}
    for example in examples:
        exec(example, names)  # noqa: S102


def test_the_example_raises_an_island(folder):
    script = ROOT / "examples/island.py"
    subprocess.run([sys.executable, script, folder, "--size", "32", "--steps", "2"], check=True)
    with World.open(folder) as world:
        session = world.session()
        assert session.heights((-16, -64, -16), (15, 99, 15)).max() > -55
        assert session.run("//history").data["to_undo"] == 2
