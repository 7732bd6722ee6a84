"""The nodes of one column: which floors pass through it, and where on each the walker has room."""

import math
from typing import NamedTuple

from engine.core import vec
from engine.core.arrays import Record, Records, record
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.navigation import probes
from engine.navigation.mesh import (
    BRINK,
    DECK,
    MAX_FLOORS,
    MAX_SHIFT,
    NARROW,
    ON_TERRAIN,
    ROOMY,
    SHIFTS_PER_CELL,
    STEPS_X,
    STEPS_Z,
    Spot,
    gap,
    spot_of,
)
from engine.navigation.probes import BLOCKED, PLAIN, SKY, Site
from engine.physics.body_kernels import POSTS, BodyView
from engine.physics.bumping import SKIN, capsule_at, is_walkable
from engine.physics.contact import TOUCHING, floor_under, height_under, level
from engine.physics.convex import TRIANGLE
from engine.physics.footing import FLOOR, settle
from engine.physics.layers import VOXELS
from engine.physics.tree import DONE
from engine.terrain.surface import Ground

LEAD = record(point="3f8", rank="f8", shelf="i8", traits="i8", cost="i8")
"""A point on something that may be a floor. Those that become nodes are kept in records of the same kind."""
MAX_LEADS = 4096
SHELF = 0.1
"""Metres of height in which only the lead nearest to the column's middle is followed."""
MARGIN = 1 / 3
"""The share of its radius that a node keeps clear of walls, where there is room."""
EXPOSED = 2
"""What a metre is worth where the walker is wider than its floor."""


class Column(NamedTuple):
    middle: Spot
    cell: float
    radius: float
    """Kept clear. In a wide cell it is more than the walker's, so that nothing can hide inside a triangle."""
    coarse: bool
    """Finer tiles see to whatever is smaller than a cell, so it takes only terrain and broad faces for floors."""


@inline
def _note(leads: Records, count: int, point: Vec, middle: Spot, traits: int) -> int:
    """The outcome is the same in whatever order they come, as that of the broad phase is not saved."""
    shelf, index = math.floor(point[1] / SHELF), 0
    rank = gap(spot_of(point), middle) + 1e-7 * (point[0] - middle[0] + 0.37 * (point[2] - middle[1])) - 1e-6 * point[1]
    while index < count and leads[index].shelf != shelf:
        index += 1
    if index == len(leads):
        return count
    lead = leads[index]
    if index == count or rank < lead.rank or (rank == lead.rank and traits > lead.traits):
        lead.rank, lead.shelf, lead.traits = rank, shelf, traits
        vec.store(lead.point, point)
    return max(count, index + 1)


@inline
def _gather(site: Site, view: BodyView, column: Column, leads: Records) -> int:
    walker, middle, (terrain, _) = site.walker[0], column.middle, floor_under(site.ground, _raised(column.middle, 0.0))
    count, cursor, roof, buried, reach = 0, (DONE, DONE), math.inf, False, 0.6 * column.cell
    while True:
        cursor = probes.next_piece(view, walker, cursor, middle, reach, (-SKY, SKY))
        if cursor[0] == DONE:
            break
        body, piece = probes.body_at(view, cursor), probes.piece_at(view, cursor)
        if body.kind == POSTS:
            continue
        touch, is_voxel = probes.top_of(body, piece, middle, 0.0), body.layers & VOXELS != 0
        hit, traits = touch.distance < math.inf, DECK if body.layers & site.decks else 0
        if piece.rounding == TRIANGLE:
            normal = vec.unit(vec.cross(vec.sub(piece[1], piece[0]), vec.sub(piece[2], piece[0])), vec.ZERO)
            faces_up = normal[1] * body.scale[0] * body.scale[1] * body.scale[2] > 0.0
            if is_voxel and hit and terrain + TOUCHING < touch.point[1] < roof:
                roof, buried = touch.point[1], faces_up  # only voxels have an inside, behind their faces
            if (is_voxel and not faces_up) or not is_walkable(walker, (normal[0], abs(normal[1]), normal[2])):
                continue
        broad = hit and probes.covers(body, piece, middle, column.cell + column.radius)
        if column.coarse and not broad:
            continue
        if not hit:
            touch = probes.top_of(body, piece, middle, reach)
        if touch.distance < math.inf and touch.point[1] >= floor_under(site.ground, touch.point).height - SKIN:
            traits |= ROOMY if broad and touch.normal[1] > 1.0 - 1e-9 else 0
            count = _note(leads, count, _raised(middle, touch.point[1]) if hit else touch.point, middle, traits)
    if terrain > -math.inf and not buried:
        count = _note(leads, count, _raised(middle, terrain), middle, ON_TERRAIN)
    return count


