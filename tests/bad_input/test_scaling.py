"""Ten times the scene is about ten times the work. Work is counted in lines of Python run, which no load can change."""

import sys

import pytest

from engine import DataError, Simulation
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


def load(entity, count):
    entities = {"ground": {"terrain": {"size": [99, 99]}}} | {f"e{number}": entity(number) for number in range(count)}
    Simulation.from_yaml("entities:", overrides={"entities": entities}).step(2)


def lines_run(job, *arguments):
    lines = 0

    def tally(*_):
        nonlocal lines
        lines += 1
        return tally

    before = sys.gettrace()
    sys.settrace(tally)
    try:
        job(*arguments)
    finally:
        sys.settrace(before)
    return lines


@pytest.mark.parametrize("kind", KINDS)
def test_work_grows_in_proportion(kind):
    Simulation.from_yaml("entities:", overrides={"entities": {"e0": KINDS[kind](0), "ground": {"terrain": {}}}}).step(2)
    _, few, some, many = (lines_run(load, KINDS[kind], count) for count in (2, 2, 17, 152))
    assert many - few < 11.5 * (some - few)


@pytest.mark.parametrize(
    "fault", [{"transform": {"parent": "nobody"}}, {"model": "absent.glb"}, {"light": {"range": 0}}]
)
def test_refusing_many_entities_grows_in_proportion(fault):
    def refuse(count):
        with pytest.raises(DataError):
            load(lambda _: fault, count)

    _, some, many = (lines_run(refuse, count) for count in (2, 100, 1000))
    assert many < 11.5 * some


def test_many_overrides_grow_in_proportion():
    def amend(count):
        text = "entities:\n" + "".join(f"  e{number}: {{light: {{}}}}\n" for number in range(count))
        Simulation.from_yaml(text, overrides={f"entities.e{number}.light.range": 3 for number in range(count)})

    _, some, many = (lines_run(amend, count) for count in (2, 30, 300))
    assert many < 11.5 * some
