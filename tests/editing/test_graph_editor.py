"""`GraphEditor`."""

import pytest

from engine import DataError, SceneEditor, Simulation
from engine.editing.graph_editor import GraphEditor
from tests.editor.level import write_level
from tests.editor.users import changed_lines
from tests.inspector.support import HERO

SCENE = f"""\
prefabs:
  man: {{model: {HERO}, animator: man.graph.yaml}}
entities:
  hero: {{prefab: man}}
"""
GRAPH = """\
parameters: {go: false}
clips:
  hello: wave  # his own
root:
  start: rest
  states:
    rest: idle  # at first
    greet: hello
    move: {graph: move.graph.yaml}
  transitions:
    - {from: [rest, move], to: greet, when: go}
    - {from: greet, to: rest}
    - {from: rest, to: move}
"""
MOVE = """\
clips: {slow: {clip: walk, events: {step: [0.1, 0.5]}}}
root: {blend2d: [0, 0], points: [{at: [0, 0], play: slow}, {at: [1, 0], play: run}]}
"""
CASES = {
    "rename": (
        lambda graph, root: graph.rename_state(root, "rest", "no"),
        [
            'start: "no"',
            '"no": idle  # at first',
            '- {from: ["no", move], to: greet, when: go}',
            '- {from: greet, to: "no"}',
            '- {from: "no", to: move}',
        ],
        5,
    ),
    "remove": (lambda graph, root: graph.remove_state(root, "rest"), ["- {from: [move], to: greet, when: go}"], 5),
    "connect": (
        lambda graph, root: graph.connect(root, "any", "rest", fade=0),
        ["- {from: any, to: rest, fade: 0}"],
        0,
    ),
    "nest": (
        lambda graph, root: graph.add_state((*root, "states", "greet"), "bye", "wave"),
        ["greet: {states: {hello: hello, bye: wave}}"],
        1,
    ),
    "a point in a sub-graph": (
        lambda graph, root: graph.move_point((*root, "states", "move", "graph", "root"), 1, (0.504, 2)),
        ["root: {blend2d: [0, 0], points: [{at: [0, 0], play: slow}, {at: [0.5, 2], play: run}]}"],
        1,
    ),
    "an event in a sub-graph": (
        lambda graph, root: graph.set_marks("slow", "events", "step", [0.6, 0.5]),
        ["clips: {slow: {clip: walk, events: {step: [0.5, 0.6]}}}"],
        1,
    ),
    "the last event": (
        lambda graph, _: graph.set_marks("slow", "events", "step", []),
        ["clips: {slow: {clip: walk}}"],
        1,
    ),
    "a window on a short form": (
        lambda graph, _: graph.set_marks("hello", "windows", "hit", [(0.2, 0.4)]),
        ["hello: {clip: wave, windows: {hit: [0.2, 0.4]}}  # his own"],
        1,
    ),
}


@pytest.fixture
def graph(tmp_path):
    for name, text in (("a.scene", SCENE), ("man.graph", GRAPH), ("move.graph", MOVE)):
        (tmp_path / f"{name}.yaml").write_text(text)
    return GraphEditor(SceneEditor(tmp_path / "a.scene.yaml"), "hero")


@pytest.mark.parametrize(("edit", "added", "removed"), CASES.values(), ids=CASES)
def test_an_edit_changes_only_its_lines_of_the_file_that_has_them(graph, edit, added, removed):
    edit(graph, graph.root.key)
    (file,) = graph.editor.unsaved
    lines = changed_lines(file.read_text(), graph.editor.files.text(file))
    assert [line[1:].strip() for line in lines if line[0] == "+"] == added and len(lines) == len(added) + removed
    assert len(graph.editor.files.done) == 1


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda graph, root: graph.rename_state(root, "rest", "move"), "already"),
        (lambda graph, root: graph.add_state(root, "any", "idle"), "cannot be the name"),
        (lambda graph, root: graph.connect(root, "rest", "move", when="og"), "og"),
        (lambda graph, _: graph.set_marks("hello", "events", "late", [99]), "past the clip's end"),
    ],
)
def test_a_bad_edit_is_refused(graph, edit, message):
    with pytest.raises(DataError, match=message):
        edit(graph, graph.root.key)
    assert not graph.editor.unsaved


@pytest.mark.filterwarnings("ignore:.*unreachable")
def test_after_an_edit_of_a_graph_the_scene_that_is_shown_is_as_its_files_load(tmp_path):
    editor = SceneEditor(write_level(tmp_path))
    editor.set("entities.hero.animator.graph.root.states.first", "idle")
    editor.save()
    with Simulation.load(editor.path) as fresh:
        assert editor.simulation.state_hash() == fresh.state_hash()
