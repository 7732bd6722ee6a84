"""A matched hero on gentle hills, and seeded stick input for it."""

import math

import numpy as np

from engine import Simulation
from tests.support import DATA

HERO, TAKES = DATA / "models/hero.glb", DATA / "takes"


def matched(takes=TAKES, model=HERO, character=(), hills=False, graph=(), hero=(), others=(), **node):
    x, z = np.meshgrid(*[np.linspace(-120, 120, 161)] * 2)
    heights = 1.2 * np.sin(x / 9) * np.cos(z / 7) if hills else np.zeros((2, 2))
    takes = takes if isinstance(takes, list) else str(takes)
    entities = {
        "ground": {"terrain": {"heights": heights.tolist(), "size": [240, 240]}},
        "hero": {
            "transform": {"position": [0, "ground", 0]},
            "model": str(model),
            "character": dict(character),
            "player": {},
            "animator": {"graph": {"root": {"match": takes, **node}, **dict(graph)}},
            **dict(hero),
        },
    }
    return Simulation.from_yaml("entities:", overrides={"entities": entities | dict(others)})


def stick_moves(seed, seconds):
    """(ticks, actions) of starts, stops, walks, runs and turns of 90 and 180 degrees."""
    random, heading, left, is_moving = np.random.default_rng(seed), 0.0, round(seconds * 60), False
    while left > 0:
        ticks = min(int(random.integers(30, 180)), left)
        is_moving = not is_moving or random.random() > 0.25
        heading += random.choice([0, 90, -90, 180]) * is_moving
        stick = (-math.sin(math.radians(heading)), math.cos(math.radians(heading))) if is_moving else (0, 0)
        yield ticks, {"move": stick, "run": bool(random.random() < 0.4)}
        left -= ticks


def play(sim, moves):
    for ticks, actions in moves:
        sim.input.hold(**actions)
        sim.step(ticks)
