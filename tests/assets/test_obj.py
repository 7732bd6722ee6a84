import numpy as np
import pytest
from pytest import approx

from engine import DataError, DataWarning, Level, Simulation, Solids, load_model
from engine.assets import limits
from engine.testing import scene
from tests.assets.documents import encoded

SHED = """# a floor, and a roof of two pitches
mtllib my shed.mtl
v 0 0 0
v 0 0 2
v 2 0 2
v 2 0 0
vt 0 0
vt 1 0.25
vn 0 1 0
o floor
usemtl Planks #2
f 1/1/1 2/2/1 3/2/1 4/1/1
o roof
g pitches
v 0 2 0
v 0 2 2
v 1 3 2
v 1 3 0
v 2 2 0
v 2 2 2
usemtl glass
s 1
f -6 -5 -4 -3
f -3 -4 \\
  -1 -2  # the far one
"""
MTL = """newmtl Planks #2
Kd 0.1 0.2 0.3
Ns 250
map_Kd -s 2 4 1 -o 0.5 0 0 -clamp on C:\\Users\\art\\Old Wood.PNG
newmtl glass
Kd 0.5
Tr 0.75
Ke 0 2 1
Pm 0.5
"""
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
RED = encoded(np.array([[[255, 0, 0]]], np.uint8))


def shed(folder, text=SHED, mtl=MTL):
    (folder / "my shed.mtl").write_text(mtl)
    (folder / "old wood.png").write_bytes(RED)
    (folder / "shed.obj").write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / "shed.obj"


def only_primitive(folder, text, mtl=MTL):
    ((primitive,),) = (part.primitives for part in load_model(shed(folder, text, mtl)).parts)
    return primitive


@pytest.mark.parametrize(
    "saved",
    [
        SHED.encode(),
        SHED.replace("\n", "\r\n").encode("utf-8-sig"),
        SHED.replace("\n", "\r").encode("utf-16"),
        SHED.replace("\nv ", "\n  V\t").replace("-5 ", "-5// ").rstrip().encode(),
    ],
    ids=range(4),
)
def test_objects_groups_and_attributes(tmp_path, saved):
    model = load_model(shed(tmp_path, saved))
    assert (model.skeleton.names, model.skeleton.parents.tolist()) == (("floor", "roof", "pitches"), [-1, -1, 1])
    assert model.pose().bounds("pitches").tolist() == [[0, 2, 0], [2, 3, 2]]
    (floor,), (roof,) = (part.primitives for part in model.parts)
    assert floor.uvs[0].tolist() == [[0, 1], [1, 0.75], [1, 0.75], [0, 1]] and (floor.normals == (0, 1, 0)).all()
    assert roof.normals[roof.positions[:, 1] == 3] == approx(np.array([(0, 1, 0)] * 2))


def test_with_no_smoothing_group_faces_are_flat(tmp_path):
    (roof,) = load_model(shed(tmp_path, SHED.replace("s 1", "s off"))).parts[1].primitives
    assert abs(roof.normals) == approx(np.array([(0.5**0.5, 0.5**0.5, 0)] * 8))


def test_materials(tmp_path):
    planks, glass = load_model(shed(tmp_path)).materials
    texture = planks.base_color_map
    assert (planks.name, planks.base_color, planks.roughness) == ("Planks #2", (1, 1, 1, 1), 0.5)
    assert texture.image.pixels.tolist() == [[[255, 0, 0, 255]]] and texture.sampler.wrap_u == "clamp"
    assert texture.uv_matrix @ (1, 1 - 0.25, 1) == approx((2 * 1 + 0.5, 1 - 4 * 0.25))
    assert (glass.base_color, glass.alpha_mode, glass.metallic) == ((0.5, 0.5, 0.5, 0.25), "blend", 0.5)
    assert np.multiply(glass.emissive, glass.emissive_strength) == approx((0, 2, 1))


@pytest.mark.parametrize(("color", "is_normals"), [((128, 128, 255), True), ((90, 90, 90), False)])
def test_a_bump_map_is_normals_unless_it_is_grey(tmp_path, color, is_normals):
    (tmp_path / "bump.png").write_bytes(encoded(np.array([[color]], np.uint8)))
    model = load_model(shed(tmp_path, mtl=f"{MTL}map_Bump -bm 1.0 bump.png"))
    assert bool(model.materials[1].normal_map) == is_normals
    assert model.undrawn == (() if is_normals else ("a bump map of heights",))


