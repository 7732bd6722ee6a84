"""The order of blended parts, figures that fade, and glass."""

import numpy as np
import pytest
from pytest import approx

from engine import Material
from engine.app.offscreen import studio
from engine.render.meshes.geometry import MAX_SORTED_PARTS
from engine.testing import screenshot
from tests.assets.documents import Document, encoded
from tests.graphics import light, middle, needs_gl, scene, wall
from tests.support import DATA

pytestmark = needs_gl

SQUARE = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, -1, 0), (1, 1, 0), (-1, 1, 0)]
DARK = {"sun": {"intensity": 0}, "ambient": 0}
RED, GREEN, BLUE = np.eye(3)


def flat(color, alpha=0.5, mode="BLEND", **keys):
    pbr = {"baseColorFactor": [*color, alpha]}
    return {"pbrMetallicRoughness": pbr, "alphaMode": mode, "extensions": {"KHR_materials_unlit": {}}} | keys


def cards(materials, placed):
    """`placed` has the material, z and vertex colour of each."""
    document = Document(materials=materials, scenes=[{"nodes": list(range(len(placed)))}])
    for material, z, color in placed:
        attributes = {"COLOR_0": document.accessor([color] * 6), "TEXCOORD_0": document.accessor(np.zeros((6, 2)))}
        document.add("nodes", mesh=document.mesh(SQUARE, attributes, material=material), translation=[0, 0, z])
    return document


def model(document, folder, **components):
    return {"model": str(document.save(folder / "cards.glb"))} | components


@pytest.mark.parametrize(
    "placed", [[(0, -2, RED), (1, -4, BLUE)], [(0, -2, RED), (0, -4, BLUE)], [(1, -4, BLUE), (0, -2, RED)]]
)
def test_the_parts_of_a_model_are_sorted_among_themselves_and_other_entities(tmp_path, placed):
    between = wall({"color": [0, 1, 0, 0.5], "unlit": True}, z=-3)
    sim = scene({"it": model(cards([flat((1, 1, 1))] * 2, placed), tmp_path), "between": between})
    assert middle(sim) == approx((0.5, 0.25, 0.125), abs=0.01)


def test_parts_are_sorted_as_they_are_posed(tmp_path):
    document = cards([flat((1, 1, 1))], [(0, -2, RED), (0, -3, BLUE)])
    document.animate([0, 1], {(0, "translation"): [[0, 0, -4]] * 2}, "back")
    sim = scene({"it": model(document, tmp_path, animator={"graph": {"root": "back"}})})
    sim.step(2)
    assert middle(sim) == approx((0.25, 0, 0.5), abs=0.01)


def test_a_great_many_panes_share_draws(tmp_path):
    document = cards([flat((1, 1, 1), 0.01)], [(0, -2 - i / 100, RED) for i in range(100)])
    assert middle(scene({"it": model(document, tmp_path)}))[0] == approx(1 - 0.99**100, abs=0.02)
    assert studio().renderer.gpu.draw_calls["blended"] == MAX_SORTED_PARTS


@pytest.mark.parametrize(
    ("near", "far", "shown"),
    [
        ({}, {}, (0.5, 0, 0.25)),
        ({"renderQueueOffsetNumber": -1}, {}, (0.25, 0, 0.5)),
        ({"transparentWithZWrite": True}, {"renderQueueOffsetNumber": -1}, (0.5, 0, 0)),
        (
            {"transparentWithZWrite": True, "renderQueueOffsetNumber": 1},
            {"transparentWithZWrite": True},
            (0.5, 0, 0.25),
        ),
    ],
)
def test_mtoon_orders_its_own_model(tmp_path, near, far, shown):
    materials = [flat(color, extensions={"VRMC_materials_mtoon": keys}) for color, keys in ((RED, near), (BLUE, far))]
    sim = scene({"it": model(cards(materials, [(0, -2, RED), (1, -3, BLUE)]), tmp_path, material={"unlit": True})})
    assert middle(sim) == approx(shown, abs=0.01)


