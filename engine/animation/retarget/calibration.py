"""Takes the bias of marker placement out of motion capture, which tips feet and heads by ten degrees or more."""

import numpy as np

from engine.animation.retarget.posing import turns_of
from engine.assets.humanoid.roles import SIDES
from engine.assets.rig import Rig
from engine.core import rotations, vec
from engine.core.arrays import Floats

FRAMES = 400
LARGEST_BIAS = np.radians(30)
"""Anything more is what the actor did."""


def calibrated(rig: Rig, t_pose: Floats) -> Floats:
    """`t_pose` [nodes, 4], with the feet and head turned to how they lie when the actor holds them level."""
    take, t_pose = rig.model.clips[0], t_pose.copy()
    times = np.linspace(0, take.duration, FRAMES)
    for role in (*(f"{side}_foot" for side in SIDES), "head"):
        if (node := rig.roles.get(role)) is None:
            continue
        track = rig.root @ rig.model.trace(take, times, [node])[:, 0]
        ups = rotations.rotate(t_pose[node], rotations.rotate(rotations.inverse(turns_of(track)), vec.Y))
        level = rotations.unit(_head_up(ups) if role == "head" else _foot_up(ups, track[:, :3, 3]))
        if level @ vec.Y > np.cos(LARGEST_BIAS):
            below = slice(node, rig.skeleton.subtree_ends[node])
            t_pose[below] = rotations.multiply(rotations.between(level, vec.Y), t_pose[below])
    return t_pose


def _foot_up(ups: Floats, ankles: Floats) -> Floats:
    """A foot is flat when its ankle is low and still."""
    speeds = np.linalg.norm(np.gradient(ankles, axis=0), axis=1)
    still = speeds <= np.quantile(speeds, 0.3)
    return np.asarray(np.median(ups[still & (ankles[:, 1] <= np.quantile(ankles[still, 1], 0.5))], axis=0))


def _head_up(ups: Floats) -> Floats:
    """People watch the ground as they go, but nobody spends a whole take looking up or leaning to one side."""
    sideways, upward, forward = np.median(ups, axis=0)
    return np.array([sideways, upward, max(forward, 0)])
