import os
import sys

import numpy as np
import pytest

from engine.assets.images import load_image
from engine.assets.loading import load_model
from engine.core.errors import DataError, DataWarning
from tests.assets.documents import TRIANGLE, Document, encoded, puppet

WAVED = [[0, 0, 0], [3, 0, 0], [1, 1, 0.5]]
"""The puppet half way through its clip."""


def shown(document, **node):
    document.add("nodes", mesh=0, **node)
    return document


def refusal(path):
    with pytest.raises(DataError) as caught:
        load_model(path)
    assert str(caught.value).startswith(str(path))
    return str(caught.value)


@pytest.mark.parametrize("name", ["a.glb", "a.gltf", "ÄÖ 模型.GLB", "a.vrm"])
def test_a_pose_is_morphed_and_then_skinned(tmp_path, name):
    model = load_model(puppet().save(tmp_path / name))
    np.testing.assert_allclose(model.pose("Wave", 1).vertices("skin", 0), WAVED)
    np.testing.assert_allclose(model.pose(0, 99).position(2), (4, 0, 0))
    np.testing.assert_allclose(model.pose(morphs={"bulge": 2}).vertices(0, 0)[2], (0, 1, 2))
    with pytest.raises(DataError, match="did you mean `Wave`"):
        model.pose("wav")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_text_as_people_save_it(tmp_path, encoding):
    document = puppet()
    (tmp_path / "Sub Folder").mkdir()
    (tmp_path / "Sub Folder" / "Dätä.bin").write_bytes(document.binary)
    (tmp_path / "a.gltf").write_text(document.text("sub%20folder\\dätä.BIN"), encoding, newline="\r\n")
    model = load_model(tmp_path / "a.gltf")
    np.testing.assert_allclose(model.pose(0, 1).vertices(0, 0), WAVED)
    assert "räth" in model.skeleton.names


def test_nodes_are_put_in_depth_first_order(tmp_path):
    nodes = [{"name": "c"}, {"name": "d"}, {"name": "b", "children": [0]}, {"name": "a", "children": [2, 1]}]
    skeleton = load_model(Document(nodes=nodes).save(tmp_path / "a.glb")).skeleton
    assert (skeleton.names, skeleton.parents.tolist()) == (("a", "b", "c", "d"), [-1, 0, 1, 0])
    assert (skeleton.subtree_ends.tolist(), skeleton.file_indices.tolist()) == ([4, 3, 3, 4], [3, 2, 0, 1])


@pytest.mark.parametrize(
    ("interpolation", "keys", "wanted"),
    [("STEP", [1, 27], 1), ("LINEAR", [1, 27], 14), ("CUBICSPLINE", [0, 1, 3, 27, 27, 0], 8)],
)
def test_interpolation(tmp_path, interpolation, keys, wanted):
    """The keys lie on x = t cubed."""
    document = Document(nodes=[{}])
    document.animate([1, 3], {(0, "translation"): np.outer(keys, (1, 0, 0))}, interpolation=interpolation)
    model = load_model(document.save(tmp_path / "a.glb"))
    np.testing.assert_allclose(model.sample(model.clips[0], [0, 2, 3, 4]).translations[:, 0, 0], [1, wanted, 27, 27])


def test_seventy_sparse_morphs_over_two_meshes_equal_dense_ones(tmp_path):
    random, document, dense = np.random.default_rng(1), Document(), np.zeros((70, 3, 3), np.float32)
    dense[np.arange(70), np.arange(70) % 3] = random.normal(size=(70, 3))
    for half in (range(35), range(35, 70)):
        targets = []
        for k in half:
            indices = {"bufferView": document.view(bytes([k % 3])), "componentType": 5121}
            sparse = {
                "count": 1,
                "indices": indices,
                "values": {"bufferView": document.view(dense[k, k % 3].tobytes())},
            }
            targets.append(
                {"POSITION": document.add("accessors", componentType=5126, type="VEC3", count=3, sparse=sparse)}
            )
        document.add("nodes", mesh=document.mesh(targets=targets))
        document["meshes"][-1]["extras"] = {"targetNames": [f"m{k}" for k in half]}
    weights = random.random(70)
    pose = load_model(document.save(tmp_path / "a.glb")).pose(morphs={f"m{k}": w for k, w in enumerate(weights)})
    wanted = TRIANGLE + (dense * weights[:, None, None]).reshape(2, 35, 3, 3).sum(axis=1)
    np.testing.assert_allclose([pose.vertices(0, 0), pose.vertices(1, 0)], wanted, atol=1e-5)


