"""One tick of every agent: choose a goal, keep to the route, and tell the character which way to go."""

import math

from engine.core import vec
from engine.core.arrays import Floats, Ints, Record, Records
from engine.core.kernel import inline, kernel
from engine.ecs.transform_kernels import world_pose
from engine.navigation.crossing import cross
from engine.navigation.crowding import file_neighbors, nudge
from engine.navigation.mesh import Spot, gap
from engine.navigation.orders import (
    DROP_LEFT,
    DROP_RIGHT,
    FOLLOW,
    GO_TO,
    IDLE,
    KIND,
    MAX_STOPS,
    PATROL,
    ROUTE_POINTS,
    TIGHT,
    WANDER,
)
from engine.physics.layers import CHARACTERS

CORNER, WIDE_CORNER = 0.3, 1.5
"""Metres from a corner at which it turns; and at which it does if it has passed the corner to one side."""
TIGHT_SHARE = 0.35
"""Of both, where there is no room to cut a corner, or a link starts."""
STOREY = 1.25
"""Metres of height that tell one floor from another: more than a leader's jump."""
HARD_LANDING = 4.0
"""Metres a second. After such a fall its route may be overhead."""
NEAR_ENOUGH = 0.05
BRAKING = 0.4
"""Seconds: it goes no faster than would bring it there in this long, on top of its character's own lag."""
CREEP = 0.25
"""The share of walking speed that it keeps to the very end."""
SLACK = 0.5
"""Metres that a leader may move before its follower sets off again, or looks for another route."""
RETRY, REROUTE, WATCH, DODGE = 1.5, 0.25, 0.75, 0.5
"""Seconds: between tries at an unreachable goal; between a follower's routes; to notice being stuck; to step aside."""
PATIENCE = 0.7
"""The share of what is left that it spends jostling through a crowd at its goal, so that it fills gaps."""
AIRY = 0.2
"""The share of a step aside that it dares beside a drop."""
MAX_SETBACKS = 5
_DICE = 1 << 31


@inline
def _spot(pair: Floats) -> Spot:
    return pair[0], pair[1]


@inline
def _roll(agent: Record) -> float:
    """From 0 to 1, by the agent's own linear congruential generator."""
    agent.dice = (agent.dice % _DICE * 1_103_515_245 + 12_345) % _DICE
    return float(agent.dice / _DICE)


@inline
def _rest(agent: Record, here: Spot, seconds: float) -> None:
    """Set off when it is time to."""
    agent.resting -= seconds
    if agent.order == FOLLOW and (
        gap(here, _spot(agent.goal)) > agent.rest_gap + SLACK
        or abs(agent.goal_height - agent.at[1] - agent.rest_rise) > STOREY
    ):
        agent.resting = 0.0
    if agent.resting > 1e-9:
        return
    if agent.order == PATROL:
        agent.stop = (agent.stop + 1) % min(max(agent.stop_count, 1), MAX_STOPS)
        agent.goal[0], agent.goal[1] = _spot(agent.stops[agent.stop])
        agent.goal_height = agent.stop_heights[agent.stop]
    elif agent.order == WANDER:
        angle, reach = math.tau * _roll(agent), agent.roam * math.sqrt(_roll(agent))
        agent.goal[0], agent.goal[1] = (
            agent.center[0] + reach * math.sin(angle),
            agent.center[1] + reach * math.cos(angle),
        )
        agent.goal_height = agent.center_height
    agent.traveling, agent.asking, agent.settled = True, True, False
    agent.point_count, agent.setbacks, agent.dodging, agent.since_route = 0, 0, 0.0, 0.0
    agent.watched, agent.meant, agent.jostled = 0.0, 0.0, 0.0
    agent.watched_from[0], agent.watched_from[1] = here


@inline
def _arrive(agent: Record, here: Spot, reached: bool) -> None:
    moves_on = agent.order in (PATROL, WANDER)
    agent.arrived = reached or moves_on or not agent.stranded
    agent.traveling, agent.asking, agent.settled, agent.stranded = False, False, reached, not reached
    agent.rest_gap, agent.resting = max(gap(here, _spot(agent.goal)), agent.distance), 1e30 if reached else RETRY
    agent.rest_rise = agent.goal_height - agent.at[1] if agent.order == FOLLOW else 0.0
    if moves_on:
        agent.resting = agent.wait[0] + (agent.wait[1] - agent.wait[0]) * _roll(agent)
    elif agent.order == GO_TO and reached:
        agent.order = IDLE


@inline
def _is_off_floor(agent: Record, body: Record, point: int) -> bool:
    return bool(abs(agent.at[1] - agent.route_heights[point]) > min(STOREY, 0.5 * body.height + body.step_height))


