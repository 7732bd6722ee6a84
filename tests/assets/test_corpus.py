"""Every third-party file against reference values that were computed by other programs."""

import json

import numpy as np
import pytest

from engine.assets.heightmap import load_heightmap
from engine.assets.loading import load_model
from engine.assets.rig import rig_of
from tests.support import CORPUS, needs_corpus

pytestmark = needs_corpus

REFERENCES = [json.loads(path.read_text("utf-8")) for path in sorted(CORPUS.glob("expected*/*.json"))]


def each(kind):
    chosen = [reference for reference in REFERENCES if reference["kind"] == kind]
    return pytest.mark.parametrize("expected", chosen, ids=[reference["file"] for reference in chosen])


def assert_near(found, wanted, expected):
    np.testing.assert_allclose(found, wanted, rtol=0, atol=1e-4 * expected["size"])


def test_no_reference_is_left_out():
    assert len(REFERENCES) >= 82
    assert {reference["kind"] for reference in REFERENCES} == {"gltf", "fbx", "bvh", "heightmap"}


@each("gltf")
def test_gltf(expected):
    model = load_model(CORPUS / expected["file"])
    assert [clip.name for clip in model.clips] == [clip["name"] or "" for clip in expected["animations"]]
    assert [clip.duration for clip in model.clips] == pytest.approx(
        [c["duration"] for c in expected["animations"]], abs=1e-5
    )
    assert sum(len(part.primitives) for part in model.parts) == len(expected["primitives"])
    poses = [(model.pose(), expected["rest"])]
    poses += [(model.pose(sample["animation"], sample["time"]), sample) for sample in expected["samples"]]
    if morphed := expected.get("morphed"):
        poses.append((model.pose(morphs=morphed["weights"]), morphed))
    for pose, wanted in poses:
        assert_near([pose.position(node) for node in expected["nodes"]], wanted["nodes"], expected)
        meshes = [pose.vertices(primitive["node"], primitive["primitive"]) for primitive in expected["primitives"]]
        for vertices, primitive, points in zip(meshes, expected["primitives"], wanted["vertices"], strict=True):
            assert len(vertices) == primitive["vertex_count"]
            assert_near(vertices[primitive["vertices"]], points, expected)
        assert_near([np.vstack(meshes).min(axis=0), np.vstack(meshes).max(axis=0)], wanted["bbox"], expected)


@each("bvh")
def test_bvh(expected):
    model = load_model(CORPUS / expected["file"])
    assert [model.find_node(name) for name in expected["joint_names"]] == [
        model.find_node(index) for index in range(len(expected["joint_names"]))
    ]
    assert model.clips[0].duration == pytest.approx((expected["frames"] - 1) * expected["frame_time"])
    poses = [(model.pose(0, sample["frame"] * expected["frame_time"]), sample) for sample in expected["samples"]]
    for pose, wanted in [(model.pose(), expected["rest"]), *poses]:
        points = wanted["joints"] + wanted["end_sites"]
        assert_near([pose.position(index) for index in range(len(points))], points, expected)


@each("fbx")
def test_fbx(expected):
    model, tolerance = load_model(CORPUS / expected["file"]), 1e-4 * expected["size"]
    assert model.convention.units == pytest.approx(expected["unit_metres"])
    for sample in expected["samples"]:
        pose = model.pose(sample["clip"], sample["time"])
        np.testing.assert_allclose([pose.position(name) for name in expected["nodes"]], sample["nodes"], 0, tolerance)
        for name, box in sample["boxes"].items():
            np.testing.assert_allclose(pose.bounds(name), box, 0, tolerance)


def test_a_figure_that_is_stood_up_plays_its_own_clips_as_before():
    rig = rig_of(model := load_model(CORPUS / "fbx" / "maya_kenney_character_7700_binary.fbx"))
    assert np.ptp(rig.rest_matrices[[rig.roles["left_foot"], rig.roles["right_foot"]], 1, 3]) < 1e-3
    np.testing.assert_allclose(rig.model.pose(0, 0.4).matrices, model.pose(0, 0.4).matrices, 1e-4, 1e-2)


@each("heightmap")
def test_heightmap(expected):
    samples = load_heightmap(CORPUS / expected["file"]).samples
    assert (samples.shape, samples.dtype.name) == ((expected["height"], expected["width"]), expected["dtype"])
    assert len(np.unique(samples)) == expected["distinct"]
    found = [
        samples.min(),
        samples.max(),
        samples.mean(dtype=float),
        *(samples[r, c] for r, c, _ in expected["samples"]),
    ]
    wanted = [expected["min"], expected["max"], expected["mean"], *(value for _, _, value in expected["samples"])]
    np.testing.assert_allclose(found, wanted, rtol=0, atol=1e-4 * (expected["max"] - expected["min"]))
