"""Characters, as soft bodies feel them. A character meets a soft body's skin as it does any mesh."""

import math
from collections.abc import Iterator

import numpy as np

from engine.core.arrays import Floats, Record
from engine.dynamics.mirror import kernels
from engine.dynamics.soft.soft_body import SoftBody
from engine.ecs.transform import Transforms
from engine.ecs.world import World
from engine.physics.character import Character, Characters
from engine.physics.queries import Solids

SLOWEST_REBOUND = 1.5
"""Metres a second. A character that would rebound more slowly stays down."""
FOOTPRINT = 2.0
"""Times a character's radius: how far around it nodes are loaded."""
MAX_STRAIN = 0.3
"""A load is held to what dents a body this much, or it would turn tetrahedra inside out."""
_FEELERS = np.array([0.15, 0.4, 0.75])[:, None] * (0, 1, 0)
"""Shares of a character's height at which it feels for something to push."""


def characters_against(world: World, boxes: Floats) -> Iterator[tuple[Record, SoftBody]]:
    """Each that stands on a soft body, or else walks into one, within those boxes."""
    characters, owners = world.resource(Characters), world.resource(Transforms).entities
    columns, near = characters.columns, np.empty(len(characters.data), np.int64)
    for row in near[: kernels.find_characters(characters.data, 0.0, boxes, near)].tolist():
        if columns["enabled"].item(row):
            body = (floor := owners.get(columns["platform"].item(row))) and floor.get(SoftBody)
            if not body and any(columns["wish"][row].tolist()):
                body = _ahead(world, characters.data[row])
            if body:
                yield characters.data[row], body


def _ahead(world: World, character: Record) -> SoftBody | None:
    origins, reach = character["left_at"] + _FEELERS * character["height"], 1.5 * character["radius"]
    for number in world.resource(Solids).raycast(origins, character["wish"], reach).entity.tolist():
        if (entity := world.entities.get(number)) and (body := entity.get(SoftBody)):
            return None if body._layers & character["skipped"] else body
    return None


def disturbs(character: Record, body: SoftBody, masses: Floats, seconds: float) -> bool:
    """Passes on its landing or its push. One that stands still leaves a sleeping body asleep."""
    if character["platform"] != body.transform.row:
        _push(character, body, masses, seconds)
    elif character["landed"]:
        _land(character, body, masses)
    else:
        return bool(character["motion"].any())
    return True


def weight_of(character: Record, body: SoftBody, masses: Floats, gravity: Floats) -> Iterator[tuple[int, list[float]]]:
    """The nodes under its feet, and the force on each."""
    loads = _near(character, body) * masses
    weight = gravity * min(character["mass"], _most_force(character, body) / (math.hypot(*gravity) + 1e-9))
    nodes = np.flatnonzero(loads)
    return zip(nodes.tolist(), np.outer(loads[nodes] / loads.sum(), weight).tolist(), strict=True)


def _land(character: Record, body: SoftBody, masses: Floats) -> None:
    """As a collision with the nodes under it."""
    world, arrival = body.entity.world, float(character["landing_speed"])
    rebound = max(body.launch, body.bounce * arrival)
    if body.launch or rebound > SLOWEST_REBOUND:
        entity = world.resource(Transforms).entities[int(character["transform"])]
        entity[Character].launch((character["motion"][0], rebound, character["motion"][2]))
        world.events.emit("bounced", body.entity, other=entity, speed=rebound)
    else:
        rebound = 0.0
    shares = _near(character, body)
    speed = (arrival + rebound) * character["mass"] / (character["mass"] + shares @ masses)
    speed = min(speed, 2 * MAX_STRAIN * math.sqrt(body.young / body.density))  # strain is speed over that of sound
    _add(body, np.outer(shares, (0, -speed, 0)))


def _push(character: Record, body: SoftBody, masses: Floats, seconds: float) -> None:
    """With its `push_force`, until the nodes before it go at its own pace."""
    shares, strength = _near(character, body, character["height"] / 3), math.hypot(*character["wish"])
    way, inertia = character["wish"] / strength, shares @ masses
    pace = strength * character["run_speed" if character["running"] else "walk_speed"]
    lag = pace - (shares * masses) @ body._velocities @ way / inertia
    force = min(character["push_force"], _most_force(character, body))
    _add(body, np.outer(shares, way * min(max(lag, 0.0), force * seconds / inertia)))


def _near(character: Record, body: SoftBody, above_feet: float = 0.0) -> Floats:
    return body._around(character["left_at"] + (0, above_feet, 0), FOOTPRINT * character["radius"])


def _most_force(character: Record, body: SoftBody) -> float:
    area = min(math.pi * character["radius"] ** 2, (body.mass / body.density) ** (2 / 3))
    return float(MAX_STRAIN * body.young * area)


def _add(body: SoftBody, velocities: Floats) -> None:
    body._velocities = body._velocities + velocities * ~body._pinned[:, None]
