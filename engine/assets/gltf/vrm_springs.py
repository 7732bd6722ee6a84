"""A VRM's spring bones: `secondaryAnimation` in version 0.x, and the extension VRMC_springBone in 1.0."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from engine.assets.gltf.document import Item
from engine.assets.limits import check_limit
from engine.assets.skeleton import Skeleton
from engine.assets.springs import Point, SpringBone, SpringCollider
from engine.core import rotations
from engine.core.errors import DataError, warn

MAX_COLLIDERS = 1024
LEAF_LENGTH = 0.07
"""Of the bone that version 0.x adds to the end of each chain."""
_ORIGIN, _DOWN = (0.0, 0.0, 0.0), (0.0, -1.0, 0.0)


def read_springs(root: Item, skeleton: Skeleton) -> tuple[SpringBone, ...]:
    """Parents first. A reference to what is not there is dropped: editors leave those where a bone was deleted."""
    nodes = dict(enumerate(np.argsort(skeleton.file_indices).tolist()))
    try:
        bones = list(_read_version_1(root.extension("VRMC_springBone"), skeleton, nodes))
        bones = bones or list(_read_version_0(root.extension("VRM").child("secondaryAnimation"), skeleton, nodes))
    except DataError as error:  # the figure is still of use
        warn(f"its spring bones are left out: {error.problems[0].message}", root.path)
        return ()
    by_node = {bone.node: bone for bone in reversed(bones)}
    return tuple(by_node[node] for node in sorted(by_node))


def _read_version_1(extension: Item, skeleton: Skeleton, nodes: dict[int, int]) -> Iterator[SpringBone]:
    check_limit("colliders", len(extension.array("colliders")), MAX_COLLIDERS)
    colliders = []
    for item in extension.children("colliders"):
        is_sphere = "capsule" not in item.child("shape")
        shape = item.child("shape").child("sphere" if is_sphere else "capsule")
        ends = shape.numbers("offset", _ORIGIN), shape.numbers("offset" if is_sphere else "tail", _ORIGIN)
        colliders.append([SpringCollider(_node(item, "node", nodes), *ends, shape.number("radius", 0))])
    groups = [_chosen(group, "colliders", colliders) for group in extension.children("colliderGroups")]
    for spring in extension.children("springs"):
        shared = _node(spring, "center", nodes), _chosen(spring, "colliderGroups", groups)
        joints = [(joint, node) for joint in spring.children("joints") if (node := _node(joint, "node", nodes)) >= 0]
        for (joint, node), (after, tail) in pairwise(joints):
            if node == tail or not skeleton.contains(node, tail):
                raise after.error("its node does not hang below that of the joint before it")
            forces = _forces(joint, "stiffness", joint.numbers("gravityDir", _DOWN), drag=0.5, radius=0)
            yield SpringBone(node, tail, _ORIGIN, *forces, *shared)


def _read_version_0(section: Item, skeleton: Skeleton, nodes: dict[int, int]) -> Iterator[SpringBone]:
    groups = []
    for group in section.children("colliderGroups"):
        spheres = [(_xyz(item, "offset", _ORIGIN), item.number("radius", 0)) for item in group.children("colliders")]
        node = _node(group, "node", nodes)
        # These offsets were never turned from Unity's axes to glTF's.
        groups.append([SpringCollider(node, (x, y, -z), (x, y, -z), radius) for (x, y, z), radius in spheres])
    check_limit("colliders", sum(map(len, groups)), MAX_COLLIDERS)
    seen: set[int] = set()
    for group in section.children("boneGroups"):
        forces = _forces(group, "stiffiness", _xyz(group, "gravityDir", _DOWN), drag=0.4, radius=0.02)  # sic
        shared = _node(group, "center", nodes), _chosen(group, "colliderGroups", groups)
        for top in (nodes[index] for index in _whole(group, "bones") if index in nodes):
            for node in () if top in seen else range(top, skeleton.subtree_ends[top]):
                seen.add(node)
                below = skeleton.children[node]
                tail_node, tail = (below[0], _ORIGIN) if below else (node, _leaf_tail(skeleton, node))
                yield SpringBone(node, tail_node, tail, *forces, *shared)


def _forces(
    item: Item, stiffness: str, down: Point, drag: float, radius: float
) -> tuple[float, tuple[float, ...], float, float]:
    gravity = tuple(item.number("gravityPower", 0) * axis for axis in down)
    drag, radius = min(max(item.number("dragForce", drag), 0), 1), max(item.number("hitRadius", radius), 0)
    return max(item.number(stiffness, 1), 0), gravity, drag, radius


def _leaf_tail(skeleton: Skeleton, node: int) -> Point:
    """Straight on from its parent."""
    rest, parent = skeleton.rest_matrices, skeleton.parents[node]
    onwards = rotations.unit(rest[node, :3, 3] - (rest[parent, :3, 3] if parent >= 0 else 0))
    return tuple(np.linalg.pinv(rest[node, :3, :3]) @ onwards * LEAF_LENGTH)


def _node(item: Item, key: str, nodes: dict[int, int]) -> int:
    return nodes.get(int(item.number(key, -1)), -1)


def _whole(item: Item, key: str) -> list[int]:
    return [int(index) for index in item.numbers(key, (0,) * len(item.array(key)))]


def _chosen(item: Item, key: str, groups: list[Any]) -> tuple[SpringCollider, ...]:
    indices = [index for index in dict.fromkeys(_whole(item, key)) if 0 <= index < len(groups)]
    return tuple(dict.fromkeys(collider for index in indices for collider in groups[index] if collider.node >= 0))


def _xyz(item: Item, key: str, default: Point) -> Point:
    return tuple(item.child(key).number(axis, 0) for axis in "xyz") if key in item else default
