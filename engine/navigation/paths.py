"""`Navigation`: paths over every floor that can be walked on, round whatever is solid."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Floats, Records
from engine.ecs.world import Entity, World
from engine.navigation.anchors import anchor_places
from engine.navigation.config import NavigationConfig, Spot, read_place
from engine.navigation.landmarks import Landmarks, box_round
from engine.navigation.links import open_links, passages_along
from engine.navigation.mesh import MAX_FLOORS, Mesh
from engine.navigation.orders import JUMP, KIND, LINK_KINDS, LinkKind
from engine.navigation.probes import Box, Site
from engine.navigation.routes import find_routes
from engine.navigation.search import Links, Scratch, scratch_for
from engine.navigation.surface import Surface, cell_over
from engine.navigation.trips import LOWEST, NEAR, PLACE, TRIP, WAYPOINT
from engine.navigation.walker import Walker, walker_of
from engine.physics.body_kernels import BodyView
from engine.physics.character import Character
from engine.physics.layers import CollisionLayers
from engine.physics.queries import Solids

MAX_SURFACES = 16
"""Kept at once, one for each size of walker."""
MAX_STALE_BOXES = 1024
MAX_DISTANCE = 1e8
"""Metres from the origin beyond which nothing is surveyed."""
EVERY_KIND = sum(1 << kind for kind in LINK_KINDS)
_USUAL_POINTS = 64


@dataclass(frozen=True)
class Path:
    points: Floats
    """[points, 3]: the start, each corner, and the end, to be walked in straight lines."""
    reached: bool
    """If false, the end is the nearest place to the goal that can be walked to."""
    links: tuple[LinkKind | None, ...] = ()
    """For each leg from one point to the next, the kind of link that it is, or None for a walk."""

    @property
    def length(self) -> float:
        """Metres, as on a map."""
        return float(np.linalg.norm(np.diff(self.points[:, ::2], axis=0), axis=1).sum())


class LinkTakers(dict[Entity, int]):
    """The kinds of link that each agent's `links` allows, a bit for each."""

    def __init__(self, world: World) -> None:
        super().__init__()


class Workspace:
    """The scratch that the searches of all surfaces share."""

    def __init__(self) -> None:
        self._scratch = scratch_for(0, 0)

    def fitting(self, mesh: Mesh) -> Scratch:
        nodes, islands = len(self._scratch.visits), len(self._scratch.marks)
        if nodes < len(mesh.nodes) or islands < len(mesh.islands):
            self._scratch = scratch_for(max(nodes, len(mesh.nodes)), max(islands, 2 * len(mesh.islands)))
        return self._scratch


class Planner:
    """All that is kept for one size of walker. `Navigation` brings it up to date before each use."""

    def __init__(self, character: Records, workspace: Workspace) -> None:
        self.character, self.surface = character, Surface(float(character["radius"][0]))
        self._links_seen: bytes | None = None
        self._near = np.empty(18 * MAX_FLOORS, NEAR)
        self._workspace = workspace
        self._site: Site
        self._view: BodyView | None
        self._links: Links

    @property
    def mesh(self) -> Mesh:
        return self.surface.mesh

    def update(self, site: Site, view: BodyView | None, cell: float, links: Records) -> None:
        self._site, self._view = site, view
        if self.surface.stale:
            self.surface.refresh(site, view, cell)
            self._links_seen = None
        if links.tobytes() != self._links_seen:
            places = np.zeros((len(links), 2), PLACE)
            places["point"] = links["ends"]
            anchor_places(self.mesh, site, view, places.reshape(-1), self._near)
            self._links, self._links_seen = passages_along(links, places), links.tobytes()

    def route(self, ends: Floats, trips: Records, routes: Records, credit: int) -> tuple[Records, int]:
        """As `find_routes`, for `ends` [trips, 2, 3]. Returns the places of those that it served, and the credit."""
        places = np.zeros((len(trips), 2), PLACE)
        places["point"], places["is_start"] = ends, (True, False)
        anchor_places(self.mesh, self._site, self._view, places.reshape(-1), self._near)
        scratch = self._workspace.fitting(self.mesh)
        served, credit = find_routes(self.mesh, self._links, scratch, places, trips, routes, credit)
        return places[:served], credit


