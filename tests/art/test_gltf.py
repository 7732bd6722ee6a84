"""What the writer writes, the engine's reader must read."""

import json
import struct
from dataclasses import replace

import numpy as np
from numpy.testing import assert_allclose

from engine.core import rotations
from tools.art.gltf import Clip, Material, Part, Skeleton, encode
from tools.art.mesh import Mesh

TRIANGLE = Mesh.of([(0, 0, 0), (1, 1, 0), (0, 2, 0)], [(0, 1, 2)], (0.2, 0.4, 0.6))
ARM = Skeleton({"base": None, "tip": "base"}, {"base": np.zeros(3), "tip": np.array([0.0, 1, 0])})


def document(glb):
    return json.loads(glb[20 : 20 + struct.unpack_from("<I", glb, 12)[0]])


def test_a_plain_mesh_keeps_its_points_normals_and_colours(reloaded):
    (primitive,) = reloaded(encode([Part("leaf", TRIANGLE)])).parts[0].primitives
    assert_allclose(primitive.positions, TRIANGLE.positions)
    assert_allclose(primitive.normals, [(0, 0, 1)] * 3, atol=1e-6)
    assert_allclose(primitive.colors, [(0.2, 0.4, 0.6, 1)] * 3, atol=1e-4)


def test_a_clip_bends_the_skin_about_its_joint(reloaded):
    mesh = TRIANGLE.bound({"base": np.array([3.0, 0, 0]), "tip": np.array([0.0, 2, 1])})
    bend = Clip("bend", np.array([0.0, 2]), {"tip": rotations.about((0, 0, 1), [0, np.pi / 2])})
    posed = reloaded(encode([Part("leaf", mesh)], ARM, [bend])).pose("bend", 2).vertices("leaf")
    assert_allclose(posed, [(0, 0, 0), (0, 2, 0), (-1, 1, 0)], atol=1e-4)


def test_morphs_are_named_and_store_only_what_moves(reloaded):
    poke = np.zeros((3, 2, 3))
    poke[1, 0] = 0, 0, 0.5
    glb = encode([Part("leaf", replace(TRIANGLE, morphs={"still": 0 * poke, "poke": poke}))])
    assert [accessor["sparse"]["count"] for accessor in document(glb)["accessors"] if "sparse" in accessor] == [1]
    assert_allclose(reloaded(glb).pose(morphs={"poke": 0.5, "still": 1}).vertices("leaf")[:, 2], (0, 0.25, 0))


def test_a_channel_that_never_moves_takes_two_keys(reloaded):
    clip = Clip("hold", np.linspace(0, 3, 50), translations={"tip": np.tile((0.0, 4, 0), (50, 1))})
    (channel,) = reloaded(encode([Part("leaf", TRIANGLE.bound("tip"))], ARM, [clip])).clips[0].channels
    assert_allclose(channel.times, (0, 3))


def test_equal_materials_are_shared_and_everything_is_aligned():
    glow = Material("glow", emissive=(1, 0.5, 0))
    glb = encode([Part("a", TRIANGLE), Part("b", TRIANGLE, glow), Part("c", TRIANGLE)])
    assert [material["name"] for material in document(glb)["materials"]] == ["matte", "glow"]
    assert all(view["byteOffset"] % 4 == 0 for view in document(glb)["bufferViews"])
    assert struct.unpack_from("<I", glb, 8)[0] == len(glb)