def test_eight_quantised_influences(tmp_path):
    document, attributes = Document(nodes=[{"translation": [i, 0, 0]} for i in range(8)]), {}
    for i in (0, 1):
        attributes[f"JOINTS_{i}"] = document.accessor([np.arange(4) + 4 * i] * 3, "uint8")
        attributes[f"WEIGHTS_{i}"] = document.accessor([[10 + 20 * i] * 4] * 3, "uint8", normalized=True)
    document.mesh(attributes=attributes)
    document.add("skins", joints=list(range(8)))
    model = load_model(shown(document, skin=0).save(tmp_path / "a.glb"))
    np.testing.assert_allclose(model.pose().vertices(8, 0), np.add(TRIANGLE, (4.5, 0, 0)), atol=1e-6)


@pytest.mark.parametrize(("mode", "corners"), [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_strips_and_fans_keep_their_winding(tmp_path, mode, corners):
    document = Document()
    document.mesh(np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]])[corners], mode=mode)
    primitive = load_model(shown(document).save(tmp_path / "a.glb")).parts[0].primitives[0]
    assert len(primitive.indices) == 2
    np.testing.assert_allclose(primitive.normals, [[0, 0, 1]] * 4)


def test_a_material(tmp_path):
    document = puppet()
    transform = {"KHR_texture_transform": {"offset": [1, 2], "rotation": np.pi / 2, "scale": [3, 4], "texCoord": 1}}
    document["materials"][0] |= {"alphaMode": "MASK", "normalTexture": {"index": 0, "extensions": transform}}
    material = load_model(document.save(tmp_path / "a.glb")).parts[0].primitives[0].material
    texture = material.base_color_map
    assert texture.image.pixels.tolist() == [[[255, 0, 0, 255], [0, 255, 0, 255]]]
    assert (texture.sampler.nearest, texture.sampler.wrap_u, material.alpha_mode) == (True, "clamp", "mask")
    assert (material.normal_map.image, material.normal_map.uv_set) == (texture.image, 1)
    np.testing.assert_allclose(material.normal_map.uv_matrix @ (1, 1, 1), (5, -1))


@pytest.mark.parametrize("uri", ["missing.png", "data:image/ktx2;base64,q0tUWCAyMLs="])
def test_an_unreadable_texture_is_a_warning_and_a_plain_colour(tmp_path, uri):
    document = puppet()
    document["images"] = [{"uri": uri}]
    with pytest.warns(DataWarning, match="plain colour"):
        assert load_model(document.save(tmp_path / "a.glb")).parts[0].primitives[0].material.base_color_map is None


def test_a_cut_off_picture_is_a_warning_when_it_is_drawn(tmp_path):
    (tmp_path / "a.png").write_bytes(encoded(np.random.default_rng(0).integers(0, 255, (64, 64), np.uint8))[:500])
    with pytest.warns(DataWarning, match="cut off"):
        assert load_image(tmp_path / "a.png").pixels.shape == (1, 1, 4)


@pytest.mark.parametrize(
    "extensions",
    [
        {
            "VRM": {
                "blendShapeMaster": {
                    "blendShapeGroups": [{"presetName": "joy", "binds": [{"mesh": 0, "index": 0, "weight": 50}]}]
                }
            }
        },
        {
            "VRMC_vrm": {
                "expressions": {"preset": {"happy": {"morphTargetBinds": [{"node": 0, "index": 0, "weight": 0.5}]}}}
            }
        },
    ],
)
def test_vrm_expressions(tmp_path, extensions):
    document = puppet()
    document["extensions"] = extensions
    assert load_model(document.save(tmp_path / "a.vrm")).expressions == {"happy": {0: 0.5}}


def test_a_model_is_read_again_only_when_it_or_its_buffer_changes(tmp_path):
    document = Document()
    document.mesh()
    (tmp_path / "a.gltf").write_text(shown(document).text("a.bin"))
    (tmp_path / "a.bin").write_bytes(document.binary)
    assert load_model(tmp_path / "a.gltf") is load_model(str(tmp_path / "a.gltf"))
    (tmp_path / "a.bin").write_bytes(np.ones(9, np.float32).tobytes())
    os.utime(tmp_path / "a.bin", (1, 1))
    assert load_model(tmp_path / "a.gltf").pose().vertices(0, 0).min() == 1


def test_uris_stay_inside_the_project(tmp_path):
    document, folder = puppet(), tmp_path / "project" / "models"
    folder.mkdir(parents=True)
    for place in (tmp_path, folder.parent):
        (place / "a.bin").write_bytes(document.binary)
    (folder / "link.bin").symlink_to(tmp_path / "a.bin")

    def naming(uri):
        path = folder / f"{len(list(folder.iterdir()))}.gltf"
        path.write_text(document.text(uri), "utf-8")
        return path

    assert "outside" in refusal(naming("../a.bin"))
    (folder.parent / "pyproject.toml").touch()
    assert load_model(naming("../a.bin")).parts
    for uri in ("../../a.bin", "..%2F..%2Fa.bin", "..\\..\\a.bin", str(tmp_path / "a.bin"), "link.bin"):
        assert "outside" in refusal(naming(uri))
    assert "nothing is fetched" in refusal(naming((tmp_path / "a.bin").as_uri()))


