"""Hot reload in the loop, in this process: what is drawn, what is said, and what is kept."""

import gc
import sys
import weakref

import numpy as np
import pytest

from engine import Simulation
from engine.app.loop import Loop
from engine.app.notices import ERROR
from engine.platform.sdl import pygame
from engine.platform.window import Window
from engine.render.objects import Canvas, live_objects
from engine.visuals.model import Model
from tests.graphics import needs_gl
from tests.scene.projects import Project

pytestmark = needs_gl

WALL = """
render: {tonemap: none, shadow_cascades: 0, antialias: none}
entities:
  camera: {camera: {}}
  wall:
    transform: {position: [0, 0, -1]}
    shape: {box: [9, 9, 1]}
    material: {color: "#ffffff", texture: paint.png, unlit: true}
"""
SHADER = """#include "glsl/screen.glsl"
#ifdef FRAGMENT
#include "ink.glsl"
out vec4 color;
void main() { color = ink(); }
#endif
"""


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    project.write("wall.scene.yaml", WALL)
    return project


@pytest.fixture
def loop(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    window = Window("test", (320, 180))
    loop = Loop(window)
    monkeypatch.setattr(window, "show", lambda: setattr(loop, "picture", Canvas(window.drawable_size).read()))
    pygame.event.clear()
    loop.watch()
    yield loop
    loop.release()
    window.close()


def start(loop, project, **options):
    loop.start(lambda: Simulation.load(project.folder / "wall.scene.yaml", **options))


def settle(loop):
    """The colour of the bottom right corner, a while after an edit."""
    for seconds in (0, 1, 1):
        loop.frame(seconds)
    return tuple(loop.picture[-1, -1])


def shows_an_error(loop):
    return bool((np.abs(loop.picture - np.multiply(ERROR[:3], 255)) < 1).all(axis=-1).any())


def test_an_edit_shows_a_fault_is_told_and_a_mend_clears_it(loop, project, caplog):
    start(loop, project)
    project.paint("paint.png", (255, 255, 0))
    assert settle(loop) == (255, 255, 0) and not shows_an_error(loop)
    project.edit("wall.scene.yaml", 'color: "#ffffff"', 'colour: "#00ffff"')
    tick = loop.sim.tick
    for _ in range(3):
        assert settle(loop) == (255, 255, 0) and shows_an_error(loop)
    assert loop.sim.tick > tick + 30 and caplog.text.count("wall.scene.yaml:8:16: unknown key `colour`") == 1
    project.edit("wall.scene.yaml", "colour", "color")
    assert settle(loop) == (0, 255, 0) and not shows_an_error(loop)


def test_an_edit_that_trips_a_plugin_does_not_end_the_game(loop, project, caplog):
    def plugin(registry):
        registry.finisher(lambda world, _: world.names["wall"])

    start(loop, project, plugins=[plugin])
    project.edit("wall.scene.yaml", "  wall:", "  fence:")
    assert settle(loop) == (255, 255, 255) and shows_an_error(loop) and "KeyError" in caplog.text


def test_a_change_to_a_broken_scene_is_told_and_play_goes_on(loop, project):
    start(loop, project)
    project.write("next.scene.yaml", "entities: [")
    loop.sim.world.change_scene("next.scene.yaml")
    assert settle(loop) == (255, 255, 255) and shows_an_error(loop)


def test_shaders_reload_through_their_includes(loop, project, caplog):
    project.write("tint.glsl", SHADER)
    project.write("ink.glsl", "// Ink.\nvec4 ink() { return vec4(1, 0, 0, 1); }\n")
    start(loop, project)
    gpu = loop.renderer.gpu
    held = gpu.program(project.folder / "tint.glsl")
    loop.renderer.overlays.append(lambda frame, canvas: (held.use(), gpu.draw_screen()))
    assert settle(loop) == (255, 0, 0)
    project.edit("ink.glsl", "vec4(1, 0, 0, 1)", "blue")
    assert settle(loop) == (255, 0, 0) and shows_an_error(loop)
    assert "ink.glsl:2: this shader does not compile" in caplog.text and "return blue;" in caplog.text
    gpu.program(project.folder / "tint.glsl", ANOTHER_VARIANT=True)
    programs = live_objects["Programs"]
    project.edit("ink.glsl", "blue", "vec4(0, 0, 1, 1)")
    assert settle(loop) == (0, 0, 255) and not shows_an_error(loop) and live_objects["Programs"] == programs


def test_what_is_drawn_after_edits_is_what_a_fresh_start_draws(loop, project):
    def picture():
        loop.notices.shown.clear()
        loop.frame(0)
        return loop.picture

    project.edit("main.scene.yaml", "follow: {target: hero, distance: 4}", "transform: {position: [0, 9, 30]}")
    project.edit("main.scene.yaml", "box: 0.1", "box: 2")
    project.edit("smoke.emitter.yaml", "60", "0")
    loop.start(project.load)
    for edit in (
        lambda: project.paint("paint.png", (255, 0, 0)),
        lambda: project.paint("land.png", 90),
        lambda: project.edit("main.scene.yaml", "count: 50", "count: 90"),
        lambda: project.edit("main.scene.yaml", "{texture: paint.png}}", "{texture: paint.png, color: [0.3, 1, 1]}}"),
        lambda: project.edit("main.scene.yaml", "[{texture: paint.png}]", "[{color: [0, 1, 0]}]"),
    ):
        before = picture()
        edit()
        loop.sim.reload()
        reloaded, kept = picture(), loop.renderer
        loop.renderer = type(kept)()
        assert np.array_equal(reloaded, picture()) and not np.array_equal(reloaded, before)
        loop.renderer.release()
        loop.renderer = kept


def test_the_gpu_keeps_what_is_unchanged_and_nothing_that_has_gone(loop, project):
    def kept():
        return loop.renderer.scene.terrains[0], loop.renderer.scene.tables[1]

    loop.start(project.load)
    first, (channel,) = kept(), loop.frame(0.1) or loop.interface.speaker.playing.values()
    project.edit("wood.material.yaml", "#804000", "#0000ff")
    settle(loop)
    assert kept() == first and list(loop.interface.speaker.playing.values()) == [channel]
    objects, model = live_objects.copy(), weakref.ref(loop.sim["hero"][Model].model)
    for name in ("hero.glb", "paint.png", "land.png", "hum.wav"):
        project.touch(name)
        settle(loop)
        loop.sim.change_scene("main.scene.yaml")
        loop.frame(0.1)
    gc.collect()
    assert live_objects == objects and model() is None


class Probe:
    frees_mouse = False

    def __init__(self):
        self.speed, self.drawn, self.released = 1.0, [], False

    def handle(self, event):
        return True

    def pace(self, seconds):
        return seconds * self.speed

    def draw(self, frame, canvas):
        self.drawn.append(canvas.size)

    def release(self):
        self.released = True


def test_a_tool_swallows_presses_but_not_releases_and_sets_the_pace(loop, project):
    def key(kind):
        pygame.event.post(pygame.Event(kind, key=pygame.K_w, scancode=pygame.KSCAN_W))
        for _ in range(2):
            loop.frame(0.05)
        return loop.sim.input.command.get("move")

    start(loop, project)
    assert key(pygame.KEYDOWN) == (0, 1)
    loop.tools.append(probe := Probe())
    assert not key(pygame.KEYUP) and not key(pygame.KEYDOWN)
    tick, probe.speed = loop.sim.tick, 0
    loop.frame(1)
    assert loop.sim.tick == tick and set(probe.drawn) == {loop.window.drawable_size}


def test_f1_without_the_extra_says_how_to_get_it(loop, project, monkeypatch, caplog):
    start(loop, project)
    monkeypatch.setitem(sys.modules, "imgui_bundle", None)
    monkeypatch.delitem(sys.modules, "engine.inspector.inspector", raising=False)
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_F1, scancode=pygame.KSCAN_F1))
    loop.frame(0)
    assert ".[inspector]" in caplog.text and loop.picture.min() < 50
    loop.frame(60)
    assert loop.picture.min() == 255
