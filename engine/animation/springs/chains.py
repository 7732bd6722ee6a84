"""The tables of spring chains: from an entry of a graph, or from a VRM's own spring bones."""

import math

import numpy as np

from engine.animation.body.anatomy import Region
from engine.animation.body.capsules import fit_capsules, to_joints
from engine.animation.body.contact import CAPSULE, PLACED
from engine.animation.body.fitting import distances
from engine.animation.gait.feet import find_feet
from engine.animation.ik.rigging import chain_between
from engine.animation.modifiers.schema import SpringConfig
from engine.animation.springs.kernels import BONE, CONTACT, SWING, Chains
from engine.assets.rig import Rig
from engine.assets.springs import SpringCollider
from engine.core.arrays import Records
from engine.core.errors import DataError
from engine.ecs.phases import TICK_SECONDS

_DAMPING_RATIO = 0.2
_LOAD = 0.85
"""Of a bone's tension, the share that drags on its parent. With none, each bone would amplify the swing before it."""
_PASSES = 4
_VRM_RATE = 60
"""The steps a second that a VRM's numbers are taken to be tuned for."""


def chain_joints(config: SpringConfig, rig: Rig) -> list[int]:
    first, last = (rig.joint(name, config.where("spring", at)) for at, name in enumerate(config.spring))
    return [first] if first == last else chain_between(rig, first, last)


def written_chain(config: SpringConfig, rig: Rig, swinging: frozenset[int]) -> Chains:
    """`swinging` are the joints of all the graph's chains, which are no part of the body that this one hits."""
    joints = chain_joints(config, rig)
    points = np.vstack([rig.rest_matrices[joints, :3, 3], rig.root[:3, :3] @ rig.bones.tip(joints[-1])])
    has_length = np.linalg.norm(np.diff(points, axis=0), axis=1) > 1e-6
    if not has_length.any():
        raise DataError("this chain has no length", hint="its last joint needs a child, some skin, or another place")
    bones = _bone_table(rig, np.array(joints)[has_length].tolist())
    heads, tails = points[:-1][has_length], points[1:][has_length]
    bones["tail_joint"] = np.array([*joints[1:], joints[-1]])[has_length]
    bones["tail"] = to_joints(rig, bones["tail_joint"], tails)
    frequency = math.tau * config.stiffness
    # A bone bears those below it, and is that much stiffer, so that each sags alike. Past 1, a step would overshoot.
    closed = np.minimum((frequency * TICK_SECONDS) ** 2 * np.cumsum(_LOAD ** np.arange(len(bones)))[::-1], 1)
    bones["spring"], bones["load"] = closed / TICK_SECONDS**2, _LOAD * (1 - closed)
    bones["drag"], bones["friction"] = config.drag, 2 * _DAMPING_RATIO * frequency
    bones["gravity"] = 0, -config.gravity, 0
    bones["max_angle"], bones["radius"], bones["passes"] = math.radians(config.max_angle), config.radius, _PASSES
    if not config.collide:
        return _chains(bones, [], np.zeros(0, CAPSULE))
    body = fit_capsules(rig, swinging)
    elbows = [rig.roles[role] for role in ("left_lower_arm", "right_lower_arm") if role in rig.roles]
    is_hand = [any(rig.skeleton.contains(elbow, joint) and joint != elbow for elbow in elbows) for joint in body.joints]
    is_own = (body.joints >= joints[0]) & (body.joints < rig.skeleton.subtree_ends[joints[0]])
    body = body[~is_own & ~(np.array(is_hand, bool) & (body.regions >= Region.LEFT_ARM))]
    contacts: list[tuple[int, float, float]] = []
    stands = bool(find_feet(rig))
    for bone, head, tail in zip(bones, heads, tails, strict=True):
        first = len(contacts)
        for along in (0.5, 1.0):
            sunk = np.maximum(config.radius - distances(body.shapes, (head + (tail - head) * along)[None])[0], 0)
            contacts += [(capsule, along, depth) for capsule, depth in enumerate(sunk)]
        bone.contacts = first, len(contacts)
        bone.floor = min(config.radius, tail[1]) if stands else -np.inf
    return _chains(bones, contacts, body.table(rig))


def file_chains(rig: Rig, written: frozenset[int], collide: bool) -> Chains:
    """`written` are the joints that the graph gives chains of its own."""
    springs = [bone for bone in rig.model.springs if bone.node not in written]
    bones, metres = _bone_table(rig, [bone.node for bone in springs]), rig.units
    colliders: dict[SpringCollider, int] = {}
    contacts: list[tuple[int, float, float]] = []
    spans: dict[int, tuple[int, int]] = {}
    for bone, spring in zip(bones, springs, strict=True):
        if collide and id(spring.colliders) not in spans:
            spans[id(spring.colliders)] = len(contacts), len(contacts) + len(spring.colliders)
            contacts += [(colliders.setdefault(each, len(colliders)), 1.0, 0.0) for each in spring.colliders]
        bone.tail_joint, bone.tail, bone.center = spring.tail_node, spring.tail, spring.center
        bone.drag = -math.log(max(1 - spring.drag, 1e-12)) * _VRM_RATE
        bone.pull, bone.gravity = spring.stiffness * metres * _VRM_RATE, np.multiply(spring.gravity, metres * _VRM_RATE)
        bone.radius = spring.radius * metres
        bone.contacts = spans.get(id(spring.colliders), (0, 0))
    scales = np.maximum(np.linalg.norm(rig.skeleton.rest_matrices[:, :3, 1], axis=1), 1e-30)
    capsules = [(each.node, each.start, each.end, each.radius / scales[each.node]) for each in colliders]
    return _chains(bones, contacts, np.array(capsules, CAPSULE))


def _bone_table(rig: Rig, joints: list[int]) -> Records:
    bones, nearest = np.zeros(len(joints), BONE), np.full(len(rig.skeleton.names), -1)
    bones["center"], bones["max_angle"], bones["passes"], bones["floor"] = -1, math.pi, 1, -np.inf
    for index, joint in enumerate(joints):
        bone = bones[index]
        bone.joint, bone.end, bone.parent = joint, rig.skeleton.subtree_ends[joint], nearest[joint]
        nearest[joint : bone.end] = index
    return bones


def _chains(bones: Records, contacts: list[tuple[int, float, float]], capsules: Records) -> Chains:
    scratch = np.zeros(len(capsules), PLACED), np.zeros(len(bones), SWING)
    return Chains(bones, np.array(contacts, CONTACT), capsules, *scratch)
