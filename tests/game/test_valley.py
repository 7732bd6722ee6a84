"""The level, as a graph of its samples: it cannot be left, has no pits, and no task can be walked round."""

from itertools import pairwise, product

import numpy as np
import pytest
from PIL import Image
from scipy.sparse import coo_array
from scipy.sparse.csgraph import breadth_first_order

from tests.support import DATA
from tools.art.valley import plan

with Image.open(DATA / "terrain/valley.png") as image:
    METRES = np.asarray(image) / 65535 * plan.HEIGHT
SIDE = len(METRES)
X, Z = plan.grid(SIDE)
SLOPE = np.degrees(np.arctan(np.hypot(*np.gradient(METRES))))


def sample(site):
    return round(site.at[1] + plan.SIZE / 2) * SIDE + round(site.at[0] + plan.SIZE / 2)


def moves(reach, allowed):
    """Edges between samples up to `reach` apart, where `allowed(start, end, rise, run)`."""
    starts = np.arange(SIDE * SIDE).reshape(SIDE, SIDE)[reach:-reach, reach:-reach].ravel()
    edges = []
    for down, across in product(range(-reach, reach + 1), repeat=2):
        if 0 < (run := np.hypot(down, across)) < reach + 0.5:
            ends = starts + down * SIDE + across
            kept = allowed(starts, ends, METRES.flat[ends] - METRES.flat[starts], run)
            edges.append((starts[kept], ends[kept]))
    starts, ends = np.hstack(edges)
    return coo_array((np.ones(len(starts), bool), (starts, ends)), shape=(SIDE * SIDE,) * 2).tocsr()


def reached(graph, *sites):
    found = np.zeros(SIDE * SIDE, bool)
    for site in sites:
        found[breadth_first_order(graph, sample(site), return_predecessors=False)] = True
    return found.reshape(SIDE, SIDE)


def leaps(blocked=False):
    """More than the hero can do: 3 m jumps that rise 1.5 m between slopes of 48 degrees, and any way down."""
    footing, free = (SLOPE < 48).ravel(), ~np.broadcast_to(blocked, METRES.shape).ravel()
    return moves(
        3, lambda a, b, rise, run: free[b] & ((footing[a] & footing[b] & (rise < 1.5)) | ((run < 2) & (rise < 0)))
    )


@pytest.fixture(scope="module")
def anywhere():
    return reached(leaps(), plan.GREEN, plan.CRAG)


def test_no_way_leads_out(anywhere):
    assert np.abs([X[anywhere], Z[anywhere]]).max() < 172
    assert METRES[anywhere].max() < 28


def test_a_plain_walk_leads_home_from_anywhere(anywhere):
    walks = moves(1, lambda a, b, rise, run: rise < 0.8 * run)
    assert reached(walks.T, plan.GREEN)[anywhere].all()


def test_the_shelf_is_reached_only_by_the_gully_and_the_crag_only_by_its_wall():
    rockfall = (np.abs(X - plan.GULLY_MOUTH.at[0]) < 6) & (np.abs(Z + 76) < 3)
    found = reached(leaps(rockfall), plan.GREEN)
    assert [found.flat[sample(site)] for site in plan.BEACONS] == [True, True, False, False, True]
    assert reached(leaps(), plan.GREEN).flat[sample(plan.SHELF)]


def test_the_lake_can_be_waded_and_cuts_the_island_off():
    assert plan.WATER - METRES.min() < 0.9
    assert not reached(leaps(METRES < plan.WATER), plan.GREEN).flat[sample(plan.ISLAND)]


@pytest.mark.parametrize(
    ("here", "there"), list(pairwise((plan.GREEN, *plan.BEACONS[:4], *plan.FIRES[3:], plan.GREEN)))
)
def test_the_ground_hides_no_goal_from_the_one_before(here, there):
    eye, fire = (np.array([*site.at, site.level + 4]) for site in (here, there))
    x, z, y = np.linspace(eye, fire, 400).T
    assert (METRES[np.round(z + plan.SIZE / 2).astype(int), np.round(x + plan.SIZE / 2).astype(int)] < y).all()
