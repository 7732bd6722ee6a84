"""`SceneEditor` on files."""

import codecs
import difflib
import random
import shutil
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest

from engine import Config, DataError, Light, Name, SceneEditor, Simulation, Transform
from engine.config.values import is_number
from engine.editing.rewriting import ABSENT
from tests.editing.edits import applied, check_other_lines, meaning, places
from tests.support import DATA, ROOT

MAIN = """\
# The yard.
include: parts/land.scene.yaml
prefabs:
  lamp:
    light: {range: 5, intensity: 2}
    transform: {position: [0, 1, 0]}
    children:
      bulb: {shape: {sphere: 0.1}}
entities:
  crate:
    transform: {position: [1, ground, 2]}  # by the gate
    shape: {box: 1}
    tags: crate
  lamp: {prefab: lamp}
  lamp.001: {prefab: lamp, light: {range: 9}}
  rock: {light: {intensity: 7}}
wiring:
  - {on: start, do: {set: crate.transform.scale, to: [2, 2, 2]}}
"""
LAND = """\
entities:
  land:
    terrain: {heights: [[0, 10], [0, 10]], size: [20, 20]}
    material: soil.material.yaml
  rock:
    transform: {parent: crate, position: [0, 1, 0]}
    light: {range: 3}
wiring:
  - {on: hit, from: crate, do: {delete: crate}}
"""
FILES = {"main.scene.yaml": MAIN, "parts/land.scene.yaml": LAND, "parts/soil.material.yaml": "roughness: 1\n"}


@pytest.fixture
def editor(tmp_path):
    (tmp_path / "parts").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return SceneEditor(tmp_path / "main.scene.yaml")


def saved_lines(editor):
    """Those that saving adds, and with a minus those that it only takes out."""
    editor.save()
    found = []
    for name, text in FILES.items():
        old, new = text.split("\n"), (editor.path.parent / name).read_text().split("\n")
        for tag, a, b, c, d in difflib.SequenceMatcher(None, old, new).get_opcodes():
            found += (
                []
                if tag == "equal"
                else [line.strip() for line in new[c:d]] or [f"-{line.strip()}" for line in old[a:b]]
            )
    return found


@pytest.mark.parametrize(
    ("key", "value", "lines"),
    [
        ("entities.crate.transform.position.0", 4.5, ["transform: {position: [4.5, ground, 2]}  # by the gate"]),
        ("entities.rock.light.range", 4, ["light: {range: 4}"]),
        ("entities.rock.light.intensity", 4, ["rock: {light: {intensity: 4}}"]),
        ("entities.rock.light", {"range": 1}, ["rock: {light: {range: 1}}", "-light: {range: 3}"]),
        ("entities.lamp.light.range", 6, ["lamp: {prefab: lamp, light: {range: 6}}"]),
        ("entities.lamp.light.range", 5, []),
        ("entities.lamp.light", {"range": 6}, ["lamp: {prefab: lamp, light: {range: 6}, without: light}"]),
        ("entities.lamp.001.light.range", 6, ["lamp.001: {prefab: lamp, light: {range: 6}}"]),
        ("entities.lamp.transform.position.2", 3, ["lamp: {prefab: lamp, transform: {position: [0, 1, 3]}}"]),
        ("entities.lamp/bulb.shape.sphere", 1, ["lamp: {prefab: lamp, children: {bulb: {shape: {sphere: 1}}}}"]),
        ("prefabs.lamp.light.range", 6, ["light: {range: 6, intensity: 2}"]),
        ("entities.land.material.roughness", 0.5, ["roughness: 0.5"]),
        ("entities.sign", {"text": "no: #1"}, ['sign: {text: "no: #1"}']),
        ("wiring.1.on", "go", ["- {on: go, do: {set: crate.transform.scale, to: [2, 2, 2]}}"]),
        ("render.quality", "low", ["render: {quality: low}"]),
    ],
)
def test_a_value_goes_to_the_file_and_layer_that_it_came_from(editor, key, value, lines):
    editor.set(key, value)
    assert (editor.get(key), saved_lines(editor)) == (value, lines)
    Simulation.load(editor.path).close()


def test_a_prefabs_value_changes_for_all_only_when_that_is_asked_for(editor):
    assert editor.origin("entities.lamp.light.intensity").is_shared
    editor.set("entities.lamp.light.intensity", 3, shared=True)
    assert saved_lines(editor) == ["light: {range: 5, intensity: 3}"]
    assert Simulation.load(editor.path)["lamp.001"][Light].intensity == 3


