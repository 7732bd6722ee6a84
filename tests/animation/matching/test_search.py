"""The search agrees with brute force, and a crowd takes turns at it."""

import numpy as np
import pytest

from engine import Animator
from engine.animation.matching import tables
from engine.animation.matching.search import build_index, nearest, scratch_size
from tests.animation.matching.sticks import HERO, TAKES, matched, stick_moves


@pytest.mark.parametrize("count", [1, 63, 64, 65, 3000])
def test_the_nearest_frame_is_that_of_brute_force(count):
    random = np.random.default_rng(count)
    # Whole numbers add up exactly in any order, and give many ties.
    frames = random.integers(-1, 2, (count, tables.FEATURES)).cumsum(axis=0).astype(np.float32)
    frames[count // 2 :: 7] = frames[0]
    kinds = {tags: own for tags in range(2) if len(own := np.arange(tags, count, 2))}
    index = build_index(frames, kinds)
    scratch = np.zeros(scratch_size(index), np.float32)
    for _ in range(100):
        near, kind = int(random.integers(count)), int(random.integers(len(kinds)))
        scratch[: tables.FEATURES] = query = frames[near] + random.integers(-9, 10, tables.FEATURES) * random.integers(
            2
        )
        allowed = kinds[kind][np.abs(kinds[kind] - near - 3) > 2]
        costs = ((frames[allowed] - query) ** 2).sum(axis=1)
        assert nearest(index, kind, (near + 1, near + 5), scratch) == (allowed[costs.argmin()], costs.min())


def test_in_play_each_jump_is_to_the_cheapest_frame_that_is_not_near_the_present_one():
    sim = matched()
    animator, jumps = sim["hero"][Animator], 0
    crowd = animator.rows
    (node,) = crowd.program.match_nodes.values()
    library, own = node.database.library, node.values(crowd, animator.row)
    for ticks, actions in stick_moves(3, 10):
        sim.input.hold(**actions)
        for _ in range(ticks):
            sim.step()
            if own[tables.JUMP]:
                targets = np.unique(library.index.frames)
                costs = (((library.features - own[tables.QUERY : tables.WANTED]) * library.scales) ** 2).sum(axis=1)
                far = targets[np.abs(targets - node.frame(crowd, animator.row)) > 12]
                assert costs[int(own[tables.CHOSEN])] <= costs[far].min() * (1 + 1e-5)
                jumps += 1
    assert jumps > 10


def test_a_crowd_spreads_its_searches_over_the_ticks():
    walker = {"model": str(HERO), "character": {}, "animator": {"graph": {"root": {"match": str(TAKES)}}}}
    sim = matched(others={f"w{n}": walker | {"transform": {"position": [2 * n + 2, 0, 0]}} for n in range(59)})
    sim.step(5)
    counts = [sim.step() or sim["w0"][Animator].rows.searches for _ in range(30)]
    assert sum(counts) == pytest.approx(60 * 5, rel=0.05) and max(counts) <= 13