@inline
def _has_strayed(agent: Record, here: Spot) -> bool:
    """Whether its leader is too far from where the route was found to for the end of that to go along."""
    goal = _spot(agent.goal)
    return agent.order == FOLLOW and (
        gap(goal, _spot(agent.routed_to)) > SLACK + 0.1 * gap(here, goal)
        or abs(agent.goal_height - agent.routed_height) > STOREY
    )


@inline
def _keep_to_route(agent: Record, body: Record, here: Spot, seconds: float) -> tuple[Spot, float, bool]:
    """The point to make for, the metres left of the route, and whether it must turn there with care."""
    last = min(agent.point_count, ROUTE_POINTS) - 1
    leg, marks = min(max(agent.leg, 1), last), agent.route_marks
    agent.asking |= agent.since_route > REROUTE and _has_strayed(agent, here)
    if agent.order == FOLLOW and agent.reachable and agent.whole and not marks[last] & KIND:
        agent.route[last, 0], agent.route[last, 1] = _spot(agent.goal)  # the end goes along with the leader
    corner, before = _spot(agent.route[leg]), _spot(agent.route[leg - 1])
    passed = (corner[0] - here[0]) * (corner[0] - before[0]) + (corner[1] - here[1]) * (corner[1] - before[1]) < 0.0
    careful = leg < last and (marks[leg] | marks[leg + 1]) & (TIGHT | KIND) != 0
    is_held_off = agent.setbacks > 0 and leg < last and not marks[leg + 1] & KIND  # someone may stand on the corner
    reach = (WIDE_CORNER if passed else CORNER) * (TIGHT_SHARE if careful and not (passed and is_held_off) else 1.0)
    if careful and not passed:  # having turned too soon may be what stopped it
        reach /= 1 + agent.setbacks**2
    if leg < last and gap(here, corner) < reach:
        if _is_off_floor(agent, body, leg) and (marks[leg + 1] & KIND or agent.since_route > REROUTE):
            agent.asking = True
        else:
            leg += 1
    agent.leg, left = leg, gap(here, _spot(agent.route[leg]))
    agent.asking |= leg == last and not agent.whole and agent.since_route > seconds
    for point in range(leg, last):
        left += gap(_spot(agent.route[point]), _spot(agent.route[point + 1]))
        left += abs(agent.route_heights[point + 1] - agent.route_heights[point]) if marks[point + 1] & KIND else 0.0
    return _spot(agent.route[leg]), left, careful


@inline
def _set_out_on_link(agent: Record) -> None:
    leg = agent.leg
    agent.crossing, agent.took_link, agent.crossed = agent.route_marks[leg] & KIND, True, 0.0
    agent.route_marks[leg] = TIGHT
    vec.store(agent.cross_from, vec.load(agent.at))
    vec.store(agent.cross_to, (agent.route[leg, 0], agent.route_heights[leg], agent.route[leg, 1]))


@inline
def _speed(agent: Record, body: Record, left: float) -> float:
    pace = body.run_speed if agent.run else body.walk_speed
    if agent.order == FOLLOW:  # over a metre, so that behind a steady leader it finds a steady speed
        pace += (body.run_speed - pace) * min(max(left - agent.catch_up, 0.0), 1.0)
    return float(min(pace, CREEP * body.walk_speed + left / (BRAKING + body.acceleration_time)))


@inline
def _notice_being_stuck(agent: Record, here: Spot, way: Spot, lean: float, speed: float, seconds: float) -> None:
    """If it gets nowhere it steps aside, to left or right, and then looks for another route."""
    if agent.dodging > 0.0:
        agent.dodging -= seconds
        agent.asking |= agent.dodging <= 0.0
    elif agent.watched < WATCH:
        agent.watched, agent.meant = agent.watched + seconds, agent.meant + speed * seconds
        return
    elif gap(here, _spot(agent.watched_from)) < 0.15 * agent.meant:
        agent.setbacks = agent.setbacks + 1 if gap(here, _spot(agent.setback_at)) < 2.0 * WIDE_CORNER else 1
        agent.setback_at[0], agent.setback_at[1] = here
        side, back = lean if lean else 1.0 if _roll(agent) < 0.5 else -1.0, 0.6
        agent.dodge[0], agent.dodge[1] = -0.8 * side * way[1] - back * way[0], 0.8 * side * way[0] - back * way[1]
        agent.dodging = DODGE * (0.5 + _roll(agent))
    agent.watched, agent.meant = 0.0, 0.0
    agent.watched_from[0], agent.watched_from[1] = here