def test_short_forms_grow_only_when_they_must_and_paths_follow_their_file(editor, tmp_path):
    shutil.copy(DATA / "models" / "fence.glb", tmp_path)
    editor.set("entities.rock.transform.position.1", 2)
    editor.set("entities.land.children", {"fence": {"model": "fence.glb"}})
    editor.set("entities.land/fence.model.file", tmp_path / "fence.glb")
    assert "children: {fence: {model: ../fence.glb}}" in saved_lines(editor)
    editor.set("entities.land/fence.model.units", 2)
    assert "children: {fence: {model: {file: ../fence.glb, units: 2}}}" in saved_lines(editor)
    assert editor.get("entities.land/fence.model") == {"file": "fence.glb", "units": 2}


def test_removing_takes_it_from_every_layer_or_leaves_out_what_a_prefab_gives(editor):
    for key in ("rock", "lamp.light", "lamp/bulb", "lamp.001.light.range"):
        editor.remove(f"entities.{key}")
    assert saved_lines(editor)[:2] == [
        "lamp: {prefab: lamp, without: [light, bulb]}",
        "lamp.001: {prefab: lamp, light: {}}",
    ]
    sim = Simulation.load(editor.path)
    assert "rock" not in sim and "lamp/bulb" not in sim and Light not in sim["lamp"]
    assert sim["lamp.001"][Light].range == 5


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda e: e.set("entities.rock.light.range", -1), "greater than 0"),
        (lambda e: e.set("entities.rock.light.rnage", 1), "did you mean `range`"),
        (lambda e: e.set("entities.crat.shape.box", 1), "did you mean `crate`"),
        (lambda e: e.set("entities.lamp/blub.shape.box", 1), "did you mean `bulb`"),
        (lambda e: e.set("entities.crate.transform.position.7", 1), "not an index"),
        (lambda e: e.set("", 1), "a key is needed"),
        (lambda e: e.remove("entities.crate"), "unknown entity `crate`"),
        (lambda e: e.remove("entities.nobody"), "unknown key"),
        (lambda e: e.remove("entities.lamp.light.range"), "comes from a prefab"),
        (lambda e: e.rename("crate", "lamp"), "taken"),
        (lambda e: e.rename("lamp/bulb", "globe"), "named by its prefab"),
        (lambda e: e.reparent("crate", "rock"), "cycle"),
    ],
)
def test_a_bad_edit_is_refused_and_changes_nothing(editor, edit, message):
    before = editor.simulation.state_hash()
    with pytest.raises(DataError, match=message):
        edit(editor)
    assert not editor.unsaved and not editor.undo() and editor.simulation.state_hash() == before


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode("utf-8-sig"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        lambda text: text.encode("utf-32-le"),
        lambda text: text.replace("}\n", "}\r\n").encode(),
    ],
)
def test_encoding_and_line_ends_survive(tmp_path, encode):
    text = "# Café 😀\nentities:\n  a: {light: {range: 2}}\n  b:\n    light: {}\n"
    (path := tmp_path / "a.scene.yaml").write_bytes(encode(text))
    editor = SceneEditor(path)
    editor.set("entities.a.light.range", 3)
    editor.set("entities.b.transform.scale", 2)
    editor.save()
    assert path.read_bytes() == encode(text.replace("2", "3") + "    transform: {scale: 2}\n")


def test_a_file_that_changed_on_disk_is_never_overwritten(editor):
    editor.set("entities.rock.light.range", 4)
    editor.set("entities.crate.shape.box", 2)
    editor.path.write_text(theirs := MAIN.replace("The yard", "Our yard"))
    with pytest.raises(DataError, match="changed on disk"):
        editor.save()
    assert editor.path.read_text() == theirs and (editor.path.parent / "parts/land.scene.yaml").read_text() == LAND
    assert not list(editor.path.parent.rglob("*.part")) and editor.refresh() == []
    assert saved_lines(editor) == ["# Our yard.", "shape: {box: 2}", "light: {range: 4}"]
    assert editor.undo() and saved_lines(editor) == ["# Our yard.", "light: {range: 4}"]
    editor.redo()
    editor.path.write_text(theirs.replace("box: 1", "box: 3"))
    assert editor.refresh() == [editor.path] and editor.get("entities.crate.shape.box") == 2
    editor.discard()
    assert editor.get("entities.crate.shape.box") == 3


