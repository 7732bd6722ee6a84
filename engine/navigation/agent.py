"""The `agent` component: a character that finds its own way."""

from collections.abc import Iterable
from typing import Annotated, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from engine.config.values import Vector2, Vector3
from engine.core.arrays import Floats, Ints, Record, Records
from engine.core.errors import DataError, located
from engine.ecs.component import Resource
from engine.ecs.copied import copied
from engine.ecs.fields import link, scratch, state
from engine.ecs.row_component import RowComponent
from engine.ecs.rows import NO_ROW, Rows
from engine.ecs.transform import Transform, Transforms
from engine.ecs.world import Entity, World
from engine.navigation.config import AgentConfig, NavigationConfig
from engine.navigation.crowding import NEIGHBOR
from engine.navigation.links import link_between
from engine.navigation.orders import (
    FOLLOW,
    GO_TO,
    IDLE,
    LADDER,
    LINK_KINDS,
    MAX_STOPS,
    PATROL,
    ROUTE_POINTS,
    WANDER,
    LinkKind,
)
from engine.navigation.paths import LinkTakers, point_of
from engine.navigation.requests import serve_requests
from engine.navigation.steering import steer_agents
from engine.navigation.trips import LOWEST
from engine.physics.character import Character, Characters
from engine.physics.contact import TOUCHING
from engine.physics.player import Player
from engine.physics.queries import Solids

Order: TypeAlias = Literal["idle", "go_to", "follow", "patrol", "wander"]
Seconds: TypeAlias = float | tuple[float, float]

_ORDERS: dict[int, Order] = {IDLE: "idle", GO_TO: "go_to", FOLLOW: "follow", PATROL: "patrol", WANDER: "wander"}
SEARCH_EVERY = 4
"""Ticks. Checking that the surface is up to date costs more than most searches do, so they are made in batches."""
FOLLOW_DISTANCE = 2.0
WANDER_WAIT = (1.0, 4.0)


class Agents(Rows, Resource):
    """Every agent of a world."""

    saved_as = "agents"
    _debt: Annotated[int, Field(ge=0, le=10**9)] = state(0)
    """Work that searches have done beyond the budget, which later ticks pay off."""

    def __init__(self, world: World) -> None:
        super().__init__(Agent.dtype)
        Resource.__init__(self, world)
        self.world = world
        self._transforms_seen = 0
        self._near: Records = np.zeros(0, NEIGHBOR)
        self._heads: Ints = np.zeros(1, np.int64)

    def step(self) -> None:
        self.release_followers()
        characters, transforms = self.world.resource(Characters).data, self.world.resource(Transforms)
        if len(self._near) < len(characters):
            self._near = np.zeros(2 * len(characters), NEIGHBOR)
            self._heads = np.zeros(2 << len(characters).bit_length(), np.int64)
        rows = self.data
        asking, eventful = steer_agents(
            rows, characters, transforms.data, self._near, self._heads, self.world.delta_time
        )
        if (asking or self._debt) and self.world.tick % SEARCH_EVERY == 0:
            credit = self.world.setting(NavigationConfig).budget * SEARCH_EVERY - self._debt
            self._debt = max(-serve_requests(self.world, rows, credit) if credit > 0 else -credit, 0)
        if eventful:
            for row in np.flatnonzero(rows["arrived"] | rows["took_link"] | (rows["left_link"] != 0)):
                self._announce(transforms.entities[rows[row]["transform"]], rows[row])

    def release_followers(self) -> None:
        """Stop those whose leader was deleted."""
        if self._transforms_seen != self.world.revisions[Transform]:
            self._transforms_seen, transforms = self.world.revisions[Transform], self.world.resource(Transforms)
            transforms.cut_stale_links()
            for row in self.data["transform"][(self.data["order"] == FOLLOW) & (self.data["leader"] == NO_ROW)]:
                transforms.entities[row][Agent].stop()

    def _announce(self, entity: Entity, row: Record) -> None:
        emit = self.world.events.emit
        if row["arrived"]:
            emit("arrived", entity, reached=not row["stranded"])
        elif row["left_link"]:
            emit("link_ended", entity, kind=LINK_KINDS[row["left_link"]])
        elif taken := link_between(self.world, row["crossing"], row["cross_from"], row["cross_to"]):
            rise = float(row["cross_to"][1] - row["cross_from"][1])
            emit("link_started", entity, kind=LINK_KINDS[row["crossing"]], other=taken, rise=rise)
        else:  # it has gone since the route was found
            row["crossing"], row["point_count"], row["asking"] = 0, 0, True


