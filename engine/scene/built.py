"""What each entity of a world was built from, and what it was like then."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.config.schema import Config
from engine.ecs.plugins import Registry
from engine.ecs.tracing import Trace
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.scene.classes import Classes

if TYPE_CHECKING:
    from engine.scene.host import Spawn


@dataclass(eq=False, slots=True)
class Built:
    """Once its batch is built it is replaced, never written to: checkpoints share it."""

    name: str
    configs: dict[str, Config]
    trace: Trace = field(default_factory=Trace)
    baselines: dict[type, dict[str, Any]] = field(default_factory=dict)
    """Each component that was built, in that order, with its fields before play."""
    spawn: "Spawn | None" = None
    """What made it, or an ancestor of it, in play."""
    is_original: bool = False
    """Whether loading the scene makes it."""
    is_byproduct: bool = False
    """Whether another's builder made it, and would again."""


class Ledger:
    def __init__(self, world: World, registry: Registry, root: Path) -> None:
        self.world, self.classes = world, Classes(registry.plugins)
        self.root = root
        """What the paths in a save start from: the folder of the game's first scene."""
        self.built: dict[int, Built] = {}
        """By entity id. An original stays after it is deleted."""
        self.keys: dict[type, str] = {Transform: "transform"} | {kind: key for key, kind in registry.classes.items()}
        """The YAML key of each type of component, as far as that is known."""

    def key_of(self, kind: type) -> str:
        return self.keys.get(kind) or self.classes.name(kind)

    def component(self, entity: Entity, key: str) -> Any:
        parts = self.world.store.components(entity.id) if entity.alive else ()
        found = next((part for part in parts if self.keys.get(type(part)) == key), None)
        if found is None:
            found = next((part for part in parts if self.key_of(type(part)) == key), None)
        return found if found is None else entity.get(type(found))

    def deleted(self) -> list[str]:
        """The scene's own entities that play has deleted."""
        return [
            built.name
            for number, built in self.built.items()
            if built.is_original and number not in self.world.entities
        ]

    def sweep(self) -> None:
        """Forget what play has spawned and deleted, once there is enough of it to be worth a pass."""
        if len(self.built) > 2 * len(living := self.world.entities) + self._kept:
            self.built = {
                number: built for number, built in self.built.items() if built.is_original or number in living
            }
            self._kept = len(self.built) - len(living)

    _kept = 0
