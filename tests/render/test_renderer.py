"""Ownership of GL objects, defaults, overlays and portability."""

import re
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from engine import DataError, Simulation
from engine.app.offscreen import studio
from engine.render import shaders
from engine.render.gl import GL
from engine.render.objects import Surface, live_objects
from engine.render.renderer import Renderer
from engine.testing import screenshot
from engine.visuals.quality import PRESETS, RenderSettings, resolve_quality
from tests.graphics import middle, needs_gl, scene, wall
from tools.bench.drawing import forest_and_crowd

pytestmark = needs_gl

BUSY = """
render: {shadow_size: 128}
environment: {fog: {density: 0.01}}
entities:
  land: {terrain: {size: [40, 40]}, material: {layers: [{texture: checker}]}}
  bushes: {scatter: {shape: {cone: {}}, count: 30}}
  glass: {shape: {sphere: 2}, material: {color: "#ffffff80", texture: checker}, light: {}}
"""


def live_names(kind):
    """As the driver counts them. Mesa never gives a name twice, so they are as high as earlier tests have left them."""
    newest = int(getattr(GL, f"glGen{kind}s")(1))
    getattr(GL, f"glDelete{kind}s")(1, [newest])
    return sum(map(bool, map(getattr(GL, f"glIs{kind}"), range(1, newest + 3000))))


def test_resizing_changing_quality_and_changing_scenes_leak_nothing():
    def tour():
        for quality, size in zip(PRESETS, [(40, 30), (31, 57), (64, 9), (1, 1)], strict=True):
            sim = Simulation.from_yaml(BUSY, overrides={"render.quality": quality})
            screenshot(sim, size)
            sim.world.settings[RenderSettings] = RenderSettings.parse({"antialias": "rgss4", "shadow_size": 64})
            screenshot(sim, (20, 20))
        return +live_objects, live_names("Texture"), live_names("Buffer")

    assert tour() == tour()


def test_spawning_and_deleting_leak_nothing():
    sim, counts = scene({}), []
    for i in range(4):
        written = {"shape": {"capsule": {"height": 2 + i}}, "material": {"roughness": i / 9}, "terrain": {}}
        entity = sim.world.spawn(name="thing", **written)
        screenshot(sim, (8, 8))
        sim.world.delete(entity)
        sim.step()
        screenshot(sim, (8, 8))
        counts.append(+live_objects)
    assert counts[0] == counts[-1]


def test_a_released_renderer_leaves_nothing():
    studio().context.make_current()
    before, renderer, sim = +live_objects, Renderer(), Simulation.from_yaml(BUSY)
    film = Surface(renderer.gpu, (16, 16), "rgba8")
    renderer.draw(sim.world, resolve_quality(sim.world.setting(RenderSettings)), film.framebuffer)
    assert live_objects != before
    renderer.release()
    assert +live_objects == before


def test_pictures_of_several_simulations_do_not_mix_or_change_them():
    red, blue = (scene({"wall": wall({"color": color, "unlit": True})}) for color in ("#ff0000", "#0000ff"))
    state = red.state_hash()
    assert np.array([middle(sim) for sim in (red, blue, red)]) == approx(np.eye(3)[[0, 2, 0]])
    assert red.state_hash() == state


@pytest.mark.parametrize("radius", [0.01, 1, 5000])
def test_a_scene_with_no_camera_or_light_shows_all_that_is_in_it(radius):
    ball = {"transform": {"position": [900, 7, -3]}, "shape": {"sphere": radius}, "material": {"color": "#ff0000"}}
    picture = screenshot(Simulation.from_yaml("entities:", overrides={"entities.ball": ball}), (48, 32)).astype(int)
    red = picture[..., 0] > picture[..., 2] + 50
    assert red.mean() > 0.3 and picture[16, 24, 0] > 180
    assert not red[:, [0, -1]].any()


def test_a_forest_and_a_crowd_take_few_draws():
    screenshot(forest_and_crowd(), (64, 36))
    gpu = studio().renderer.gpu
    assert gpu.triangles["opaque"] > 10_000 and max(gpu.draw_calls.values()) < 100


def test_an_empty_scene_shows_the_sky():
    assert screenshot(Simulation.from_yaml("entities:"), (16, 16)).min() > 50


def test_an_overlay_draws_at_the_full_size_whatever_the_render_scale(monkeypatch):
    def one_pixel(frame, canvas):
        assert (frame.size, canvas.size) == ((10, 5), (40, 20))
        GL.glEnable(GL.GL_SCISSOR_TEST)
        GL.glScissor(39, 19, 1, 1)
        GL.glClearColor(1, 1, 1, 1)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT)
        GL.glDisable(GL.GL_SCISSOR_TEST)

    monkeypatch.setattr(studio().renderer, "overlays", [one_pixel])
    assert np.argwhere(screenshot(scene({}, {"scale": 0.25}), (40, 20))[..., 0]).tolist() == [[0, 39]]


def test_a_gl_error_fails_the_frame(monkeypatch):
    monkeypatch.setattr(studio().renderer, "overlays", [lambda *_: GL.glEnable(12345)])
    with pytest.raises(RuntimeError, match="0x0500"):
        screenshot(scene({}), (4, 4))


@pytest.mark.parametrize("size", [(0, 5), (5, -1), (100_000, 5), (2.5, 3), (4,)])
def test_a_bad_size_is_refused(size):
    with pytest.raises(DataError, match="width and a height"):
        screenshot(scene({}), size)


def test_the_path_for_hardware_samplers_draws_too(monkeypatch):
    """A software rasteriser never takes it by itself."""
    gpu = studio().renderer.gpu
    land = {"terrain": {}, "material": {"unlit": True, "layers": [{"texture": "checker", "tile": 0.01}]}}
    camera = {"transform": {"position": [0, 9, 0], "rotation": [-90, 0, 0]}, "camera": {}}
    monkeypatch.setattr(gpu, "driver", replace(gpu.driver, max_anisotropy=2))
    assert middle(scene({"land": land, "camera": camera}), 3) == approx([0.5] * 3, abs=0.03)


def test_nothing_that_macos_refuses_is_used():
    studio().context.make_current()
    assert GL.glGetIntegerv(GL.GL_CONTEXT_FLAGS) & GL.GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT
    legacy = r"\b(gl_FragColor|gl_FragData|texture2D|attribute|varying)\b(?!\.glsl)|binding\s*="
    for path in shaders.ROOT.rglob("*.glsl"):
        assert not re.search(legacy, re.sub("//.*", "", path.read_text())), path
    for path in shaders.ROOT.rglob("*.py"):
        assert not re.search("glLineWidth|glValidateProgram", path.read_text()), path
