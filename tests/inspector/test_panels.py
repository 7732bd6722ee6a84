"""The inspector in the loop, in this process, on events that the test posts."""

import time

import numpy as np
import pytest

from engine import Animator, Simulation
from engine.app.loop import Loop
from engine.inspector.layers import all_layers, solids
from engine.platform.sdl import pygame
from engine.platform.window import Window
from engine.render.objects import Canvas, live_objects
from tests.graphics import needs_gl, scene
from tests.inspector.support import ACTOR, HERO, at, needs_imgui

pytestmark = [needs_gl, needs_imgui]

PATIENCE = 60
"""Seconds. Only a failure waits this long."""
SIZE = 800, 480
LOW = {"quality": "low"}
BOX = {"transform": at(0, 0, -4), "shape": {"box": [2, 2, 0.001]}, "material": {"color": "#0000ff", "unlit": True}}


class Session:
    def __init__(self, loop):
        self.loop = loop

    def open(self, sim):
        self.loop.start(lambda: sim)
        self.key("F1")
        self.inspector = self.loop.tools[-1]
        self.frames(1)
        return self.inspector

    def frames(self, count, seconds=0.0):
        for _ in range(count):
            self.loop.frame(seconds)

    def key(self, name):
        key, scancode = pygame.key.key_code(name), getattr(pygame, f"KSCAN_{name.upper()}")
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(pygame.Event(kind, key=key, scancode=scancode, mod=0))
        self.frames(1)

    def click(self, x, y):
        pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=(x, y), rel=(0, 0), buttons=(0, 0, 0)))
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.frames(1)
            pygame.event.post(pygame.Event(kind, pos=(x, y), button=1))
        self.frames(2)

    def picture(self):
        self.frames(1)
        return Canvas(self.loop.window.drawable_size).read()


@pytest.fixture
def session(monkeypatch):
    before = live_objects.copy()
    window = Window("test", SIZE)
    monkeypatch.setattr(window, "show", lambda: None)
    pygame.event.clear()
    loop = Loop(window)
    yield Session(loop)
    loop.release()
    window.close()
    assert +live_objects == +before


def test_pause_step_and_slow_motion_and_closing_undoes_them(session):
    sim = scene({"box": BOX}, LOW)
    session.loop.start(lambda: sim)
    plain = session.picture()
    inspector = session.open(sim)

    def ticks_in_a_tenth():
        before = sim.tick
        session.frames(1, 0.1)
        return sim.tick - before

    assert not np.array_equal(session.picture(), plain)
    inspector.pacing.speed = 0.5
    assert ticks_in_a_tenth() == 3 and inspector.timings.rows()
    session.key("F2")
    assert ticks_in_a_tenth() == 0
    before = sim.tick
    session.key("F3")
    assert (sim.tick - before, ticks_in_a_tenth()) == (1, 0)
    session.key("F1")
    assert ticks_in_a_tenth() == 6 and sim.world.stopwatch is None and not inspector.frees_mouse
    assert np.array_equal(session.picture(), plain)
    session.key("F1")
    assert inspector.is_open and ticks_in_a_tenth() == 6


