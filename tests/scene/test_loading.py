import sys

import esper
import pytest

from engine import DataError, Light, Simulation, Transform
from engine.visuals.environment import Environment
from engine.visuals.quality import RenderSettings
from tests.support import refusal


@pytest.fixture
def village(write):
    write("parts/lamp.prefab.yaml", "shape: {box: [1, 1, 1]}\nchildren: {bulb: {light: {range: 2}}}")
    write(
        "parts/base.scene.yaml",
        """
environment: {background: "#000000"}
render: {antialias: msaa2, tonemap: none}
entities:
  lamp.001: {prefab: lamp.prefab.yaml, transform: {position: [1, 2, 3]}}
  sun: {light: {intensity: 1, range: 5}}
""",
    )
    write("parts/more.scene.yaml", "include: base.scene.yaml\nentities: {sun: {light: {intensity: 2}}}")
    return write("a.scene.yaml", "include: [parts/more.scene.yaml, parts/base.scene.yaml]\nrender: {antialias: none}")


def test_later_files_lie_over_earlier_ones_and_each_is_read_once(village):
    sim = Simulation.load(village)
    assert (sim["sun"][Light].intensity, sim["sun"][Light].range) == (2, 5)
    assert sim.world.setting(RenderSettings) == RenderSettings.parse({"antialias": "none", "tonemap": "none"})
    assert sim.world.setting(Environment).background == (0, 0, 0, 1)


def test_overrides_reach_into_includes_and_prefabs(village):
    overrides = {
        "entities.sun.light.range": 9,
        "entities.lamp.001.transform.position.1": 7,
        "entities.lamp.001/bulb.light.range": 4,
        "entities.lamp.001.children.bulb.light.intensity": 6,
        "entities.lamp.001.shape": {"sphere": 1},
        "entities.moon": {"light": {}},
    }
    sim = Simulation.load(village, overrides=overrides)
    assert (sim["sun"][Light].range, sim["sun"][Light].intensity) == (9, 2)
    assert list(sim["lamp.001"][Transform].position) == [1, 7, 3]
    assert (sim["lamp.001/bulb"][Light].range, sim["lamp.001/bulb"][Light].intensity) == (4, 6)
    assert sim.scene.entities["lamp.001"]["shape"].box is None
    assert Light in sim["moon"]


@pytest.mark.parametrize(
    ("path", "nearest"),
    [("entities.sunn.light.range", "sun"), ("entities.sunn", "sun"), ("entities.lamp.001/blub.light.range", "bulb")],
)
def test_an_override_that_misses_names_the_nearest(village, path, nearest):
    with pytest.raises(DataError, match=f"did you mean `{nearest}`") as caught:
        Simulation.load(village, overrides={path: 1})
    assert path in str(caught.value.problems[0].location)


def test_an_include_cycle_is_refused(write):
    write("b.scene.yaml", "include: a.scene.yaml")
    with pytest.raises(DataError, match=r"b.scene.yaml:1:10.*a.scene.yaml -> b.scene.yaml -> a.scene.yaml"):
        Simulation.load(write("a.scene.yaml", "include: b.scene.yaml"))


def test_independent_problems_come_together_without_their_consequences():
    scene = """render: {antialias: blurry}
entities:
  a: {model: missing.glb, animator: {graph: {root: walk}}}
  b: {socket: {entity: a, joint: head}}
  c: {camera: {}, follow: {target: nobody}}
  d: {charcter: {}, player: {}}
  e: {transform: {parent: nothing}, light: {range: -1}}
  f: {wiring: {on: x, do: {set: e.light.range, to: 1}}}
  g: {wiring: {on: x, do: {delete: ghost}}}
"""
    with pytest.raises(DataError) as caught:
        Simulation.from_yaml(scene)
    assert sorted(problem.location.line for problem in caught.value.problems) == [1, 3, 5, 6, 7, 7, 9]


@pytest.mark.parametrize("land", ["terrain: {size: nine}", "terain: {size: [9, 9]}", "prefab: land"])
def test_a_broken_terrain_does_not_fault_what_stands_on_it(land):
    assert refusal(f"entities:\n  a: {{{land}}}\n  b: {{transform: {{position: [0, ground, 0]}}}}").location.line == 2


PLUGIN = """
from engine import Config
class Mark(Config):
    pass
def plugin(registry):
    registry.component("mark", Mark, lambda entity, config: {value!r})
"""


@pytest.fixture
def clean_imports(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.mark.parametrize("package", [True, False])
def test_each_project_gets_its_own_plugin_from_above_its_scene(write, clean_imports, package):
    for project in ("one", "two"):
        write(f"{project}/fell_plugins/marks.py", PLUGIN.format(value=project))
        if package:
            write(f"{project}/fell_plugins/__init__.py", "")
        scene = write(f"{project}/data/a.scene.yaml", "plugins: fell_plugins.marks\nentities: {a: {mark: {}}}")
        assert Simulation.load(scene)["a"][str] == project
        assert Simulation.load(scene, plugins=[sys.modules["fell_plugins.marks"].plugin])["a"][str] == project


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        ("fell_absent", None, "no Python module"),
        ("fell_empty", "", "no `plugin` function"),
        ("fell_raises", "\n1 / 0", r"ZeroDivisionError[\s\S]*fell_raises.py:2"),
        ("fell_syntax", "def", "SyntaxError"),
        ("fell_needs", "import fell_absent", "ModuleNotFoundError"),
        ("json", "", "is taken"),
        ("a/b.py", None, "name of a Python module"),
    ],
)
def test_a_bad_plugin_is_a_located_error(write, clean_imports, name, code, words):
    if code is not None:
        write(f"{name}.py", code)
    with pytest.raises(DataError, match=words) as caught:
        Simulation.load(write("a.scene.yaml", f"\nplugins: [{name}]"))
    assert caught.value.problems[0].location.line == 2


def test_changing_scene_frees_the_world_and_keeps_what_should_last(write):
    write("levels/b.scene.yaml", "entities: {cave: {}}")
    write("bad.scene.yaml", "entities: {cave: {lihgt: {}}}")
    scene = write("a.scene.yaml", "entities: {meadow: {}}\nwiring: {on_press: jump, do: {scene: levels/b.scene.yaml}}")
    sim = Simulation.load(scene, overrides={"render.antialias": "msaa2", "entities.meadow.tags": "x"})
    with pytest.raises(DataError):
        sim.change_scene("bad.scene.yaml")
    old, worlds = sim.world, len(esper.list_worlds())
    old.carried["coins"] = 3
    sim.input.hold(jump=True)
    sim.step(2)
    assert list(sim.world.names) == ["cave"]
    assert old.store.closed
    assert len(esper.list_worlds()) <= worlds
    assert (sim.tick, sim.world.time, sim.world.carried) == (2, 1 / 60, {"coins": 3})
    assert sim.input.held("jump")
    assert not sim.input.pressed("jump")
    assert sim.world.setting(RenderSettings) == RenderSettings.parse({"antialias": "msaa2"})
    sim.change_scene("../a.scene.yaml")
    assert sim["meadow"].has_tag("x")
