import numpy as np
import pytest

from engine.core.errors import DataError, DataWarning
from engine.ecs.transform import Transform
from engine.scene.simulation import Simulation
from engine.terrain.terrain import Terrain
from engine.visuals.mesh import Mesh
from engine.voxels import drawing, store
from engine.voxels.config import VoxelsConfig
from engine.voxels.store import Volumes
from engine.voxels.voxels import Voxel, Voxels
from tests.support import refusal
from tests.terrain.grounds import grid, scene, simulate
from tests.voxels.volumes import solid_cells, volume


def test_cells_hold_what_was_set_anywhere_and_only_their_chunks_exist():
    sim, voxels = volume()
    cells = {tuple(cell) for cell in np.random.default_rng(0).integers(-16384, 16384, (200, 3)).tolist()}
    for cell in cells:
        voxels.set(cell, "red", density=0.8)
    assert all(voxels[cell] == Voxel("red", (1, 0, 0), 0.8) for cell in cells)
    assert all(voxels.region(cell, np.add(cell, 1)).solid.all() for cell in cells)
    assert voxels[0, 0, 0] == voxels[10**9, 0, 0] == Voxel()
    assert voxels.count() == len(sim.world.resource(Volumes).grids[0].slots) == 200
    for cell in cells:
        voxels.set(cell, None)
    assert not sim.world.resource(Volumes).grids[0].slots
    assert not sim["v"][Mesh].pieces


def test_neighbours_are_found_across_chunk_borders():
    _, voxels = volume("{box: 2}")
    assert {cell for cell, voxel in voxels.neighbors((0, 0, 0)).items() if voxel.solid} == {
        (-1, 0, 0),
        (0, -1, 0),
        (0, 0, -1),
    }
    around = voxels.neighbors((0, 0, 0), 26)
    assert (len(around), sum(voxel.solid for voxel in around.values())) == (26, 7)


@pytest.mark.parametrize("smooth", [False, True])
@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ("sphere: 2", 4 / 3 * np.pi * 8),
        ("sphere: 1, scale: [1, 2, 3]", 4 / 3 * np.pi * 6),
        ("box: [2, 3, 7]", 42),
        ("cylinder: {radius: 1, height: 4}", 4 * np.pi),
        ("cone: {radius: 2, height: 3}", 4 * np.pi),
        ("capsule: {radius: 1, height: 5}", 3 * np.pi + 4 / 3 * np.pi),
        (f"terrain: {grid([[0, 2], [2, 0]], (3, 4))}", 16 + 12 * 0.1),
    ],
)
def test_shapes_have_their_volumes(shape, expected, smooth):
    _, voxels = volume(f"{{{shape}, at: [1, 2, 3], rotation: [20, 30, 40]}}", f"cell: 0.1, smooth: {smooth}")
    assert voxels.count() * 0.1**3 == pytest.approx(expected, rel=0.01)


def test_a_heightmap_fills_up_to_the_surface_of_the_same_terrain():
    ground = grid(np.random.default_rng(1).uniform(1, 9, (4, 6)), (20, 12))
    _, voxels = volume(f"{{terrain: {ground}}}")
    heights = simulate(ground)["land"][Terrain].height_at(np.arange(-9.5, 10)[:, None], np.arange(-5.5, 6))
    assert (voxels.region((-10, -2, -6), (10, 12, 6)).solid.sum(axis=1) == np.rint(heights) + 1).all()


def test_steps_carve_paint_and_cover_in_order():
    _, voxels = volume(
        "{box: [8, 4, 8]}, {box: [2, 99, 2], mode: carve},"
        "{box: [99, 2, 99], at: [0, -2, 0], mode: paint, material: red},"
        "{box: 1e6, mode: cover, material: lamp, color: '#00ff00'}"
    )
    assert [voxels[3, y, 3].material for y in range(-3, 4)] == [None, "red", "rock", "rock", "rock", "lamp", None]
    assert voxels[3, 2, 3].color == (0, 1, 0)
    assert voxels.count() == 60 * 5


def test_cover_lays_one_layer_even_across_its_working_blocks():
    assert volume("{box: [80, 1, 2], at: [0, 62.5, 0]}, {box: 1e6, mode: cover}")[1].count() == 320
    assert volume("{box: [80, 64, 2], at: [0, 31, 0]}, {box: 1e6, mode: cover}")[1].count() == 160 * 65


