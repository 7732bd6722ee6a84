"""What debug drawing shows, as coloured segments in the world, at the moment that a frame shows."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from engine.animation.crowd import Crowds
from engine.assets.rig import Rig
from engine.atmosphere.fog_volume import FogVolumes
from engine.core.arrays import Floats, Ints, Records
from engine.ecs.transform import Transform
from engine.ecs.world import Entity
from engine.inspector import wires
from engine.physics.bodies import Bodies
from engine.physics.body_kernels import CONVEX, MESH, POSTS, UPRIGHT, BodyView
from engine.physics.layers import TRIGGERS, VOXELS
from engine.physics.tree import NO_ITEM
from engine.render.frame import Frame
from engine.visuals.poses import Poses

Rgb: TypeAlias = tuple[float, float, float]
Strokes: TypeAlias = Iterator[tuple[Rgb, Floats]]

BONE, REACHED, MISSED = (1.0, 0.95, 0.7), (0.3, 1.0, 0.9), (1.0, 0.3, 0.3)
SOLID, TRIGGER, FOG = (0.4, 1.0, 0.4), (1.0, 0.6, 0.15), (0.7, 0.6, 1.0)
NEAREST = 100
"""How many of one kind are drawn: the nearest, counting those behind the camera as four times as far."""
MAX_TRIANGLES = 4000
"""Of all mesh colliders together. One that does not fit is drawn as its bounding box."""
MARK_SIZE = 0.08
"""Metres from the middle of an IK target's cross to its tips."""


def skeletons(frame: Frame) -> Strokes:
    poses: Poses | None = frame.world.resources.get(Poses)
    for buffer in poses.buffers.values() if poses else ():
        if len(bones := _bones(buffer.rig)):
            rows = _nearest(frame, buffer.data, buffer.data["visible"])
            before, now = buffer.previous[rows, :, :, 3], buffer.matrices[rows, :, :, 3]
            joints = before + (now - before) * frame.blend
            yield BONE, wires.placed(frame.matrices[buffer.data["transform"][rows]], joints[:, bones])


def ik_targets(frame: Frame) -> Strokes:
    """Targets, poles and footholds, of the solvers that have any weight."""
    crowds: Crowds | None = frame.world.resources.get(Crowds)
    for crowd in crowds.all if crowds else ():
        rows = _nearest(frame, crowd.data)
        matrices = frame.matrices[crowd.data["transform"][rows]]
        for step, memory in zip(crowd.program.ik, crowd.ik_memory, strict=True):
            status = memory["status"][rows]
            goals = memory["feet"]["goal"][rows] if "feet" in memory else memory["goals"][rows]
            reached = status["miss"] * status["scale"] <= step.config.tolerance
            for color, chosen in ((REACHED, reached), (MISSED, ~reached)):
                chosen = chosen & (status["weight"] > 0)
                points = wires.placed(matrices[chosen], goals[chosen, :, None].repeat(2, axis=2))
                yield color, (points[:, None] + wires.CROSS * MARK_SIZE).reshape(-1, 2, 3)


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
            posts = posts[_ranked(frame, posts[:, 0])]
            shapes = wires.capsules(posts[:, 1, 0], posts[:, 1, 1]) + posts[:, None, None, 0]
            yield SOLID, shapes.reshape(-1, 2, 3)


def triggers(frame: Frame) -> Strokes:
    bodies: Bodies | None = frame.world.resources.get(Bodies)
    if bodies and bodies.live:
        yield TRIGGER, _convex(frame, bodies.view().bodies, bodies.data["layers"] & TRIGGERS != 0)


def fog_volumes(frame: Frame) -> Strokes:
    volumes = frame.world.resources.get(FogVolumes)
    if volumes:
        for shape, chosen in ((wires.SPHERE, volumes.data["is_round"]), (wires.BOX, ~volumes.data["is_round"])):
            fogs = volumes.data[_nearest(frame, volumes.data, chosen)]
            yield FOG, wires.placed(frame.matrices[fogs["transform"]], shape * fogs["size"][:, None, None] / 2)


def axes(frame: Frame, entity: Entity) -> Strokes:
    """Its x, y and z in red, green and blue, at a steady size on the screen."""
    if transform := entity.get(Transform):
        matrix = frame.matrices[transform.row].astype(float)
        origin = matrix[:, 3]
        length = 0.12 * abs((origin - frame.view.eye) @ frame.view.forward) * frame.view.half_extents[1]
        for axis, color in zip(matrix.T, ((1.0, 0.35, 0.35), (0.45, 0.95, 0.4), (0.4, 0.6, 1.0)), strict=False):
            yield color, np.array([[origin, origin + axis * length / max(float(np.linalg.norm(axis)), 1e-30)]])


LAYERS: dict[str, Callable[[Frame], Strokes]] = {
    "Skeletons": skeletons,
    "IK": ik_targets,
    "Colliders": colliders,
    "Triggers": triggers,
    "Fog": fog_volumes,
}


def _ranked(frame: Frame, points: Floats) -> Ints:
    offsets = points - frame.view.eye
    distances = np.linalg.norm(offsets, axis=1)
    return np.argsort(distances * np.where(offsets @ frame.view.forward < 0, 4, 1))[:NEAREST]


def _nearest(frame: Frame, table: Records, chosen: Records | bool = True) -> Ints:
    rows = np.flatnonzero(table["alive"] & chosen)
    return rows[_ranked(frame, frame.matrices[table["transform"][rows], :, 3])]


def _convex(frame: Frame, table: Records, chosen: Records) -> Floats:
    """Sizes are those that collision uses, at the place where the entity is drawn."""
    bodies = table[_nearest(frame, table, chosen)]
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
    for body in view.bodies[_nearest(frame, view.bodies, chosen)]:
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


@lru_cache(64)
def _bones(rig: Rig) -> Ints:
    """[count, 2]: each skinned joint after the nearest above it. With no skin, only a model with clips has any."""
    model = rig.model
    joints = {int(joint) for skin in model.skins for joint in skin.joints}
    joints = joints or set(range(len(model.skeleton.names) if model.clips else 0))
    above = {joint: [node for node in model.skeleton.lineage(joint)[:-1] if node in joints] for joint in sorted(joints)}
    return np.array([(nodes[-1], joint) for joint, nodes in above.items() if nodes], np.int64).reshape(-1, 2)
