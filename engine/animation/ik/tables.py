"""What the IK kernels read and write. Lengths are in the entity's units, and angles in radians."""

from typing import NamedTuple

from engine.core.arrays import Floats, Records, record

STATUS = record(
    started=bool,
    eased="f8",  # the weight, after damping
    weight="f8",  # 0 while a target is missing or is no number
    scale="f8",  # metres in one of the entity's units
    miss="f8",  # the furthest that a joint ends from its target
    limb_known=bool,  # the next three describe a two-bone limb on the previous tick
    limb_axis="3f8",
    limb_bend="3f8",
    limb_lags=bool,
)

LIMB = record(
    upper="i8",
    upper_end="i8",  # a joint's subtree is `joint:end`
    middle="i8",
    middle_end="i8",
    tip="i8",
    tip_end="i8",
    bend_hint="3f8",  # in the upper joint's own space: the way that it bends from dead straight
)

FREE, CONE, HINGE = range(3)
LINK = record(
    joint="i8",
    end="i8",
    parent="i8",  # a link, or -1
    parent_joint="i8",
    turns=bool,  # False for a tip
    rest="4f8",  # of the joint and of its parent, in the entity's space
    parent_rest="4f8",
    bone="3f8",  # the unit direction to its child, at rest
    limit="i8",
    axis="3f8",  # of the hinge, or the middle of the cone
    range="2f8",  # of the hinge; for a cone, the second is its half angle
    twist="2f8",
)
LINK_POSE = record(
    # Rotations are from the rest pose, about the axes that the entity has at rest, so that limits read them directly.
    animated="4f8",
    above="4f8",  # the same, of the joint's parent
    local="4f8",  # what the solver changes: `total` is the parent's `total` times this
    total="4f8",
    offset="3f8",  # from the parent, before the parent's `total`
    position="3f8",
    wanted="3f8",  # FABRIK's position for it
    blocked="3f8",  # the Jacobian's: an axis about which a limit stops it, or zero
)


class Task(NamedTuple):
    """What one solver works on. `status` and `goals` have a row for each instance, and `matrices` for each pose."""

    instances: Records
    matrices: Floats
    status: Records
    goals: Floats
    """[rows, targets, 3]."""