@pytest.mark.parametrize(("antialias", "keys"), [("none", {}), ("msaa4", {"alpha": "blend"})])
def test_a_figure_fades_without_showing_its_insides(antialias, keys):
    camera = {"camera": {"fov": 40}, "transform": {"position": [1, 1.4, 3], "look_at": [0, 0.9, 0]}}
    figure = {"model": str(DATA / "models/hero.glb"), "animator": {"graph": {"root": "run"}}, "material": {}}
    sim = scene(
        {"camera": camera, "it": figure},
        {"antialias": antialias, "ambient_occlusion": 0, "bloom": 0},
        {"sun": {"intensity": 0.4}},
    )
    sim.step(9)
    solid = light(screenshot(sim, (96, 96)))
    sim["it"][Material].change(color=(1, 1, 1, 0.5), **keys)
    assert solid.max() > 0.2 and np.quantile(np.abs(light(screenshot(sim, (96, 96))) - solid / 2), 0.999) < 0.02


def test_a_figure_that_fades_hides_nothing_but_itself(tmp_path):
    document = cards([flat((1, 1, 1), 0.1, "OPAQUE")], [(0, 0.1, (1, 1, 1)), (0, -0.1, (1, 1, 1))])
    ghosts = {
        name: model(document, tmp_path, material={"color": [*color, 0.5]}, transform={"position": [0, 0, z]})
        for name, color, z in (("near", RED, -6), ("far", GREEN, -8))
    }
    slope = wall({"color": [0, 0, 1, 0.5], "unlit": True}, size=(2, 40))
    slope["transform"] = {
        "position": [0, -1, -1],
        "rotation": [5, 0, 0],
    }  # the nearest by its middle, the farthest here
    assert middle(scene(ghosts)) == approx((0.5, 0.25, 0), abs=0.01)
    assert middle(scene(ghosts | {"slope": slope}))[2] == approx(0.5, abs=0.01)


@pytest.mark.parametrize(("texel_alpha", "shown"), [(100, (0, 0, 0.5)), (150, (0.5, 0, 0))])
def test_a_cut_out_stays_one_as_it_fades(tmp_path, texel_alpha, shown):
    document = cards([flat((1, 1, 1), 1, "MASK"), flat((1, 1, 1), 1, "OPAQUE")], [(0, -2, RED), (1, -3, BLUE)])
    picture = document.view(encoded(np.array([[[255, 255, 255, texel_alpha]]], np.uint8)))
    texture = document.add("textures", source=document.add("images", bufferView=picture))
    document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = {"index": texture}
    assert middle(scene({"it": model(document, tmp_path, material={"color": [1, 1, 1, 0.5]})})) == approx(
        shown, abs=0.01
    )


@pytest.mark.parametrize("shape", [{"sphere": 0.5}, {"box": [1, 1, 1]}])
def test_convex_shapes_need_no_prepass(shape):
    ball = {"shape": shape, "material": {"color": "#ffffff80"}}
    middle(scene({f"ball{i}": ball | {"transform": {"position": [0, 0, -3 - i]}} for i in range(5)}, {"lod_error": 0}))
    assert studio().renderer.gpu.draw_calls["blended"] == 1


@pytest.mark.parametrize(("factor", "metallic"), [(1, 0), (0.5, 0), (1, 1)])
def test_glass_tints_what_lies_behind_it(tmp_path, factor, metallic):
    pbr = {"baseColorFactor": [1, 0.5, 0, 1], "metallicFactor": metallic, "roughnessFactor": 0}
    glass = {"pbrMetallicRoughness": pbr, "extensions": {"KHR_materials_transmission": {"transmissionFactor": factor}}}
    entities = {"it": model(cards([glass], [(0, -2, (1, 1, 1))]), tmp_path), "behind": wall({"unlit": True}, z=-3)}
    through = 0.96 * factor * (1 - metallic)
    assert middle(scene(entities, environment=DARK)) == approx((through, through / 2, 0), abs=0.01)
