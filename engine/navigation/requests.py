"""Serving the agents that ask for a route."""

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, Records
from engine.ecs.world import World
from engine.navigation.config import NavigationConfig
from engine.navigation.orders import ROUTE_POINTS
from engine.navigation.paths import Navigation, Planner, link_kinds
from engine.navigation.trips import LOWEST, TRIP, WAYPOINT
from engine.navigation.walker import Walker, walker_sizes
from engine.physics.character import Characters
from engine.physics.queries import Solids

BATCH = 64
"""Trips anchored at once, since that is wasted on those for whom the credit then runs out."""


def serve_requests(world: World, agents: Records, credit: int) -> int:
    """Those that have gone longest without a route come first, with all of their size. Returns the credit left."""
    waiting = np.flatnonzero(agents["asking"] & (agents["crossing"] == 0))
    waiting = waiting[np.argsort(-agents["since_route"][waiting], kind="stable")]
    sizes = walker_sizes(world.resource(Characters).data, agents["character"][waiting])
    while credit > 0 and len(waiting):
        alike = (sizes == sizes[0]).all(axis=1)
        planner, rows = world.resource(Navigation).prepared(Walker(*sizes[0].tolist())), waiting[alike]
        while credit > 0 and len(rows):
            credit, rows = _serve(world, planner, agents, rows[:BATCH], credit), rows[BATCH:]
        waiting, sizes = waiting[~alike], sizes[~alike]
    return credit


def _serve(world: World, planner: Planner, agents: Records, rows: Ints, credit: int) -> int:
    ends, trips = np.empty((len(rows), 2, 3)), np.zeros(len(rows), TRIP)
    ends[:, 0], ends[:, 1, ::2], ends[:, 1, 1] = agents["at"][rows], agents["goal"][rows], agents["goal_height"][rows]
    trips["kinds"] = link_kinds(agents["kinds"][rows], world.resource(Characters).data[agents["character"][rows]])
    routes = np.zeros((len(rows), ROUTE_POINTS), WAYPOINT)
    places, credit = planner.route(ends, trips, routes, credit)
    served = slice(len(places))
    rows, ends, trips, routes = rows[served], ends[served], trips[served], routes[served]
    counts, goals = np.minimum(trips["points"], ROUTE_POINTS), places[:, 1]
    agents["route"][rows], agents["route_heights"][rows] = routes["point"][..., ::2], routes["point"][..., 1]
    agents["route_marks"][rows], agents["point_count"][rows], agents["leg"][rows] = routes["mark"], counts, 1
    agents["whole"][rows], agents["reachable"][rows] = counts == trips["points"], trips["reached"]
    agents["routed_to"][rows], agents["routed_height"][rows] = ends[:, 1, ::2], ends[:, 1, 1]
    agents["goal_floor"][rows], agents["barred"][rows] = goals["point"][:, 1], places["hemmed"][:, 0]
    agents["asking"][rows], agents["since_route"][rows] = False, 0.0
    if len(short := np.flatnonzero(~trips["reached"] & (agents["distance"][rows] > 0))):
        last = routes["point"][short, counts[short] - 1]
        agents["barred"][rows[short]] |= _are_barred(world, planner, agents[rows[short]], last, goals[short])
    return credit


def _are_barred(world: World, planner: Planner, agents: Records, ends: Floats, goals: Records) -> Bools:
    """Stopping within `distance` will do for a thing that is solid, but not for a place behind a wall or upstairs."""
    walker, lines = planner.character[0], goals["point"] - ends
    climbs, is_open = np.abs(lines[:, 1]), goals["count"] > 0
    is_solid = ~is_open | ((agents["goal_height"] == LOWEST) & (climbs > walker["step_height"]))
    starts, lengths = np.add(ends, (0, 0.75 * walker["height"], 0)), np.linalg.norm(lines, axis=1)
    ignored = world.setting(NavigationConfig).ignore
    hidden = world.resource(Solids).raycast(starts, np.add(lines, (0, 1e-9, 0)), lengths, ignore=ignored).hit
    too_high = (climbs > np.maximum(walker["height"], agents["distance"] * is_solid)) & (agents["goal_height"] > LOWEST)
    return np.asarray(too_high | (hidden & ~is_solid))
