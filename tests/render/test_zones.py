"""On a software driver, far things take shorter shaders. The picture must not show it."""

import numpy as np
import pytest

from engine import Transform
from engine.app.offscreen import studio
from engine.core.noise import tiling_noise
from engine.render.gpu import Gpu
from engine.render.light.zones import DAYLIGHT, FULL, SMOOTH, Zones
from engine.testing import screenshot
from tests.graphics import needs_gl, png, scene

SIZE = (96, 54)
LOW = {"quality": "low", "shadow_distance": 20, "shadow_cascades": 1, "shadow_size": 128, "point_lights": 2}
CAMERA = {"transform": {"position": [0, 9, 60], "look_at": [0, 0, 30]}, "camera": {}}


def both_ways(monkeypatch, make):
    """The frugal picture, its draws, and the picture with every shader whole."""
    monkeypatch.setattr(Gpu, "is_frugal", lambda *_: True)
    frugal, draws = screenshot(make(), SIZE).astype(int), studio().renderer.gpu.draw_calls
    monkeypatch.setattr(Gpu, "is_frugal", lambda *_: False)
    return frugal, draws, screenshot(make(), SIZE).astype(int)


def test_a_box_needs_the_highest_tier_that_it_touches():
    zones = Zones((), np.array([[0, 0, 0, 10, SMOOTH], [5, 0, 0, 1, FULL]], float))
    centers = np.array([[6.9, 0, 0], [6.8, 1.8, 0], [0, -10.9, 0], [0, -11.1, 0]]).T
    assert zones.tiers_of(centers, np.ones((3, 4))).tolist() == [FULL, SMOOTH, SMOOTH, DAYLIGHT]


@needs_gl
def test_lights_and_shadows_reach_all_that_they_did(monkeypatch):
    """A lamp with shadows stands beyond the sun's, a plain one further still, and a block past them both."""

    def block(x, z, side):
        return {"transform": {"position": [x, side / 2, z]}, "shape": {"box": side}}

    def lamp(x, z, shadows):
        return {"transform": {"position": [x, 4, z]}, "light": {"intensity": 20, "range": 12, "shadows": shadows}}

    entities = {
        "camera": CAMERA,
        "land": {"terrain": {"heights": np.zeros((65, 65)).tolist(), "size": [64, 64]}, "material": {}}
        | {"transform": {"position": [0, 0, 28]}},
        "near": block(3, 48, 2),
        "shaded": block(-9, 29, 3),
        "lit": block(14, 2, 5),
        "far": block(-20, -20, 9),
        "lantern": lamp(-13, 31, True),
        "lamp": lamp(14, 8, False),
    }
    sun = {"sun": {"direction": [1, -1, 0], "intensity": 0.2}, "ambient": 0.1}
    frugal, _, whole = both_ways(monkeypatch, lambda: scene(entities, LOW, environment=sun))
    assert np.ptp(whole) > 200 and np.abs(frugal - whole).max() <= 8  # lit at vertices, or at pixels


@needs_gl
@pytest.mark.parametrize("rise", [0, 3])
def test_far_terrain_shows_its_layers_where_it_now_stands(monkeypatch, tmp_path, rise):
    splat = png(tmp_path, np.kron([[0, 255], [0, 0]], np.ones((8, 8))))
    layers = [{"color": "#20c020"}, {"color": "#c02020", "height": [1, 99], "height_blend": 3}, {"splat": "red"}]
    land = {
        "terrain": {"heights": (tiling_noise(64, 40, 3.0)[:33, :49] * 1.5).tolist(), "size": [120, 60]},
        "transform": {"rotation": [0, 20, 0]},
        "material": {"unlit": True, "layers": layers, "splat": splat},
    }
    above = {"transform": {"position": [0, 70, 0], "rotation": [-90, 0, 0]}, "camera": {}}

    def make():
        sim = scene({"land": land, "camera": above}, LOW)
        if rise:
            screenshot(sim, SIZE)
            sim["land"][Transform].teleport((0, rise, 0))
        return sim

    frugal, draws, whole = both_ways(monkeypatch, make)
    assert draws["composite"] == (0 if rise else 1)
    assert np.abs(frugal - whole).mean() < 2 and whole.std() > 40
