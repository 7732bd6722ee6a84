"""Bones, what IK aims at, and the capsules that modifiers keep apart."""

from functools import lru_cache

import numpy as np

from engine.animation.crowd import Crowds
from engine.assets.rig import Rig
from engine.core import rotations
from engine.core.arrays import Floats, Ints, Records
from engine.inspector import wires
from engine.inspector.layers.strokes import Strokes, nearest
from engine.render.frame import Frame
from engine.visuals.poses import Poses

BONE, REACHED, MISSED = (1.0, 0.95, 0.7), (0.3, 1.0, 0.9), (1.0, 0.3, 0.3)
BODY, MOVER = (0.5, 0.7, 1.0), (1.0, 0.6, 0.9)
MARK_SIZE = 0.08
"""Metres from the middle of an IK target's cross to its tips."""
MAX_FIGURES = 4
"""Of a crowd, whose capsules are drawn."""


def skeletons(frame: Frame) -> Strokes:
    poses: Poses | None = frame.world.resources.get(Poses)
    for buffer in poses.buffers.values() if poses else ():
        if len(bones := _bones(buffer.rig)):
            rows = nearest(frame, buffer.data, buffer.data["visible"])
            before, now = buffer.previous[rows, :, :, 3], buffer.matrices[rows, :, :, 3]
            joints = before + (now - before) * frame.blend
            yield BONE, wires.placed(frame.matrices[buffer.data["transform"][rows]], joints[:, bones])


def ik_targets(frame: Frame) -> Strokes:
    """Targets, poles and footholds, of the solvers that have any weight."""
    crowds: Crowds | None = frame.world.resources.get(Crowds)
    for crowd in crowds.all if crowds else ():
        rows = nearest(frame, crowd.data)
        matrices = frame.matrices[crowd.data["transform"][rows]]
        for step, memory in zip(crowd.program.ik, crowd.ik_memory, strict=True):
            status = memory["status"][rows]
            goals = memory["feet"]["goal"][rows] if "feet" in memory else memory["goals"][rows]
            reached = status["miss"] * status["scale"] <= step.config.tolerance
            for color, chosen in ((REACHED, reached), (MISSED, ~reached)):
                chosen = chosen & (status["weight"] > 0)
                points = wires.placed(matrices[chosen], goals[chosen, :, None].repeat(2, axis=2))
                yield color, (points[:, None] + wires.CROSS * MARK_SIZE).reshape(-1, 2, 3)


def body_capsules(frame: Frame) -> Strokes:
    """Those of `avoid` and of springs, and the spheres that they keep out."""
    crowds: Crowds | None = frame.world.resources.get(Crowds)
    for crowd in crowds.all if crowds else ():
        shapes = [each for step in crowd.program.ik if (each := step.solver.shapes())]
        instances = crowd.data[nearest(frame, crowd.data)[:MAX_FIGURES]]
        for color, tables in zip((BODY, MOVER), zip(*shapes, strict=True), strict=False):
            capsules = np.unique(np.concatenate(tables))
            for pose, transform in instances[["pose", "transform"]].tolist():
                before, now = crowd.poses.previous[pose], crowd.poses.matrices[pose]
                joints = (before + (now - before) * frame.blend)[capsules["joint"]]
                yield color, wires.placed(frame.matrices[[transform]], wires.placed(joints, _outlines(capsules)))


def _outlines(capsules: Records) -> Floats:
    """[count, segments, 2, 3], each in its joint's space."""
    axes = capsules["end"] - capsules["start"]
    upright = wires.capsules(np.linalg.norm(axes, axis=1) / 2, capsules["radius"])
    turns = rotations.between((0, 1, 0), axes)[:, None, None]
    return np.asarray(rotations.rotate(turns, upright) + (capsules["start"] + axes / 2)[:, None, None])


@lru_cache(64)
def _bones(rig: Rig) -> Ints:
    """[count, 2]: each skinned joint after the nearest above it. With no skin, only a model with clips has any."""
    model = rig.model
    joints = {int(joint) for skin in model.skins for joint in skin.joints}
    joints = joints or set(range(len(model.skeleton.names) if model.clips else 0))
    above = {joint: [node for node in model.skeleton.lineage(joint)[:-1] if node in joints] for joint in sorted(joints)}
    return np.array([(nodes[-1], joint) for joint, nodes in above.items() if nodes], np.int64).reshape(-1, 2)


LAYERS = {"Skeletons": skeletons, "IK": ik_targets, "Body capsules": body_capsules}
