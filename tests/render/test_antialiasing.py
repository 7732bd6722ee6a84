"""Anti-aliasing modes, resolve filters, tone mapping and bloom."""

import numpy as np
import pytest
from pytest import approx

from engine.app.offscreen import studio
from engine.testing import screenshot
from tests.graphics import light, middle, needs_gl, png, scene, wall
from tools.figures.sampling import bars, error

pytestmark = needs_gl

WHITE = {"unlit": True}


def edge(pixels, render, material=WHITE, upright=True):
    """Across an 8-pixel picture that is white from the left, or from the bottom, for so many pixels."""
    half = wall(material, size=(4, 4))
    half["transform"]["position"][0 if upright else 1] = pixels / 4 - 3
    picture = light(screenshot(scene({"half": half}, render), (8, 8)))[..., 0]
    return picture[4] if upright else picture[::-1, 4]


def glowing(glow):
    return {"color": "#000000", "emissive": "#ffffff", "glow": glow, "unlit": True}


def test_error_on_edges_falls_with_better_patterns():
    size = (160, 90)
    reference = screenshot(bars("ssaa64"), size)
    found = {
        mode: error(screenshot(bars(mode), size), reference)
        for mode in ("none", "fxaa", "msaa4", "ssaa4", "rgss4", "rgss16")
    }
    assert found["none"] > found["ssaa4"] > found["rgss4"] > found["rgss16"], found
    assert found["fxaa"] < 0.75 * found["none"], found
    assert found["msaa4"] < 0.5 * found["none"], found


@pytest.mark.parametrize("upright", [True, False])
@pytest.mark.parametrize(
    ("mode", "covered"),
    [
        ("none", 0),
        ("ssaa4", 0.5),
        ("rgss4", 0.25),
        ("msaa4", 0.25),
        ("ssaa9", 1 / 3),
        ([[-0.3, -0.4], [0, 0], [0.4, 0.1]], 1 / 3),
    ],
)
def test_a_pixel_shows_the_share_of_its_samples_that_are_covered(mode, covered, upright):
    assert edge(4.3, {"antialias": mode}, upright=upright)[3:6] == approx([1, covered, 0], abs=0.01)


@pytest.mark.parametrize("upright", [True, False])
@pytest.mark.parametrize("mode", ["rgss4", "msaa4"])
@pytest.mark.parametrize(("resolve", "spilt"), [("box", 0), ("tent", 1 / 8), ("quincunx", 1 / 8)])
def test_wide_filters_reach_into_the_next_pixel(mode, resolve, spilt, upright):
    row = edge(4, {"antialias": mode, "resolve": resolve}, upright=upright)
    assert row == approx([1, 1, 1, 1 - spilt, spilt, 0, 0, 0], abs=0.01)


@pytest.mark.parametrize("resolve", ["tent", "quincunx"])
def test_tent_and_quincunx_weigh_samples_differently(resolve):
    """Only the leftmost sample of pixel 4, at -3/8, is covered."""
    tent = [1 - 1 / 32, 1 / 8 + 5 / 32, 0]  # pixel 3 lacks the sample 7/8 away; pixel 4 has one 3/8 away
    quincunx = [1 - 1 / 16, 1 / 8 + 1 / 8 + 1 / 16, 0]  # a sample is worth 1/16 next door, and 1/8 more at home
    assert edge(4.2, {"antialias": "rgss4", "resolve": resolve})[3:6] == approx(
        {"tent": tent, "quincunx": quincunx}[resolve], abs=0.01
    )


@pytest.mark.parametrize("tonemap", ["none", "neutral"])
@pytest.mark.parametrize("mode", ["msaa4", "rgss4"])
def test_a_very_bright_edge_is_as_smooth_as_any(mode, tonemap):
    assert edge(4.5, {"antialias": mode, "tonemap": tonemap, "bloom": 0}, glowing(500))[3:6] == approx(
        [1, 0.5, 0], abs=0.01
    )


def test_more_msaa_than_the_driver_has_is_clamped_with_one_notice(caplog, monkeypatch):
    gpu = studio().renderer.gpu
    monkeypatch.setattr(gpu, "driver", type(gpu.driver)(**vars(gpu.driver) | {"max_samples": 4}))
    monkeypatch.setattr(studio().renderer, "_sample_counts", {})
    for _ in range(2):
        assert edge(4.3, {"antialias": "msaa16"})[4] == approx(0.25, abs=0.01)
    assert caplog.messages == ["this driver has no 16x MSAA; using 4x"]


def test_cut_outs_get_smooth_edges_under_msaa(tmp_path):
    ramp = np.dstack([np.full((1, 64, 3), 255), np.linspace(255, 0, 64)[None]])
    leaf = wall({"texture": png(tmp_path, ramp), "alpha": "mask", "unlit": True, "wrap": "clamp", "filter": "bilinear"})
    hard, smooth = (
        light(screenshot(scene({"leaf": leaf}, {"antialias": mode}), (9, 9)))[4, :, 0] for mode in ("none", "msaa4")
    )
    assert set(hard) == {0, 1}
    assert smooth == approx([1, 1, 1, 1, 0.5, 0, 0, 0, 0], abs=0.26)


@pytest.mark.parametrize(
    ("render", "glow", "shown"),
    [
        ({"exposure": 2}, 0.1, 0.4),
        ({"tonemap": "reinhard"}, 3, 0.75),
        ({"tonemap": "neutral"}, 0.5, 0.5),
        ({"tonemap": "neutral"}, 1, 0.85),
        ({"tonemap": "aces"}, 1 / 0.6, 2.54 / 3.16),
    ],
)
def test_exposure_and_tone_curves(render, glow, shown):
    assert middle(scene({"wall": wall(glowing(glow))}, render | {"bloom": 0})) == approx([shown] * 3, abs=0.008)


@pytest.mark.parametrize("mode", ["none", "msaa4", "rgss4"])
def test_bloom_spreads_only_the_light_above_one(mode):
    def outside(glow):
        sim = scene({"lamp": wall(glowing(glow), size=(0.25, 0.25))}, {"bloom": 0.2, "antialias": mode})
        return light(screenshot(sim, (128, 128)))[64, 74:100, 0]

    assert not outside(1).any()
    halo = outside(6)
    assert halo[0] > 0.05 and (np.diff(halo) <= 0).all() and halo[-1] < halo[0] / 5


@pytest.mark.parametrize("mode", ["none", "fxaa", "msaa4", "ssaa4"])
@pytest.mark.parametrize("scale", [0.5, 2])
def test_the_render_scale_keeps_the_framing(mode, scale):
    row = edge(4, {"scale": scale, "antialias": mode})
    assert row[:3] == approx(1, abs=0.01) and row[5:] == approx(0, abs=0.01)
