import numpy as np

from engine.physics.queries import Hits, Solids
from engine.terrain.terrain import Terrain
from tests.terrain.grounds import simulate

DOWN = (0, -1, 0)
SHELF = "transform: {position: [50, 3, 0]}, terrain: {size: [10, 10]}"


def test_the_nearest_of_several_terrains_is_hit_and_named():
    sim = simulate(shelf=SHELF)
    solids = sim.world.resource(Solids)
    hits = solids.raycast([(0, 10, 0), (50, 10, 0), (50, 1, 0), (500, 10, 0)], DOWN)
    assert hits.distance.tolist() == [10, 7, 1, np.inf]
    assert hits.entity.tolist() == [sim["land"].id, sim["shelf"].id, sim["land"].id, -1]
    assert solids.ground_height([0, 50, 500], 0).tolist() == [0, 3, 0]
    assert sim["land"][Terrain].height_at(50, 0) == 0


def test_a_deleted_terrain_is_gone_and_the_others_stay_right():
    sim = simulate(shelf=SHELF, hill="terrain: {heights: [[7, 7], [7, 7]]}")
    solids = sim.world.resource(Solids)
    sim.world.delete(sim["shelf"])
    sim.step()
    assert solids.ground_height([50, 0], 0).tolist() == [0, 7]


def test_an_empty_world_has_nothing_to_hit():
    solids = simulate(None, a="").world.resource(Solids)
    assert not solids.raycast((0, 0, 0), DOWN)
    assert solids.ground_height(0, 0) == -np.inf


def test_a_buffer_is_reused_and_resized():
    solids, hits = simulate().world.resource(Solids), Hits(2)
    records = hits.records
    assert solids.raycast([(0, 1, 0), (0, 2, 0)], DOWN, out=hits).records is records
    assert solids.raycast([(0, 5, 0)] * 3, DOWN, out=hits).distance.tolist() == [5, 5, 5]