@inline
def _travel(agent: Record, body: Record, here: Spot, near: Records, heads: Ints, side: float, seconds: float) -> None:
    agent.asking |= body.landed and body.landing_speed > HARD_LANDING
    corner, left, careful = _keep_to_route(agent, body, here, seconds)
    last, mark = min(agent.point_count, ROUTE_POINTS) - 1, agent.route_marks[agent.leg]
    if mark & KIND:
        _set_out_on_link(agent)
        return
    shortfall = (
        0.0 if agent.reachable else math.inf if agent.barred else gap(_spot(agent.route[last]), _spot(agent.goal))
    )
    left = left - max(agent.distance - shortfall, 0.0) if agent.whole else 1e30
    to_corner = max(gap(here, corner), 1e-9)
    way = (corner[0] - here[0]) / to_corner, (corner[1] - here[1]) / to_corner
    lean = (1.0 if mark & DROP_LEFT else 0.0) - (1.0 if mark & DROP_RIGHT else 0.0)
    dodged = math.copysign(1.0, agent.dodge[1] * way[0] - agent.dodge[0] * way[1])
    is_at_setback = agent.setbacks > 0 and gap(here, _spot(agent.setback_at)) < WIDE_CORNER
    passing = lean if lean or not is_at_setback else dodged  # or it would go back to the side that was shut
    push_x, push_z, queued = nudge(agent, body.height, way, passing, near, heads, side)
    if agent.space == 0.0 and body.skipped & CHARACTERS:  # it walks through them, and wants no room
        push_x, push_z, queued = 0.0, 0.0, False
    agent.jostled += seconds if queued and agent.leg >= agent.point_count - 1 else 0.0
    gathered = agent.jostled * body.walk_speed > PATIENCE * left or (queued and agent.setbacks > 1)
    if left <= NEAR_ENOUGH or gathered or agent.setbacks >= MAX_SETBACKS:
        in_doubt = left <= NEAR_ENOUGH and agent.since_route > REROUTE and _is_off_floor(agent, body, last)
        agent.asking |= in_doubt or _has_strayed(agent, here)
        if not agent.asking:  # or this is the end of a route to an earlier goal, or on another floor
            _arrive(agent, here, agent.setbacks < MAX_SETBACKS and shortfall <= agent.distance)
        return
    speed = _speed(agent, body, left)
    if careful:
        speed = min(speed, 0.5 * body.walk_speed + to_corner / (0.1 + body.acceleration_time))
    _notice_being_stuck(agent, here, way, lean, speed, seconds)
    right = push_z * way[0] - push_x * way[1]
    if mark & (DROP_RIGHT if right > 0.0 else DROP_LEFT):  # toward a drop it gives way mostly by hanging back
        back = min(push_x * way[0] + push_z * way[1], 0.0)
        push_x, push_z = way[0] * back + AIRY * push_x, way[1] * back + AIRY * push_z
    if agent.dodging > 0.0:
        way, speed = _spot(agent.dodge), body.walk_speed * (AIRY if mark & DROP_LEFT and mark & DROP_RIGHT else 1.0)
    heed = min(left + agent.distance, 1.0)  # or a bystander could keep it from the last step for ever
    x, z = way[0] + push_x * heed, way[1] + push_z * heed
    body.running = speed > body.walk_speed
    pace = max(body.run_speed if body.running else body.walk_speed, 1e-9)  # game code may halt it with a speed of 0
    share = speed / pace / max(math.sqrt(x * x + z * z), 1.0)
    body.wish[0], body.wish[2] = x * share, z * share


@kernel
def steer_agents(
    agents: Records, characters: Records, transforms: Records, near: Records, heads: Ints, seconds: float
) -> tuple[int, int]:
    """Returns how many ask for a route, and how many have arrived, or taken or left a link."""
    side, asking, eventful = file_neighbors(agents, characters, near, heads), 0, 0
    for row in range(len(agents)):
        agent = agents[row]
        agent.arrived, agent.took_link, agent.left_link = False, False, 0
        if not agent.alive or (agent.order == IDLE and not agent.crossing):
            continue
        body = characters[agent.character]
        if not body.alive or body.transform != agent.transform:
            agent.order, agent.traveling, agent.asking, agent.crossing = IDLE, False, False, 0
            continue
        x, y, z = world_pose(transforms, agent.transform)[0]
        agent.at[0], agent.at[1], agent.at[2] = x, y, z
        if agent.leader >= 0:
            agent.goal[0], agent.goal_height, agent.goal[1] = world_pose(transforms, agent.leader)[0]
        body.wish[0], body.wish[2], body.running = 0.0, 0.0, False
        agent.since_route += seconds
        if agent.crossing:
            cross(agent, body, transforms, (x, y, z), seconds)
        elif not agent.traveling:
            _rest(agent, (x, z), seconds)
        elif agent.point_count > 1:
            _travel(agent, body, (x, z), near, heads, side, seconds)
        asking += 1 if agent.asking and not agent.crossing else 0
        eventful += 1 if agent.arrived or agent.took_link or agent.left_link else 0
    return asking, eventful