def test_a_concave_polygon_keeps_its_area(tmp_path):
    outline = [(3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3), (0, 0)]
    primitive = only_primitive(tmp_path, "".join(f"v {x} {y} 0\n" for x, y in outline) + "f 1 2 3 4 5 6 7 8")
    a, b, c = primitive.positions[primitive.indices.T]
    areas = np.cross(b - a, c - a)[:, 2] / 2
    assert areas.min() >= 0 and areas.sum() == 7


@pytest.mark.parametrize("full", [1, 255])
def test_colours_of_points(tmp_path, full):
    primitive = only_primitive(tmp_path, f"v 0 0 0 {full} {full / 2} 0\nv 1 0 0 1.0\nv 0 1 0\nf 1 2 3")
    assert primitive.colors == approx(np.array([(1, 0.214, 0, 1), (1, 1, 1, 1), (1, 1, 1, 1)]), abs=1e-3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("f 1 2 4", "obj:4:1: this names a `v` that is not there: there are 3"),
        ("f 1 2 3\nf 0 1 2", "obj:5:1: this names a `v`"),
        ("f -4 1 2", "names a `v`"),
        ("vn 0 0 1\nf 1//1 2//2 3//1", "obj:5:1: this names a `vn`"),
        ("f 1 2", "three corners"),
        ("f 1 2 3.5", "obj:4:1: this should hold only whole numbers"),
        ("f 1 2 3/1/1/1", "point/uv/normal"),
        ("v 0,5 1 1\nf 1 2 3", "(?s)obj:4:1.*not 0,5"),
        ("v 1 1\nf 1 2 3", "3 numbers"),
        ("v 1 1 nan\nf 1 2 3", "finite"),
        ("l 1 2", "no faces"),
        ("f" + " 1 2 3" * 4000, "the limit is 10,000"),
        ("".join(f"mtllib {n}.mtl\n" for n in range(300)) + "f 1 2 3", "the limit is 256"),
    ],
    ids=range(13),
)
def test_bad_files_are_refused_with_the_line(tmp_path, text, cause):
    with pytest.raises(DataError, match=cause):
        load_model(shed(tmp_path, TRIANGLE + text))


@pytest.mark.parametrize(
    "limit", ["MAX_NODES", "MAX_PRIMITIVES", "MAX_ELEMENTS", "MAX_DECODED_BYTES", "MAX_TEXT_BYTES"]
)
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(DataError, match="the limit is 1"):
        load_model(shed(tmp_path))


def test_a_fault_in_the_mtl_is_located_there(tmp_path):
    with pytest.raises(DataError, match=r"my shed.mtl:6:1: this should hold 3 numbers"):
        load_model(shed(tmp_path, mtl=MTL.replace("Kd 0.5", "Kd red")))
    with pytest.warns(DataWarning, match=r"(?s)shed.obj:21:1: no MTL file has `glass`.*glas"):
        load_model(shed(tmp_path, mtl=MTL.replace("glass", "glas")))


@pytest.mark.parametrize("way", ["../", "{outside}/", "link/"])
def test_nothing_outside_the_project_is_opened(tmp_path, way):
    shed(tmp_path)
    (folder := tmp_path / "art").mkdir()
    (folder / "link").symlink_to(tmp_path)
    way = way.format(outside=tmp_path)
    (folder / "own.mtl").write_text(f"newmtl own\nmap_Kd {way}old wood.png")
    faces = "usemtl glass\nf 1 2 3\nusemtl own\nf 1 2 3"
    (folder / "a.obj").write_text(f"mtllib own.mtl {way}my shed.mtl\n{TRIANGLE}{faces}")
    with pytest.warns(DataWarning, match="is not in the model's folder or its project") as warned:
        glass, own = load_model(folder / "a.obj").materials
    assert (len(warned), glass.alpha_mode, own.base_color_map) == (2, "opaque", None)


def test_it_is_a_level_and_reloads_with_its_mtl(tmp_path):
    shed(tmp_path)
    (tmp_path / "a.scene.yaml").write_text("entities: {shed: {level: shed.obj}}")
    sim = Simulation.load(tmp_path / "a.scene.yaml")
    assert list(sim["shed"][Level].nodes) == ["floor", "roof", "pitches"]
    assert sim.world.resource(Solids).raycast((0.5, 10, 1), (0, -1, 0)).distance == approx(7.5)
    (tmp_path / "my shed.mtl").write_text(f"{MTL}Pr 0.2")
    assert [path.name for path in sim.edited_files()] == ["my shed.mtl"]


def test_what_is_not_drawn_is_named(tmp_path):
    shed(tmp_path, f"{TRIANGLE}f 1 2 3\nl 1 2")
    with pytest.warns(DataWarning, match="uses lines"):
        scene("entities: {a: {model: shed.obj}}", folder=tmp_path)
