"""Texture filters, wrap modes and mip chains."""

from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

from engine import Simulation
from engine.render.surface.mipmaps import Content, mip_chain
from engine.testing import screenshot
from tests.graphics import light, middle, needs_gl, png, scene, wall
from tests.support import EXAMPLES, needs_corpus
from tools.figures.sampling import error, floor

SIZE = (240, 135)


def texels(*rows):
    return np.array(rows, np.uint8)


def test_colour_mips_are_averaged_in_linear_light():
    black_and_white = texels([(0, 0, 0, 255), (255, 255, 255, 255)])
    assert mip_chain(black_and_white, Content("color"))[1].tolist() == [[[188, 188, 188, 255]]]
    assert mip_chain(black_and_white, Content("data"))[1].tolist() == [[[128, 128, 128, 255]]]


def test_normal_mips_are_unit_length():
    left_and_right = texels([(37, 128, 218, 255), (218, 128, 218, 255)])
    assert mip_chain(left_and_right, Content("normal"))[1][0, 0, :3] == approx((128, 128, 255), abs=1)


def test_hidden_texels_do_not_bleed():
    red_beside_hidden_green = texels([(255, 0, 0, 255), (0, 255, 0, 0)])
    assert mip_chain(red_beside_hidden_green, Content("color", see_through=True))[1][0, 0] == approx(
        (255, 0, 0, 128), abs=1
    )


@pytest.mark.parametrize("share", [0.15, 0.8])
def test_cut_out_mips_keep_their_coverage(share):
    pixels = np.full((128, 128, 4), 255, np.uint8)
    pixels[..., 3] = 255 * (np.random.default_rng(0).random((128, 128)) < share)
    for level in mip_chain(pixels, Content("color", see_through=True, cutoff=0.5))[1:5]:
        assert np.mean(level[..., 3] >= 128) == approx(share, abs=0.04)


def test_odd_sizes_keep_their_mean():
    pixels = np.random.default_rng(0).integers(0, 256, (7, 45, 4), np.uint8)
    chain = mip_chain(pixels, Content("data"))
    assert [level.shape[:2] for level in chain] == [(7, 45), (3, 22), (1, 11), (1, 5), (1, 2), (1, 1)]
    assert chain[-1][0, 0] == approx(pixels.mean(axis=(0, 1)), abs=0.51)


@needs_gl
def test_error_falls_from_nearest_to_16x():
    reference = screenshot(floor("nearest", "ssaa64"), SIZE)
    errors = [
        error(screenshot(floor(name), SIZE), reference)
        for name in ("nearest", "trilinear", "anisotropic4", "anisotropic16")
    ]
    assert all(worse > better for worse, better in pairwise(errors)), errors
    assert errors[3] < errors[1] / 2, errors


@needs_gl
@needs_corpus
def test_the_filtering_example_has_exact_colours():
    picture = screenshot(Simulation.load(EXAMPLES / "filtering.scene.yaml"), SIZE)
    assert (picture[:40] == 128).all()
    assert (picture[-1].min(), picture[-1].max()) == (0, 255)


@needs_gl
def test_a_texture_lies_the_right_way_up(tmp_path):
    colors = [[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (200, 100, 50)]]
    material = {"texture": png(tmp_path, colors), "filter": "nearest", "unlit": True}
    for front in (wall(material), {"transform": {"position": [0, 0, -2]}, "shape": {"box": 2}, "material": material}):
        assert np.array_equal(screenshot(scene({"front": front}), (2, 2)), colors)


@needs_gl
@pytest.mark.parametrize(
    ("options", "row"),
    [
        ({"wrap": "repeat"}, [0, 1, 0, 1]),
        ({"wrap": "clamp"}, [0, 1, 1, 1]),
        ({"wrap": "mirror"}, [0, 1, 1, 0]),
        ({"offset": [0.5, 0]}, [1, 0, 1, 0]),
        ({"rotation": 180}, [1, 0, 1, 0]),
    ],
)
def test_wrap_modes_and_transforms(tmp_path, options, row):
    material = {"texture": png(tmp_path, [[0, 255]]), "filter": "nearest", "unlit": True, "tiling": 2} | options
    assert (screenshot(scene({"wall": wall(material)}), (4, 4))[1, :, 0] // 255).tolist() == row


@needs_gl
def test_a_texture_then_its_material_then_the_scene_choose_the_filter(tmp_path):
    file = png(tmp_path, [[0, 255]])

    def is_hard(scene_filter, material):
        picture = screenshot(scene({"wall": wall({"unlit": True} | material)}, {"filter": scene_filter}), (16, 16))
        return len(np.unique(picture)) == 2

    assert is_hard("nearest", {"texture": file})
    assert not is_hard("nearest", {"texture": file, "filter": "bilinear"})
    assert is_hard("trilinear", {"texture": {"file": file, "filter": "nearest"}, "filter": "bilinear"})


@needs_gl
@pytest.mark.parametrize("filter", ["mipmap", "trilinear", "anisotropic8"])
def test_a_large_lod_bias_leaves_the_mean_colour(filter):
    material = {"texture": "checker", "unlit": True, "filter": filter, "lod_bias": 3}
    assert light(screenshot(scene({"wall": wall(material)}, {"lod_bias": 3}), (32, 32))) == approx(0.5, abs=0.01)


@needs_gl
@pytest.mark.parametrize(
    ("view", "tiling", "color"),
    [
        ("mip", 1, (0, 1, 0)),  # 256 texels over 32 pixels: level 3
        ("mip", 4, (0, 0, 1)),
        ("anisotropy", 1, (1, 0, 0)),
        ("anisotropy", [1, 4], (1, 1, 0)),
        ("anisotropy", [8, 1], (0, 1, 0)),
    ],
)
def test_debug_views_tint_by_level(view, tiling, color):
    material = {"texture": "checker", "unlit": True, "filter": "anisotropic16", "tiling": tiling}
    shown = middle(scene({"wall": wall(material)}, {"debug": view}), 32)
    assert shown / shown.max() == approx(color, abs=0.01)
