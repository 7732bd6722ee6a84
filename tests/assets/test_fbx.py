import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

from engine import Animator, Camera, DataError, DataWarning, Light, Model, Solids, Transform, load_model
from engine.assets import limits
from engine.testing import scene
from tests.assets.documents import encoded
from tests.assets.fbx_files import CUBIC, ENCODINGS, HELD, LINEAR, SQUARE, Fbx, doubles, layer, puppet, record, table
from tests.assets.figures import Figure

RED = encoded(np.array([[[255, 0, 0]]], np.uint8))
ORDERS = ("xyz", "xzy", "yzx", "yxz", "zxy", "zyx")


@pytest.fixture(params=ENCODINGS)
def load(request, tmp_path):
    return lambda file: load_model(file.save(tmp_path / "a.fbx", request.param))


def shift(by):
    return np.eye(4) + np.outer((*by, 0), (0, 0, 0, 1))


def turned(degrees, order="xyz"):
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_euler(order, [degrees["xyz".index(a)] for a in order], degrees=True).as_matrix()
    return matrix


def test_something_of_everything(load):
    model = load(puppet(RED))
    (clip,), (material,), (primitive,) = model.clips, model.materials, model.parts[0].primitives
    assert (clip.name, clip.duration, model.morph_names) == ("Wave", 2, ("bulge@50", "bulge"))
    assert model.pose("Wave", 1.5).vertices("body") == approx(
        np.array([(0, 0, 3.5), (1, 0, 0), (3.25, 1, 0), (3, 1, 0)])
    )
    assert model.pose().position("räth") == approx((0, 0, 0))
    assert primitive.uvs[0].tolist() == [[0, 1], [1, 0.75], [1, 0.75], [0, 1]]
    assert material.base_color_map.image.pixels.tolist() == [[[255, 0, 0, 255]]] and material.roughness == 0.5


@pytest.mark.parametrize("order", range(6))
@pytest.mark.parametrize("is_active", [1, 0])
def test_pivots_offsets_and_rotation_orders(tmp_path, order, is_active):
    file, random = Fbx(), np.random.default_rng(order)
    at, scale, *places = map(tuple, random.uniform(0.5, 2, (7, 3)).tolist())
    turn, pre, post = map(tuple, random.uniform(-180, 180, (3, 3)).tolist())
    names = "RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot", "GeometricTranslation"
    space = {"PreRotation": pre, "PostRotation": post, "RotationOrder": order, "RotationActive": is_active}
    file.mesh(file.node("a", 0, at, turn, scale, **dict(zip(names, places, strict=True)), **space))
    offset, pivot, scale_offset, scale_pivot, geometric = map(shift, places)
    rotation = turned(pre) @ turned(turn, ORDERS[order]) @ turned(post).T if is_active else turned(turn)
    matrix = shift(at) @ offset @ pivot @ rotation @ np.linalg.inv(pivot) @ scale_offset @ scale_pivot
    matrix = matrix @ np.diag([*scale, 1]) @ np.linalg.inv(scale_pivot) @ geometric
    found = load_model(file.save(tmp_path / "a.fbx")).pose().vertices("a")
    assert found == approx(SQUARE @ matrix[:3, :3].T + matrix[:3, 3], abs=1e-5)


@pytest.mark.parametrize(("mode", "reach"), [(0, 2), (1, 3), (2, 1)], ids=["by axis", "as a matrix", "not at all"])
def test_scale_is_inherited_in_three_ways(tmp_path, mode, reach):
    file = Fbx()
    child = file.node("child", file.node("top", scale=(2, 3, 4)), (1, 0, 0), (0, 0, 90), InheritType=mode)
    file.node("end", child, (1, 0, 0), InheritType=1)
    assert load_model(file.save(tmp_path / "a.fbx")).pose().position("end") == approx((2, reach, 0))


@pytest.mark.parametrize(
    ("flags", "slopes", "curve"),
    [(HELD, (0, 0), lambda t: 0), (LINEAR, (0, 0), lambda t: 4 * t), (CUBIC, (0, 12), lambda t: t**3)],
    ids=["held", "linear", "cubic"],
)
def test_curves(load, flags, slopes, curve):
    file = Fbx()
    file.animate(
        file.take("go", 0, 2), file.node("a", at=(0, 5, 0)), "Lcl Translation", [0, 2], {"X": [0, 8]}, flags, slopes
    )
    model = load(file)
    for time in (0.31, 1, 1.99):
        assert model.pose("go", time).position("a") == approx((curve(time), 5, 0), abs=2e-4)


