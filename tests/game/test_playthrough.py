"""The whole game: won by the autopilot, and abused by a player who presses everything."""

import json
import sys

import numpy as np
import pytest

from engine import Player, Terrain, Transform
from engine.testing import NoPops
from game import autopilot
from tests.game.staging import put, set_out, tap
from tests.support import ROOT, documented
from tests.windows import Windowed, display, needs_a_window  # noqa: F401
from tools.art.valley import plan
from tools.cli.main import main

TEN_MINUTES = 36_000
HAUNTS = (  # x, z, and y where it is off the ground
    (0, 104, None),
    (-4.4, 46, None),
    (-12, -16, 19),
    (-10, -13.6, 26.2),
    (19, 5.5, 8.3),
    (62, -71, None),
    (62, -86, None),
    (-50, -69, None),
    (-75, -83, 20.7),
    (-86, -74.6, 18),
    (-86, 18, None),
    (98, -74, None),
)


@pytest.mark.slow
@needs_a_window[0]
@needs_a_window[1]
def test_the_autopilots_replay_wins(tmp_path, capsys, user_data, monkeypatch, display):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    assert autopilot.main(*documented("game", "python -m game.autopilot")) == 0
    capsys.readouterr()
    run, watch = documented("game", "python main.py")
    assert main(run) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["events"]["game_won"] == 1
    assert report["events"]["admired"] == 5
    deeds = {"collided", "moored", "wading", "struck", "topped_out", "bounced", "scared"}
    assert deeds | {"step_stone", "step_grass", "step_water"} <= set(report["events"])
    assert 120 < report["ticks"] / 60 < 600
    assert not user_data.exists()
    with Windowed(display, [sys.executable, ROOT / "main.py", *watch], tmp_path) as window:
        window.wait_for_a_scene()


@pytest.mark.slow
def test_neither_the_hero_nor_the_fox_ever_pops(load):
    sim = load()
    with NoPops(sim, "hero"), NoPops(sim, "fox"):
        autopilot.Autopilot(sim).play()
    assert sim.events.counts["game_won"] == 1


@pytest.mark.slow
def test_random_input_never_traps_the_hero(load):
    """Shared among twelve places, since a random walk from the village would never get to them."""
    sim, random = set_out(load()), np.random.default_rng(8)
    for x, z, y in HAUNTS:
        put(sim, x, z, y=y)
        end = sim.tick + TEN_MINUTES // len(HAUNTS)
        while sim.tick < end:
            mash(sim, random)
            position = sim["hero"][Transform].position
            assert np.abs(position[::2]).max() < plan.SIZE / 2 - 20
            assert sim["valley"][Terrain].height_at(position[0], position[2]) - 0.3 < position[1] < 30
        assert can_get_away(sim), f"trapped at {sim['hero'][Transform].position}"
    assert sim.events.counts["menu_opened"] > 0


def mash(sim, random):
    held = {"run": random.random() < 0.7, "aim": random.random() < 0.15}
    sim.input.hold(move=random.uniform(-1.3, 1.3, 2), look=random.normal(0, 0.3, 2), zoom=random.normal(0, 0.3), **held)
    for action, chance in {"jump": 0.4, "interact": 0.5, "pause": 0.02, "menu_back": 0.3, "menu_down": 0.1}.items():
        if random.random() < chance:
            sim.input.press(action)
    sim.step(int(random.integers(1, 70)))


def can_get_away(sim):
    """Once menus, talk and deeds are over, running in one of eight directions takes the hero 3 m."""
    sim.input.release()
    for _ in range(60):
        if sim["hero"][Player].enabled and not sim.world.paused:
            break
        tap(sim, *(["menu_back"] if sim.world.paused else ["menu_confirm", "jump"]))
        sim.step(10)
    start = sim["hero"][Transform].position
    for bearing in np.radians([0, 180, 90, 270, 45, 225, 135, 315]):
        sim.input.hold(move=(np.sin(bearing), np.cos(bearing)), run=True)
        sim.step(100)
        if np.linalg.norm(sim["hero"][Transform].position - start) > 3:
            sim.input.release()
            return True
    return False
