import numpy as np
import pytest
from scipy.sparse import coo_array, csgraph

from engine.core.groups import connected


@pytest.mark.parametrize("edges", [0, 100, 300, 2000])
def test_each_node_gets_the_lowest_of_its_component_as_scipy_finds_them(edges):
    starts, ends = np.random.default_rng(edges).integers(500, size=(2, edges))
    labels = csgraph.connected_components(coo_array((np.ones(edges), (starts, ends)), (500, 500)), directed=False)[1]
    assert connected(starts, ends, 500).tolist() == np.unique(labels, return_index=True)[1][labels].tolist()


def test_a_long_shuffled_chain_is_one_component():
    chain = np.random.default_rng(0).permutation(50_000)
    assert not connected(chain[1:], chain[:-1], len(chain)).any()
