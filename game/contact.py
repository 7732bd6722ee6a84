"""The `contact_shadow` component: a dark patch that stays on the ground, and so shows where a jump will land."""

import numpy as np

from engine import Character, Config, Entity, Phase, Positive, Registry, Solids, Transform, World, normalize

RAY_START = np.array([0.0, 0.4, 0.0])
LIFT = 0.04
"""Metres above the ground, so that a bend in it does not cut the patch."""
EVERY = 5
"""Ticks between looks at the ground while the character walks on it, and so carries the patch along."""


class ContactShadowConfig(Config):
    """Keeps this child of a `character` flat on whatever lies under it."""

    reach: Positive = 4.0
    """Metres: it shrinks as the character rises, and is gone at this height."""


class ContactShadow:
    def __init__(self, entity: Entity, config: ContactShadowConfig) -> None:
        self.transform, self.figure, self.reach = entity[Transform], entity.find("parent"), config.reach

    def lay(self, solids: Solids) -> None:
        hit = solids.raycast(self.figure[Transform].position + RAY_START, (0, -1, 0), self.reach)
        if not hit or hit.normal[1] < 0.5:
            self.transform.scale = 0.001
            return
        x, y, z = hit.normal.tolist()
        self.transform.position = hit.point + LIFT * hit.normal
        self.transform.quaternion = normalize((z, 0, -x, 1 + y))  # the shortest turn from +Y to the normal
        self.transform.scale = min(1.15 - float(hit.distance) / self.reach, 1)


def lay_shadows(world: World) -> None:
    for _, shadow in world.query(ContactShadow):
        if world.tick % EVERY == 0 or not shadow.figure[Character].grounded:
            shadow.lay(world.resource(Solids))


def plugin(registry: Registry) -> None:
    registry.component("contact_shadow", ContactShadowConfig, ContactShadow)
    registry.system(Phase.EFFECTS, lay_shadows)
