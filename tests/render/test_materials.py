"""A material that changes in play is drawn as one that was written so."""

import numpy as np
import pytest
from pytest import approx

from engine import DataError, Material
from engine.render.objects import live_objects
from engine.testing import screenshot
from engine.visuals.material import Materials
from engine.visuals.material_config import MaterialConfig
from tests.assets.documents import Document
from tests.graphics import middle, needs_gl, png, scene, wall

pytestmark = needs_gl

DARK = {"sun": {"intensity": 0}, "ambient": 0}
CHANGES = {
    "color": "#ff000080",
    "glow": 0.5,
    "emissive": "#004000",
    "metallic": 1,
    "roughness": 0.2,
    "texture": "checker",
    "metallic_roughness_map": "noise.png",
    "normal_map": "checker",
    "normal_strength": 0,
    "occlusion_map": "noise.png",
    "emissive_map": "noise.png",
    "tiling": 3,
    "offset": [0.3, 0],
    "rotation": 40,
    "filter": "nearest",
    "wrap": "clamp",
    "lod_bias": 5,
    "alpha": "blend",
    "alpha_cutoff": 0.1,
    "two_sided": True,
    "unlit": True,
    "casts_shadows": False,
}


def test_every_key_is_an_attribute():
    assert all(hasattr(Material, key) for key in MaterialConfig.model_fields)
    assert MaterialConfig.model_fields.keys() - CHANGES.keys() == {"only", "layers", "splat", "shader", "uniforms"}


@pytest.mark.filterwarnings("ignore:.*does nothing on a surface that is unlit")
def test_each_key_assigned_in_play_is_drawn_hashed_and_saved(tmp_path):
    png(tmp_path, np.random.default_rng(0).integers(256, size=(8, 8, 4)), "noise.png")
    start = {"texture": "noise.png", "normal_map": "noise.png", "alpha": "mask", "tiling": 1.5}

    def built(material):
        ball = {"transform": {"position": [0, 0, -2]}, "shape": {"sphere": 1}, "material": material}
        sun = {"sun": {"direction": [0.5, -0.3, -1]}}
        return scene({"it": ball, "back": wall({}, -4, (9, 9))}, {"shadow_cascades": 1}, sun, tmp_path)

    before = screenshot(built(start), (40, 40))
    for key, value in CHANGES.items():
        sim = built(start)
        screenshot(sim, (40, 40))
        unchanged = sim.state_hash()
        setattr(sim["it"][Material], key, value)
        after, changed = screenshot(sim, (40, 40)), sim.state_hash()
        assert changed != unchanged and not np.array_equal(after, before), key
        assert np.array_equal(after, screenshot(built(start | {key: value}), (40, 40))), key
        sim.restore(sim.save(tmp_path / "a.save.json"))
        assert sim.state_hash() == changed and np.array_equal(after, screenshot(sim, (40, 40))), key


def test_an_alpha_assigned_in_play_blends_and_stops_blending():
    sim = scene({"it": wall({"unlit": True}), "back": wall({"unlit": True, "color": "#0000ff"}, -2, (9, 9))})
    for alpha in (1, 0.25, 0, 1):
        sim["it"][Material].color = (1, 0, 0, alpha)
        assert middle(sim) == approx((alpha, 0, 1 - alpha), abs=0.01)


@pytest.mark.parametrize("quality", ["low", "high"])
@pytest.mark.parametrize(
    "surface",
    [
        {"shape": {"box": [9, 0.1, 9]}},
        {"terrain": {"size": [9, 9]}},
        {"scatter": {"shape": {"box": [9, 0.1, 9]}, "count": 1, "area": [0.1, 0.1], "variation": 0}},
    ],
)
def test_with_nothing_emissive_a_surface_glows_in_its_own_colour(surface, quality):
    camera = {"camera": {}, "transform": {"position": [0, 2, 0], "rotation": [-90, 0, 0]}}
    it = surface | {"material": {"color": [1, 0, 1], "glow": 0.5}}
    sim = scene({"it": it, "camera": camera}, {"quality": quality, "bloom": 0}, DARK)
    material = sim["it"][Material]
    assert middle(sim) == approx((0.5, 0, 0.5), abs=0.01)
    material.emissive = "#00ff00"
    assert middle(sim) == approx((0, 0.5, 0), abs=0.01)
    material.change(emissive=None, glow=None)
    assert material.glow == 0 and middle(sim) == approx((0, 0, 0), abs=0.01)


def test_glow_brightens_only_the_windows_of_a_house(tmp_path):
    file = Document(materials=[{"name": "wall"}, {"name": "window", "emissiveFactor": [0.25, 0, 0]}])
    for material, x in enumerate((-1, 1)):
        file.add("nodes", mesh=file.mesh([[x - 1, -2, -2], [x + 1, -2, -2], [x, 2, -2]], material=material))
    (tmp_path / "house.glb").write_bytes(file.glb())
    sim = scene({"it": {"model": "house.glb", "material": {}}}, environment=DARK, folder=tmp_path)
    assert sim["it"][Material].glow == 1
    sim["it"][Material].glow = 4
    assert screenshot(sim, (8, 8))[5, [2, 6]].tolist() == [[0, 0, 0], [255, 0, 0]]


def test_a_tweened_key_leaves_nothing_behind_and_a_refused_one_changes_nothing():
    sim, counts = scene({"it": wall({"texture": "checker"})}), set()
    material = sim["it"][Material]
    for step in range(5):
        material.offset = (step / 9, 0)
        screenshot(sim, (8, 8))
        counts.add(sum(live_objects.values()))
    assert len(counts) == 1 and len(sim.world.resource(Materials).styles) == 1
    with pytest.raises(DataError, match="`roughness` should be"):
        material.roughness = 2
    assert material.roughness == 1
