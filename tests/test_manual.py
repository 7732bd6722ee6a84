"""Every snippet in the docs is run. A page is one session: its blocks run in order, among stand-ins for its files."""

import copy
import re
import shutil
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
import yaml

import engine
from engine import Registry, Simulation
from engine.ecs.reuse import Reuse
from engine.platform.sdl import pygame
from engine.scene.builtin import PLUGINS
from tests.animation.face.test_face import arkit, head
from tests.assets.fbx_files import puppet
from tests.assets.test_obj import RED
from tests.graphics import needs_gl
from tests.support import CORPUS, DATA, ROOT, needs_corpus
from tests.voxels.volumes import model, vox_file
from tools.art.figure import cast
from tools.cli.main import main
from tools.cli.project import current_project

PAGES = {
    page.stem: blocks
    for page in sorted((ROOT / "docs").glob("*.md"))
    if (blocks := re.findall(r"```(?!text)(\w+)\n(.*?)```", page.read_text("utf-8"), re.S))
}
FOLLOWED_ELSEWHERE = {"tutorial": "tests/new/test_tutorial.py"}
SHELL_RUN_BY = {
    "art": "tests/art/test_catalog.py",
    "export": "tests/export/test_exported.py",
    "game": "tests/game/test_playthrough.py",
    "testing": "tests/new/test_commands.py",
}
REGISTRY = Registry(PLUGINS)
HERO = {"model": "models/hero.glb", "character": {}}
FLAT = {"terrain": {"size": [60, 60]}}
HILLS = {"terrain": {"heights": [[0, 0], [99, 99]], "size": [400, 400]}}
STAND_INS = {
    "Fox.glb": CORPUS / "gltf/Fox.glb",
    "Knight.glb": CORPUS / "gltf/Knight.glb",
    "guard.glb": CORPUS / "gltf/Knight.glb",
    "mannequin.glb": CORPUS / "gltf/Mannequin.glb",
    "house.glb": DATA / "models/house.glb",
    "mushroom.glb": DATA / "models/rock.glb",
    "tuft.glb": DATA / "models/grass_tuft.glb",
    "flash.glsl": DATA / "examples/shaders/flash.glsl",
    "hill.png": DATA / "terrain/fell.png",
    "valley.png": DATA / "terrain/fell.png",
    ".glb": DATA / "models/hero.glb",
    ".png": DATA / "textures/grass.png",
    ".wav": DATA / "sounds/jump.wav",
    ".ogg": DATA / "sounds/jump.wav",
    ".bvh": DATA / "takes/walk.bvh",
    ".ttf": Path(pygame.__file__).with_name("freesansbold.ttf"),
}
NAMES = {"x": 1.0, "y": 1.0, "z": 2.0, "max_distance": 50, "start": (0, 0, 0), "goal": (5, 0, 5), "hits": None}
NAMES |= {"origins": np.array([(0.0, 30, 0)]), "directions": (0, -1, 0), "centers": (0, 0, 0), "np": np}
NAMES |= {"eye": (0, 30, 0), "direction": (0, -1, 0), "point": (0, 1, 0), "low": (0, 0, 0), "high": (4, 4, 4)}
NAMES |= {"pytest": pytest, "carve_maze": str, "config": 3, "Reuse": Reuse}


class Session:
    """`around` has the entities that a block takes for granted, by the block's number on its page."""

    def __init__(self, page, around):
        self.around = copy.deepcopy(around)
        self.names = {name: getattr(engine, name) for name in engine.__all__} | NAMES | {"__name__": "manual"}
        self.names |= vars(cast) if page == "art" else {}
        self.plugins = []

    def run(self, number, language, text):
        for name in re.findall(r"[\w/-]+(?: Bot)?(?:\.scene)?\.(?:glb|png|wav|ogg|bvh|ttf|glsl|yaml|fbx|vox)\b", text):
            stand_in(Path(name))
        getattr(self, language)(text, self.around.get(number, {}))

    def load(self, scene, ticks=3):
        scene = {"entities": {}} | scene
        plugins = () if "plugins" in scene else self.plugins
        Path("block.scene.yaml").write_text(yaml.safe_dump(scene, sort_keys=False))
        sim = Simulation.load("block.scene.yaml", plugins=plugins)
        sim.step(ticks)
        self.names |= {name: entity for name, entity in sim.world.names.items() if name.isidentifier()}
        self.names |= {"sim": sim, "world": sim.world, "entity": sim.world.names.get("entity")}

    def yaml(self, text, around):
        block = yaml.load(text, yaml.CBaseLoader) or {}
        if isinstance(block, list):
            block = {"ik": block}
        if "steps" in block:
            Path("a.replay.yaml").write_text(text)
            assert engine.Replay.load("a.replay.yaml").play().tick > 0
            return
        if {"root", "ik"} & set(block):
            graph = {"root": "idle"} | block | around.pop("graph", {})
            block = {"hero": HERO | around.pop("hero", {}) | {"animator": {"graph": graph}}, "land": FLAT}
        elif block and set(block) <= set(REGISTRY.components):
            block = {"hero": around.pop("hero", {}) | block}
        if not {"entities", *REGISTRY.sections} & set(block):
            block = {"entities": block}
        block = around.pop("scene", {}) | block
        entities = block.get("entities", {})
        block["entities"] = entities | {name: part | entities.get(name, {}) for name, part in around.items()}
        self.load(block)

    def python(self, text, around):
        if around:
            self.load({"entities": around}, ticks=0)
        exec(text, self.names)
        if shepherd := self.names.pop("shepherd", None):
            assert shepherd().startswith(b"glTF")
        if plugin := self.names.pop("plugin", None):
            self.plugins.append(plugin)

    def glsl(self, text, _):
        Path("flash.glsl").write_text(text)

    def toml(self, text, _):
        Path("pyproject.toml").write_text(text)
        assert current_project().title == tomllib.loads(text)["tool"]["fellwalk"]["title"]


