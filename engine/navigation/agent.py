"""The `agent` component: a character that finds its own way."""

from collections.abc import Iterable
from typing import Annotated, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from engine.config.values import Vector2, Vector3
from engine.core.arrays import Floats, Ints, Records
from engine.core.errors import DataError, located
from engine.ecs.component import Resource
from engine.ecs.fields import link, scratch, state
from engine.ecs.row_component import RowComponent
from engine.ecs.rows import NO_ROW, Rows
from engine.ecs.transform import Transform, Transforms
from engine.ecs.world import Entity, World
from engine.navigation.config import AgentConfig, NavigationConfig
from engine.navigation.crowding import NEIGHBOR
from engine.navigation.lattice import Lattice
from engine.navigation.orders import FOLLOW, GO_TO, IDLE, MAX_STOPS, PATROL, ROUTE_POINTS, WANDER
from engine.navigation.paths import Navigation
from engine.navigation.search import TRIP, Scratch, find_routes
from engine.navigation.steering import steer_agents, take_routes
from engine.navigation.walker import Walker, walker_sizes
from engine.physics.character import Character, Characters
from engine.physics.player import Player

Order: TypeAlias = Literal["idle", "go_to", "follow", "patrol", "wander"]
Seconds: TypeAlias = float | tuple[float, float]

_ORDERS: dict[int, Order] = {IDLE: "idle", GO_TO: "go_to", FOLLOW: "follow", PATROL: "patrol", WANDER: "wander"}
SEARCH_EVERY = 4
"""Ticks. Checking that the grid is up to date costs more than most searches do, so they are made in batches."""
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
        asking, arrived = steer_agents(
            rows, characters, transforms.data, self._near, self._heads, self.world.delta_time
        )
        if (asking or self._debt) and self.world.tick % SEARCH_EVERY == 0:
            credit = self.world.setting(NavigationConfig).budget * SEARCH_EVERY - self._debt
            self._debt = max(-self._route(characters, credit) if credit > 0 else -credit, 0)
        if arrived:
            for row in np.flatnonzero(rows["arrived"]):
                entity = transforms.entities[rows[row]["transform"]]
                self.world.events.emit("arrived", entity, reached=not rows[row]["stranded"])

    def release_followers(self) -> None:
        """Stop those whose leader was deleted."""
        if self._transforms_seen != self.world.revisions[Transform]:
            self._transforms_seen, transforms = self.world.revisions[Transform], self.world.resource(Transforms)
            transforms.cut_stale_links()
            for row in self.data["transform"][(self.data["order"] == FOLLOW) & (self.data["leader"] == NO_ROW)]:
                transforms.entities[row][Agent].stop()

    def _route(self, characters: Records, credit: int) -> int:
        """Serve those that have gone longest without a route first, in one call for each size of walker."""
        rows, navigation = self.data, self.world.resource(Navigation)
        waiting = np.flatnonzero(rows["asking"])
        waiting = waiting[np.argsort(-rows["since_route"][waiting], kind="stable")]
        sizes = walker_sizes(characters, rows["character"][waiting])
        while credit > 0 and len(waiting):
            alike = (sizes == sizes[0]).all(axis=1)
            credit = self._route_alike(waiting[alike], *navigation.prepared(Walker(*sizes[0].tolist())), credit)
            waiting, sizes = waiting[~alike], sizes[~alike]
        return credit

    def _route_alike(self, waiting: Ints, grid: Lattice, scratch: Scratch, credit: int) -> int:
        rows, trips, points = self.data, np.zeros(len(waiting), TRIP), np.zeros((len(waiting), ROUTE_POINTS, 2))
        trips["start"], trips["goal"] = rows["at"][waiting], rows["goal"][waiting]
        served, credit = find_routes(grid, scratch, trips, points, credit)
        take_routes(rows, waiting[:served], trips, points)
        return credit


