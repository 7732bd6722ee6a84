"""The `nav_link` component: a way between two places that no walk joins."""

from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from engine.config.schema import Config
from engine.config.values import Boolean, Number, Vector3
from engine.core.arrays import Floats, Records, record
from engine.core.errors import DataError
from engine.ecs.component import Component
from engine.ecs.copied import copied
from engine.ecs.fields import setting
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.navigation.mesh import NO_NODE
from engine.navigation.orders import DROP, LINK_KINDS, LinkKind
from engine.navigation.search import Links
from engine.navigation.trips import PASSAGE

LINK = record(ends=(float, (2, 3)), kind="i8", two_way=bool, cost="f8")
_SAME_PLACE = 1.0
"""Metres by which the end of a link may lie from where a route takes it."""


class NavLinkConfig(Config):
    """Lets agents jump, drop or climb from this entity's position to another place, which is in the entity's space.

    An agent emits `link_started` and `link_ended`, each with the `kind`, and the first with this entity as `other`.
    """

    jump: Vector3 | None = None
    """Where a jump lands."""
    drop: Vector3 | None = None
    """Where a walk off a ledge lands. It goes one way only."""
    ladder: Vector3 | None = None
    """The floor at the other end of a ladder, which is climbed straight up from the lower of the two."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        kinds = [kind for kind in LINK_KINDS.values() if getattr(self, kind) is not None]
        if len(kinds) != 1:
            raise ValueError("a link needs exactly one of `jump`, `drop` and `ladder`, with the place that it leads to")
        if not any(getattr(self, kinds[0])):
            raise DataError("this link leads to where it starts", self.where(kinds[0]))
        if self.drop and "one_way" in self.model_fields_set:
            raise DataError("a `drop` always goes one way", self.where("one_way"))
        return self


class NavLink(Component):
    """It moves and turns with its entity."""

    schema = NavLinkConfig
    edits_in_place = True

    one_way: Boolean = setting(False)
    """Whether it leads only away from the entity."""
    cost: Annotated[Number, Field(ge=0, le=1e6)] = setting(2.0, unit="m")
    """Metres that an agent would walk to avoid it, on top of its own length."""
    enabled: Boolean = setting(True)
    """While false, no agent sets out on it."""

    def __init__(self, entity: Entity, config: NavLinkConfig) -> None:
        super().__init__(entity, config)
        self._kind = next(number for number, kind in LINK_KINDS.items() if getattr(config, kind) is not None)
        self._end = getattr(config, self.kind)

    @property
    def kind(self) -> LinkKind:
        """Whether it is a jump, a drop or a ladder."""
        return LINK_KINDS[self._kind]

    @property
    def ends(self) -> Floats:
        """[2, 3]: where it starts and ends, in the world."""
        return copied(np.array([(0, 0, 0, 1), (*self._end, 1)], float) @ self.entity[Transform].matrix[:3].T, "ends")


def open_links(world: World) -> tuple[list[Entity], Records]:
    """Those that are enabled, and a row of `LINK` for each."""
    links = [link for _, link in world.query(NavLink) if link.enabled]
    rows = [(link.ends, link._kind, not (link.one_way or link._kind == DROP), link.cost) for link in links]
    return [link.entity for link in links], np.array(rows, LINK)


def passages_along(links: Records, places: Records) -> Links:
    """`places` [links, 2] are their ends, anchored. A link with an end where the walker cannot stand is left out."""
    both = np.zeros((2, len(links)), PASSAGE)
    for way, passages in enumerate(both):
        near, far = places[:, way], places[:, 1 - way]
        passages["source"], passages["target"] = near["nodes"][:, 0], far["nodes"][:, 0]
        passages["start"], passages["end"] = near["ends"][:, 0], far["ends"][:, 0]
        passages["cost"] = links["cost"] + np.linalg.norm(passages["end"] - passages["start"], axis=1)
        passages["kind"], passages["two_way"] = links["kind"], links["two_way"]
    usable = (both["source"] != NO_NODE) & (both["target"] != NO_NODE)
    usable[1] &= links["two_way"]
    passages = both[usable]
    # By their places, since the order of entities is no part of a save.
    passages = passages[np.lexsort((passages["kind"], *passages["end"].T, *passages["start"].T, passages["target"]))]
    return Links(passages, np.ascontiguousarray(passages["target"]))


def link_between(world: World, kind: int, start: Floats, end: Floats) -> Entity | None:
    """The open link that a route means, if it is still there. Its ends may be written above their floors."""
    entities, links = open_links(world)
    misses = np.full(len(links), np.inf)
    for ends, allowed in ((links["ends"], True), (links["ends"][:, ::-1], links["two_way"])):
        offsets = ends - (start, end)
        heights = np.abs(offsets[..., 1]).max(axis=1)
        offsets[..., 1] = np.minimum(offsets[..., 1], 0.0)
        apart = np.linalg.norm(offsets, axis=2).max(axis=1)
        fits = allowed & (links["kind"] == kind) & (apart < _SAME_PLACE)
        misses = np.where(fits, np.minimum(misses, apart + heights), misses)
    return entities[int(misses.argmin())] if np.isfinite(misses).any() else None
