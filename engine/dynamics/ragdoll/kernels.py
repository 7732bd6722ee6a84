"""Between a pose and the rigid segments of a ragdoll.

A frame is seven numbers: a quaternion and then a position. A segment's frame is at its joint, and along the figure's
own axes when that stands in a T pose. The *held* pose has each node's frame relative to its parent. It poses the nodes
inside a segment, such as fingers, and it says where the links are and what their motors strive for.
"""

import math
from typing import NamedTuple, TypeAlias

from engine.animation.joints import move_joints, origin_of, rotation_of
from engine.core import quat, vec
from engine.core.arrays import Bools, Floats, Ints, Record, Records, record
from engine.core.kernel import inline, kernel
from engine.core.quat import Quat
from engine.core.vec import Vec
from engine.terrain.surface import Ground, ground_at

Frame: TypeAlias = tuple[Quat, Vec]
Placement: TypeAlias = tuple[Vec, Quat, Vec]
"""An entity's position, rotation and scale in the world."""

SEGMENT = record(
    joint="i8",
    parent="i8",  # a segment, or -1
    bind="4f8",  # from its axes to its joint's
    share="f8",  # of the mass
    center="3f8",  # of mass
    gyration="f8",  # its moment of inertia about any axis, for each kilogram
    load="f8",  # that of all that hangs from its joint, for each kilogram of the whole
    reach="f8",  # from its joint to its furthest point
    bone="3f8",  # the way that it points
    axis="3f8",  # of its hinge, or the middle of its cone
    swing="f8",  # radians of the cone; 0 for a hinge
    twist="f8",  # either way; or how far a hinge bends
)
LINK = record(
    anchor="3f8",  # along the parent's axes, in metres
    frame="4f8",  # these two turn x to the joint's axis, in the parent and in the child
    child_frame="4f8",
    swing="f8",
    twist="f8",  # either way
    target="4f8",  # the child's rotation in the parent, as held
)
SKIN = record(node="i8", point="3f8")
"""In that node's frame."""
_LEEWAY = 0.02


class Figure(NamedTuple):
    segments: Records
    order: Ints
    """The nodes that move with it, parents first."""
    parents: Ints
    """For each node, as in a body: a foot that a file hangs from its root is here under the shin. -1 for the hips."""
    owners: Ints
    """For each node, its segment."""
    frames: Floats
    """[2, nodes, 7] of scratch."""


@kernel
def hold(figure: Figure, joints: Floats, held: Floats) -> None:
    """Fills `held` from joint matrices."""
    for node in figure.order:
        _store(held[node], _relative(figure, joints, node))


@kernel
def measure(figure: Figure, joints: Floats, placement: Placement, bodies: Floats) -> None:
    """Fills `bodies` with the frames of the segments, in the world."""
    position, rotation, scale = placement
    for index in range(len(figure.segments)):
        segment = figure.segments[index]
        joint = joints[segment.joint]
        turn = _mirrored(quat.mul(rotation_of(joint), quat.load(segment.bind)), scale)
        _store(bodies[index], _times((rotation, position), (turn, vec.mul(origin_of(joint), scale))))


@kernel
def differentiate(figure: Figure, before: Floats, now: Floats, scale: Vec, seconds: float, motions: Floats) -> None:
    """Fills `motions` with the velocity of each centre of mass, and then the spin."""
    for index in range(len(figure.segments)):
        center = quat.IDENTITY, vec.mul(vec.load(figure.segments[index].center), scale)
        start, end = _times(_load(before[index]), center), _times(_load(now[index]), center)
        spin = quat.to_vector(quat.mul(end[0], quat.inverse(start[0])))
        vec.store(motions[index], vec.scale(vec.sub(end[1], start[1]), 1.0 / seconds))
        vec.store(motions[index, 3:], vec.scale(spin, 1.0 / seconds))


