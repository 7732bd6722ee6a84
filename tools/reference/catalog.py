"""Everything that may be written for one registry: its configs, and the mappings that the loader reads itself."""

from engine import Config, Registry
from engine.config.schema import FORMAT_VERSION
from engine.gameplay.schema import WireConfig
from engine.scene.copies import CopiesConfig
from engine.scene.kinds import FILE_CONFIGS
from tools.reference.definitions import Schema, describe_configs, one_or_many, ref

VERSION = {"const": FORMAT_VERSION, "description": "The version of the file format."}
_TEXT = {"type": "string"}
_ENTITIES = {"type": ["object", "null"], "additionalProperties": ref("Entity")}


class Catalog:
    def __init__(self, registry: Registry) -> None:
        self.components = registry.components
        self.sections = {key: section.schema for key, section in registry.sections.items()}
        self.actions = {key: action.schema for key, action in registry.actions.items()}
        roots = (*self.components.values(), *self.sections.values(), *self.actions.values(), *FILE_CONFIGS.values())
        self.definitions = describe_configs([*roots, CopiesConfig])
        wire = self.definitions[WireConfig].schema["properties"]
        wire["do"] = one_or_many(ref("Action")) | {"description": wire["do"]["description"]}

    def link(self, config: type[Config]) -> Schema:
        definition = self.definitions[config]
        summary = " ".join((config.__doc__ or "").strip().partition("\n\n")[0].split())
        return ref(definition.name) | ({"description": summary} if summary else {})

    def scene(self) -> Schema:
        own: dict[str, Schema] = {
            "version": VERSION,
            "game": _TEXT | {"description": "The name of the folder for saves and settings; by default the project's."},
            "plugins": one_or_many(_TEXT) | {"description": "Python modules, each with a `plugin` function to run."},
            "include": one_or_many(_TEXT) | {"description": "Scene files that this one is laid over, in order."},
            "prefabs": _ENTITIES | {"description": "Entities to build others from, by name."},
            "entities": _ENTITIES | {"description": "Each entity's name and components."},
        }
        return self._mapping("A world and its settings.", own, self.sections)

    def entity(self) -> Schema:
        own: dict[str, Schema] = {
            "prefab": _TEXT | {"description": "A prefab's name or file. What is written here is laid over it."},
            "without": one_or_many(_TEXT) | {"description": "Components or children of the prefab to leave out."},
            "children": _ENTITIES | {"description": "Entities that hang from this one, by name."},
        }
        return self._mapping("One thing in a scene.", own, {"copies": CopiesConfig, **self.components})

    def action(self) -> Schema:
        return {"anyOf": [ref(self.definitions[config].name) for config in self.actions.values()]}

    def _mapping(self, description: str, own: dict[str, Schema], configs: dict[str, type[Config]]) -> Schema:
        keys = own | {key: self.link(config) for key, config in configs.items()}
        return {
            "description": description,
            "type": ["object", "null"],
            "properties": keys,
            "additionalProperties": False,
        }
