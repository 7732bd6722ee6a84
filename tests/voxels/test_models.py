import base64
import json

import numpy as np
import pytest

from engine.ecs.transform import Transform
from engine.physics.queries import Solids
from engine.visuals.mesh import Instances
from engine.visuals.shape import ShapeConfig, unit_mesh
from engine.voxels.voxels import Voxels
from tests.support import CORPUS, needs_corpus, refusal
from tests.terrain.grounds import scene, simulate
from tests.voxels.volumes import solid_cells, volume


def triangles(**shape):
    primitive, _ = unit_mesh(ShapeConfig.parse(shape))
    return primitive.positions[primitive.indices]


def gltf(tmp_path, corners):
    data, path = np.float32(corners).tobytes(), tmp_path / "mesh.gltf"
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 1]}}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3 * len(corners), "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [
            {"byteLength": len(data), "uri": f"data:application/octet-stream;base64,{base64.b64encode(data).decode()}"}
        ],
    }
    path.write_text(json.dumps(document))
    return f"'{path}'"


BALL = triangles(sphere=1)
CUBE = triangles(box=1)


@pytest.mark.parametrize(
    "corners",
    [BALL, BALL[:, ::-1], np.concatenate([BALL, BALL * 0.5]), BALL[BALL[:, :, 1].min(axis=1) < 0.95]],
    ids=["closed", "inside out", "overlapping parts", "with a hole"],
)
def test_a_voxelised_sphere_has_the_right_volume_and_colour(tmp_path, corners):
    _, voxels = volume(f"{{model: {gltf(tmp_path, corners)}}}", "cell: 0.05")
    assert voxels.count() * 0.05**3 == pytest.approx(4 / 3 * np.pi, rel=0.012)
    assert voxels[0, 0, 0].color == (0, 0, 1)


@pytest.mark.parametrize(("solid", "count"), [(True, 8**3), (False, 8**3 - 6**3)])
def test_a_cube_on_the_borders_of_cells_is_exact(tmp_path, solid, count):
    _, voxels = volume(f"{{model: {gltf(tmp_path, CUBE)}, scale: 8, solid: {solid}}}")
    assert voxels.count() == count
    assert (solid_cells(voxels).min(), solid_cells(voxels).max()) == (-4, 3)


def test_a_surface_is_thin_and_has_no_gaps(tmp_path):
    from scipy import ndimage

    _, voxels = volume(f"{{model: {gltf(tmp_path, BALL)}, scale: 30, solid: false}}")
    assert np.abs(np.linalg.norm(solid_cells(voxels) + 0.5, axis=1) - 30).max() < 1
    air, _ = ndimage.label(~voxels.region((-32,) * 3, (32,) * 3).solid)
    assert air[0, 0, 0] != air[32, 32, 32] != 0


def test_a_model_of_too_many_cells_is_refused(tmp_path):
    problem = refusal(scene(None, v=f"voxels: {{cell: 0.005, steps: {{model: {gltf(tmp_path, BALL)}}}}}"))
    assert "limit of 20,000,000" in problem.message
    assert problem.location.line == 2


@needs_corpus
def test_a_textured_fox_keeps_its_colours():
    _, voxels = volume(f"{{model: {{file: '{CORPUS}/gltf/Fox.glb', units: 0.01}}}}", "cell: 0.02")
    region = voxels.region(*voxels.bounds)
    red, green, blue = np.median(region.colors[region.solid], axis=0)
    assert red > green + 40 > blue + 80


def test_details_stand_in_their_cells_follow_edits_and_the_entity_and_are_not_solid(tmp_path):
    materials = f"{{soil: {{}}, tuft: {{model: {gltf(tmp_path, BALL)}, color: '#00ff00'}}}}"
    steps = "[{box: [2, 2, 1], at: [0, 0, 0.5]}, {box: 99, mode: cover, material: tuft}]"
    sim = simulate(
        v=f"transform: {{position: [0, ground+5, 0]}}, voxels: {{cell: 1, materials: {materials}, steps: {steps}}}"
    )
    ((_, instances),) = sim.world.query(Instances)
    assert instances.matrices[:, :, 3].tolist() == [[-0.5, 6, 0.5], [0.5, 6, 0.5]]
    assert instances.tints.tolist() == [[0, 1, 0]] * 2
    assert sim.world.resource(Solids).raycast((0.5, 10, 0.5), (0, -1, 0)).distance == 4
    sim["v"][Voxels].carve((0.5, 6.5, 0.5), sphere=0.4)
    sim["v"][Transform].position = (10, 0, 0)
    sim.step()
    assert instances.matrices[:, :, 3].tolist() == [[9.5, 1, 0.5]]
    revision = instances.revision
    sim.step(3)
    assert instances.revision == revision
    sim.world.delete(sim["v"])
    sim.step()
    assert list(sim.world.names) == ["land"]