class Agent(RowComponent):
    """Each order replaces the last, and takes the arguments that it has in YAML. Places are (x, z) or (x, y, z).

    With no order it leaves its character alone, for other code to steer.
    """

    schema = AgentConfig
    rows: Agents

    leader: Entity | None = link(readonly=True)
    """The entity that it follows."""
    # The order. Places are (x, z) in the world, and their heights may be `LOWEST`.
    _order: Annotated[int, Field(ge=IDLE, le=WANDER)] = state()
    _run: bool = state()
    _distance: float = state()
    _catch_up: float = state()
    _wait: Vector2 = state()
    _center: Vector2 = state()
    _center_height: float = state(LOWEST)
    _roam: float = state()
    _stops: Floats = state(dtype=(float, (MAX_STOPS, 2)))
    _stop_heights: Floats = state(LOWEST, dtype=(float, MAX_STOPS))
    _stop: Annotated[int, Field(ge=-1, lt=MAX_STOPS)] = state()
    _stop_count: Annotated[int, Field(ge=1, le=MAX_STOPS)] = state()
    _dice: Annotated[int, Field(ge=-(2**63), lt=2**63)] = state()
    # The present trip.
    _at: Vector3 = state()
    _goal: Vector2 = state()
    _goal_height: float = state(LOWEST)
    _goal_floor: float = state()  # the height of the floor that the last search took the goal to be on
    _traveling: bool = state()
    _asking: bool = state()  # for a route; meanwhile it keeps to the one that it has
    _since_route: float = state()  # seconds
    _routed_to: Vector2 = state()  # the goal, when the route was found
    _routed_height: float = state()
    _reachable: bool = state()
    _barred: bool = state()  # however near the route ends, a wall or a storey parts it from the goal
    _whole: bool = state()  # the route has all of its path
    _route: Floats = state(dtype=(float, (ROUTE_POINTS, 2)))
    _route_heights: Floats = state(dtype=(float, ROUTE_POINTS))
    _route_marks: Ints = state(dtype=(np.uint8, ROUTE_POINTS))
    _leg: Annotated[int, Field(ge=0, le=ROUTE_POINTS)] = state()  # the point that it is making for
    _point_count: Annotated[int, Field(ge=0, le=ROUTE_POINTS)] = state()
    # On a link, which it sees through whatever its order becomes.
    _crossing: Annotated[int, Field(ge=0, le=LADDER)] = state()  # the kind
    _cross_from: Vector3 = state()
    _cross_to: Vector3 = state()
    _crossed: float = state()
    # Noticing that it is stuck.
    _watched: float = state()  # seconds since it was at `watched_from`
    _watched_from: Vector2 = state()
    _meant: float = state()  # metres that it has meant to go since
    _dodging: float = state()  # seconds left
    _dodge: Vector2 = state()
    _jostled: float = state()  # seconds among others that have settled at its goal
    _setbacks: int = state()
    _setback_at: Vector2 = state()
    # Between trips.
    _resting: float = state()  # seconds left
    _rest_gap: float = state()  # how far from the goal it stopped
    _rest_rise: float = state()  # and how far under its leader
    _settled: bool = state()  # at its goal, or as near as the crowd there allows
    _stranded: bool = state()  # short of its goal, and has said so
    _arrived: bool = state()  # in the last tick

    _character: int = scratch()
    _space: float = scratch()
    _climb_speed: float = scratch()
    _kinds: int = scratch()  # of link that it takes, a bit for each
    _took_link: bool = scratch()  # these two are of the last tick
    _left_link: int = scratch()

    def __init__(self, entity: Entity, config: AgentConfig) -> None:
        self.entity, self._steered = entity, entity.require(Character, "character")
        if Player in entity and any((config.go_to, config.follow, config.patrol, config.wander)):
            raise DataError(
                "both `player` and `agent` would steer this character", hint="write `agent: {}`, with no order"
            )
        with located(config.where("follow")):
            leader = None if config.follow is None else self._other(entity.world.find(config.follow))
        agents, dice = entity.world.resource(Agents), entity.world.random(f"agent {entity.name}").integers(1 << 31)
        kinds = sum(1 << number for number, kind in LINK_KINDS.items() if kind in config.links)
        habits = {"space": config.space, "climb_speed": config.climb_speed, "kinds": kinds}
        super().__init__(entity, None, agents, dice=dice, character=self._steered.row, **habits)
        entity.world.resource(LinkTakers)[entity] = kinds
        self._obey(config, leader)

    @property
    def order(self) -> Order:
        """It is "idle" again once `go_to` has reached its place, or a leader is deleted."""
        return _ORDERS.get(self.rows.columns["order"].item(self.checked_row), "idle")

    @property
    def traveling(self) -> bool:
        """False while it waits at a goal, or has none."""
        return bool(self.record["traveling"])

    @property
    def route(self) -> Floats:
        """[points, 2]: the (x, z) of the next corners of its path."""
        return copied(self.waypoints[:, ::2], "route")

    @property
    def waypoints(self) -> Floats:
        """[points, 3]: the same corners, with their heights."""
        row = self.record
        ahead = slice(row["leg"], row["point_count"] if row["traveling"] else 0)
        return copied(
            np.column_stack([row["route"][ahead, 0], row["route_heights"][ahead], row["route"][ahead, 1]]), "waypoints"
        )

    @property
    def crossing(self) -> LinkKind | None:
        """The kind of link that it is on."""
        return LINK_KINDS.get(self.record["crossing"])

    def go_to(self, place: ArrayLike, distance: float = 0.0, run: bool = False) -> None:
        self._obey(AgentConfig.parse({"go_to": place, "distance": distance, "run": run}))

    def follow(
        self, leader: Entity, distance: float = FOLLOW_DISTANCE, catch_up: float = 2.0, run: bool = False
    ) -> None:
        order = AgentConfig.parse({"follow": leader.name, "distance": distance, "catch_up": catch_up, "run": run})
        self._obey(order, self._other(leader))

    def patrol(
        self, places: Iterable[ArrayLike], wait: Seconds = 0.0, distance: float = 0.0, run: bool = False
    ) -> None:
        self._obey(AgentConfig.parse({"patrol": list(places), "wait": wait, "distance": distance, "run": run}))

    def wander(
        self, radius: float, around: ArrayLike | None = None, wait: Seconds = WANDER_WAIT, run: bool = False
    ) -> None:
        self._obey(AgentConfig.parse({"wander": radius, "around": around, "wait": wait, "run": run}))

    def stop(self) -> None:
        self._obey(AgentConfig.parse({}))

    def detach(self) -> None:
        self.stop()
        if self.crossing:
            self._steered.stop()
            self._steered.enabled |= self.crossing == "ladder"
        del self._world.resource(LinkTakers)[self.entity]
        super().detach()

    def _other(self, leader: Entity) -> Entity:
        if leader == self.entity or not leader.alive or leader.world is not self.entity.world:
            raise DataError(f"`{self.entity.name}` can follow only another living entity of its world")
        return leader

    def _obey(self, config: AgentConfig, leader: Entity | None = None) -> None:
        row = self.record
        given = {GO_TO: config.go_to, FOLLOW: leader, PATROL: config.patrol, WANDER: config.wander}
        order = next((order for order, argument in given.items() if argument is not None), IDLE)
        if order == IDLE and row["order"] != IDLE:
            self._steered.stop()
        # Repeating an order, as game code may on every tick, must not keep starting it afresh.
        trip = ("order", "leader", "distance", "center", "center_height", "roam", "stops", "stop_heights")
        before = [row[name].tolist() for name in trip]
        row["leader"] = self._transforms.row_of(leader)
        row["order"], row["run"], row["catch_up"] = order, config.run, config.catch_up
        row["distance"] = FOLLOW_DISTANCE * (order == FOLLOW) if config.distance is None else config.distance
        row["wait"] = config.wait or (WANDER_WAIT if order == WANDER else 0.0)
        stops = np.array([point_of(self._world, place) for place in config.patrol or [config.go_to or (0.0, 0.0)]])
        if config.around or (order == WANDER and before[0] != WANDER):
            x, row["center_height"], z = point_of(self._world, config.around) if config.around else self._standing()
            row["center"] = x, z
        row["roam"], row["stops"], row["stop_heights"], row["stop_count"] = config.wander or 0, 0, LOWEST, len(stops)
        row["stops"][: len(stops)], row["stop_heights"][: len(stops)] = stops[:, ::2], stops[:, 1]
        if before != [row[name].tolist() for name in trip]:
            self._set_off()

    def _standing(self) -> tuple[float, float, float]:
        """On terrain its height says nothing about the floors elsewhere."""
        x, y, z = self.entity[Transform].position.tolist()
        return x, y if y > self._world.resource(Solids).ground_height(x, z) + TOUCHING else LOWEST, z

    def _set_off(self) -> None:
        """One that is on its way keeps going until it has its new route, so that a change of mind is no stumble."""
        row = self.record
        row["goal"], row["goal_height"], row["stop"], row["resting"] = row["stops"][0], row["stop_heights"][0], -1, 0.0
        row["settled"] = row["stranded"] = False
        row["traveling"] = row["asking"] = row["traveling"] and row["order"] in (GO_TO, FOLLOW)
        row["setbacks"] = row["jostled"] = 0


def step_agents(world: World) -> None:
    if (agents := world.resource(Agents)).live and world.delta_time:
        agents.step()


def release_followers(world: World) -> None:
    if (agents := world.resource(Agents)).live:
        agents.release_followers()
