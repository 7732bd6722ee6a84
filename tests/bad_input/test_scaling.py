"""Ten times the scene is about ten times the work. Work is counted in lines of Python run, which no load can change."""

import sys

import pytest

from engine import Simulation
from tests.support import DATA

HERO = str(DATA / "models/hero.glb")


def placed(number, **components):
    return {"transform": {"position": [number % 20, "ground", number // 20]}, **components}


KINDS = {
    "props": lambda n: placed(n, shape={"box": 1}, material={"roughness": n / 1000}, collider={}, tags=["prop"]),
    "characters": lambda n: placed(n, character={}, model=HERO, animator=str(DATA / "hero.graph.yaml")),
    "graphs": lambda n: {"model": HERO, "animator": {"graph": {"root": {"clip": "walk", "speed": 1 + n / 1000}}}},
    "families": lambda n: {"children": {"lamp": {"light": {}}}, "transform": {"parent": f"e{n // 2}"} if n else {}},
    "cameras": lambda n: {"camera": {}},
    "effects": lambda n: placed(n, particles={"rate": 1 + n}, fog_volume={"sphere": 1}),
    "wires": lambda n: placed(n, trigger={"sphere": 1}, wiring=[{"on": "start", "do": {"emit": "hello"}}]),
    "texts": lambda n: {"text": f"line {n}", "marker": "here"},
}


def work(entity, count):
    entities = {"ground": {"terrain": {"size": [99, 99]}}} | {f"e{number}": entity(number) for number in range(count)}
    lines = 0

    def tally(*_):
        nonlocal lines
        lines += 1
        return tally

    before = sys.gettrace()
    sys.settrace(tally)
    try:
        Simulation.from_yaml("entities:", overrides={"entities": entities}).step(2)
    finally:
        sys.settrace(before)
    return lines


@pytest.mark.parametrize("kind", KINDS)
def test_work_grows_in_proportion(kind):
    Simulation.from_yaml("entities:", overrides={"entities": {"e0": KINDS[kind](0), "ground": {"terrain": {}}}}).step(2)
    _, few, some, many = (work(KINDS[kind], count) for count in (2, 2, 17, 152))
    assert many - few < 11.5 * (some - few)
