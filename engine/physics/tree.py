"""A bounding volume hierarchy: the broad phase is one, and so is each mesh.

It is a complete binary tree in an array. Node 1 is the root, node i has the children 2i and 2i + 1, and with n leaves
those are nodes n to 2n - 1. So it needs no links, and a search needs no stack.
"""

from typing import cast

import numpy as np

from engine.core import vec
from engine.core.arrays import Floats, Ints, Record, Records, record
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec

NODE = record(low="3f8", high="3f8", item="i8")
FAR = 1e30
NO_ITEM = -1
START = cast(int, np.int64(0))
"""Where a tree begins if it has its array to itself. Numba would compile a kernel afresh for a plain `int`."""
DONE = cast(int, np.int64(0))
"""The node that a search starts from, and ends with."""


def leaves_for(count: int) -> int:
    return 1 << max(count - 1, 0).bit_length()


def build_tree(nodes: Records, lows: Floats, highs: Floats) -> Ints:
    """Fill `nodes` over those boxes, leaving the spare leaves last. Returns which box each used leaf holds."""
    leaves, order = len(nodes) // 2, _median_order((lows + highs).T, leaves_for(len(lows)))
    low, high, used = nodes["low"], nodes["high"], slice(leaves, leaves + len(order))
    low[:], high[:], nodes["item"] = FAR, -FAR, NO_ITEM
    low[used], high[used], nodes["item"][used] = lows[order], highs[order], order
    while leaves > 1:
        left, right, parents = (
            slice(leaves, 2 * leaves, 2),
            slice(leaves + 1, 2 * leaves, 2),
            slice(leaves // 2, leaves),
        )
        low[parents], high[parents] = np.minimum(low[left], low[right]), np.maximum(high[left], high[right])
        leaves //= 2
    return order


def _median_order(points: Floats, size: int) -> Ints:
    """Halves every group across its longest axis, a whole level at a time. NaN pads them, and sorts last."""
    count, order = points.shape[1], np.arange(size)
    padded = np.full((3, size), np.nan, np.float32)
    padded[:, :count] = points
    while size > 2:
        groups = order.reshape(-1, size)[: -(-count // size)]
        placed, each = padded.take(groups, axis=1), np.arange(len(groups))
        longest = (np.fmax.reduce(placed, axis=2) - np.fmin.reduce(placed, axis=2)).argmax(axis=0)
        size //= 2
        groups[:] = groups[each[:, None], placed[longest, each].argpartition(size, axis=1)]
    return np.asarray(order[order < count])


@inline
def refit(nodes: Records, leaf: int, low: Vec, high: Vec) -> None:
    """Give a leaf a new box, and its ancestors with it."""
    vec.store(nodes[leaf].low, low)
    vec.store(nodes[leaf].high, high)
    while leaf > 1:
        own, sibling, parent = nodes[leaf], nodes[leaf ^ 1], nodes[leaf >> 1]
        for axis in range(3):
            parent.low[axis] = min(own.low[axis], sibling.low[axis])
            parent.high[axis] = max(own.high[axis], sibling.high[axis])
        leaf >>= 1


@inline
def tree_over(nodes: Records, count: int) -> int:
    """Makes a tree of the `count` leaves that `nodes` starts with, in their order. Returns how many nodes it has."""
    leaves = 1
    while leaves < count:
        leaves *= 2
    for index in range(leaves - 1, -1, -1):
        if index < count:
            nodes[leaves + index] = nodes[index]
        else:
            vec.store(nodes[leaves + index].low, (FAR, FAR, FAR))
            vec.store(nodes[leaves + index].high, (-FAR, -FAR, -FAR))
    for index in range(leaves - 1, 0, -1):
        parent, left, right = nodes[index], nodes[2 * index], nodes[2 * index + 1]
        for axis in range(3):
            parent.low[axis] = min(left.low[axis], right.low[axis])
            parent.high[axis] = max(left.high[axis], right.high[axis])
    return 2 * leaves


@inline
def _after(node: int) -> int:
    """The next node, depth first, that is not under this one."""
    while node & 1:
        node >>= 1
    return node + 1 if node else DONE


@kernel
def next_leaf(nodes: Records, first: int, leaves: int, leaf: int, start: Vec, rate: Vec, pad: Vec, end: float) -> int:
    """The leaf after `leaf` that a box of half size `pad` meets, going from `start` at `rate` until `end`.

    The tree's nodes are counted from `first`.
    """
    slowness = (
        1.0 / rate[0] if rate[0] != 0.0 else FAR,
        1.0 / rate[1] if rate[1] != 0.0 else FAR,
        1.0 / rate[2] if rate[2] != 0.0 else FAR,
    )
    node = _after(leaf) if leaf != DONE else 1
    while node != DONE:
        box, enter, leave = nodes[first + node], 0.0, end
        for axis in range(3):
            low = (box.low[axis] - pad[axis] - 1e-6 - start[axis]) * slowness[axis]
            high = (box.high[axis] + pad[axis] + 1e-6 - start[axis]) * slowness[axis]
            enter = max(enter, low if slowness[axis] > 0.0 else high)
            leave = min(leave, high if slowness[axis] > 0.0 else low)
        if enter > leave:
            node = _after(node)
        elif node < leaves:
            node *= 2
        else:
            break
    return node


@inline
def next_neighbor(nodes: Records, home: int, leaf: int, low: Vec, high: Vec) -> int:
    """The leaf after `leaf` that a box meets, in a search that spreads out from the leaf `home`. Start with that.

    For a box near `home`, it takes half the steps of a search from the root. The tree has its array to itself.
    """
    node, height = leaf, 0
    while True:
        while node > 1 and (node ^ (home >> height)) & 1:  # of two siblings, the first is on the side that `home` is
            node, height = node >> 1, height + 1
        if node == 1:
            return DONE
        node ^= 1
        while _meets(nodes[node], low, high):
            if height == 0:
                return node
            height -= 1
            node = 2 * node + ((home >> height) & 1)


@inline
def _meets(box: Record, low: Vec, high: Vec) -> bool:
    across = (box.low[0] <= high[0]) & (box.high[0] >= low[0]) & (box.low[2] <= high[2]) & (box.high[2] >= low[2])
    return bool(across & (box.low[1] <= high[1]) & (box.high[1] >= low[1]))  # with one branch to mispredict
