"""The broad phase's tree, against comparing every pair."""

import numpy as np
import pytest

from engine.physics.tree import DONE, NODE, build_tree, leaves_for, next_neighbor


@pytest.mark.parametrize("count", [1, 2, 3, 100])
def test_a_search_from_a_leaf_finds_every_other_that_a_box_meets_once(count):
    random = np.random.default_rng(count)
    lows = random.uniform(0, 10, (count, 3))
    highs, leaves = lows + random.uniform(0, 3, (count, 3)), leaves_for(count)
    nodes = np.zeros(2 * leaves, NODE)
    order = build_tree(nodes, lows, highs)
    for home in range(leaves, leaves + count):
        low = random.uniform(-3, 7, 3)  # which need not be near `home`
        high, found, leaf = low + random.uniform(2, 12, 3), [], home
        while (leaf := next_neighbor(nodes, home, leaf, tuple(low), tuple(high))) != DONE:
            found.append(nodes["item"][leaf])
        meets = (lows <= high).all(axis=1) & (highs >= low).all(axis=1)
        meets[order[home - leaves]] = False
        assert sorted(found) == np.flatnonzero(meets).tolist()