def test_saving_keeps_links_and_permissions_and_a_failed_write_loses_nothing(editor, monkeypatch):
    real = editor.path.rename(editor.path.with_name("real.yaml"))
    editor.path.symlink_to(real)
    real.chmod(0o640)
    linked = SceneEditor(editor.path)
    linked.set("entities.crate.shape.box", 2)
    with monkeypatch.context() as patch, pytest.raises(DataError, match="No space"):
        patch.setattr("os.fsync", lambda _: (_ for _ in ()).throw(OSError(28, "No space left")))
        linked.save()
    assert real.read_text() == MAIN and linked.save() == [real]
    assert editor.path.is_symlink() and real.stat().st_mode & 0o777 == 0o640


def test_a_broken_scene_can_be_mended_and_a_step_is_checked_and_undone_whole(editor):
    editor.path.write_text(MAIN.replace("box: 1", "box: -1"))
    editor.refresh()
    assert editor.problems
    editor.set("entities.crate.shape.box", 1)
    with editor.step():
        editor.set("entities.rock.transform.parent", "cart")
        editor.add("cart")
    assert not editor.problems and editor.undo() and "cart" not in editor.simulation


def test_renaming_follows_references_but_not_words_that_only_look_the_same(editor):
    assert editor.rename("crate", "old box") == "old box"
    assert saved_lines(editor) == [
        "old box:",
        "- {on: start, do: {set: old box.transform.scale, to: [2, 2, 2]}}",
        "transform: {parent: old box, position: [0, 1, 0]}",
        "- {on: hit, from: old box, do: {delete: old box}}",
    ]


def test_renaming_finds_a_plugins_references_and_minds_local_names(tmp_path):
    class Guard(Config):
        watches: Name
        motto: Name

    @dataclass
    class Watching:
        name: str

    def plugin(registry):
        registry.component("guard", Guard, lambda entity, config: Watching(entity.find(config.watches).name))

    text = """entities:
      gate: {}
      a: {guard: {watches: gate, motto: keep}, tags: gate}
      b: {children: {gate: {}, c: {transform: {parent: gate}}}}
    """
    (path := tmp_path / "a.scene.yaml").write_text(text)
    editor = SceneEditor(path, [plugin])
    editor.rename("gate", "door")
    editor.save()
    assert path.read_text() == text.replace("gate", "door", 2)


def test_placing_keeps_ground_and_reparenting_keeps_the_pose_in_the_world(editor):
    editor.place("crate", (4, 7.5, 2), (0, 90, 0), 2)  # the slope is 7 m high there
    assert saved_lines(editor) == [
        "transform: {position: [4, ground+0.5, 2], rotation: [0, 90, 0], scale: 2}  # by the gate"
    ]
    for name, parent in (("lamp", "crate"), ("rock", None), ("crate", "lamp.001"), ("lamp/bulb", None)):
        before = editor.simulation[name][Transform].matrix
        name = editor.reparent(name, parent)
        editor.save()
        transform = Simulation.load(editor.path)[name][Transform]
        assert np.allclose(transform.matrix, before, atol=2e-3)
        assert (transform.parent and transform.parent.entity.name) == parent


def test_entities_are_added_duplicated_and_deleted_with_what_hangs_from_them(editor):
    assert [editor.duplicate(name) for name in ("rock", "rock", "lamp/bulb")] == ["rock_2", "rock_3", "lamp/bulb_2"]
    assert editor.add("lamp", {"prefab": "lamp"}) == "lamp_2"
    light = editor.simulation["rock_3"][Light]
    assert (light.range, light.intensity) == (3, 7)
    editor.set("wiring", [])
    editor.delete("crate", "lamp")
    assert set(editor.simulation.world.names) == {"land", "lamp.001", "lamp.001/bulb", "lamp_2", "lamp_2/bulb"}


def test_a_game_that_only_plays_imports_none_of_the_editor():
    code = "import sys, engine, engine.app.windowed; assert not [m for m in sys.modules if m.startswith('engine.edit')]"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return shutil.copytree(DATA, tmp_path_factory.mktemp("project") / "data")


