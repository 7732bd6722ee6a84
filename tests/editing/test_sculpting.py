"""Terrain brushes, and the files that they write."""

import numpy as np
import pytest
from PIL import Image

from engine import DataError, SceneEditor, Simulation, Terrain
from engine.editing.sculpting import TerrainEditor

RAMP = np.linspace(0.25, 0.5, 41)[None].repeat(21, axis=0)
FILES = {
    "8.png": lambda path: Image.fromarray((RAMP * 255).astype("u1")).save(path),
    "16.png": lambda path: Image.fromarray((RAMP * 65535).astype("u2")).save(path),
    "16.r16": lambda path: path.write_bytes((RAMP * 65535).astype("<u2").tobytes()),
    "float.r32": lambda path: path.write_bytes(RAMP.astype("<f4").tobytes()),
    "colour.png": lambda path: Image.fromarray((RAMP * 255).astype("u1")).convert("RGB").save(path),
    "float.tif": lambda path: Image.fromarray(RAMP.astype("f4")).save(path),
}
MOVED = "transform: {position: [5, 1, -3], rotation: [0, 90, 0], scale: [2, 3, 2]}"


def opened(folder, components):
    (folder / "a.scene.yaml").write_text(f"entities:\n  land: {{{components}}}\n")
    return TerrainEditor(SceneEditor(folder / "a.scene.yaml"), "land")


def saved(brushes):
    brushes.write()
    files = sorted(path.name for path in brushes.editor.save())
    return files, Simulation.load(brushes.editor.path)["land"]


def over(folder, name, more=""):
    FILES[name](folder / name)
    return opened(folder, f"terrain: {{heightmap: {name}, size: [40, 20], height: 8, resolution: [41, 21]}}, {more}")


@pytest.mark.parametrize("name", FILES)
def test_raising_lifts_the_middle_by_so_much_and_nothing_past_the_rim(tmp_path, name):
    brushes, x, z = over(tmp_path, name, MOVED), [9, 9, 9, 13, 9, -9], [-7, -5, -11, -7, 20, 0]
    before, original = brushes.editor.simulation["land"][Terrain].height_at(x, z), (tmp_path / name).read_bytes()
    brushes.lift((9, 0, -7), 4, 2)
    files, land = saved(brushes)
    assert land[Terrain].height_at(x, z) - before == pytest.approx([2, 1, 0, 0, 0, 0], abs=1e-3)
    is_new = name in ("colour.png", "float.tif")
    assert files == (["a.scene.yaml", "land.r32"] if is_new else [name])
    brushes.editor.undo()
    brushes.editor.save()
    assert (tmp_path / name).read_bytes() == original and brushes.editor.get("entities.land.terrain.heightmap") == name


@pytest.mark.parametrize("metres", [-20, 20])
def test_heights_past_what_the_file_holds_are_not_cut_off(tmp_path, metres):
    (tmp_path / "land.r32").write_bytes(b"someone's")
    brushes = over(tmp_path, "16.png")
    brushes.lift((0, 0, 0), 3, metres)
    files, land = saved(brushes)
    assert files == ["a.scene.yaml", "land_2.r32"]
    assert land[Terrain].height_at([0, 20], 0) == pytest.approx([3 + metres, 4], abs=1e-3)


def test_written_heights_keep_their_triangles_when_they_get_a_file(tmp_path):
    brushes = opened(tmp_path, "terrain: {heights: [[0, 4, 1], [2, 0, 3]], size: [20, 10]}")
    x, z = np.random.default_rng(0).uniform((-8, -5), (10, 5), (50, 2)).T
    before = brushes.editor.simulation["land"][Terrain].height_at(x, z)
    brushes.lift((-10, 0, 0), 1, 1)
    land = saved(brushes)[1]
    assert land[Terrain].height_at(x, z) == pytest.approx(before, abs=1e-5)


def test_smoothing_leaves_a_slope_and_spreads_a_spike_and_flattening_levels(tmp_path):
    brushes = over(tmp_path, "float.r32")
    slope = brushes.heights.copy()
    brushes.smooth((0, 0, 0), 4, 1)
    assert brushes.heights == pytest.approx(slope, abs=1e-5)
    brushes.heights[10, 20] += 1
    brushes.smooth((0, 0, 0), 4, 1)
    assert (brushes.heights - slope)[10, 20] == pytest.approx(1 / (2 * np.pi), rel=0.01)  # a Gaussian of one cell
    brushes.flatten((0, 0, 0), 4, 1, 7)
    assert brushes.surface(np.zeros((1, 3)))[0] == pytest.approx([0, 7, 0])


@pytest.mark.parametrize(
    ("material", "first"),
    [("", "grass"), ("material: {texture: checker, tiling: 4}", "checker"), ("material: {color: '#123456'}", "0")],
)
def test_a_layer_is_added_painted_over_and_rubbed_out(tmp_path, material, first):
    brushes = opened(tmp_path, f"terrain: {{size: [40, 40]}}, {MOVED}, {material}")
    with pytest.raises(DataError, match="cannot be painted"):
        brushes.paint((0, 0, 0), 2, 1, 0)
    sand, snow = (brushes.add_layer({"name": name}) for name in ("sand", "snow"))
    brushes.paint((10, 0, 5), 30, 1, sand)
    brushes.paint((14, 0, 5), 2, 1, snow)
    brushes.paint((10, 0, 9), 2, 1, 0)
    files, land = saved(brushes)
    assert land[Terrain].layer_at([10, 14, 10, -30], [5, 5, 9, 5]).tolist() == ["sand", "snow", first, first]
    assert files == ["a.scene.yaml", "land_splat.png"]


def test_the_fourth_layer_starts_empty_and_a_fifth_is_refused(tmp_path):
    brushes = opened(tmp_path, "terrain: {}")
    for number in range(4):
        brushes.add_layer({"name": f"n{number}"})
    land = saved(brushes)[1]
    assert land[Terrain].layer_at(0, 0) == "grass"
    with pytest.raises(DataError, match="4 channels"):
        brushes.add_layer({})