@kernel
def find_centers(segments: Records, bodies: Floats, scale: Vec, centers: Floats) -> None:
    """Of mass, in the world."""
    for index in range(len(segments)):
        center = quat.IDENTITY, vec.mul(vec.load(segments[index].center), scale)
        vec.store(centers[index], _times(_load(bodies[index]), center)[1])


@kernel
def find_depths(ground: Ground, points: Floats, depths: Floats) -> None:
    """How far under the terrain each is; 0 for one that is not."""
    for index in range(len(points)):
        height, _, outside = ground_at(ground, points[index, 0], points[index, 2])
        depths[index] = max(height - points[index, 1], 0.0) if outside == 0.0 else 0.0


@kernel
def overlay(
    figure: Figure,
    joints: Floats,
    held: Floats,
    placement: Placement,
    bodies: Floats,
    limp: Bools,
    weights: Floats,
    tracking: Floats,
) -> None:
    """Lays a ragdoll over the graph's pose in `joints`, by each segment's weight.

    Only the hips take a position from their body, so no bone stretches.
    `held` closes the share `tracking` of its gap to the graph's pose.
    """
    animated, shown = figure.frames[0], figure.frames[1]
    hold(figure, joints, animated)
    for node in figure.order:
        index, parent = figure.owners[node], figure.parents[node]
        own = _blend(_load(held[node]), _load(animated[node]), tracking[index])
        _store(held[node], own)
        if limp[index] and node == figure.segments[index].joint:
            own = _simulated(figure, index, own, placement, bodies, shown)
        own = _blend(_load(animated[node]), own, vec.smoothstep(weights[index]))
        turn, position = _times(_load(shown[parent]), own) if parent >= 0 else own
        _store(shown[node], (turn, position))
        origin, change = origin_of(joints[node]), quat.mul(turn, quat.inverse(rotation_of(joints[node])))
        move_joints(joints, node, node + 1, change, origin, vec.sub(position, origin))


@kernel
def _simulated(figure: Figure, index: int, held: Frame, placement: Placement, bodies: Floats, shown: Floats) -> Frame:
    """A segment's joint, relative to its parent node."""
    segment, (position, rotation, scale) = figure.segments[index], placement
    unbind = quat.inverse(quat.load(segment.bind))
    if segment.parent < 0:
        turn, (x, y, z) = _within((rotation, position), _load(bodies[index]))
        return quat.mul(_mirrored(turn, scale), unbind), (x / scale[0], y / scale[1], z / scale[2])
    above = figure.segments[segment.parent]
    bend = _mirrored(_within(_load(bodies[segment.parent]), _load(bodies[index]))[0], scale)
    turn = quat.mul(quat.mul(quat.load(shown[above.joint]), quat.load(above.bind)), quat.mul(bend, unbind))
    return quat.mul(quat.inverse(quat.load(shown[figure.parents[segment.joint]])), turn), held[1]


@kernel
def _assemble(figure: Figure, held: Floats, posed: Floats) -> None:
    """Fills `posed` with the held pose's frames in the entity's space."""
    for node in figure.order:
        own, parent = _load(held[node]), figure.parents[node]
        own = quat.unit(own[0]), own[1]
        _store(posed[node], _times(_load(posed[parent]), own) if parent >= 0 else own)


@kernel
def place_skin(figure: Figure, held: Floats, skin: Records, points: Floats) -> None:
    """Fills `points` with those of the skin in the held pose, each along its segment's axes."""
    posed = figure.frames[0]
    _assemble(figure, held, posed)
    for index in range(len(skin)):
        node = skin[index].node
        point = _times(_load(posed[node]), (quat.IDENTITY, vec.load(skin[index].point)))
        vec.store(points[index], _within(_body(figure.segments[figure.owners[node]], posed), point)[1])


