"""glTF as exporters write it: the extensions that are read, and a warning for each that is not."""

import struct
import warnings

import numpy as np
import pytest
from pytest import approx

from engine.assets.images import load_image
from engine.assets.loading import load_model
from engine.core.color import to_linear
from engine.core.errors import DataError
from engine.testing import scene
from tests.assets.documents import TRIANGLE, Document, encoded, ktx2
from tools.check.checker import check_paths

GOLD = (1, 0.77, 0.34)


def with_material(attributes=lambda document: {}, **material):
    document = Document(nodes=[{"mesh": 0}], materials=[material])
    document.mesh(attributes=attributes(document), material=0)
    return document


def texture(document, data):
    return {"index": document.add("textures", source=document.add("images", bufferView=document.view(data)))}


def only_material(document, folder):
    (material,) = load_model(document.save(folder / "a.glb")).materials
    return material


def test_a_hidden_node_takes_what_hangs_from_it(tmp_path):
    hidden = {"KHR_node_visibility": {"visible": False}}
    nodes = [{"mesh": 0, "children": [1], "extensions": hidden}, {"mesh": 0}, {"name": "seen", "mesh": 0}]
    document = Document(nodes=nodes, extensionsRequired=list(hidden))
    document.mesh()
    model = load_model(document.save(tmp_path / "a.glb"))
    assert [model.skeleton.names[part.node] for part in model.parts] == ["seen"] and len(model.hidden_parts) == 2


