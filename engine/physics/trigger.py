"""The `trigger` component: a volume that tells when something enters or leaves it."""

from collections.abc import Collection
from typing import TypeAlias

import numpy as np

from engine.config.values import Names
from engine.core.arrays import Ints
from engine.core.errors import DataError
from engine.ecs.component import Resource
from engine.ecs.fields import state
from engine.ecs.rows import Rows
from engine.ecs.world import Entity, World
from engine.physics.bodies import Bodies
from engine.physics.body_kernels import CONVEX
from engine.physics.collider import Volume, VolumeConfig, rounded_box
from engine.physics.layers import TRIGGERS, CollisionLayers
from engine.physics.queries import Solids
from engine.physics.trigger_kernels import INSIDE, WATCH, find_visitors
from engine.visuals.shape import Shape

Visit: TypeAlias = tuple[Entity, Entity]
"""A trigger, and something in it."""


class TriggerConfig(VolumeConfig):
    """Emits `trigger_entered` and `trigger_exited`, each with the `other` entity. It stops nothing.

    With no shape given, it takes the entity's `shape`.
    """

    layers: Names = ("characters",)
    """The layers of the characters and colliders that it notices."""


class Triggers(Rows, Resource):
    """Every trigger of a world, and who is in it."""

    saved_as = "triggers"
    _visits: list[Visit] = state([])
    """The oldest first."""

    def __init__(self, world: World) -> None:
        super().__init__(WATCH)
        Resource.__init__(self, world)
        self._found = np.zeros((64, 3), np.int64)
        self._spans = np.zeros((7, 4))
        self._last: bytes | None = None

    def update(self, world: World) -> None:
        found = self._find(world)
        if found.tobytes() == self._last and (found[:, 2] == INSIDE).all():
            return
        self._last, entities = found.tobytes(), world.entities
        now = {(entities[trigger], entities[other]): kind == INSIDE for trigger, other, kind in sorted(found.tolist())}
        visits = dict.fromkeys(self._visits)
        for visit in [visit for visit in visits if not now.get(visit)]:
            del visits[visit]
            now.pop(visit, None)
            world.events.emit("trigger_exited", visit[0], other=visit[1])
        for visit, stays in now.items():
            if visit not in visits:
                world.events.emit("trigger_entered", visit[0], other=visit[1])
                if stays:
                    visits[visit] = None
                else:
                    world.events.emit("trigger_exited", visit[0], other=visit[1])
        self._visits = list(visits)

    def changed(self, keys: Collection[str]) -> None:
        self._last = None

    def _find(self, world: World) -> Ints:
        view = world.resource(Solids).view((TRIGGERS, 0, -1))
        if view is None:
            return self._found[:0]
        while (count := find_visitors(self.data, view.bodies, view.tree, self._spans, self._found)) > len(self._found):
            self._found = np.zeros((2 * count, 3), np.int64)
        return self._found[:count]


class Trigger(Volume):
    """Disabling it, like deleting it, sends out whoever is inside."""

    schema = TriggerConfig

    def __init__(self, entity: Entity, config: TriggerConfig) -> None:
        shape = entity.get(Shape)
        fields = rounded_box(config) or (shape and rounded_box(shape.config))
        if not fields:
            hint = "write `trigger: {box: [2, 2, 2]}`, or give the entity a box, plane, sphere or capsule as `shape`"
            raise DataError("this trigger has no shape", config.where(), hint)
        if unnoticed := {"terrain", "voxels", "trunks", "triggers"}.intersection(config.layers):
            raise DataError(
                f"a trigger notices characters and colliders, not `{min(unnoticed)}`", config.where("layers")
            )
        layers = entity.world.resource(CollisionLayers).reserve(config.layers)
        row = entity.world.resource(Bodies).add_body(entity, CONVEX, TRIGGERS, offset=config.offset, **fields)
        super().__init__(entity, config, row)
        self._triggers = entity.world.resource(Triggers)
        self._watch = self._triggers.add(body=row, layers=layers)

    @property
    def inside(self) -> list[Entity]:
        """Who was in it on the last tick, in the order that they came."""
        return [other for trigger, other in self._triggers._visits if trigger == self.entity and other.alive]

    def detach(self) -> None:
        self._triggers.remove(self._watch)
        super().detach()


def watch_triggers(world: World) -> None:
    triggers = world.resource(Triggers)
    if triggers.live or triggers._visits:
        triggers.update(world)
