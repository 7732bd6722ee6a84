"""Whatever is shown and whatever is done, the editor goes on, and what it shows is what the files say."""

import os
import random
import shutil

import pytest

from engine import Animator, Simulation
from tests.editor.level import GRAPH, SCENE
from tests.graphics import needs_gl
from tests.inspector.support import needs_imgui
from tests.scene.samples import PREFABS, scene_of
from tests.support import DATA

pytestmark = [needs_gl, needs_imgui, pytest.mark.slow]

KEYS = "w e r t b g f End Delete ctrl+d ctrl+z ctrl+y Escape F2 F3 F7"
ANSWERS = [
    "",
    "-1",
    "0",
    "2.5",
    "1e30",
    "nan",
    "x",
    "crate",
    "walk",
    "a: b",
    "[1, 2",
    "[1, 2, 3]",
    "{}",
    "%s ##",
    "null",
]


def look_at_everything(user, monkeypatch):
    from imgui_bundle import imgui

    for name in ("collapsing_header", "tree_node_ex"):
        widget = getattr(imgui, name)
        monkeypatch.setattr(imgui, name, lambda *a, widget=widget: (imgui.set_next_item_open(True), widget(*a))[1])
    session, workspace, seen = user.session, user.workspace, set()
    workspace.shows_graph, workspace.gizmo.mode = True, "size"
    user.wait(1)
    for name, configs in session.shown.scene.entities.items():
        animator = session.shown[name].get(Animator)
        if (kind := (*configs, animator and animator.rows.program)) not in seen:
            seen.add(kind)
            session.select(name)
            user.wait(1)
            for key, each in workspace.graphs._open.nodes.items() if workspace.graphs.is_editing else ():
                workspace.graphs.shown = session.part = key
                user.wait(1)
                for number in range(len(getattr(each.node, "transitions", ())))[:2]:
                    session.part = (*key, "transitions", number)
                    user.wait(1)
                if clip := getattr(each.node, "clip", None):
                    workspace.graphs.shown = clip
                    user.wait(2)
    assert len(seen) > 3 and not session.has_failed and not user.editor.unsaved


@pytest.mark.parametrize("name", ["all.scene.yaml", "examples/graphs.scene.yaml"])
def test_every_component_setting_and_node_can_be_shown(start, tmp_path, monkeypatch, name):
    shutil.copytree(DATA, tmp_path, dirs_exist_ok=True)
    (tmp_path / "all.scene.yaml").write_text(scene_of([(name, 0, 5) for name in PREFABS]))
    look_at_everything(start(tmp_path / name), monkeypatch)


def use_at_random(user, chance, actions):
    def somewhere():
        labels = [label for label in user.seen()["items"] if "/" in label and not label.endswith("/Save")]
        inside = [label for label in labels if not label.startswith("toolbar")]
        point = chance.uniform(300, 900), chance.uniform(100, 430)
        return user.at(chance.choice([point, chance.choice(labels), *chance.choices(inside, k=3)]))

    for _ in range(actions):
        if user.workspace.transport.game_has_mouse:
            user.key("F1")
        match "answer" if user.workspace.prompt.is_open else chance.choice("ccccddkf"):
            case "answer":
                user.answer(chance.choice(ANSWERS))
                user.key("Escape")
            case "c":
                user.click(somewhere(), chance.choice([1, 1, 1, 1, 3]))
            case "d":
                user.drag(somewhere(), somewhere())
            case "k":
                user.key(chance.choice(KEYS.split()))
            case "f":
                user.fill(somewhere(), chance.choice(ANSWERS))
        user.wait(1, 0.03)


@pytest.mark.filterwarnings("ignore::engine.DataWarning")
@pytest.mark.parametrize("seed", range(8) if os.environ.get("FELLWALK_LONG_TESTS") else [1])
def test_random_use_saves_what_is_shown_and_undoes_to_the_same_bytes(start, seed):
    user = start()
    user.click("entities/hero")
    user.workspace.shows_graph = bool(seed % 2)
    use_at_random(user, random.Random(seed), 200)
    user.session.stop()
    editor = user.editor
    editor.save()
    assert editor.files.done
    with Simulation.load(editor.path) as sim:
        assert sim.state_hash() == editor.simulation.state_hash()
    while editor.undo():
        pass
    editor.save()
    assert (editor.path.read_text(), editor.path.with_name("hero.graph.yaml").read_text()) == (SCENE, GRAPH)
