"""Lines of sight: which are within range and cone, and which of those a collider cuts."""

import math
from typing import NamedTuple

from engine.core import quat, vec
from engine.core.arrays import Floats, Ints, Record, Records, record
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.ecs.transform_kernels import world_pose
from engine.physics.body_kernels import BodyView, is_chosen
from engine.physics.convex import MAY_NOT_LEAVE, Capsule
from engine.physics.layers import Filter
from engine.physics.sweeps import next_body, sweep_body
from engine.physics.tree import DONE

EYES, WAIST = 0.9, 0.5
"""Shares of a character's height. It looks from the first, and can be seen at either."""
SHORT = 0.01
"""Metres by which a line stops short, so that a floor does not hide what lies on it."""

TARGET = record(position="3f8", transform="i8", entity="i8")
LINE = record(eye="3f8", way="3f8", length="f8", sight="i8", watcher="i8", target="i8", entity="i8", is_clear=bool)
"""`sight` is a row of those; `watcher` and `target` are rows of transforms, and `entity` is the target's id."""


class Figures(NamedTuple):
    transforms: Records
    heights: Floats
    """For each transform: its character's, or 0."""


@inline
def eye_of(sight: Record, figures: Figures) -> tuple[Vec, Vec]:
    """Where it is in the world, and the way that it looks."""
    position, rotation, scale = world_pose(figures.transforms, sight.transform)
    position = vec.add(position, quat.rotate(rotation, vec.mul(scale, vec.load(sight.offset))))
    return vec.along(position, vec.Y, EYES * figures.heights[sight.transform]), quat.rotate(rotation, vec.Z)


@kernel
def place_targets(transforms: Records, targets: Records) -> None:
    for index in range(len(targets)):
        vec.store(targets[index].position, world_pose(transforms, targets[index].transform)[0])


@inline
def _first_east_of(targets: Records, x: float) -> int:
    low, high = 0, len(targets)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if targets[middle].position[0] < x else (low, middle)
    return low


@kernel
def lines_in_view(sights: Records, rows: Ints, figures: Figures, targets: Records, lines: Records) -> int:
    """`targets` are in order of x. Returns how many lines there are, and writes as many as there is room for."""
    count = 0
    for index in range(len(rows)):
        sight = sights[rows[index]]
        eye, forward = eye_of(sight, figures)
        least = math.cos(math.radians(0.5 * sight.angle)) - 1e-12
        for other in range(_first_east_of(targets, eye[0] - sight.range), len(targets) if sight.enabled else 0):
            target = targets[other]
            if target.position[0] > eye[0] + sight.range:
                break
            height = figures.heights[target.transform]
            for part in range(0 if target.transform == sight.transform else 2 if height > 0.0 else 1):
                way = vec.sub(vec.along(vec.load(target.position), vec.Y, height * (WAIST if part else EYES)), eye)
                length = vec.length(way)
                if not (length <= sight.range and vec.dot(way, forward) >= least * length):
                    continue
                if count < len(lines):
                    line = lines[count]
                    vec.store(line.eye, eye)
                    vec.store(line.way, vec.unit(way, forward))
                    line.length, line.sight, line.watcher = max(length - SHORT, 0.0), rows[index], sight.transform
                    line.target, line.entity, line.is_clear = target.transform, target.entity, True
                count += 1
    return count


@inline
def _hangs_from(transforms: Records, row: int, above: int) -> bool:
    while row >= 0 and row != above:
        row = transforms[row].parent
    return row == above


@inline
def _is_cut(view: BodyView, chosen: Filter, transforms: Records, line: Record) -> bool:
    """Not by a part of the watcher or the target, nor by a body that carries the eye inside it."""
    ray, way, leaf = Capsule(vec.load(line.eye), 0.0, 0.0), vec.load(line.way), DONE
    while True:
        leaf = next_body(view.tree, leaf, ray, way, line.length)
        if leaf == DONE:
            return False
        row = view.tree[leaf].item
        owner = view.bodies[row].transform
        is_own = _hangs_from(transforms, owner, line.watcher) or _hangs_from(transforms, owner, line.target)
        if is_chosen(view.bodies[row], chosen) and not is_own:
            distance = sweep_body(view, row, ray, way, line.length, MAY_NOT_LEAVE).distance
            if distance < math.inf and (distance > 0.0 or not _hangs_from(transforms, line.watcher, owner)):
                return True


@kernel
def cut_lines(view: BodyView, chosen: Filter, transforms: Records, lines: Records) -> None:
    for index in range(len(lines)):
        lines[index].is_clear = not _is_cut(view, chosen, transforms, lines[index])