def stand_in(path):
    if path.exists() or path.is_absolute() or path.name.endswith(".replay.yaml"):
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".fbx":
        puppet(RED).save(path)
    elif path.suffix == ".vox":
        path.write_bytes(vox_file(model((1, 1, 1), (0, 0, 0, 1))))
    elif source := STAND_INS.get(path.name) or STAND_INS.get(path.suffix):
        shutil.copyfile(source, path)


def body(height):
    return {"transform": {"position": [0, height, 0]}, "shape": {"box": 1}, "collider": {}, "rigid_body": {}}


ANIMATED = HERO | {"animator": {"graph": {"root": "idle"}}}
GREETER = yaml.load(PAGES["graphs"][3][1], yaml.CBaseLoader)
AROUND = {
    "assets": {3: {"scene": {"prefabs": {name: {"tags": name} for name in ("flame", "fire")}}}},
    "collision": {2: {"hero": {"character": {}}, "camera": {"camera": {}}, "land": FLAT}},
    "dynamics": {
        1: {"entity": body(0)},
        2: {name: body(3 * n) for n, name in enumerate(["door", "wheel", "cart", "lamp", "hook", "bucket", "beam"])},
        3: {"mushroom": {"transform": {"scale": 0.5}}},
        4: {"entity": {"shape": {"box": 1}, "soft_body": {}}},
    },
    "effects": {
        0: {"hero": ANIMATED, "land": FLAT},
        1: {"lantern": {"particles": {}}},
        4: {"hero": {}},
    },
    "faces": {0: {"keeper": {"model": "models/keeper.glb", "face": {}}}, 1: {"hero": {"model": "head.glb"}}},
    "graphs": {7: {"hero": HERO | {"animator": {"graph": GREETER}}}},
    "hot-reload": {0: {"entity": {}}},
    "modifiers": {
        1: {"hero": {"model": "models/knight.glb"}, "graph": {"root": "guard"}},
        3: {"graph": {"parameters": {"amount": 1}}},
    },
    "navigation": {3: {"land": FLAT, "hero": {"character": {}}, "wisp": {"character": {}, "agent": {}}}},
    "ragdolls": {0: {"land": FLAT}, 2: {"hero": {"model": "guard.glb", "ragdoll": {}}}},
    "rendering": {2: {"ghost": {"shape": {"box": 1}, "material": {}}}, 7: {"hero": FLAT}, 8: {"land": HILLS}},
    "replays-and-saves": {1: {"hero": {"character": {}, "player": {}}}},
    "sound": {0: {"tower": {}}},
}
MARKS = {
    "assets": [needs_corpus, pytest.mark.filterwarnings("ignore:.*X Bot.fbx.*lights")],
    "ragdolls": [needs_corpus],
    "retargeting": [needs_corpus],
    "rendering": [needs_gl],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    shutil.copytree(DATA, folder / "data")
    for name in "models", "takes", "terrain", "textures":
        shutil.copytree(DATA / name, folder / name)
    (folder / "guard.graph.yaml").write_text("root: Idle")
    for name in "yard", "cave", "door":
        (folder / f"{name}.scene.yaml").write_text("entities: {land: {terrain: {size: [60, 60]}}}")
    shutil.copy(DATA / "examples/spinner.py", folder)
    odd = (DATA / "models/hero.glb").read_bytes().replace(b'"left_eye"', b'"Bone.004"')
    (folder / "odd.glb").write_bytes(odd)
    head(folder, ["grin_l", "grin_r", "grin_open_fix", *arkit()])
    return folder


@pytest.mark.parametrize("page", [pytest.param(page, marks=MARKS.get(page, ())) for page in PAGES])
def test_the_snippets_of_a_page_run(folder, tmp_path, monkeypatch, page):
    if page in FOLLOWED_ELSEWHERE:
        assert f"docs/{page}.md" in (ROOT / FOLLOWED_ELSEWHERE[page]).read_text("utf-8")
        return
    monkeypatch.chdir(tmp_path if page in ("editor", "export") else folder)
    monkeypatch.setattr(sys, "path", list(sys.path))
    if page == "editor":
        assert main(["new", "moor"]) == 0
        monkeypatch.chdir("moor")
    session = Session(page, AROUND.get(page, {}))
    for number, (language, text) in enumerate(PAGES[page]):
        if language == "sh":
            assert f'documented("{page}"' in (ROOT / SHELL_RUN_BY[page]).read_text("utf-8")
            continue
        try:
            session.run(number, language, text)
        except Exception as error:
            error.add_note(f"in block {number} of docs/{page}.md:\n{text}")
            raise
