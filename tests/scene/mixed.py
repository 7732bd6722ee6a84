"""Scenes that mix every feature at random, and a player and a plugin that meddle with them.

`python -m tests.scene.mixed SCENE...` restores the save beside each scene, and prints what happens from there on.
"""

import contextlib
import json
import sys
from pathlib import Path

import numpy as np

from engine import Character, DataError, Phase, Simulation, Transform, Voxels
from engine.ecs.component import Declared
from tests.scene.samples import PREFABS, WEIGHTY, scene_of

TICKS_AFTER = 45


def has_weight(seed):
    return seed % 8 >= 5


def mixed_scene(seed):
    random = np.random.default_rng(seed)
    # Dealt in turn as well as drawn, so that a few seeds leave no sample out.
    names = [name for place, name in enumerate(PREFABS) if place % 4 == seed % 4 or random.random() < 0.4]
    names = [name for name in names if name not in WEIGHTY] + (WEIGHTY if has_weight(seed) else [])
    places = [(str(name), *random.uniform(-5, 5, 2).round(2).tolist()) for name in random.permutation(names)]
    actions = [
        {"spawn": str(random.choice(names)), "at": "hero", "position": [2, 0, 1]},
        {"delete": str(random.choice(names))},
        {"time_scale": float(random.choice([0, 0.3, 2])), "seconds": 0.2},
        {"tween": "camera.camera.fov", "to": 40, "seconds": 0.9},
    ]
    return scene_of(places, [{"on": "start", "after": round(random.uniform(0.1, 1.5), 2), "do": do} for do in actions])


def meddle(world):
    random = world.random(f"meddling {world.tick}")
    things = [entity for name, entity in sorted(world.names.items()) if name not in ("land", "hero", "camera")]
    if random.random() > 0.3 or not things:
        return
    thing = things[random.integers(len(things))]
    match random.integers(8):
        case 0 if len(things) < 40:
            world.spawn(thing.name.split("/")[0].split("#")[0], position=[random.uniform(-6, 6), "ground", 4])
        case 1:
            world.delete(thing)
        case 2:
            world.events.emit("beat", thing, strength=random.random(), by=(thing, {3: world.tick}))
        case 3 if thing[Transform].parent is None:
            thing[Transform].teleport(thing[Transform].position + random.uniform(0, 1, 3))
        case 4 if Character in thing:
            thing[Character].jump()
        case _ if Voxels in thing:
            thing[Voxels].carve(thing[Transform].position + random.uniform(-1, 1, 3), sphere=0.6)
        case _:
            nudge_a_setting(thing, random)


def nudge_a_setting(entity, random):
    parts = sorted(entity.world.store.components(entity.id), key=lambda part: type(part).__name__)
    numbers = [
        (part, field.name)
        for part in parts
        if isinstance(part, Declared)
        for field in part.fields.values()
        if field.name[0] != "_" and not field.readonly and isinstance(getattr(part, field.name), float)
    ]
    if numbers:
        part, name = numbers[random.integers(len(numbers))]
        with contextlib.suppress(DataError):
            setattr(part, name, getattr(part, name) * random.uniform(0.7, 1.2))


def plugin(registry):
    registry.system(Phase.LOGIC, meddle)


def load(path):
    return Simulation.load(path, seed=7, plugins=[plugin])


def play(sim, ticks):
    """The input follows from the tick alone."""
    for _ in range(ticks):
        random = np.random.default_rng(sim.tick // 7)
        buttons = {name: random.random() < 0.25 for name in ("jump", "run", "interact", "pause", "menu_down")}
        sim.input.hold(move=random.uniform(-1, 1, 2), look=random.uniform(-1, 1, 2), **buttons)
        sim.step()


def story(sim, ticks=TICKS_AFTER):
    """The hash and the events of this tick and of those that follow."""
    told = []
    for _ in range(ticks):
        events = [[event.name, event.entity and event.entity.name] for event in sim.events.latest]
        told.append([sim.tick, sim.state_hash(), events])
        play(sim, 1)
    return told


if __name__ == "__main__":
    for scene in map(Path, sys.argv[1:]):
        with load(scene) as restored:
            restored.restore(scene.with_suffix(".json"))
            print(json.dumps(story(restored)))