def set_at(document, address, value):
    *steps, last = (int(step) if step.isdigit() else step for step in address.split("."))
    for step in steps:
        document = document[step]
    document[last] = value


@pytest.mark.parametrize(
    ("address", "value", "words"),
    [
        ("nodes.2.children", [1], "cycle"),
        ("nodes.0.children", [2], "already has a parent"),
        ("nodes.2.translation", [0, float("nan"), 0], "nodes[2]: `translation` should be 3 finite numbers"),
        ("nodes.0.mesh", -1, "`mesh` should be a whole number"),
        ("skins.0.joints", [1], "names joint 1, but its skin has only 1"),
        ("accessors.0.count", 4, "do not fit"),
        ("accessors.3.count", 10**11, "the limit is"),
        ("accessors.4.componentType", 5121.5, "should be one of"),
        ("bufferViews.0.byteLength", 10**6, "cut off"),
        ("asset.version", "1.0", "only version 2"),
        ("extensionsRequired", ["EXT_unheard_of"], "EXT_unheard_of"),
        ("nodes", [{"children": [i + 1]} for i in range(1100)] + [{}], "the limit is 1,024"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_documents(tmp_path, address, value, words):
    document = puppet()
    set_at(document, address, value)
    assert words in refusal(document.save(tmp_path / "a.glb"))


@pytest.mark.parametrize(
    ("positions", "indices", "words"),
    [(TRIANGLE, [0, 1, 3], "names vertex 3"), ([[0, 0, np.inf]] * 3, [0, 1, 2], "not finite")],
)
def test_bad_arrays(tmp_path, positions, indices, words):
    document = Document()
    document.mesh(positions, indices=document.accessor(indices, "uint8"))
    assert words in refusal(shown(document).save(tmp_path / "a.glb"))


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.glb", puppet().glb()[:-40], "cut off"),
        ("a.glb", b"", "empty"),
        ("a.glb", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a.gltf", b'{\n "asset": ]', "a.gltf:2:11: this is not valid JSON"),
        ("a.gltf", b"[" * 100_000, "nested"),
        ("a.FBX", b"Kaydara FBX Binary  \0", "cut off"),
        ("a.dae", b"<COLLADA/>", "a model is one of"),
    ],
    ids=range(7),
)
def test_bad_files(tmp_path, name, data, words):
    (tmp_path / name).write_bytes(data)
    assert words in refusal(tmp_path / name)


def draco_triangle():
    document = Document(extensionsRequired=["KHR_draco_mesh_compression"])
    packed = pytest.importorskip("DracoPy").encode(np.float32(TRIANGLE), np.uint32([[0, 1, 2]]), preserve_order=True)
    extension = {"bufferView": document.view(packed), "attributes": {"POSITION": 0}}
    attributes = {"POSITION": document.add("accessors", componentType=5126, type="VEC3", count=3)}
    document.add(
        "meshes", primitives=[{"attributes": attributes, "extensions": {"KHR_draco_mesh_compression": extension}}]
    )
    return shown(document)


def meshopt_triangle():
    document = Document(extensionsRequired=["EXT_meshopt_compression"])
    packed = pytest.importorskip("meshopt").encode_gltf_buffer(np.float32(TRIANGLE), "ATTRIBUTES")
    document.view(packed)
    document.mesh()
    extension = document["bufferViews"][0]
    layout = {"count": 3, "byteStride": 12, "mode": "ATTRIBUTES"}
    document["bufferViews"][1] = {
        "buffer": 1,
        "byteLength": 36,
        "extensions": {"EXT_meshopt_compression": extension | layout},
    }
    return shown(document)


@pytest.mark.parametrize(("build", "module"), [(draco_triangle, "DracoPy"), (meshopt_triangle, "meshopt")])
def test_compressed_meshes_need_the_extra(tmp_path, monkeypatch, build, module):
    document = build()
    np.testing.assert_allclose(load_model(document.save(tmp_path / "a.glb")).pose().vertices(0, 0), TRIANGLE, atol=1e-3)
    monkeypatch.setitem(sys.modules, module, None)
    assert ".[compressed]" in refusal(document.save(tmp_path / "b.glb"))


def test_a_channel_with_an_unknown_path_is_left_out_with_a_warning(tmp_path):
    document = Document(nodes=[{}])
    document.animate([0, 1], {(0, "Scale"): [[1, 1, 1], [2, 2, 2]], (0, "position"): [[0, 0, 0], [1, 0, 0]]})
    (tmp_path / "a.glb").write_bytes(document.glb())
    with pytest.warns(DataWarning, match=r"channels\[1\].target: `position` is not a path"):
        assert [channel.path for channel in load_model(tmp_path / "a.glb").clips[0].channels] == ["scale"]