@inline
def _raised(spot: Spot, y: float) -> Vec:
    return spot[0], y, spot[1]


@kernel
def _has_floor(ground: Ground, view: BodyView, walker: Record, top: Vec, depth: float) -> bool:
    return (
        floor_under(ground, top).height >= top[1] - depth
        or probes.ray_down(view, walker, top, depth).distance < math.inf
    )


@inline
def _back_from_brinks(site: Site, view: BodyView, point: Vec) -> tuple[Vec, int, bool]:
    """Returns the new place, its traits, and whether some of the footprint is still over a drop."""
    walker, traits, exposed = site.walker[0], 0, False
    reach = 0.9 * walker.radius
    give = walker.step_height + reach * min(walker.max_rise, 2.0) + TOUCHING
    for attempt in range(4):
        away, exposed = vec.ZERO, False
        for direction in range(0, 8, 2):
            side = float(STEPS_X[direction]), 0.0, float(STEPS_Z[direction])
            top = vec.along(vec.along(point, side, reach), vec.Y, give)
            if not _has_floor(site.ground, view, walker, top, 2.0 * give):
                away, traits, exposed = vec.sub(away, side), BRINK, True
        if away == vec.ZERO or attempt == 3:
            break
        point = vec.along(point, vec.unit(away, vec.ZERO), walker.radius / 3.0)
    return point, traits, exposed


@inline
def _nearest_wall(site: Site, view: BodyView, column: Column, point: Vec) -> tuple[Vec, float, float]:
    """The level way from it, the room beyond the radius up to the margin, and the height at which feet rest, or NaN."""
    walker, margin, spot = site.walker[0], MARGIN * column.radius, spot_of(point)
    step, terrain = walker.step_height + TOUCHING, floor_under(site.ground, point).height
    wall = probes.overlap(
        view, walker, probes.upright(spot, point[1] + step, point[1] + walker.height, column.radius + margin)
    )
    way, room = vec.ZERO, margin
    if wall.distance < 0.0 and abs(wall.normal[1]) < 0.7:
        way, room = vec.unit(level(wall.normal), vec.X), margin + wall.distance
    if room < -SKIN:
        return way, room, math.nan
    depth = 2.0 * step + column.cell * min(walker.max_rise, 2.0)
    foot = probes.foot_down(view, walker, vec.along(point, vec.Y, step), depth)
    rest = point[1] + step - foot.distance
    if rest <= terrain:
        return way, room, terrain if terrain >= point[1] + step - depth else math.nan
    aside, edge = gap(spot_of(foot.point), spot), foot.point
    if aside > 0.35 * walker.radius:  # on a slope or a stair, or else on the edge of what it could not have climbed
        outward = vec.unit(level(foot.normal), vec.X)
        before = vec.along(vec.along(edge, outward, 0.02 * walker.radius), vec.Y, TOUCHING)
        if not _has_floor(site.ground, view, walker, before, step + 0.02 * walker.radius * min(walker.max_rise, 2.0)):
            is_low_wall = edge[1] > point[1] + 0.5 * step
            return (outward, aside - walker.radius, math.nan) if is_low_wall else (way, room, math.nan)
    return way, room, rest if foot.distance >= 0.0 else math.nan


@inline
def _on_lattice(column: Column, point: Vec) -> Vec:
    """The nearest place that a node can hold."""
    (x, z), grain = column.middle, column.cell / SHIFTS_PER_CELL
    return x + round((point[0] - x) / grain) * grain, point[1], z + round((point[2] - z) / grain) * grain


@inline
def _make_room(site: Site, view: BodyView, column: Column, point: Vec) -> tuple[Vec, int]:
    """Out from walls by the margin or, between two that are closer, to midway. Returns the feet, and traits."""
    margin, traits, last_way, last_room = MARGIN * column.radius, 0, vec.ZERO, 0.0
    for attempt in range(6):
        point = _on_lattice(column, point)
        if gap(spot_of(point), column.middle) > MAX_SHIFT * column.cell + margin:
            break
        way, room, rest = _nearest_wall(site, view, column, point)
        push, facing = margin - room, vec.dot(way, last_way)
        if traits or push < 0.1 * margin or attempt == 5:
            return _raised(spot_of(point), rest), traits
        if facing < -0.5:
            push, traits = min(push, (last_room - room) / (1.0 - facing)), NARROW
        point, last_way, last_room = vec.along(point, way, push), way, room + push
    return (point[0], math.nan, point[2]), traits