class Navigation:
    """A resource: `world.resource(Navigation)`. A surface is built at the first search that needs it."""

    def __init__(self, world: World) -> None:
        self._world, self._landmarks = world, Landmarks(world)
        self._planners: dict[Walker, Planner] = {}
        self._workspace = Workspace()
        self._config: NavigationConfig | None = None
        self._layers = 0, 0
        self._extent = self._bounds = _box(np.zeros(4))
        self._cell = 0.0

    def find_path(self, start: ArrayLike, goal: ArrayLike, walker: Entity | None = None) -> Path:
        """Between places given as (x, z) or (x, y, z), for the `character` of `walker` or else a default one.

        It searches at once, outside the agents' budget, and changes nothing in the simulation.
        """
        ends = np.array([[point_of(self._world, read_place(place)) for place in (start, goal)]])
        if walker is not None:
            self._world.check_living(walker)
        planner, trips = self.prepared(walker_of(walker)), np.array([(_kinds_for(walker), _USUAL_POINTS, False)], TRIP)
        routes = np.zeros((1, 0), WAYPOINT)
        while trips[0]["points"] > routes.shape[1]:
            routes = np.zeros((1, trips[0]["points"]), WAYPOINT)
            planner.route(ends, trips, routes, 1)
        route = routes[0, : trips[0]["points"]]
        links = tuple(LINK_KINDS.get(mark & KIND) for mark in route["mark"][1:].tolist())
        return Path(route["point"].copy(), bool(trips[0]["reached"]), links)

    def prepared(self, walker: Walker) -> Planner:
        """True to the world as it is now."""
        world, landmarks = self._world, self._landmarks
        config, mask = world.setting(NavigationConfig), world.resource(CollisionLayers).mask
        ignored, decks = layers = mask(config.ignore), mask(config.bridges)
        changes = landmarks.changes(ignored)
        if config is not self._config or layers != self._layers:
            self._planners = {}
        if changes or not self._planners:
            self._take_in(config, changes)
        self._config, self._layers = config, layers
        planner = self._planners.pop(walker, None) or Planner(walker.character(ignored), self._workspace)
        self._planners[walker] = planner  # last, as the most recently used
        if len(self._planners) > MAX_SURFACES:
            del self._planners[next(iter(self._planners))]
        ground = world.resource(Solids).terrains.view()
        site = Site(ground, landmarks.waters, planner.character, float(config.wade), decks, self._extent, self._bounds)
        planner.update(site, landmarks.view, self._cell, open_links(world)[1])
        return planner

    def _take_in(self, config: NavigationConfig, changes: list[Floats]) -> None:
        extent, bounds = self._landmarks.extent(), np.array([-1, -1, 1, 1]) * MAX_DISTANCE
        if config.size:
            extent = bounds = np.add(config.center * 2, np.multiply(config.size * 2, (-0.5, -0.5, 0.5, 0.5)))
        self._extent, self._bounds = _box(np.zeros(4) if extent is None else extent), _box(bounds)
        for planner in self._planners.values():
            planner.surface.stale += changes
            if len(planner.surface.stale) > MAX_STALE_BOXES:
                planner.surface.stale = [box_round(np.array(planner.surface.stale))]
        try:
            self._cell = cell_over(self._extent, config)
        except ValueError:
            self._planners = {}  # so that the next search is refused too
            raise


def point_of(world: World, place: Spot) -> tuple[float, float, float]:
    """Its y is `LOWEST` if it has none, or is on the `ground`."""
    if isinstance(place, tuple):
        return place[0], LOWEST, place[1]
    x, y, z = place.point
    if place.from_ground:
        y = y + float(world.resource(Solids).ground_height(x, z)) if y else LOWEST
    return x, y, z


def link_kinds(wanted: Records | int, characters: Records) -> Records:
    """The bits of the kinds of link that they take: those `wanted`, but no jump for one that cannot."""
    return np.where(characters["jump_height"] * characters["gravity"] > 0, wanted, wanted & ~(1 << JUMP))


def _kinds_for(walker: Entity | None) -> int:
    if walker is None:
        return EVERY_KIND
    taker = walker.world.resource(LinkTakers).get(walker)
    return int(link_kinds(EVERY_KIND if taker is None else taker, walker[Character].record))


def _box(edges: Floats) -> Box:
    west, north, east, south = np.clip(edges, -MAX_DISTANCE, MAX_DISTANCE).tolist()
    return west, north, east, south
