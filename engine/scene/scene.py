"""`Scene`: what a scene's files said, once includes, overrides and prefabs were resolved."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine.config.schema import Config
from engine.config.versions import Versions
from engine.ecs.plugins import Registry


@dataclass
class Scene:
    path: Path | None
    """None for one that was written in place."""
    folder: Path
    overrides: Mapping[str, Any]
    registry: Registry
    game: str
    """The name of the folder that holds its saves and settings."""
    settings: dict[str, Config] = field(default_factory=dict)
    """Each top-level section, by its key."""
    entities: dict[str, dict[str, Config]] = field(default_factory=dict)
    """Each entity that the scene makes, children and copies included, with its components by key."""
    documents: set[Path] = field(default_factory=set)
    """The scene's own file, those that it includes, and the prefab files that have been read."""
    versions: Versions = field(default_factory=dict)
    """Every file that loading and spawning have named, as it was then."""

    def files(self) -> set[Path]:
        """`documents`, and every file that a config came from or names: graphs, materials, models, textures."""
        configs = [*self.settings.values(), *(config for own in self.entities.values() for config in own.values())]
        return self.documents | {path.resolve() for path in paths_in(configs)}


def paths_in(value: Any, seen: set[int] | None = None) -> Iterator[Path]:
    seen = set() if seen is None else seen
    if isinstance(value, Path):
        yield value
    elif isinstance(value, Config | dict | list | tuple) and id(value) not in seen:
        seen.add(id(value))
        if isinstance(value, Config):
            yield from paths_in(getattr(value.where(), "path", None), seen)
            value = vars(value)
        for item in value.values() if isinstance(value, dict) else value:
            yield from paths_in(item, seen)
