"""Which entity is under the pointer."""

import math
from collections.abc import Collection, Iterator

import numpy as np

from engine.assets.rig import Rig
from engine.core.arrays import Floats, Ints
from engine.ecs.transform import Transform, Transforms
from engine.ecs.world import Entity
from engine.physics.geometry import triangles_of
from engine.physics.queries import Solids
from engine.render.frame import Frame
from engine.render.view import View
from engine.visuals.material import Material
from engine.visuals.mesh import Mesh, StreamedMesh
from engine.visuals.model import Model
from engine.visuals.poses import Poses
from engine.visuals.shape import Shape, Shapes, unit_mesh
from engine.voxels.voxels import Voxels

POSE_ROOM = 2.0
"""How much further from its entity a model may reach in one pose than in another."""


def pick(frame: Frame, at: tuple[float, float]) -> Entity | None:
    """The nearest shape, mesh, posed model, terrain or voxel grid. `at` runs from (0, 0) at the top left to (1, 1)."""
    return cast(frame, *ray_through(frame.view, at))[0]


def cast(frame: Frame, origin: Floats, way: Floats, ignore: Collection[Entity] = ()) -> tuple[Entity | None, float]:
    """The first of those along a ray of unit direction, and how far it is."""
    world = frame.world
    found, nearest = None, math.inf
    if solids := world.resources.get(Solids):
        hit = solids.raycast(origin, way, layers=("terrain", "voxels"))
        if (entity := world.entities.get(hit.entity)) not in ignore:
            found, nearest = entity, hit.distance
    for entry, row in sorted(_candidates(frame, origin, way)):
        if entry > nearest:
            break
        entity, matrix = world.resource(Transforms).entities[row], frame.matrices[row]
        corners = drawn_triangles(entity) @ matrix[:, :3].T + matrix[:, 3]
        if entity not in ignore and (distance := _first_hit(corners, origin, way)) < nearest:
            found, nearest = entity, distance
    return found, nearest


def ray_through(view: View, at: tuple[float, float]) -> tuple[Floats, Floats]:
    wide, tall = view.half_extents
    ahead = view.pose[:3, :3] @ ((2 * at[0] - 1) * wide, (1 - 2 * at[1]) * tall, -1)
    return view.eye + ahead * view.near, ahead / np.linalg.norm(ahead)


def _candidates(frame: Frame, origin: Floats, way: Floats) -> Iterator[tuple[float, int]]:
    """Where the ray enters each bounding sphere that it meets, and that one's transform."""
    for rows, reach in _reaches(frame):
        matrices = frame.matrices[rows]
        radii, offsets = reach * np.linalg.norm(matrices[:, :, :3], axis=1).max(axis=1), matrices[:, :, 3] - origin
        along = offsets @ way
        met = (np.linalg.norm(np.cross(offsets, way), axis=1) <= radii) & (along > -radii)
        yield from zip((along - radii)[met].tolist(), rows[met].tolist(), strict=True)


def _reaches(frame: Frame) -> Iterator[tuple[Ints, Floats | float]]:
    """Transform rows, and how far from each its geometry goes."""
    world = frame.world
    if shapes := world.resources.get(Shapes):
        live, owners = shapes.data[shapes.data["alive"]], world.resource(Transforms).entities
        for mesh in np.unique(live["mesh"]):
            same = live[live["mesh"] == mesh]
            unit = unit_mesh(owners[same["transform"][0]][Shape].config)[0]
            yield same["transform"], np.linalg.norm(same["stretch"] * np.abs(unit.positions).max(axis=0), axis=1)
    for buffer in world.resources[Poses].buffers.values() if Poses in world.resources else ():
        if len(rows := buffer.data["transform"][buffer.data["alive"] & buffer.data["visible"]]):
            corners = _posed(world.resource(Transforms).entities[rows[0]][Model], buffer.rig)
            yield rows, float(np.linalg.norm(corners, axis=2).max(initial=0)) * (POSE_ROOM if buffer.animated else 1)
    for entity, _, transform in world.query(StreamedMesh, Transform):
        yield np.array([transform.row]), float(np.linalg.norm(drawn_triangles(entity), axis=2).max(initial=0))
    for entity, own, transform in world.query(Mesh, Transform):
        if own.pieces and Voxels not in entity:
            yield np.array([transform.row]), float(np.linalg.norm(drawn_triangles(entity), axis=2).max(initial=0))


def drawn_triangles(entity: Entity) -> Floats:
    """[count, 3, 3] in the entity's space: what is drawn of it."""
    found: list[Floats] = [np.zeros((0, 3, 3))]
    material = entity.get(Material)
    if material is None or material.visible:
        if (streamed := entity.get(StreamedMesh)) and (Model not in entity or entity[Model].visible):
            return streamed.corners()
        if shape := entity.get(Shape):
            mesh, stretch = unit_mesh(shape.config)
            found.append(triangles_of([mesh]) * stretch)
        if (own := entity.get(Mesh)) and own.pieces and Voxels not in entity:
            found.append(triangles_of(own.pieces.values()))
        if (instance := entity.get(Model)) and instance.visible:
            found.append(_posed(instance, instance.shown))
    return np.concatenate(found)


def _posed(instance: Model, shown: Rig) -> Floats:
    posed, morphs = instance.rows.matrices[instance.row], instance.rows.morphs[instance.row]
    matrices = np.tile(np.eye(4), (len(posed), 1, 1))
    matrices[:, :3] = posed
    parts = shown.model.parts
    meshes = [part.deform(each, matrices, morphs)[each.indices] for part in parts for each in part.primitives]
    return np.concatenate([np.zeros((0, 3, 3)), *meshes])


def _first_hit(corners: Floats, origin: Floats, way: Floats) -> float:
    """A ray is inside a triangle if it passes all three edges on the same side."""
    corners = corners - origin
    sides = np.cross(corners[:, [1, 2, 0]], corners[:, [2, 0, 1]]) @ way
    met = ((sides >= 0).all(axis=1) | (sides <= 0).all(axis=1)) & sides.any(axis=1)
    distances = ((corners[met] @ way) * sides[met]).sum(axis=1) / sides[met].sum(axis=1)
    return float(distances[distances >= 0].min(initial=math.inf))
