"""Colliders and triggers."""

import numpy as np

from engine.core.arrays import Floats, Records
from engine.inspector import wires
from engine.inspector.layers.strokes import Strokes, nearest, ranked
from engine.physics.bodies import Bodies
from engine.physics.body_kernels import CONVEX, MESH, POSTS, UPRIGHT, BodyView
from engine.physics.layers import TRIGGERS, VOXELS
from engine.physics.tree import NO_ITEM
from engine.render.frame import Frame

SOLID, TRIGGER = (0.4, 1.0, 0.4), (1.0, 0.6, 0.15)
MAX_TRIANGLES = 4000
"""Of all mesh colliders together. One that does not fit is drawn as its bounding box."""


def colliders(frame: Frame) -> Strokes:
    """Characters and the trunks of scatters too. Terrain and voxels collide as they are drawn."""
    bodies: Bodies | None = frame.world.resources.get(Bodies)
    if bodies and bodies.live:
        view, layers = bodies.view(), bodies.data["layers"]
        solid, kinds = (layers != 0) & (layers & (TRIGGERS | VOXELS) == 0), bodies.data["kind"]
        yield SOLID, _convex(frame, bodies.data, solid & ((kinds == CONVEX) | (kinds == UPRIGHT)))
        yield from _meshes(frame, view, solid & (kinds == MESH))
        for body in bodies.data[solid & (kinds == POSTS)]:
            posts = _pieces(view, body)
            posts = posts[ranked(frame, posts[:, 0])]
            shapes = wires.capsules(posts[:, 1, 0], posts[:, 1, 1]) + posts[:, None, None, 0]
            yield SOLID, shapes.reshape(-1, 2, 3)


def triggers(frame: Frame) -> Strokes:
    bodies: Bodies | None = frame.world.resources.get(Bodies)
    if bodies and bodies.live:
        yield TRIGGER, _convex(frame, bodies.view().bodies, bodies.data["layers"] & TRIGGERS != 0)


def _convex(frame: Frame, table: Records, chosen: Records) -> Floats:
    """Sizes are those that collision uses, at the place where the entity is drawn."""
    bodies = table[nearest(frame, table, chosen)]
    drawn = frame.matrices[bodies["transform"]].astype(float)
    is_upright = bodies["kind"] == UPRIGHT
    drawn[is_upright, :, :3] = np.eye(3)
    drawn[:, :, 3] += np.einsum("nij,nj->ni", drawn[:, :, :3], bodies["offset"])
    drawn[:, :, :3] /= np.maximum(np.linalg.norm(drawn[:, :, :3], axis=1, keepdims=True), 1e-30)
    is_round = bodies["rounding"] > 0
    rounds = wires.capsules(bodies["extent"][is_round, 1], bodies["rounding"][is_round])
    boxes = wires.BOX * bodies["extent"][~is_round, None, None]
    return np.concatenate([wires.placed(drawn[is_round], rounds), wires.placed(drawn[~is_round], boxes)])


def _meshes(frame: Frame, view: BodyView, chosen: Records) -> Strokes:
    room = MAX_TRIANGLES
    for body in view.bodies[nearest(frame, view.bodies, chosen)]:
        if body["leaves"] <= room:
            shape = _pieces(view, body)[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2, 3)
            room -= len(shape) // 3
        else:
            shape = wires.BOX * body["half"] + body["offset"]
        yield SOLID, wires.placed(frame.matrices[[body["transform"]]], shape)


def _pieces(view: BodyView, body: Records) -> Floats:
    first, leaves = int(body["first"]), int(body["leaves"])
    items = view.nodes["item"][first + leaves : first + 2 * leaves]
    return view.corners[first // 2 : first // 2 + int((items != NO_ITEM).sum())]


LAYERS = {"Colliders": colliders, "Triggers": triggers}