def test_two_keys_can_turn_more_than_half_way_round_and_a_layer_adds_to_them(tmp_path):
    file = Fbx()
    file.node("end", hub := file.node("hub"), (1, 0, 0))
    file.animate(base := file.take("spin", 0, 4), hub, "Lcl Rotation", [0, 4], {"Z": [0, 360]})
    over = file.add("AnimationLayer", "", "", {"Weight": 50.0}, base - 1)
    file.animate(over, hub, "Lcl Translation", [0, 4], {"Z": [0, 8]})
    assert load_model(file.save(tmp_path / "a.fbx")).pose("spin", 3).position("end") == approx((0, -1, 3), abs=1e-6)


def test_each_polygon_has_its_own_material_and_normal(load):
    file = Fbx()
    layers = {
        "LayerElementMaterial": layer("ByPolygon", Materials=np.int32([1, 0])),
        "LayerElementNormal": layer("ByPolygon", Normals=doubles([(2, 0, 0), (0, 1, 0)])),
    }
    file.mesh(node := file.node("a"), SQUARE, [(0, 1, 2), (0, 2, 3)], **layers)
    file.add("Material", "red", "", {"DiffuseColor": (1.0, 0.0, 0.0), "DiffuseFactor": 0.5}, node)
    file.add("Material", "veil", "", {"TransparentColor": (1.0, 1.0, 1.0), "TransparencyFactor": 0.75}, node)
    red, veil = load(file).parts[0].primitives
    assert (red.material.base_color, red.normals.tolist()) == ((0.5, 0, 0, 1), [[0, 1, 0]] * 3)
    assert (veil.material.base_color[3], veil.normals.tolist()) == (0.25, [[1, 0, 0]] * 3)


def painted(name, feeds="DiffuseColor"):
    file = Fbx()
    file.mesh(node := file.node("a"))
    file.texture(file.add("Material", "paint", to=node), feeds, name)
    return file


@pytest.mark.parametrize("lies", ["red.png", "a.fbm/red.png", "textures/RED.png", "maps/red.png"])
def test_a_texture_is_found_near_the_file(tmp_path, lies):
    (tmp_path / lies).parent.mkdir(exist_ok=True)
    (tmp_path / lies).write_bytes(RED)
    model = load_model(painted("D:\\art\\maps\\red.png").save(tmp_path / "a.fbx"))
    assert model.materials[0].base_color_map.image.path == tmp_path / lies


@pytest.mark.parametrize("way", ["..\\", "{outside}/", "link/"])
def test_nothing_outside_the_project_is_opened(tmp_path, way):
    (tmp_path / "red.png").write_bytes(RED)
    (folder := tmp_path / "art").mkdir()
    (folder / "link").symlink_to(tmp_path)
    with pytest.warns(DataWarning, match="is not in the model's folder or its project"):
        model = load_model(painted(f"{way.format(outside=tmp_path)}red.png").save(folder / "a.fbx"))
    assert model.materials[0].base_color_map is None


def test_what_is_not_drawn_is_named(tmp_path):
    painted("shine.png", "SpecularColor").save(tmp_path / "a.fbx")
    with pytest.warns(DataWarning, match="a texture for `SpecularColor`"):
        scene("entities: {a: {model: a.fbx}}", folder=tmp_path)


@pytest.mark.parametrize("key", ["model: a.fbx, collider: {}", "level: a.fbx"])
def test_a_scene_applies_its_units_and_axes(tmp_path, key):
    file = Fbx(UnitScaleFactor=2.54, UpAxis=2, FrontAxis=1, FrontAxisSign=-1)
    file.mesh(file.node("floor", at=(0, 0, 100), scale=(100, 100, 100)))
    file.save(tmp_path / "a.fbx")
    solids = scene(f"entities: {{a: {{{key}}}}}", folder=tmp_path).world.resource(Solids)
    assert solids.raycast((2.5, 10, -2.5), (0, -1, 0)).distance == approx(10 - 2.54)
    assert not solids.raycast((2.6, 10, -2.5), (0, -1, 0)).hit


def test_a_level_has_its_lights_cameras_and_properties(tmp_path):
    puppet(RED).save(tmp_path / "a.fbx")
    sim = scene("entities: {a: {level: a.fbx}}", folder=tmp_path)
    lamp, eye = sim["a/lamp"], sim["a/eye"]
    assert (lamp[Light].spot, lamp.has_tag("lit"), eye[Camera].fov) == (60, True, 30)
    assert [*lamp[Transform].forward, *eye[Transform].forward] == approx((0, -1, 0, 1, 0, 0), abs=1e-6)