def test_share_and_speckle_follow_the_seed():
    text = scene(None, v="voxels: {cell: 1, materials: {a: {speckle: 0.3}}, steps: {box: 20, share: 0.25}}")
    sims = [Simulation.from_yaml(text, seed=seed) for seed in (1, 1, 2)]
    assert sims[0].state_hash() == sims[1].state_hash() != sims[2].state_hash()
    assert sims[0]["v"][Voxels].count() == pytest.approx(2000, rel=0.06)
    region = sims[0]["v"][Voxels].region((-10,) * 3, (10,) * 3)
    assert np.unique(region.colors[region.solid]) == pytest.approx([178.5, 204, 229.5, 255], abs=0.5)


def test_edits_are_in_world_space_and_in_the_hash():
    sim, voxels = volume("{box: 20}", "cell: 0.5", "{position: [100, 0, 0], rotation: [0, 90, 0], scale: 2}")
    whole, before = voxels.count(), sim.state_hash()
    voxels.carve((110, 0, 0), box=[2, 4, 6])
    assert whole - voxels.count() == 48
    assert sim.state_hash() != before
    assert voxels.cell_at((110.5, 0.5, -0.5)).tolist() == [0, 0, 10]
    assert np.allclose(voxels.center_of((0, 0, 10)), (110.5, 0.5, -0.5))
    assert not voxels[0, 0, 10].solid
    voxels.fill((110, 0, 0), box=[2, 4, 6])
    assert sim.state_hash() == before
    voxels.paint((110, 0, 0), sphere=2, material="red")
    assert voxels[0, 0, 10].material == "red"


def test_volumes_keep_apart_and_a_deleted_one_leaves_nothing():
    sim = simulate(None, a="voxels: {cell: 1, steps: {box: 40}}", b="voxels: {cell: 1, steps: {box: 2}}")
    voxels, row = sim["a"][Voxels], sim["a"][Voxels].row
    assert len(solid_cells(sim["b"][Voxels])) == 8
    sim.world.delete(sim["a"])
    sim.step()
    with pytest.raises(RuntimeError, match="removed"):
        voxels.set((0, 0, 0), "plain")
    entity = sim.world.create()
    entity.add(Transform(entity))
    fresh = entity.add(Voxels(entity, VoxelsConfig.parse({})))
    assert fresh.row == row
    assert not fresh.region((-20,) * 3, (20,) * 3).solid.any()
    fresh.set((3, 3, 3), "plain")
    assert fresh.count() == 1


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("steps: {sphere: 1000}", "limit is 134,217,728"),
        ("steps: {sphere: 1e12, scale: 1e12}", "limit of 16,384 cells"),
        ("steps: {box: 1, at: [5000, 0, 0]}", "limit of 16,384 cells"),
        ("steps: {box: 1, material: rok}, materials: {rock: {}}", "did you mean `rock`"),
        ("steps: {box: 1, sphere: 1}", "exactly one"),
        ("steps: {box: [1, 0, 1]}", "every size"),
        ("steps: {terrain: {}}", "flat terrain"),
        ("steps: {box: 1, solid: false}", "only to a `model`"),
        ("steps: [nowhere.vox]", "no such file"),
        ("cell: 0", "`cell`"),
        (f"materials: {{{', '.join(f'm{i}: {{}}' for i in range(255))}}}", "254"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_voxels_are_refused_with_their_line(written, words):
    problem = refusal(scene(None, v=f"voxels: {{{written}}}"))
    assert words in str(problem)
    assert problem.location.line == 2


@pytest.mark.parametrize(("module", "limit"), [(store, "MAX_CHUNKS"), (drawing, "MAX_TRIANGLES")])
def test_the_limits_on_memory_are_located(monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 7)
    problem = refusal(scene(None, v="voxels: {steps: {box: 1}}"))
    assert "limit of 7" in problem.message
    assert problem.location.line == 2


def test_bad_edits_are_refused_and_change_nothing():
    sim, voxels = volume("{box: 2}")
    before = sim.state_hash()
    for edit in (
        lambda: voxels.carve((np.nan, 0, 0), sphere=1),
        lambda: voxels.carve((0, 0, 0), sphear=1),
        lambda: voxels.fill((0, 0, 0), sphere=1e5),
        lambda: voxels.set((16384, 0, 0), "rock"),
        lambda: voxels.region((-9999,) * 3, (9999,) * 3),
    ):
        with pytest.raises(DataError):
            edit()
    assert sim.state_hash() == before


def test_steps_that_leave_nothing_are_warned_of():
    with pytest.warns(DataWarning, match="no voxels"):
        volume("{sphere: 0.1}")