def test_instances_are_placed_within_their_node_and_mirrored_ones_keep_their_fronts(tmp_path):
    document = Document()
    document.mesh()
    attributes = {
        "TRANSLATION": document.accessor([[5, 0, 0], [0, 0, 0]]),
        "ROTATION": document.accessor([[0, 0, 0.5**0.5, 0.5**0.5], [0, 0, 0, 1]]),
        "SCALE": document.accessor([[2, 2, 2], [-1, 1, 1]]),
    }
    document.add(
        "nodes", mesh=0, translation=[0, 0, 1], extensions={"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    )
    model = load_model(document.save(tmp_path / "a.glb"))
    points, (primitive,) = model.pose().vertices(0), model.parts[0].primitives
    assert points == approx(np.array([[5, 0, 1], [5, 2, 1], [3, 0, 1], [0, 0, 1], [-1, 0, 1], [0, 1, 1]]), abs=1e-6)
    a, b, c = points[primitive.indices.T]
    assert (np.cross(b - a, c - a)[:, 2] > 0).all() and primitive.normals[:, 2] == approx(1)


@pytest.mark.parametrize("metallic", [0, 0.5, 1])
@pytest.mark.parametrize("in_maps", [False, True])
def test_specular_glossiness_gives_back_the_metal_that_it_was_made_from(tmp_path, metallic, in_maps):
    color = np.array([0.8, 0.6, 0.3])
    specular = 0.04 * (1 - metallic) + color * metallic
    diffuse = color * 0.96 * (1 - metallic) / (1 - specular.max())
    older = {"diffuseFactor": [*diffuse, 1], "specularFactor": [*specular], "glossinessFactor": 0.75}
    document = with_material(extensions={"KHR_materials_pbrSpecularGlossiness": older})
    if in_maps:
        older["specularGlossinessTexture"] = texture(document, encoded(np.full((2, 2, 4), 255, np.uint8)))
    material = only_material(document, tmp_path)
    found = *material.base_color[:3], material.roughness, material.metallic
    if in_maps:
        base, surface = (
            each.image.pixels[0, 0] / 255 for each in (material.base_color_map, material.metallic_roughness_map)
        )
        found = np.multiply(found, (*to_linear(base[:3]), *surface[1:3]))
    assert found == approx((*color, 0.25, metallic), abs=0.01)


def test_unlit_emits_nothing_and_glass_says_how_much_passes(tmp_path):
    extensions = {"KHR_materials_unlit": {}, "KHR_materials_transmission": {"transmissionFactor": 0.8}}
    material = only_material(with_material(emissiveFactor=[1, 1, 1], extensions=extensions), tmp_path)
    assert (material.unlit, material.emissive, material.transmission) == (True, (0, 0, 0), 0.8)


def test_mtoon_takes_the_place_of_its_fallback_and_ignores_vertex_colours(tmp_path):
    mtoon = {"shadeColorFactor": GOLD, "transparentWithZWrite": True, "renderQueueOffsetNumber": 2}
    extensions = {"KHR_materials_unlit": {}, "VRMC_materials_mtoon": mtoon}
    document = with_material(lambda it: {"COLOR_0": it.accessor(TRIANGLE)}, extensions=extensions)
    (primitive,) = load_model(document.save(tmp_path / "a.vrm")).parts[0].primitives
    material = primitive.material
    assert (material.toon.shade_color, material.writes_depth, material.queue) == (GOLD, True, 2)
    assert primitive.colors is None and not material.unlit


def test_the_mtoon_of_vrm_0_shades_between_the_same_angles(tmp_path):
    old = {"shader": "VRM/MToon", "renderQueue": 2998, "floatProperties": {"_ShadeShift": -0.2, "_ShadeToony": 0.5}}
    document = with_material()
    document["extensions"] = {"VRM": {"materialProperties": [old]}}
    material = only_material(document, tmp_path)
    toon = material.toon
    assert (toon.toony - 1 - toon.shift, 1 - toon.toony - toon.shift) == approx((-0.2, 0.4)) and material.queue == -2


def test_each_thing_that_is_not_drawn_gets_one_warning_by_name_in_check_too(tmp_path):
    outlined = {"outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.01}
    document = with_material(extensions={"KHR_materials_sheen": {}, "VRMC_materials_mtoon": outlined})
    document["extensionsUsed"] = ["KHR_materials_sheen", "KHR_animation_pointer", "KHR_texture_transform"]
    document["materials"].append({"extensions": {"KHR_materials_sheen": {}}})
    document.add("nodes", mesh=document.mesh(material=1, mode=1))
    with warnings.catch_warnings(record=True, action="always") as said:
        document.save(tmp_path / "a.glb")
        scene("entities: {one: {model: a.glb}, other: {model: a.glb}}", folder=tmp_path)
    checked = check_paths([document.save(tmp_path / "b.glb")]).warnings
    for messages in ([str(each.message) for each in said], list(map(str, checked))):
        names = "KHR_materials_sheen", "KHR_animation_pointer", "outline", "lines"
        assert len(messages) == 4 and all(any(name in message for message in messages) for name in names)


def test_ktx2_in_a_model_and_by_itself(tmp_path):
    pytest.importorskip("opengl_basisu")
    blocks = np.array([[[255, 0, 0, 255], [0, 200, 0, 255]], [[0, 0, 99, 255], [10, 20, 30, 40]]], np.uint8)
    pixels = blocks.repeat(4, axis=0).repeat(4, axis=1)
    document = with_material(pbrMetallicRoughness={"baseColorTexture": {"index": 0}})
    source = document.add("images", bufferView=document.view(ktx2(blocks, uastc=True)))
    document.add("textures", extensions={"KHR_texture_basisu": {"source": source}})
    document["extensionsRequired"] = ["KHR_texture_basisu"]
    assert (only_material(document, tmp_path).base_color_map.image.pixels == pixels).all()
    (tmp_path / "plain.ktx2").write_bytes(ktx2(pixels))
    assert (load_image(tmp_path / "plain.ktx2").pixels == pixels).all()


@pytest.mark.parametrize(
    ("offset", "value", "cause"),
    [(20, 20_000, "limit"), (36, 6, "cube"), (12, 145, "format 145"), (88, 999, "cut off")],
)
def test_ktx2_that_cannot_be_read_is_refused_with_the_cause(tmp_path, offset, value, cause):
    data = bytearray(ktx2(np.zeros((4, 4, 4), np.uint8)))
    struct.pack_into("<I", data, offset, value)
    (tmp_path / "a.ktx2").write_bytes(data)
    with pytest.raises(DataError, match=cause):
        load_image(tmp_path / "a.ktx2")
