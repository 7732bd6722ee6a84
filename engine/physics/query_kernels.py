"""Batches of queries. There is a kernel for each kind of solid, so a scene compiles only those that it has.

Each improves on the hits that it is given. A query is a row of origins, directions and limits, as `read_ray` reads it.
"""

import math

from engine.core import vec
from engine.core.arrays import Floats, Ints, Record, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.physics.body_kernels import BodyView, is_chosen
from engine.physics.convex import MAY_NOT_LEAVE, Capsule
from engine.physics.ground_sweeps import sweep_patch
from engine.physics.layers import Filter
from engine.physics.sweeps import next_body, sweep, sweep_body
from engine.physics.tree import DONE
from engine.terrain.rays import read_ray
from engine.terrain.surface import Ground
from engine.voxels.casting import cast_at_volume
from engine.voxels.cells import VoxelView


@inline
def _improve(hit: Record, distance: float, normal: Vec, point: Vec, entity: int) -> None:
    if distance < hit.distance:
        hit.hit, hit.entity, hit.distance = True, entity, distance
        vec.store(hit.normal, normal)
        vec.store(hit.point, point)


@kernel
def cast_at_voxels(
    voxels: VoxelView, skipped: int, origins: Floats, ways: Floats, limits: Floats, hits: Records
) -> None:
    """Rays, against every volume but the one whose transform is `skipped`."""
    for i in range(len(hits)):
        origin, direction, reach = read_ray(origins, ways, limits, i)
        for row in range(len(voxels.volumes)):
            if voxels.volumes[row].alive and voxels.volumes[row].transform != skipped:
                distance, normal, entity = cast_at_volume(voxels, row, origin, direction, min(reach, hits[i].distance))
                if distance < math.inf:
                    _improve(hits[i], distance, normal, vec.along(origin, direction, distance), entity)


@kernel
def sweep_at_bodies(
    view: BodyView,
    chosen: Filter,
    half: float,
    radius: float,
    origins: Floats,
    ways: Floats,
    limits: Floats,
    hits: Records,
) -> None:
    for i in range(len(hits)):
        origin, direction, reach = read_ray(origins, ways, limits, i)
        if reach >= 0.0:
            reach = min(reach, hits[i].distance)
            capsule = Capsule(origin, half, radius)
            distance, normal, point, row = sweep(view, chosen, capsule, direction, reach, MAY_NOT_LEAVE)
            if distance < math.inf:
                point = point if distance >= 0.0 or radius > 0.0 else origin
                _improve(hits[i], max(distance, 0.0), normal, point, view.bodies[row].entity)


@kernel
def sweep_at_ground(
    ground: Ground, half: float, radius: float, origins: Floats, ways: Floats, limits: Floats, hits: Records
) -> None:
    """An overlap leaves a negative distance."""
    for i in range(len(hits)):
        origin, direction, reach = read_ray(origins, ways, limits, i)
        for row in range(len(ground.patches) if reach >= 0.0 else 0):
            patch = ground.patches[row]
            if patch.alive:
                capsule = Capsule(origin, half, radius)
                distance, normal, point = sweep_patch(patch, ground.samples, capsule, direction, reach)
                _improve(hits[i], distance, normal, point, patch.entity)


@kernel
def overlap_bodies(
    view: BodyView, chosen: Filter, half: float, radius: float, centers: Floats, hits: Records, queries: Ints
) -> int:
    """Returns how many overlaps there are, and writes as many as there is room for."""
    count = 0
    for i in range(len(centers)):
        capsule, leaf = Capsule(vec.load(centers[i]), half, radius), DONE
        while vec.is_finite(capsule.center):
            leaf = next_body(view.tree, leaf, capsule, vec.ZERO, 0.0)
            if leaf == DONE:
                break
            row = view.tree[leaf]["item"]
            if is_chosen(view.bodies[row], chosen):
                distance, normal, point, _ = sweep_body(view, row, capsule, vec.ZERO, 0.0, MAY_NOT_LEAVE)
                if distance < 0.0 and count < len(hits):
                    hits[count].distance, queries[count] = math.inf, i
                    _improve(hits[count], distance, normal, point, view.bodies[row].entity)
                count += distance < 0.0
    return count
