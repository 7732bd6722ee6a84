"""A save may come at any moment of the game, in the middle of a deed too."""

import json
import math
import shutil
import subprocess
import sys

import pytest

from engine import Cloth, RigidBody, Simulation, SoftBody, Transform
from game.autopilot import Autopilot
from game.paths import MAIN_SCENE
from tests.game.conftest import BARE
from tests.support import DATA, ROOT

MOMENTS = {
    "begin": 20,
    "dialogue_started": 30,
    "reached_for": 40,
    "lit": 50,
    "admired": 10,
    "cast_off": 120,
    "bounced": 5,
    "wading": 20,
    "noticed": 10,
    "scared": 20,
    "struck": 3,
    "climb_began": 100,
    "gripped": 5,
    "topped_out": 0,
    "all_lit": 60,
    "game_won": 90,
}
"""Ticks after the first of each event."""
EVERY, TICKS_AFTER = 1800, 60

RESUME = """
import json, sys
from pathlib import Path
from engine import Simulation
from tests.game.conftest import BARE
from tests.game.test_saving import told

sim = Simulation.load(sys.argv[1], overrides=BARE)
for save, commands in json.load(sys.stdin).items():
    sim.restore(Path(save))
    story = [told(sim, hashed=True)]
    for command in commands:
        sim.input.forced = {key: tuple(each) if isinstance(each, list) else each for key, each in command.items()}
        sim.step()
        story.append(told(sim))
    print(json.dumps(story))
"""


def is_at_rest(sim):
    """A save holds no contacts, so only while no body moves does a restored game go on exactly as the saved one."""
    bodies = *sim.world.query(RigidBody), *sim.world.query(SoftBody)
    eye, sail = sim["camera"][Transform].position, sim["raft/sail"]
    return all(body.sleeping for _, body in bodies) and math.dist(eye, sail[Transform].position) > sail[Cloth].range


def told(sim, hashed=False):
    events = [[event.name, event.entity and event.entity.name] for event in sim.events.latest]
    return [sim.tick, sim.state_hash() if hashed or sim.tick % 20 == 0 else None, events]


@pytest.mark.slow
def test_the_playthrough_goes_on_alike_from_twenty_saves_in_another_process_and_folder(tmp_path):
    sim, due, stories, commands = Simulation.load(MAIN_SCENE, overrides=BARE), set(), {}, {}

    def each_tick():
        for save, story in stories.items():
            if len(story) <= TICKS_AFTER and len(story) == sim.tick - story[0][0] and is_at_rest(sim):
                story.append(told(sim))
                commands[save].append(dict(sim.input.command))
        firsts = [event.name for event in sim.events.latest if sim.events.counts[event.name] == 1]
        due.update(sim.tick + MOMENTS[name] for name in firsts if name in MOMENTS)
        if sim.tick in due or sim.tick % EVERY == 0:
            save = str(sim.save(tmp_path / f"{sim.tick}.json"))
            stories[save], commands[save] = [told(sim, hashed=True)], []

    Autopilot(sim).play(each_tick)
    assert len(stories) >= 20
    assert sum(len(story) > TICKS_AFTER for story in stories.values()) >= 10
    moved = shutil.copytree(DATA, tmp_path / "moved") / MAIN_SCENE.name
    command = [sys.executable, "-c", RESUME, str(moved)]
    result = subprocess.run(command, cwd=ROOT, input=json.dumps(commands), capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")
    for story, line in zip(stories.values(), result.stdout.splitlines(), strict=True):
        for wanted, got in zip(story, json.loads(line), strict=True):
            assert got == wanted, f"saved at tick {story[0][0]}"