@inline
def _is_open(site: Site, view: BodyView, column: Column, point: Vec, rise: float) -> bool:
    """Whether nothing stands within a cell, over a floor whose gradient is at most `rise`."""
    reach = column.radius + 0.75 * column.cell
    heights = point[1] + TOUCHING - reach * rise, point[1] + site.walker[0].height + reach * rise
    return probes.is_empty(view, site.walker[0], column.middle, reach, heights)


@inline
def _follow(site: Site, view: BodyView, column: Column, lead: Record) -> tuple[Vec, int, int]:
    """The feet, cost and traits of the node that a lead gives, if it is not `BLOCKED`."""
    walker, point, traits, exposed = site.walker[0], vec.load(lead.point), 0, False
    if lead.traits & ROOMY and _is_open(site, view, column, point, 0.0):
        return point, probes.floor_cost(site, point, 0.0), lead.traits
    if not lead.traits & ON_TERRAIN:
        point, traits, exposed = _back_from_brinks(site, view, point)
    elif _is_open(site, view, column, point, min(walker.max_rise, 2.0)):
        return point, probes.terrain_cost(site, point[0], point[2], column.cell), ON_TERRAIN | ROOMY
    feet, narrow = _make_room(site, view, column, point)
    traits |= narrow | lead.traits & DECK
    if math.isnan(feet[1]) or gap(spot_of(feet), column.middle) > MAX_SHIFT * column.cell:
        return feet, BLOCKED, traits
    if probes.overlap(view, walker, capsule_at(walker, feet, 2.0 * SKIN)).distance < 0.0:
        return feet, BLOCKED, traits
    if feet[1] == floor_under(site.ground, feet).height:
        return feet, probes.terrain_cost(site, feet[0], feet[2], column.cell), traits | ON_TERRAIN
    walker.grounded, walker.floor_height = True, feet[1]
    _, found, normal, _, _ = settle(site.ground, view, walker, vec.along(feet, vec.Y, 2.0 * SKIN), -2.0 * TOUCHING, 0.0)
    cost = probes.floor_cost(site, feet, vec.length(level(normal)) / max(normal[1], vec.TINY))
    return feet, BLOCKED if found != FLOOR else EXPOSED if exposed and cost == PLAIN else cost, traits


@inline
def _is_known(site: Site, view: BodyView, floors: Records, count: int, point: Vec, by_walking: bool) -> bool:
    """Whether it is a step from a floor that the column has or, `by_walking`, on the same stair or slope."""
    walker = site.walker[0]
    for index in range(count):
        known = vec.load(floors[index].point)
        rise = abs(known[1] - point[1])
        if rise <= max(walker.step_height, SHELF):
            return True
        if by_walking and rise < walker.height:
            low, high = (known, point) if known[1] < point[1] else (point, known)
            if vec.distance(probes.stroll(site, view, low, spot_of(high), walker.radius)[0], high) < SHELF:
                return True
    return False


@inline
def _keep(floors: Records, count: int, feet: Vec, cost: int, traits: int) -> int:
    """In order of height."""
    index = count
    while index > 0 and floors[index - 1].point[1] > feet[1]:
        floors[index], index = floors[index - 1], index - 1
    floors[index].cost, floors[index].traits = cost, traits
    vec.store(floors[index].point, feet)
    return count + 1


@kernel
def find_floors(site: Site, view: BodyView | None, column: Column, leads: Records, floors: Records) -> int:
    """Fills `floors`, lowest first, and returns how many there are."""
    (x, z), count = column.middle, 0
    if not (site.bounds[0] <= x <= site.bounds[2] and site.bounds[1] <= z <= site.bounds[3]):
        return count
    if view is not None:  # noqa: SIM102 - Numba prunes only a bare test for None
        if not probes.is_empty(view, site.walker[0], column.middle, column.radius + 0.75 * column.cell, (-SKY, SKY)):
            waiting = _gather(site, view, column, leads)
            for _ in range(waiting):
                lead = leads[0]
                for index in range(1, waiting):
                    if (leads[index].rank, leads[index].shelf) < (lead.rank, lead.shelf):
                        lead = leads[index]
                lead.rank = math.inf
                if count < MAX_FLOORS and not _is_known(site, view, floors, count, vec.load(lead.point), False):
                    feet, cost, traits = _follow(site, view, column, lead)
                    if cost != BLOCKED and not _is_known(site, view, floors, count, feet, True):
                        count = _keep(floors, count, feet, cost, traits)
            return count
    cost = probes.terrain_cost(site, x, z, column.cell)
    if cost == BLOCKED:
        return count
    return _keep(floors, count, (x, height_under(site.ground, (x, 0.0, z)), z), cost, ON_TERRAIN | ROOMY)