@pytest.mark.parametrize(("density", "scale"), [(1, 1.0), (2, 0.5)])
def test_outlines_and_clicks_land_on_the_picture_at_any_density_and_scale(session, monkeypatch, density, scale):
    window = session.loop.window
    size = SIZE[0] // density, SIZE[1] // density
    monkeypatch.setattr(window, "window", type("Dense", (), {"size": size, "destroy": window.window.destroy}))
    inspector = session.open(scene({"box": BOX | {"trigger": {}}}, LOW | {"scale": scale}))
    inspector.workspace.layers.add("Triggers")
    is_line = np.abs(session.picture() / 255 - solids.TRIGGER).max(axis=-1) < 0.15
    rows, columns = np.nonzero(is_line[160:, 300:])  # clear of the panels
    found = columns.min() + 300, columns.max() + 301, rows.min() + 160, rows.max() + 161
    assert found == pytest.approx((340, 460, 180, 300), abs=1.5)  # 1 m at 4 m is a quarter of 240 pixels
    session.click(452 // density, 290 // density)
    assert inspector.selection.name == "box"
    session.click(100 // density, 440 // density)  # on a panel
    assert inspector.selection.name == "box"
    session.click(468 // density, 290 // density)
    assert inspector.selection.name is None


def test_typing_a_search_does_not_reach_the_game(session):
    sim = scene({"land": {"terrain": {}}, "hero": {"character": {}, "player": {}}}, LOW)
    inspector = session.open(sim)
    session.click(100, 112)
    pygame.event.post(pygame.Event(pygame.TEXTINPUT, text="hé"))
    session.frames(2)
    assert inspector.workspace.entities.search == "hé"
    session.key("escape")
    assert not session.loop.window.closing


def test_the_trigger_button_fires_and_why_says_so(session):
    graph = ACTOR["animator"]["graph"]
    graph = graph | {"parameters": {"hop": "trigger"} | graph["parameters"]}
    sim = scene({"it": ACTOR | {"animator": {"graph": graph}}}, LOW)
    inspector = session.open(sim)
    session.key("F2")
    assert "move -> strafe did not fire" in inspector.workspace.animation.why
    session.click(700, 112)
    session.key("F3")
    assert sim["it"][Animator].state == "strafe" and "move -> strafe fired" in inspector.workspace.animation.why


def test_it_follows_its_entity_through_deletion_and_changes_of_scene(session, tmp_path):
    (tmp_path / "next.scene.yaml").write_text("render: {quality: low}\nentities: {it: {light: {}}}")
    sim = scene({"land": {"terrain": {}}, "it": ACTOR | {"character": {}}}, LOW, folder=tmp_path)
    inspector = session.open(sim)
    inspector.workspace.layers, inspector.selection.by_hand = set(all_layers()), True
    sim.world.delete(sim["it"])
    session.frames(2, 0.02)
    assert inspector.selection.entity(sim.world) is None
    sim.world.spawn(name="it", **ACTOR)
    old = sim.world
    old.change_scene("next.scene.yaml")
    session.frames(2, 0.02)
    assert sim.world is not old and inspector.selection.entity(sim.world) == sim["it"]
    assert sim.world.stopwatch and not old.stopwatch


def test_watching_everything_leaves_the_game_as_it_would_have_been(session):
    def load():
        wall = {"transform": at(0, 0, -6), "collider": {"box": 2}, "fog_volume": {"box": [1, 1, 1]}}
        hero = ACTOR | {"character": {}, "player": {}}
        return scene({"land": {"terrain": {}}, "hero": hero, "wall": wall}, LOW)

    watched, alone = load(), load()
    session.open(watched).workspace.layers = set(all_layers())
    session.click(400, 300)
    session.frames(3, 0.1)
    alone.step(watched.tick)
    assert watched.state_hash() == alone.state_hash()


def test_of_ten_thousand_entities_only_the_rows_that_show_are_drawn(session, monkeypatch):
    from imgui_bundle import imgui

    sim = Simulation.from_yaml("render: {quality: low}\nentities: {camera: {camera: {}}}")
    for _ in range(10_000):
        sim.world.create()
    session.open(sim)
    rows, selectable = [], imgui.selectable
    monkeypatch.setattr(imgui, "selectable", lambda *given: rows.append(1) or selectable(*given))
    session.frames(1)
    assert 2 < len(rows) < 20


def test_a_quick_click_shows_the_time_of_each_system(session, monkeypatch):
    from imgui_bundle import imgui

    session.open(scene({}, LOW))
    pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=(130, 88), rel=(0, 0), buttons=(0, 0, 0)))
    for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        pygame.event.post(pygame.Event(kind, pos=(130, 88), button=1))
    texts, show = [], imgui.text_unformatted
    monkeypatch.setattr(imgui, "text_unformatted", lambda text: texts.append(text) or show(text))
    session.frames(3, 0.02)
    assert {"advance_graphs", "deliver_events"} <= set(texts)


def test_a_reloaded_graph_is_the_one_that_is_shown(session, tmp_path):
    path = tmp_path / "it.scene.yaml"
    text = f"render: {{quality: low}}\nentities:\n  it: {{model: '{HERO}', animator: {{graph: {{root: idle}}}}}}\n"
    path.write_text(text)
    panel = session.open(Simulation.load(path)).workspace.animation
    session.loop.watch()
    session.frames(1)
    assert panel.why.startswith("idle")
    deadline = time.monotonic() + PATIENCE
    while not panel.why.startswith("walk") and time.monotonic() < deadline:
        path.write_text(text.replace("idle", "walk"))
        for _ in range(10):
            time.sleep(0.03)
            session.frames(1, 0.05)
    assert panel.why.startswith("walk")
