"""The YAML of materials, shapes, the environment and quality."""

from dataclasses import fields

import numpy as np
import pytest
from pytest import approx

from engine.visuals.antialias import MODES, Antialias, resolve_weights
from engine.visuals.mesh import Instances, Level
from engine.visuals.quality import PRESETS, QualityConfig, RenderSettings, resolve_quality
from engine.visuals.shape import ShapeConfig, unit_mesh
from tests.support import DATA, refusal


def quality(**written):
    return resolve_quality(RenderSettings.parse(written), auto="medium")


@pytest.mark.parametrize(
    ("scene", "said"),
    [
        ("render: {antialias: msaa3}", "did you mean `msaa"),
        ("render: {antialias: [[0, 0.7]]}", "outside its pixel"),
        ("render: {antialias: []}", "from 1 to 256 points"),
        ("render: {filter: anisotropic32}", "anisotropic"),
        ("render: {presets: {lo: {}}}", "did you mean `low`"),
        ("render: {shadow_size: 100000}", "8192"),
        ("environment: {sun: {direction: [0, 0, 0]}}", "cannot be [0, 0, 0]"),
        ("entities: {a: {shape: {}}}", "exactly one of"),
        ("entities: {a: {shape: {box: 1, sphere: 1}}}", "exactly one of"),
        ("entities: {a: {shape: {box: [1, 0, 1]}}}", "greater than 0"),
        ("entities: {a: {shape: {capsule: {radius: 1, height: 1}}}}", "twice the `radius`"),
        ("entities: {a: {material: {texture: nothing.png}}}", "no such file"),
        ("entities: {a: {material: {layers: [{splat: red}]}}}", "splat map"),
        ("entities: {a: {material: {layers: [{slope: [40, 10]}]}}}", "[lowest, highest]"),
        ("entities: {a: {material: {texture: checker, layers: [{}]}}}", "not both"),
        ("entities: {a: {model: models/pine.glb, material: {only: nothing}}}", "unknown material `nothing`"),
    ],
)
def test_bad_settings_are_refused_at_their_place(scene, said):
    problem = refusal(scene, folder=DATA)
    assert said in str(problem) and problem.location.line == 1


def test_a_texture_is_checked_when_the_scene_loads():
    assert "not a picture" in str(refusal("entities: {a: {material: {texture: main.scene.yaml}}}", folder=DATA))


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_gives_every_key(preset):
    assert set(QualityConfig.model_fields) <= {field.name for field in fields(quality(quality=preset))}


def test_the_scene_wins_over_its_presets_and_they_over_the_built_in_ones():
    presets = {"medium": {"shadow_size": 100, "shadow_distance": 7}, "high": {"point_lights": 1}}
    chosen = quality(presets=presets, shadow_size=200)
    assert (chosen.preset, chosen.shadow_size, chosen.shadow_distance, chosen.point_lights) == ("medium", 200, 7, 8)


def test_no_tone_mapping_means_no_bloom_unless_it_is_asked_for():
    assert quality().bloom > 0 == quality(tonemap="none").bloom
    assert quality(tonemap="none", bloom=0.5).bloom == 0.5


@pytest.mark.parametrize("mode", [mode for mode in MODES if "ss" in mode])
def test_patterns_are_centred_and_filters_keep_the_light(mode):
    pattern = Antialias.of(mode).pattern
    assert len(set(pattern)) == int(mode[4:]) and np.mean(pattern, axis=0) == approx(0)
    if mode.startswith("rgss"):
        assert all(len(set(axis)) == len(pattern) for axis in zip(*pattern, strict=True))
    assert [resolve_weights(pattern, name).sum() for name in ("box", "tent", "quincunx")] == approx([1, 1, 1])


@pytest.mark.parametrize(
    ("shape", "volume"),
    [
        ({"box": [1, 2, 3]}, 6),
        ({"sphere": 2}, 32 * np.pi / 3),
        ({"cylinder": {"radius": 2, "height": 3}}, 12 * np.pi),
        ({"cone": {"radius": 2, "height": 3}}, 4 * np.pi),
        ({"capsule": {"radius": 1, "height": 5}}, 3 * np.pi + 4 * np.pi / 3),
    ],
)
def test_solids_are_closed_and_face_outward(shape, volume):
    mesh, stretch = unit_mesh(ShapeConfig.parse(shape))
    a, b, c = (mesh.positions * stretch)[mesh.indices.T]
    assert np.vecdot(a, np.cross(b, c)).sum() / 6 == approx(volume, rel=0.01)
    assert (np.vecdot(np.cross(b - a, c - a), mesh.normals[mesh.indices[:, 0]]) > 0).all()


@pytest.mark.parametrize(("matrices", "said"), [(np.eye(4), "count, 3 or 4"), ([np.eye(4) * np.nan], "finite")])
def test_instances_refuse_bad_matrices(matrices, said):
    with pytest.raises(ValueError, match=said):
        Instances([Level(())], matrices)
