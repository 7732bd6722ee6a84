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

LEG = record(
    heel="3f8",  # these three are in the foot's own space: the sole under the ankle and the ball, and the ball itself
    toe="3f8",
    ball="3f8",
    length="f8",
    toes="i8",  # the joints that stay flat while the heel rises, as `toes:toes_end`
    toes_end="i8",
)
STEP = record(depth="f8", say="f8", swing="f8", to_landing="f8", landing="2f8")
"""One foot at one moment of a clip.

`depth` is how far inside a contact it is, as a share of the stride, and negative in the air: blending it blends the
times of landing and lifting. `say` scales the clip's weight in that blend. The rest describe a swing: its progress,
the seconds left, and the x and z at which it will land.
"""
FOOT = record(
    known=bool,  # the fields down to `restep` hold the previous tick
    planted=bool,
    on_ball=bool,
    lifted_early=bool,  # out of reach behind, while the clips still have it down
    ankle_at="3f8",  # in the world
    ball_at="3f8",
    offset="2f8",  # x and z from the animated foot
    yaw="f8",
    normal="3f8",
    ground="f8",  # how far it was lifted
    firmness="f8",  # eases to 1 while planted
    restep="f8",  # progress of a small step back under the body; 0 when not taking one
    swing="f8",
    turn="4f8",  # of the foot, from its animated rotation
    goal="3f8",  # of the ankle
)
STRETCH = record(
    trailing="f8",  # from 0 for a foot under the body or ahead of it, to 1 for one that it has left behind
    running="f8",  # from 0 at a walk to 1 at a run
    roll="4f8",  # the turn over its ball that raises its heel
    shortfall="f8",  # the height by which its hip is then still too far above it
)
"""One leg, within one tick."""
STANCE = record(started=bool, origin="3f8", heading="f8", drop="f8", footing="f8")
"""The body over its feet: where it was, how far its hips are lowered, and a weight that eases to 0 in the air."""


class Task(NamedTuple):
    """What one solver works on. `status` and `goals` have a row for each instance, and `matrices` for each pose."""

    instances: Records
    matrices: Floats
    status: Records
    goals: Floats
    """[rows, targets, 3]."""
