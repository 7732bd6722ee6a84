"""The kinds of YAML file, and how to tell which one a file is."""

from collections.abc import Collection
from pathlib import Path

from engine.animation.graph.schema import GraphConfig
from engine.config.schema import Config
from engine.ecs.plugins import STRUCTURE_KEYS, Registry
from engine.particles.config import EmitterConfig
from engine.scene.loader import SCENE_KEYS
from engine.scene.replay import Replay
from engine.ui.dialogue import DialogueConfig
from engine.ui.menus.config import MenuConfig
from engine.ui.theme import Theme
from engine.visuals.material_config import MaterialConfig

FILE_CONFIGS: dict[str, type[Config]] = {
    "graph": GraphConfig,
    "material": MaterialConfig,
    "emitter": EmitterConfig,
    "replay": Replay,
    "dialogue": DialogueConfig,
    "menu": MenuConfig,
    "theme": Theme,
}
KINDS = ("scene", "prefab", *FILE_CONFIGS)
YAML_SUFFIXES = (".yaml", ".yml")


def kind_by_name(path: Path) -> str | None:
    word = Path(path.stem).suffix[1:].lower()
    return word if word in KINDS else None


def kind_by_keys(keys: Collection[str], registry: Registry) -> str | None:
    """The kind that knows most of them."""
    known = {"scene": {*SCENE_KEYS, *registry.sections}}
    for kind, config in FILE_CONFIGS.items():
        known[kind] = {field.alias or name for name, field in config.model_fields.items()}
    known["prefab"] = {*STRUCTURE_KEYS, *registry.components}
    shared = {kind: len(theirs.intersection(keys)) for kind, theirs in known.items()}
    best = "scene" if "entities" in keys else max(shared, key=shared.__getitem__)
    return best if shared[best] else None
