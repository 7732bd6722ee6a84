"""The forms that are made from schemas."""

import shutil
import warnings
from contextlib import chdir, suppress
from typing import Literal

import pytest

from engine import Color, Component, DataError, Fraction, Integer, SceneEditor, setting
from engine.editor.entries import Entry, read_value
from tests.scene.samples import PREFABS, scene_of
from tests.support import DATA


def leaves(entry):
    return [leaf for child in entry.children for leaf in leaves(child)] if entry.widget == "group" else [entry]


def test_what_every_samples_form_shows_is_what_is_in_force(tmp_path):
    """So writing each value that a widget shows, defaults too, leaves every component as it was."""
    shutil.copytree(DATA, tmp_path, dirs_exist_ok=True)
    (tmp_path / "all.scene.yaml").write_text(scene_of([(name, 0, 5) for name in PREFABS]))
    editor, checked = SceneEditor(tmp_path / "all.scene.yaml"), 0
    layers, registry = editor.layers, editor.simulation.registry
    for name, stack in layers.entities():
        for key in registry.components.keys() & layers.keys(stack):
            form, config = Entry(layers, layers.step(stack, key)), editor.simulation.scene.entities[name][key]
            assert all(read_value(each.yaml) == each.value for each in leaves(form)), (name, key)
            if form.widget == "group" and isinstance(form.value, dict):
                for each in form.children:
                    if not each.is_written and each.value is not None and each.name in vars(config):
                        with warnings.catch_warnings(action="ignore"), chdir(tmp_path), suppress(DataError):
                            shown = type(config).parse(form.value | {each.name: each.value})  # or excluded by another
                            unset = (0, 0, 0) if (key, each.name) == ("transform", "rotation") else None
                            assert getattr(shown, each.name) == (unset or getattr(config, each.name)), each.key
                            checked += 1
    assert checked > 200


def test_widgets_ranges_and_help_follow_a_plugins_declaration(tmp_path):
    class Heat(Component):
        level: Fraction = setting(0.5, unit="K")
        """How warm."""
        kind: Literal["dry", "wet"] = setting("dry")
        tint: Color = setting((1.0, 0.0, 0.0, 1.0))
        count: Integer = setting(2)

    (tmp_path / "a.scene.yaml").write_text("prefabs: {p: {heat: {count: 3}}}\nentities: {e: {prefab: p}}")
    layers = SceneEditor(tmp_path / "a.scene.yaml", [lambda registry: registry.component("heat", Heat)]).layers
    level, *_, count = rows = Entry(layers, layers.find("entities.e.heat")).children
    assert [each.widget for each in rows] == ["number", "choice", "color", "whole"]
    assert (level.value, level.about.limits, level.about.unit, level.about.help) == (0.5, (0, 1), "K", "How warm.")
    assert (level.is_written, count.is_inherited, count.value) == (False, True, 3)


@pytest.mark.parametrize(
    ("text", "value"),
    [("[1, 2.5]", [1, 2.5]), ("#ff0000", "#ff0000"), ("{on: start}", {"on": "start"}), ("a b", "a b"), ("'3'", "3")],
)
def test_a_typed_value_is_read_as_one_value(text, value):
    assert read_value(text) == value


def test_text_that_is_not_yaml_is_refused():
    with pytest.raises(DataError):
        read_value("{a: 1}}, plugins: [x")