@kernel
def find_links(figure: Figure, held: Floats, scale: Vec, links: Records) -> None:
    """Each limit is widened to take in the held pose, which would otherwise snap into it."""
    posed = figure.frames[0]
    _assemble(figure, held, posed)
    for index in range(1, len(figure.segments)):
        segment, link = figure.segments[index], links[index]
        turn, anchor = _within(_body(figure.segments[segment.parent], posed), _body(segment, posed))
        frame, child_frame = _cone(segment, turn, link) if segment.swing > 0.0 else _hinge(segment, turn, link)
        vec.store(link.anchor, vec.mul(anchor, scale))
        quat.store(link.frame, _mirrored(frame, scale))
        quat.store(link.child_frame, _mirrored(child_frame, scale))
        quat.store(link.target, _mirrored(turn, scale))


@inline
def _cone(segment: Record, turn: Quat, link: Record) -> tuple[Quat, Quat]:
    child_frame = quat.between(vec.X, vec.load(segment.bone))
    frame = quat.mul(quat.between(vec.load(segment.bone), vec.load(segment.axis)), child_frame)
    x, y, z, w = quat.mul(quat.inverse(frame), quat.mul(turn, child_frame))
    link.swing = min(max(segment.swing, 2.0 * math.atan2(math.hypot(y, z), math.hypot(x, w)) + _LEEWAY), math.pi)
    link.twist = min(max(segment.twist, 2.0 * math.atan2(abs(x), abs(w)) + _LEEWAY), math.pi)
    return frame, child_frame


@inline
def _hinge(segment: Record, turn: Quat, link: Record) -> tuple[Quat, Quat]:
    """It goes on bending in the plane that it is bent in, and keeps whatever twist it has."""
    bone, axis = vec.load(segment.bone), vec.load(segment.axis)
    lower = quat.rotate(turn, bone)
    normal = vec.cross(bone, lower)
    axis = vec.unit(vec.lerp(axis, vec.unit(normal, axis), vec.smoothstep(vec.dot(normal, axis) / 0.3)), axis)
    bend, level = vec.angle_about(axis, bone, lower), quat.between(vec.X, axis)
    least, most = min(bend, 0.0), max(bend, segment.twist)
    link.swing, link.twist = 0.0, (most - least) / 2.0
    child_frame = quat.mul(quat.inverse(turn), quat.mul(quat.about(axis, bend), level))
    return quat.mul(quat.about(axis, (least + most) / 2.0), level), child_frame


@kernel
def _body(segment: Record, posed: Floats) -> Frame:
    return _times(_load(posed[segment.joint]), (quat.load(segment.bind), vec.ZERO))


@kernel
def _relative(figure: Figure, joints: Floats, node: int) -> Frame:
    own, parent = (rotation_of(joints[node]), origin_of(joints[node])), figure.parents[node]
    return _within((rotation_of(joints[parent]), origin_of(joints[parent])), own) if parent >= 0 else own


@kernel
def _mirrored(turn: Quat, scale: Vec) -> Quat:
    """As it looks under a scale that may be negative, and back again."""
    x, y, z = math.copysign(1.0, scale[0]), math.copysign(1.0, scale[1]), math.copysign(1.0, scale[2])
    return turn[0] * y * z, turn[1] * x * z, turn[2] * x * y, turn[3]


@kernel
def _times(outer: Frame, inner: Frame) -> Frame:
    return quat.mul(outer[0], inner[0]), vec.add(outer[1], quat.rotate(outer[0], inner[1]))


@kernel
def _within(outer: Frame, frame: Frame) -> Frame:
    back = quat.inverse(outer[0])
    return quat.mul(back, frame[0]), quat.rotate(back, vec.sub(frame[1], outer[1]))


@kernel
def _blend(start: Frame, end: Frame, share: float) -> Frame:
    if share == 0.0:
        return start
    arc = quat.to_vector(quat.mul(end[0], quat.inverse(start[0])))
    return quat.unit(quat.mul(quat.from_vector(vec.scale(arc, share)), start[0])), vec.lerp(start[1], end[1], share)


@kernel
def _load(numbers: Floats) -> Frame:
    return quat.load(numbers), vec.load(numbers[4:])


@kernel
def _store(numbers: Floats, frame: Frame) -> None:
    quat.store(numbers, frame[0])
    vec.store(numbers[4:], frame[1])
