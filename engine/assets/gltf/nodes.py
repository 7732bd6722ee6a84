"""glTF's nodes, put into depth-first order."""

import numpy as np

from engine.assets import limits
from engine.assets.clip import unit_rotations
from engine.assets.gltf.accessors import Accessors
from engine.assets.gltf.document import Item
from engine.assets.skeleton import Skeleton
from engine.core import rotations
from engine.core.arrays import Bools, Floats

VISIBILITY_EXTENSION, INSTANCING_EXTENSION = "KHR_node_visibility", "EXT_mesh_gpu_instancing"

_AT_REST = {"TRANSLATION": (0.0, 0.0, 0.0), "ROTATION": (0.0, 0.0, 0.0, 1.0), "SCALE": (1.0, 1.0, 1.0)}
_IDENTITY = tuple(np.eye(4).ravel().tolist())


def read_skeleton(root: Item) -> Skeleton:
    limits.check_limit("nodes", len(root.array("nodes")), limits.MAX_NODES, root.path)
    nodes = root.children("nodes")
    if not nodes:
        raise root.error("the file has no nodes, so there is nothing to show or animate")
    order, parents = _depth_first(nodes)
    items = [nodes[index] for index in order]
    translations = np.array([item.numbers("translation", (0, 0, 0)) for item in items])
    turns = unit_rotations(np.array([item.numbers("rotation", (0, 0, 0, 1)) for item in items]))
    scales = np.array([item.numbers("scale", (1, 1, 1)) for item in items])
    if given := [node for node, item in enumerate(items) if item.numbers("matrix", _IDENTITY) != _IDENTITY]:
        columns = np.reshape([items[node].numbers("matrix", _IDENTITY) for node in given], (-1, 4, 4))
        translations[given], turns[given], scales[given] = rotations.decompose(columns.swapaxes(1, 2))
    names = tuple(item.text("name") for item in items)
    skeleton = Skeleton(names, np.array(parents), translations, turns, scales, np.array(order))
    limits.check_skeleton(skeleton, root.path)
    return skeleton


def in_default_scene(root: Item, skeleton: Skeleton) -> Bools:
    """For each node of the skeleton. A file with no scenes shows everything."""
    scenes, count = root.children("scenes"), len(skeleton.names)
    if not scenes:
        return np.ones(count, bool)
    shown = np.isin(skeleton.file_indices, scenes[root.index("scene", len(scenes), 0)].indices("nodes", count))
    return skeleton.with_descendants(shown)


def is_hidden(root: Item, skeleton: Skeleton) -> Bools:
    """For each node of the skeleton."""
    says = [
        node.extension(VISIBILITY_EXTENSION).values if "extensions" in node else {} for node in root.children("nodes")
    ]
    return skeleton.with_descendants(np.array([each.get("visible") is False for each in says])[skeleton.file_indices])


def read_instances(node: Item, accessors: Accessors) -> Floats | None:
    """[count, 4, 4] in the node's space, if it shows its mesh many times."""
    attributes = node.extension(INSTANCING_EXTENSION).child("attributes")
    given = {
        key: accessors.floats(attributes, key, (len(rest),)) for key, rest in _AT_REST.items() if key in attributes
    }
    if not given:
        return None
    if len({len(values) for values in given.values()}) > 1:
        raise attributes.error("they differ in their counts")
    accessors.container.spend(256 * len(next(iter(given.values()))))
    translations, turns, scales = (given.get(key, np.array(rest)) for key, rest in _AT_REST.items())
    return rotations.compose(translations, unit_rotations(turns), scales)


def _depth_first(nodes: list[Item]) -> tuple[list[int], list[int]]:
    """The file's indices in the new order, and each one's parent in that order."""
    children = [node.indices("children", len(nodes)) for node in nodes]
    roots = set(range(len(nodes)))
    for node, below in zip(nodes, children, strict=True):
        for child in below:
            if child not in roots:
                raise node.error(f"its child {child} already has a parent; nodes form a tree, with no cycle or sharing")
            roots.remove(child)
    order: list[int] = []
    parents = []
    waiting = [(index, -1) for index in sorted(roots, reverse=True)]
    while waiting:
        index, parent = waiting.pop()
        waiting += [(child, len(order)) for child in reversed(children[index])]
        order.append(index)
        parents.append(parent)
    if stranded := set(range(len(nodes))).difference(order):
        raise nodes[min(stranded)].error("its parents form a cycle")
    return order, parents
