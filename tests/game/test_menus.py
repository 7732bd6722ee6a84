"""Menus, settings and saves."""

import pytest

from engine import DataWarning, Emitter, Follow, Menu, RenderSettings, Sounds, Text, Transform, Voxels
from game.beacons import Beacon
from game.hero import Hero
from tests.game.staging import light, put, set_out, tap


def lit(sim):
    return [entity.name for entity, beacon in sim.world.query(Beacon) if beacon.lit]


def chosen(sim):
    render, follow = sim.world.setting(RenderSettings), sim["camera"][Follow]
    return render.quality, render.antialias, sim.world.resource(Sounds).volume(), follow.sensitivity, follow.invert_y


def test_settings_and_progress_outlast_the_game_but_only_for_a_player(load):
    sim = load(remember=True)
    sim.step(2)
    assert not sim["title"][Menu]["Continue"].enabled
    untouched = chosen(sim)
    set_out(sim)
    put(sim, 62, -72)
    whole = sim["rockfall"][Voxels].count()
    tap(sim, "interact")
    sim.step(45)
    dug = sim["rockfall"][Voxels].count()
    assert dug < whole
    light(sim, "road_beacon")
    saved_at = sim["hero"][Transform].position

    tap(sim, "pause", "menu_down", "menu_confirm")
    assert sim.world.paused
    tap(sim, "menu_right", "menu_down", "menu_down", "menu_right", "menu_right", "menu_down", "menu_left")
    tap(sim, "menu_down", "menu_right", "menu_down", "menu_confirm", "menu_back")
    assert chosen(sim) == ("low", "fxaa", 0.95, pytest.approx(198), True)

    tap(sim, "menu_down", "menu_down", "menu_confirm")  # Restart
    assert (lit(sim), sim["title"][Menu].visible, sim.world.paused) == ([], True, False)
    tap(sim, "menu_confirm")  # Continue
    assert lit(sim) == ["road_beacon"]
    assert chosen(sim) == ("low", "fxaa", 0.95, pytest.approx(198), True)
    assert (sim["hero"][Hero].flame, sim["rockfall"][Voxels].count()) == (1, dug)
    assert sim["road_beacon/fire"][Emitter].emitting
    assert sim["hero"][Transform].position == pytest.approx(saved_at, abs=0.05)
    light(sim, "lake_beacon")
    assert sim["tally"][Text].text.startswith("2 of 5")

    headless = load()
    headless.step(2)
    assert chosen(headless) == untouched
    assert not headless["title"][Menu]["Continue"].enabled


def test_damaged_files_are_reported_and_left_alone(load, user_data):
    files = [user_data / "lanterns/settings.json", user_data / "lanterns/saves/beacon.save.json"]
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("{ not json")
    sim = load(remember=True)
    sim.step(2)
    assert "settings were not read" in sim["notice"][Text].text
    with pytest.warns(DataWarning):
        tap(sim, "menu_confirm")
    assert "save did not open" in sim["notice"][Text].text

    sim.input.hold(move=(0, 1), menu_up=True)  # a tap of W steers the menu, and holding it starts the game
    sim.step(8)
    assert sim["title"][Menu].visible
    sim.step(20)
    assert not sim["title"][Menu].visible
    assert [file.read_text() for file in files] == ["{ not json"] * 2
