"""What a new component starts as."""

import pytest

from engine import DataError, SceneEditor
from engine.editor.starters import add_component, file_choices, starters_for
from tests.editor.level import write_level

SCENE = """entities:
  land: {terrain: {size: [20, 20]}}
  you: {character: {}, player: {}}
  it: {shape: {box: 1}}
  hero: {model: hero.glb}
"""
NAME_A_FILE = {"image", "level", "model", "sound"}
NEED_MORE = {"animator", "face", "level_motion", "ragdoll", "socket", "tags", "wiring"}


def add(editor, name, component):
    add_component(editor, name, component, starters_for(editor.simulation[name], component))


def test_every_component_can_be_added_with_a_click_unless_it_needs_something_named(tmp_path):
    editor, refused = SceneEditor(write_level(tmp_path, SCENE)), set()
    for component in editor.simulation.registry.components.keys() - {"transform", "shape"}:
        try:
            add(editor, "it", component)
        except DataError:
            refused.add(component)
        else:
            assert editor.get(("entities", "it", component)) is not None and editor.undo()
        assert not editor.unsaved
    assert refused == NAME_A_FILE | NEED_MORE


@pytest.mark.parametrize(("component", "needs"), [("joint", ["collider", "rigid_body"]), ("agent", ["character"])])
def test_what_a_component_needs_is_added_before_it_in_the_same_step(tmp_path, component, needs):
    editor = SceneEditor(write_level(tmp_path, SCENE))
    add(editor, "it", component)
    assert list(editor.get("entities.it")) == ["shape", *needs, component] and len(editor.files.done) == 1


def test_a_new_animator_blends_the_models_gaits(tmp_path):
    editor = SceneEditor(write_level(tmp_path, SCENE))
    add(editor, "hero", "animator")
    points = editor.get("entities.hero.animator.graph.root.points")
    assert [point["play"] for point in points] == ["idle", "walk", "run"]


def test_only_files_of_the_right_kind_are_offered(tmp_path):
    files = [tmp_path / name for name in ("a.GLB", "art/b.png", "c.graph.yaml", "d.scene.yaml", "e.ogg")]
    keys = ("model",), ("animator", "graph"), ("material", "texture"), ("scatter", "model", "file"), ("sound", "file")
    found = [file_choices(("entities", "sound", *key), files, tmp_path) for key in keys]
    assert found == [["a.GLB"], ["c.graph.yaml"], ["art/b.png"], ["a.GLB"], ["e.ogg"]]
