"""The exact nearest frame. A block is passed over if even its bounding box is further than the best so far.

A box's distance adds up smaller terms in the same order as a frame's cost, so rounding cannot make it the larger.
"""

import math
from typing import NamedTuple

import numpy as np

from engine.animation.evaluator.tables import NONE
from engine.animation.matching.tables import FEATURES, Index
from engine.core.arrays import Floats, Ints
from engine.core.kernel import inline, kernel

LANES = 64
_ZERO = np.float32(0)


class Found(NamedTuple):
    frame: int
    cost: float


def build_index(scaled: Floats, frames_by_tags: dict[int, Ints]) -> Index:
    """`scaled` is [frames, features]. Each set of tags has blocks of its own."""
    blocks: list[Ints] = []
    kinds = []
    for tags, frames in frames_by_tags.items():
        first = len(blocks)
        blocks += _split(scaled, frames)
        kinds.append((tags, first, len(blocks)))
    members = np.array([np.resize(block, LANES) for block in blocks], np.int64)
    features = np.ascontiguousarray(scaled[members].swapaxes(1, 2), np.float32)
    lows, highs = (np.ascontiguousarray(extreme(features, axis=2).T) for extreme in (np.min, np.max))
    return Index(features, members, lows, highs, np.array(kinds, np.int64))


def _split(scaled: Floats, frames: Ints) -> list[Ints]:
    """As a k-d tree does, along the feature that varies most."""
    if len(frames) <= LANES:
        return [frames]
    ordered = frames[np.argsort(scaled[frames, scaled[frames].var(axis=0).argmax()], kind="stable")]
    middle = math.ceil(len(frames) / LANES / 2) * LANES
    return _split(scaled, ordered[:middle]) + _split(scaled, ordered[middle:])


def scratch_size(index: Index) -> int:
    return FEATURES + LANES + len(index.blocks)


@kernel
def nearest(index: Index, kind: int, skipped: tuple[int, int], scratch: Floats) -> Found:
    """To the scaled query at the start of `scratch`, leaving out the frames from `skipped[0]` to `skipped[1]`.

    Of equals it is the earliest, and `NONE` if there is none.
    """
    first, end = index.kinds[kind, 1], index.kinds[kind, 2]
    query, costs, bounds = scratch[:FEATURES], scratch[FEATURES:], scratch[FEATURES + LANES :]
    count = end - first
    for block in range(count):
        bounds[block] = _ZERO
    for feature in range(FEATURES):
        value, lows, highs = query[feature], index.lows[feature, first:], index.highs[feature, first:]
        for block in range(count):
            gap = value - min(max(value, lows[block]), highs[block])
            bounds[block] += gap * gap
    likeliest = 0
    for block in range(count):
        likeliest = block if bounds[block] < bounds[likeliest] else likeliest
    best = _best_in(index, first + likeliest, query, skipped, costs, Found(NONE, math.inf))
    for block in range(count):
        if bounds[block] <= best.cost and block != likeliest:
            best = _best_in(index, first + block, query, skipped, costs, best)
    return best


@inline
def _best_in(index: Index, block: int, query: Floats, skipped: tuple[int, int], costs: Floats, best: Found) -> Found:
    lanes = index.blocks.shape[2]
    for lane in range(lanes):
        costs[lane] = _ZERO
    for feature in range(0, FEATURES, 3):  # three at a time, for a third of the loads and stores of `costs`
        x, y, z = query[feature], query[feature + 1], query[feature + 2]
        xs, ys, zs = index.blocks[block, feature], index.blocks[block, feature + 1], index.blocks[block, feature + 2]
        for lane in range(lanes):
            a, b, c = xs[lane] - x, ys[lane] - y, zs[lane] - z
            costs[lane] = costs[lane] + a * a + b * b + c * c
    for lane in range(lanes):
        if costs[lane] <= best.cost:
            frame = index.frames[block, lane]
            if not skipped[0] <= frame <= skipped[1] and (costs[lane] < best.cost or frame < best.frame):
                best = Found(frame, np.float64(costs[lane]))
    return best