def test_a_light_takes_nothing_from_the_template_for_empties(load):
    file, template = puppet(RED), record("PropertyTemplate", "FbxNull", Properties70=table({"Color": (0.8, 0.8, 0.8)}))
    file.templates = [["ObjectType", ["NodeAttribute"], [template]]]
    assert [lamp.color for lamp in load(file).lamps.values()] == [(1, 1, 1)]
    template[1] = ["FbxLight"]
    assert [lamp.color for lamp in load(file).lamps.values()] == [(0.8, 0.8, 0.8)]


def as_mixamo(figure, has_skin, is_walking):
    """In centimetres, with the rest pose in pre-rotations, and an empty take before the real one."""
    file, nodes, rest = Fbx(), {}, figure.local(figure.rest(), figure.space)
    for role, (at, rotation) in rest.items():
        before = tuple(rotation.as_euler("xyz", degrees=True).tolist())
        nodes[role] = file.node(figure.name(role), nodes.get(figure.parents[role], 0), at, PreRotation=before)
    file.take("Take 001", 0, 3.3)
    if is_walking:
        times, take = np.linspace(0, 1, 31), file.take("mixamo.com", 0, 1)
        frames = [figure.local(figure.walk(time, travel=False), figure.space) for time in times]
        for role, node in nodes.items():
            angles = [(rest[role][1].inv() * frame[role][1]).as_euler("xyz", degrees=True) for frame in frames]
            file.animate(take, node, "Lcl Rotation", times, dict(zip("XYZ", np.transpose(angles), strict=True)))
        path = np.transpose([frame["hips"][0] for frame in frames])
        file.animate(take, nodes["hips"], "Lcl Translation", times, dict(zip("XYZ", path, strict=True)))
    if has_skin:
        bind = np.linalg.inv(shift(rest["hips"][0]) @ turned(rest["hips"][1].as_euler("xyz", degrees=True)))
        file.skin(
            file.mesh(file.node("Body"), np.multiply(SQUARE, 40) + np.array([-20, 100, 0])),
            {nodes["hips"]: (bind, range(4), [1] * 4)},
        )
    return file


@pytest.mark.parametrize("namespace", ["mixamorig:", "mixamorig7:"])
def test_a_character_from_mixamo_plays_a_download_without_skin(tmp_path, namespace):
    figure = Figure("mixamo", rolls=3, unit=0.01)
    hero = as_mixamo(figure, has_skin=True, is_walking=False).encoded("ascii")
    (tmp_path / "hero.fbx").write_bytes(hero.replace(b"mixamorig:", namespace.encode()))
    as_mixamo(figure, has_skin=False, is_walking=True).save(tmp_path / "Walking.fbx", 7700)
    graph = "{clips: {walk: {file: Walking.fbx}}, root: walk}"
    sim = scene(f"entities: {{hero: {{model: hero.fbx, animator: {{graph: {graph}}}}}}}", folder=tmp_path)
    sim.step(20)
    assert sim["hero"][Model].rig.units == 0.01
    for role, place in figure.walk(1 / 3, travel=False)[0].items():
        assert sim["hero"][Animator].joint_position(role) == approx(place, abs=3e-3)


def looped():
    file = Fbx()
    file.connect(file.node("a", to=101), file.node("b", to=100))
    return file


def with_square(points=SQUARE, polygons=((0, 1, 2, 3),)):
    file = Fbx()
    file.mesh(file.node("a"), points, polygons)
    return file


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (with_square().encoded(6100), "version 6.1, which is too old"),
        (with_square().encoded("ascii").replace(b"7.4", b"6.1"), "version 6.1, which is too old"),
        (with_square().encoded(7400)[:-60], "cut off"),
        (with_square().encoded("ascii")[:-4], r"a.fbx:\d+:\d+"),
        (with_square().encoded(7400).replace(b"\0", b" "), "as though it were text"),
        (with_square(polygons=[(0, 1, 7)]).encoded(7700), "names point 7, but there are only 4"),
        (with_square([(0, 0, np.nan)] * 4).encoded("ascii"), r"a.fbx:\d+:\d+: `Vertices`: it should hold finite"),
        (looped().encoded(7400), "cycle"),
        (b"solid cube\n", "not an FBX file"),
    ],
    ids=range(9),
)
def test_bad_files_are_refused_with_the_cause(tmp_path, data, cause):
    (tmp_path / "a.fbx").write_bytes(data)
    with pytest.raises(DataError, match=cause):
        load_model(tmp_path / "a.fbx")


@pytest.mark.parametrize("what", ["NODES", "DEPTH", "ELEMENTS", "DECODED_BYTES", "MORPHS_PER_MESH", "CLIP_SECONDS"])
def test_limits(load, monkeypatch, what):
    monkeypatch.setattr(limits, f"MAX_{what}", 1)
    with pytest.raises(DataError, match=r"limit (is|of) 1"):
        load(puppet(RED))
