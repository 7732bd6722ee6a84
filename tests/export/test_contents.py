import shutil

import pytest

from engine import DataError
from engine.config.packages import packaged_file
from tests.support import DATA
from tools.cli.project import own_project, sample_project
from tools.export.bundle import export, stage_packaged
from tools.export.contents import contents_of

FILES = {
    "pyproject.toml": "[tool.fellwalk]\nscene = 'data/main.scene.yaml'\ninclude = ['data/levels']",
    "data/main.scene.yaml": """
plugins: shipped_rules.doors
include: props.scene.yaml
wiring: [{on: start, after: 9, do: [{scene: cave.scene.yaml}, {spawn: gem.prefab.yaml}]}]
""",
    "data/props.scene.yaml": "entities: {crate: {shape: {box: 1}, material: wood.material.yaml}}",
    "data/wood.material.yaml": "texture: ../art/rock.png",
    "data/cave.scene.yaml": "audio: {music: wind.wav}",
    "data/gem.prefab.yaml": "light: {}",
    "data/key.prefab.yaml": "model: rock.glb",
    "data/levels/2.scene.yaml": "entities: {}",
    "shipped_rules/doors.py": "import shipped_words\nKEY = 'key.prefab.yaml'\ndef plugin(registry): pass",
    "shipped_words.py": "import json",
}
ASSETS = {"art/rock.png": "textures/rock.png", "data/wind.wav": "sounds/wind.wav", "data/rock.glb": "models/rock.glb"}
UNUSED = {"data/old.scene.yaml": "entities: {}", "tests/test_doors.py": "import pytest", "notes.txt": "secret"}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name, text in (FILES | UNUSED | ASSETS).items():
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(DATA / text, path) if name in ASSETS else path.write_text(text)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_only_what_the_game_names_is_taken(folder):
    contents = contents_of(own_project())
    assert {path.relative_to(folder).as_posix() for path in contents.files} == {*FILES, *ASSETS} - {"pyproject.toml"}
    assert {path.name for path in contents.scenes} == {"main.scene.yaml", "cave.scene.yaml", "2.scene.yaml"}


def test_the_sample_game_leaves_the_examples_behind():
    names = {path.relative_to(DATA.parent).as_posix() for path in contents_of(sample_project()).files}
    assert {"game/hero.py", "data/models/hero.glb", "data/sounds/music_dance.wav"} <= names
    assert not [name for name in names if name.startswith(("data/schemas", "tools", "engine", "tests"))]
    assert "data/examples/forest.scene.yaml" not in names


def test_a_fault_in_a_later_scene_stops_the_export(folder):
    (folder / "data/wind.wav").unlink()
    with pytest.raises(DataError, match=r"cave\.scene\.yaml:1"):
        contents_of(own_project())


@pytest.mark.parametrize(("name", "out"), [("art/rock.png", "art"), ("notes.txt", "notes.txt"), ("mine.zip", "mine")])
def test_nothing_of_the_users_is_replaced(folder, name, out):
    (folder / name).write_text("mine")
    with pytest.raises(DataError, match="in the way"):
        export(own_project(), folder / out, print)
    assert (folder / name).read_text() == "mine"


def test_a_font_from_a_package_goes_along_as_that_package(folder, monkeypatch):
    reference = "package:fontpkg-alegreya-sans/AlegreyaSans-Medium.ttf"
    (folder / "data/cave.scene.yaml").write_text(f"theme: {{font: '{reference}'}}")
    contents = contents_of(own_project())
    assert all(path.is_relative_to(folder) for path in contents.files)
    (font,) = contents.packaged
    stage_packaged(contents.packaged, folder / "staged")
    monkeypatch.syspath_prepend(folder / "staged")
    assert list((folder / "staged").resolve().rglob("*.ttf")) == [packaged_file(reference)]
    assert packaged_file(reference).read_bytes() == font.read_bytes()
