"""Rigid bodies, joints, and the stress in soft bodies."""

from itertools import pairwise
from typing import TypeVar

import numpy as np

from engine.core import rotations
from engine.core.arrays import Floats
from engine.dynamics.joint import Joint
from engine.dynamics.rigid_body import RigidBodies
from engine.dynamics.soft.cloth import Cloth
from engine.dynamics.soft.soft_body import SoftBody
from engine.dynamics.soft.tetrahedra import EDGES
from engine.ecs.transform import Transform
from engine.inspector import wires
from engine.inspector.layers.strokes import Strokes, nearest, ranked
from engine.render.frame import Frame

Kind = TypeVar("Kind")

AWAKE, ASLEEP, VELOCITY = (1.0, 0.85, 0.2), (0.45, 0.55, 0.75), (1.0, 1.0, 1.0)
JOINT, BROKEN, PIN = (0.3, 0.9, 1.0), (1.0, 0.25, 0.2), (1.0, 0.4, 1.0)
HEAT = (0.15, 0.25, 1.0), (0.1, 0.7, 1.0), (0.2, 0.95, 0.4), (0.95, 0.95, 0.2), (1.0, 0.55, 0.1), (1.0, 0.1, 0.1)
"""From no stress to a body's greatest."""
LEAST_STRAIN = 0.002
"""Red stands for at least this much, so that a body with no load does not show its rounding errors."""
LOOK_AHEAD = 0.2
"""Seconds of travel that a velocity's line shows."""
MAX_TETRAHEDRA = 4000
"""Of all soft bodies together, beyond the nearest one's."""


def rigid_bodies(frame: Frame) -> Strokes:
    """The centre of mass, along the body's axes, and its velocity."""
    if table := frame.world.resources.get(RigidBodies):
        bodies = table.data[nearest(frame, table.data)]
        drawn = frame.matrices[bodies["transform"]].astype(float)
        drawn[:, :, :3] /= np.linalg.norm(drawn[:, :, :3], axis=1, keepdims=True)
        drawn[:, :, 3] += np.einsum("nij,nj->ni", drawn[:, :, :3], bodies["center"])
        crosses = wires.CROSS * np.maximum(0.4 * bodies["reach"], 0.05)[:, None, None, None]
        for color, chosen in (AWAKE, ~bodies["sleeping"]), (ASLEEP, bodies["sleeping"]):
            yield color, wires.placed(drawn[chosen], crosses[chosen])
        yield VELOCITY, np.stack([drawn[:, :, 3], drawn[:, :, 3] + bodies["velocity"] * LOOK_AHEAD], axis=1)


def joints(frame: Frame) -> Strokes:
    """A line from the entity through both ends, the axis, and how far it may go."""
    for joint in _nearest(frame, Joint):
        (own, turn), (other, other_turn) = joint.ends()
        path = [joint.entity[Transform].position, own, other]
        lines = [np.array(list(pairwise(path))), wires.CROSS * 0.04 + own]
        if joint._kind in ("hinge", "slider", "ball"):
            lines.append(rotations.rotate(other_turn, _freedom(joint)) + other)
        if joint._kind == "hinge":
            lines.append(np.array([[own, own + rotations.rotate(turn, (0, 0.25, 0))]]))
        yield BROKEN if joint.broken else JOINT, np.concatenate(lines)


def _freedom(joint: Joint) -> Floats:
    """With x along its axis."""
    if joint._kind == "slider":
        return np.outer(joint.limits or (-0.5, 0.5), (1, 0, 0))[None]
    is_cone = joint._kind == "ball" and joint.swing
    least, most = joint.limits if joint.limits and not is_cone else (-180.0, 180.0)
    angles = np.radians(np.linspace(least, most, 25))
    lean = np.radians(joint.swing or 90)
    rim = 0.25 * np.column_stack([np.full(25, np.cos(lean)), *(np.sin(lean) * f(angles) for f in (np.cos, np.sin))])
    spokes = np.stack([np.zeros((25, 3)), rim], axis=1)[:: 6 if is_cone else 24]
    return np.concatenate([np.stack([rim[:-1], rim[1:]], axis=1), spokes, wires.CROSS[:1] * 0.25])


def soft_bodies(frame: Frame) -> Strokes:
    """Each edge has the colour of the most stressed tetrahedron that it belongs to. Pins are crosses."""
    room = MAX_TETRAHEDRA
    for body in _nearest(frame, SoftBody):
        if room > 0:
            room -= len(body.tetrahedra)
            stress, positions = body.stress, body.positions
            edges, edge_of = np.unique(np.sort(body.tetrahedra[:, EDGES]).reshape(-1, 2), axis=0, return_inverse=True)
            shares = np.zeros(len(edges))
            np.maximum.at(shares, edge_of.ravel(), stress.repeat(6) / max(stress.max(), LEAST_STRAIN * body.young))
            for step, color in enumerate(HEAT):
                yield color, positions[edges[np.rint(shares * (len(HEAT) - 1)) == step]]
            yield PIN, _crosses(positions[body.pinned])
    for cloth in _nearest(frame, Cloth):
        positions, sides = cloth.positions, cloth._form.triangles[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2)
        if room > 0:
            room -= len(sides) // 6
            yield ASLEEP if cloth.sleeping else AWAKE, positions[sides]
            yield PIN, _crosses(positions[cloth.pinned])


def _crosses(points: Floats) -> Floats:
    return np.asarray(wires.CROSS * 0.03 + points[:, None, None]).reshape(-1, 2, 3)


def _nearest(frame: Frame, kind: type[Kind]) -> list[Kind]:
    found = frame.world.query(kind, Transform)
    points = frame.matrices[[transform.row for _, _, transform in found], :, 3]
    return [found[number][1] for number in ranked(frame, points).tolist()]


LAYERS = {"Rigid bodies": rigid_bodies, "Joints": joints, "Soft body stress": soft_bodies}