HEAVY = {"main.scene.yaml", "valley.scene.yaml", "forest.scene.yaml", "crowd.scene.yaml"}
EVERY_FILE = [
    pytest.param(path.relative_to(DATA), id=path.name, marks=[pytest.mark.slow] if path.name in HEAVY else [])
    for path in sorted(DATA.rglob("*.yaml"))
]


@pytest.mark.parametrize("name", EVERY_FILE)
def test_random_edits_load_as_intended_leave_other_lines_and_undo_to_the_same_bytes(data, name):
    editor, chance, made = SceneEditor(data / name), random.Random(name.as_posix()), 0
    originals = {path: path.read_bytes() for path in data.rglob("*.yaml")}
    for _ in range(40):
        path = (
            chance.choice([spot.file for spot in editor.layers.root().spots])
            if name.stem == "main.scene"
            else editor.path
        )
        text = path.read_text()
        steps, old = chance.choice(list(places(meaning(text))))
        value = round(float(old) * 0.9 + 0.0123, 4) if is_number(old) else "#3377aa" if str(old)[0] == "#" else ABSENT
        if steps[0] in ("version", "include") or (
            steps[0] in ("wiring", "plugins") and len(editor.layers.find(steps[:1]).written) > 1
        ):
            continue
        origin = editor.origin(steps)
        if not origin or origin.file != path or len(editor.layers.find(steps).written) > 1:
            continue  # other layers have a say, which the tests above cover
        try:
            editor.remove(steps) if value is ABSENT else editor.set(steps, value)
        except DataError:
            assert not editor.unsaved
            continue
        assert editor.save() == [path]
        assert meaning(path.read_text()) == applied(text, steps, value)
        check_other_lines(text, path.read_text(), steps)
        if (made := made + 1) == 3:
            break
    assert made and {p.message for p in SceneEditor(editor.path).problems} == {p.message for p in editor.problems}
    assert sum(iter(editor.undo, False)) == made
    editor.save()
    assert {path: path.read_bytes() for path in originals} == originals


def opened(folder, text):
    (folder / "a.scene.yaml").write_text(text)
    return SceneEditor(folder / "a.scene.yaml")


@pytest.mark.parametrize("text", ["", "# To do", "# To do\n\n"])
def test_a_file_with_nothing_in_it_can_be_added_to(tmp_path, text):
    editor = opened(tmp_path, text)
    editor.add("lamp", {"light": {"range": np.float32(0.1)}})
    written = editor.files.text(editor.path)
    assert written.startswith(text) and written.endswith("entities:\n  lamp: {light: {range: 0.1}}\n")


def test_copies_take_what_hangs_from_them_and_name_each_other(tmp_path):
    editor = opened(
        tmp_path,
        """entities:
  house.001: {wiring: [{on: start, do: [{delete: house.001}, {delete: well}]}]}
  roof: {transform: {parent: house.001}}
  well: {}
  eye: {camera: {}, follow: roof}
""",
    )
    assert editor.duplicate_all(["house.001", "eye"]) == ["house.002", "eye_2"]
    entities = editor.get("entities")
    assert entities["house.002"]["wiring"][0]["do"] == [{"delete": "house.002"}, {"delete": "well"}]
    assert [entities[name]["transform"]["parent"] for name in ("roof", "roof_2")] == ["house.001", "house.002"]
    assert [entities[name]["follow"] for name in ("eye", "eye_2")] == ["roof", "roof_2"]


@pytest.mark.parametrize("parent", [None, "post"])
def test_a_child_that_leaves_keeps_its_prefab_and_what_names_it_and_outlives_its_old_parent(tmp_path, parent):
    editor = opened(
        tmp_path,
        """prefabs: {lamp: {light: {range: 3}}}
entities:
  house: {transform: {position: [1, 0, 0]}, children: {lamp: {prefab: lamp}}}
  post: {}
  eye: {camera: {}, follow: house/lamp}
""",
    )
    assert editor.reparent("house/lamp", parent) == "lamp"
    editor.delete("house")
    assert editor.get("entities.eye.follow") == "lamp" and editor.origin("entities.lamp.light").is_shared
    assert editor.simulation["lamp"][Transform].position.tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    "edit", [lambda it: it.place("a", (1, 2)), lambda it: it.place("a", rotation=9), lambda it: it.add(3)]
)
def test_an_argument_of_the_wrong_shape_is_refused(tmp_path, edit):
    with pytest.raises(DataError):
        edit(opened(tmp_path, "entities: {a: {}}"))
