"""What only a model's file can ask for: tangents of its own, and toon shading."""

import numpy as np
import pytest
from pytest import approx

from engine import DataWarning
from tests.assets.documents import Document, encoded
from tests.graphics import middle, needs_gl, scene

pytestmark = needs_gl

SQUARE = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, -1, 0), (1, 1, 0), (-1, 1, 0)])


def card(material, tangent=(1, 0, 0, 1), **node):
    """Its uvs are skewed, so that they give another tangent frame."""
    document = Document(materials=[material], scenes=[{"nodes": [0]}])
    values = {"NORMAL": [(0, 0, 1)] * 6, "TANGENT": [tangent] * 6, "TEXCOORD_0": [(x, x - y) for x, y, _ in SQUARE]}
    attributes = {name: document.accessor(each) for name, each in values.items()}
    document.add("nodes", mesh=document.mesh(SQUARE, attributes, material=0), translation=[0, 0, -2], **node)
    return document


def texture(document, data):
    return {"index": document.add("textures", source=document.add("images", bufferView=document.view(data)))}


def plain(color, side=1):
    return encoded(np.full((side, side, 3), color, np.uint8), compress_level=1)


@pytest.mark.parametrize("is_posed", [False, True])
@pytest.mark.parametrize(
    ("tangent", "node", "scale", "tilt"),
    [
        ((1, 0, 0, 1), {}, 1, (0.6, 0.3)),
        ((0, 1, 0, -1), {}, 1, (0.3, 0.6)),
        ((1, 0, 0, 1), {"rotation": [0, 0, 0.5**0.5, 0.5**0.5]}, 1, (-0.3, 0.6)),
        ((1, 0, 0, 1), {"scale": [-1, 1, 1]}, 1, (-0.6, 0.3)),
        ((1, 0, 0, 1), {}, [1, -1, 1], (0.6, -0.3)),
        ((1, 0, 0, 1), {"rotation": [0, 1, 0, 0]}, 1, (0.6, -0.3)),
    ],
)
def test_a_normal_map_follows_the_files_tangents(tmp_path, tangent, node, scale, tilt, is_posed):
    document = card({"doubleSided": True}, tangent, **node)
    document["materials"][0]["normalTexture"] = texture(document, plain((204, 166, 222)))
    document.animate([0, 1], {(0, "translation"): [[0, 0, -2]] * 2}, "still")
    entity = {"model": str(document.save(tmp_path / "card.glb")), "transform": {"scale": scale}}
    sim = scene({"it": entity | ({"animator": {"graph": {"root": "still"}}} if is_posed else {})}, {"debug": "normals"})
    assert middle(sim) * 2 - 1 == approx((*tilt, 0.74), abs=0.03)


def toon(folder, environment, entities=None, material=None, **keys):
    document = card({"pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.4, 0.2, 1]}})
    shade = {"shadeColorFactor": [0.2, 0.2, 0.4], "shadeMultiplyTexture": texture(document, plain((255, 0, 255)))}
    document["materials"][0]["extensions"] = {"VRMC_materials_mtoon": shade | keys}
    entity = {"model": str(document.save(folder / "card.glb")), "material": material or {}}
    return middle(scene({"it": entity} | (entities or {}), environment={"ambient": 0} | environment))


def sun(cosine, intensity=1):
    return {"sun": {"direction": [0, -((1 - cosine**2) ** 0.5), -cosine], "color": "#ffffff", "intensity": intensity}}


@pytest.mark.parametrize(
    ("cosine", "keys", "lit"),
    [
        (0.9, {}, 1),
        (0.15, {}, 1),
        (-0.15, {}, 0),
        (0.3, {"shadingShiftFactor": -0.5}, 0),
        (0.25, {"shadingToonyFactor": 0.5}, 0.75),
    ],
)
def test_mtoon_steps_from_its_shade_to_its_base_colour(tmp_path, cosine, keys, lit):
    expected = lit * np.array([0.8, 0.4, 0.2]) + (1 - lit) * np.array([0.2, 0, 0.4])
    assert toon(tmp_path, sun(cosine), **keys) == approx(expected, abs=0.01)


def test_mtoon_follows_lights_up_to_its_painted_colours_and_takes_a_tint_and_a_rim(tmp_path):
    assert toon(tmp_path, sun(0.5, 3)) == approx((0.8, 0.4, 0.2), abs=0.01)
    assert toon(tmp_path, sun(0.5, 0), {"lamp": {"light": {"intensity": 2}}}) == approx((0.4, 0.2, 0.1), abs=0.01)
    assert toon(tmp_path, sun(-0.5), material={"color": "#ff0000"}) == approx((0.2, 0, 0), abs=0.01)
    rim = {"parametricRimColorFactor": [0, 1, 0], "parametricRimLiftFactor": 0.5, "parametricRimFresnelPowerFactor": 2}
    assert toon(tmp_path, sun(0.5), **rim) == approx((0.8, 0.65, 0.2), abs=0.01)


def test_large_textures_are_decoded_together_and_a_damaged_one_warns(tmp_path):
    document = card({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "emissiveFactor": [1, 1, 1]})
    document["materials"][0] |= {
        "emissiveTexture": texture(document, plain((255, 188, 0), 1025)),
        "occlusionTexture": texture(document, plain(9, 1025)[:2000]),
    }
    sim = scene({"it": {"model": str(document.save(tmp_path / "card.glb"))}}, environment=sun(0.5, 0) | {"ambient": 0})
    with pytest.warns(DataWarning, match="damaged or cut off"):
        assert middle(sim) == approx((1, 0.5, 0), abs=0.01)
