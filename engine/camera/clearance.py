"""How far out from its anchor a follow camera can be, with nothing solid in the way of its near plane."""

import math

from engine.camera.follow_kernels import PROBES, SKIN
from engine.core import vec
from engine.core.arrays import Record, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.physics.body_kernels import BodyView
from engine.physics.convex import MAY_NOT_LEAVE, Capsule
from engine.physics.layers import VOXELS, Filter
from engine.physics.sweeps import sweep
from engine.terrain.casting import cast_at_ground
from engine.terrain.surface import Ground
from engine.voxels.casting import cast_at_volume
from engine.voxels.cells import VoxelView

SEARCH_ROUNDS, SEARCH_PARTS = 3, 16


@kernel
def find_clear_share(
    rigs: Records,
    row: int,
    furthest: float,
    chosen: Filter,
    ground: Ground,
    voxels: VoxelView | None,
    bodies: BodyView | None,
) -> None:
    """Sets `share` to the furthest clear place. The last tick's is tried too, so that a camera at rest stays still."""
    rig = rigs[row]
    low, high = min(rig.share, furthest), furthest
    if not _is_blocked(rig, furthest, chosen, ground, voxels, bodies):
        rig.share = furthest
        return
    if low == high or _is_blocked(rig, low, chosen, ground, voxels, bodies):
        low, high = 0.0, low
    for _ in range(SEARCH_ROUNDS):
        step = (high - low) / SEARCH_PARTS
        for _part in range(SEARCH_PARTS - 1):
            if _is_blocked(rig, low + step, chosen, ground, voxels, bodies):
                break
            low += step
        high = low + step
    rig.share = low


@kernel
def _is_blocked(
    rig: Record, share: float, chosen: Filter, ground: Ground, voxels: VoxelView | None, bodies: BodyView | None
) -> bool:
    anchor = vec.load(rig.anchor)
    out = vec.scale(vec.sub(vec.load(rig.wanted), anchor), share)
    for index in range(PROBES):
        line = vec.add(out, vec.load(rig.probes[index]))
        direction, reach = vec.unit(line, vec.Y), vec.length(line)
        if cast_at_ground(ground, anchor, direction, reach)[0] < math.inf:
            return True
        if voxels is not None and _hits_voxels(voxels, chosen[2], anchor, direction, reach):
            return True
        but_voxels = chosen[0], chosen[1] | VOXELS, chosen[2]
        if bodies is not None and _touches(bodies, but_voxels, anchor, 0.0, direction, reach):
            return True
    if bodies is not None:  # a post can stand between two rays, so a ball is swept across the near plane
        left = vec.lerp(vec.load(rig.probes[0]), vec.load(rig.probes[5]), 0.5)
        across, radius = vec.sub(vec.load(rig.probes[4]), vec.load(rig.probes[0])), rig.half_height + SKIN / 2
        direction = vec.unit(across, vec.X)
        start = vec.along(vec.add(vec.add(anchor, out), left), direction, radius)
        return _touches(bodies, chosen, start, radius, direction, vec.length(across) - 2 * radius)
    return False


@inline
def _hits_voxels(voxels: VoxelView, skipped: int, origin: Vec, direction: Vec, reach: float) -> bool:
    for row in range(len(voxels.volumes)):
        is_solid = voxels.volumes[row].alive and voxels.volumes[row].transform != skipped
        if is_solid and cast_at_volume(voxels, row, origin, direction, reach)[0] < math.inf:
            return True
    return False


@inline
def _touches(bodies: BodyView, chosen: Filter, origin: Vec, radius: float, direction: Vec, reach: float) -> bool:
    return sweep(bodies, chosen, Capsule(origin, 0.0, radius), direction, reach, MAY_NOT_LEAVE).distance < math.inf
