from engine.physics.queries import Solids
from engine.scene.simulation import Simulation
from engine.voxels.voxels import Voxels
from tests.support import DATA


def test_the_example_has_a_pond_where_its_steps_put_one():
    sim = Simulation.load(DATA / "examples" / "voxels.scene.yaml")
    voxels, hit = sim["island"][Voxels], sim.world.resource(Solids).raycast((2, 20, 2.8), (0, -1, 0))
    assert hit.distance == 20
    assert voxels[voxels.cell_at(hit.point - 0.01 * hit.normal)].material == "water"
