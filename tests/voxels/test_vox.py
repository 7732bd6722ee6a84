import numpy as np
import pytest

from engine.assets.vox import default_palette, load_vox
from engine.core.errors import DataError
from engine.visuals.mesh import Mesh
from tests.voxels.volumes import chunk, model, solid_cells, volume, vox_file

PALETTE = chunk("RGBA", bytes([255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255]) + bytes(253 * 4))
AXES = model((4, 4, 4), (3, 2, 2, 1), (2, 3, 2, 2), (2, 2, 3, 3))  # one step from the pivot along x, y and z


def moved(number, child, layer=0, hidden="0", **frame):
    return chunk("nTRN", number, {"_hidden": hidden}, child, -1, layer, 1, frame)


def shape(number, index=0):
    return chunk("nSHP", number, {}, 1, index, {})


def group(number, *children):
    return chunk("nGRP", number, {}, len(children), *children)


SCENE = vox_file(
    AXES,
    PALETTE,
    moved(0, 1),
    group(1, 2, 4, 5, 6),
    moved(2, 3, _r="105", _t="10 20 30"),
    shape(3),
    moved(4, 3),
    moved(5, 3, hidden="1"),
    moved(6, 3, layer=1),
    chunk("LAYR", 1, {"_hidden": "1"}, -1),
    chunk("MATL", 2, {"_type": "_emit", "_emit": "0.5", "_flux": "2"}),
    chunk("rOBJ", {"_type": "_bloom"}),
)


def saved(tmp_path, data):
    path = tmp_path / f"{len(list(tmp_path.iterdir()))}.vox"
    path.write_bytes(data)
    return path


def test_z_becomes_up_without_mirroring_and_the_model_stands_on_its_place(tmp_path):
    _, voxels = volume(f"'{saved(tmp_path, vox_file(AXES, PALETTE))}'", "cell: 0.5")
    colors = {tuple(cell): voxels[cell].color for cell in solid_cells(voxels).tolist()}
    assert colors == {(1, 2, -1): (1, 0, 0), (0, 2, -2): (0, 1, 0), (0, 3, -1): (0, 0, 1)}


@pytest.mark.parametrize(("keys", "count"), [("scale: 3", 81), ("rotation: [0, 90, 0]", 3), ("at: [0.5, 0.5, 0.5]", 3)])
def test_it_can_be_scaled_turned_and_moved_without_losing_voxels(tmp_path, keys, count):
    assert volume(f"{{vox: '{saved(tmp_path, vox_file(AXES))}', {keys}}}")[1].count() == count


def test_the_scene_graph_places_visible_models(tmp_path):
    (_, turned), (_, plain) = load_vox(saved(tmp_path, SCENE)).placed
    # 105 is the specification's example, (x, y, z) to (y, -z, -x); y up then makes (x, y, z) into (x, z, -y).
    assert (turned @ (2 + 1, 2 + 2, 2 + 3, 1)).tolist() == [12, 29, -17, 1]
    assert (plain @ (2, 2, 2, 1)).tolist() == [0, 0, 0, 1]


def test_glowing_colours_glow(tmp_path):
    sim, voxels = volume(f"'{saved(tmp_path, SCENE)}'")
    assert voxels.count() == 6
    assert {piece.material.emissive for piece in sim["v"][Mesh].pieces.values()} == {(0, 0, 0), (0, 2, 0)}


def test_the_default_palette_is_the_specifications():
    known = {
        1: "ffffff",
        2: "ffffcc",
        7: "ffccff",
        37: "ccffff",
        215: "000033",
        216: "ee0000",
        226: "00ee00",
        255: "111111",
    }
    assert {index: default_palette()[index].tobytes().hex() for index in known} == known


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"PK\3\4", "not a MagicaVoxel"),
        (SCENE[:-9], "ends in the middle"),
        (vox_file(), "no model 0"),
        (vox_file(model((9999, 1, 1))), "limit is 256"),
        (vox_file(model((2, 2, 2), (2, 0, 0, 1))), "outside"),
        (vox_file(AXES, moved(0, 1), group(1, 0)), "cycle"),
        (vox_file(AXES, moved(0, 7)), "no node 7"),
        (vox_file(AXES, moved(0, 1, _r="0"), shape(1)), "rotation"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused(tmp_path, data, words):
    with pytest.raises(DataError, match=words):
        load_vox(saved(tmp_path, data))


def test_damage_anywhere_loads_or_is_refused(tmp_path):
    random, refused = np.random.default_rng(0), 0
    for _ in range(200):
        data = bytearray(SCENE)
        for place in random.integers(len(data), size=2):
            data[place] = random.choice([2, 127, 255])
        try:
            load_vox(saved(tmp_path, data))
        except DataError:
            refused += 1
    assert 0 < refused < 200
