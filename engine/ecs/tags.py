"""The `tags` component: words that say what an entity is."""

from collections.abc import Iterator

from engine.config.schema import Config
from engine.config.values import Names, read_name
from engine.ecs.component import Component
from engine.ecs.plugins import Registry
from engine.ecs.saving import Saved
from engine.ecs.world import Entity


class TagsConfig(Config):
    """Words to find the entity by, in wiring or with `world.tagged`."""

    shorthand = "names"

    names: Names = ()
    """One tag, or a list of them."""


class Tags(Component):
    """A set of words. Every change shows in `world.tagged` at once."""

    schema = TagsConfig

    def __init__(self, entity: Entity, config: TagsConfig) -> None:
        super().__init__(entity)
        self._first = set(config.names)
        self._names: set[str] = set()
        self.add(*config.names)

    def __contains__(self, tag: str) -> bool:
        return tag in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._names))

    def add(self, *tags: str) -> None:
        for tag in map(read_name, tags):
            self._names.add(tag)
            self.entity.world.tags.setdefault(tag, set()).add(self.entity.id)

    def discard(self, *tags: str) -> None:
        for tag in self._names.intersection(tags):
            self._names.remove(tag)
            self.entity.world.tags[tag].remove(self.entity.id)

    def state(self) -> list[str]:
        return list(self)

    def saved(self) -> Saved:
        """Only the changes, so that a tag which the scene has gained since is kept."""
        changes = {"added": sorted(self._names - self._first), "removed": sorted(self._first - self._names)}
        return {change: tags for change, tags in changes.items() if tags}

    def restore(self, saved: Saved) -> None:
        self.add(*map(str, saved.get("added", ())))
        self.discard(*saved.get("removed", ()))

    def detach(self) -> None:
        self.discard(*self._names)


def plugin(registry: Registry) -> None:
    registry.component("tags", Tags)