class Agent(RowComponent):
    """Each order replaces the last, and takes the arguments that it has in YAML. Places are (x, z) or (x, y, z).

    With no order it leaves its character alone, for other code to steer.
    """

    schema = AgentConfig
    rows: Agents

    leader: Entity | None = link(readonly=True)
    """The entity that it follows."""
    # The order. Places are (x, z) in the world.
    _order: Annotated[int, Field(ge=IDLE, le=WANDER)] = state()
    _run: bool = state()
    _distance: float = state()
    _catch_up: float = state()
    _wait: Vector2 = state()
    _center: Vector2 = state()
    _roam: float = state()
    _stops: Floats = state(dtype=(float, (MAX_STOPS, 2)))
    _stop: Annotated[int, Field(ge=-1, lt=MAX_STOPS)] = state()
    _stop_count: Annotated[int, Field(ge=1, le=MAX_STOPS)] = state()
    _dice: Annotated[int, Field(ge=-(2**63), lt=2**63)] = state()
    # The present trip.
    _at: Vector3 = state()
    _goal: Vector2 = state()
    _traveling: bool = state()
    _asking: bool = state()  # for a route; meanwhile it keeps to the one that it has
    _since_route: float = state()  # seconds
    _routed_to: Vector2 = state()  # the goal, when the route was found
    _reachable: bool = state()
    _whole: bool = state()  # the route has all of its path
    _route: Floats = state(dtype=(float, (ROUTE_POINTS, 2)))
    _leg: Annotated[int, Field(ge=0, le=ROUTE_POINTS)] = state()  # the point that it is making for
    _point_count: Annotated[int, Field(ge=0, le=ROUTE_POINTS)] = state()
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
    _settled: bool = state()  # at its goal, or as near as the crowd there allows
    _stranded: bool = state()  # short of its goal, and has said so
    _arrived: bool = state()  # in the last tick

    _character: int = scratch()
    _space: float = scratch()

    def __init__(self, entity: Entity, config: AgentConfig) -> None:
        self.entity, self._steered = entity, entity.require(Character, "character")
        if Player in entity and any((config.go_to, config.follow, config.patrol, config.wander)):
            raise DataError(
                "both `player` and `agent` would steer this character", hint="write `agent: {}`, with no order"
            )
        with located(config.where("follow")):
            leader = None if config.follow is None else self._other(entity.world.find(config.follow))
        agents, dice = entity.world.resource(Agents), entity.world.random(f"agent {entity.name}").integers(1 << 31)
        super().__init__(entity, None, agents, space=config.space, dice=dice, character=self._steered.row)
        self._obey(config, leader)

    @property
    def order(self) -> Order:
        """It is "idle" again once `go_to` has reached its place, or a leader is deleted."""
        return _ORDERS.get(self.record["order"], "idle")

    @property
    def traveling(self) -> bool:
        """False while it waits at a goal, or has none."""
        return bool(self.record["traveling"])

    @property
    def route(self) -> Floats:
        """[points, 2]: the (x, z) of the next corners of its path."""
        row = self.record
        return np.array(row["route"][row["leg"] : row["point_count"] if row["traveling"] else 0])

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
        trip = ("order", "leader", "distance", "center", "roam", "stops")
        before = [row[name].tolist() for name in trip]
        row["leader"] = self._transforms.row_of(leader)
        row["order"], row["run"], row["catch_up"] = order, config.run, config.catch_up
        row["distance"] = FOLLOW_DISTANCE * (order == FOLLOW) if config.distance is None else config.distance
        row["wait"] = config.wait or (WANDER_WAIT if order == WANDER else 0.0)
        row["roam"], stops = config.wander or 0.0, config.patrol or [config.go_to or (0.0, 0.0)]
        if config.around or (order == WANDER and before[0] != WANDER):
            row["center"] = config.around or self.entity[Transform].position[::2]
        row["stops"], row["stop_count"] = 0.0, len(stops)
        row["stops"][: len(stops)] = stops
        if before != [row[name].tolist() for name in trip]:
            self._set_off()

    def _set_off(self) -> None:
        """One that is on its way keeps going until it has its new route, so that a change of mind is no stumble."""
        row = self.record
        row["goal"], row["stop"], row["resting"] = row["stops"][0], -1, 0.0
        row["settled"] = row["stranded"] = False
        row["traveling"] = row["asking"] = row["traveling"] and row["order"] in (GO_TO, FOLLOW)
        row["setbacks"] = row["jostled"] = 0


def step_agents(world: World) -> None:
    if (agents := world.resource(Agents)).live and world.delta_time:
        agents.step()


def release_followers(world: World) -> None:
    if (agents := world.resource(Agents)).live:
        agents.release_followers()
