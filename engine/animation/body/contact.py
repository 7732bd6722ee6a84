"""Capsules on posed joints, in kernels."""

from engine.animation.joints import axis_of, point_on
from engine.core import vec
from engine.core.arrays import Floats, Record, Records, record
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec

CAPSULE = record(joint="i8", start="3f8", end="3f8", radius="f8")
"""In its joint's space."""
PLACED = record(start="3f8", axis="3f8", inverse_square="f8", radius="f8")
"""A capsule in the entity's space. `axis` leads to its other end, and `inverse_square` is of that length."""


@kernel
def place_capsules(capsules: Records, joints: Floats, placed: Records) -> None:
    for index in range(len(capsules)):
        capsule, joint = capsules[index], joints[capsules[index].joint]
        start = point_on(joint, capsule.start)
        axis = vec.sub(point_on(joint, capsule.end), start)
        vec.store(placed[index].start, start)
        vec.store(placed[index].axis, axis)
        placed[index].inverse_square = 1.0 / max(vec.dot(axis, axis), vec.TINY)
        placed[index].radius = capsule.radius * vec.length(axis_of(joint, 1))


@inline
def from_axis(capsule: Record, point: Vec) -> Vec:
    """To `point`, from the nearest point on the axis of a `PLACED` capsule."""
    offset, axis = vec.sub(point, vec.load(capsule.start)), vec.load(capsule.axis)
    return vec.along(offset, axis, -vec.clamp(vec.dot(offset, axis) * capsule.inverse_square, 0.0, 1.0))
