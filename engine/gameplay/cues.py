"""`Cue`: what an action knows of why it is running."""

from dataclasses import dataclass

from engine.core.errors import Location
from engine.ecs.events import Event
from engine.ecs.world import Entity, World


@dataclass(frozen=True, slots=True)
class Cue:
    world: World
    owner: Entity | None
    """The entity that has the wiring; None for the scene's own."""
    event: Event | None = None
    """None while the scene loads, when actions are only checked."""

    def entity(self, name: str, asked_at: Location | None = None) -> Entity | None:
        """An entity by a name local to the owner; `$entity` is the event's, and `$other` is under `other` in its data.

        In play, None if it is gone. At load, None if only the event can tell, and an error if it is unknown.
        """
        if name.startswith("$"):
            found = self.event and (self.event.entity if name == "$entity" else self.event.data.get(name[1:]))
            return found if isinstance(found, Entity) and found.alive else None
        found = self.owner.near(name) if self.owner else self.world.names.get(name)
        if found or self.event or not self.world.resource(Expected).is_strict(name):
            return found
        return (self.owner or self.world).find(name, asked_at)


class Expected:
    """A resource: what tells a misspelt name from that of an entity that comes and goes."""

    def __init__(self, world: World) -> None:
        self.names: set[str] = set()
        """Those that wiring gives to what it spawns."""

    def is_strict(self, name: str) -> bool:
        return name.partition("/")[0] not in self.names
