import itertools
import math

import numpy as np
import pytest

from engine import Animator, DataError, Follow, Light, Simulation, Tags, Terrain, Transform
from tests.support import DATA, refusal

LAMP = """
prefabs:
  lamp:
    tags: [lamp]
    transform: {position: [0, 1, 0]}
    light: {intensity: 2, range: 7}
    children:
      bulb: {transform: {position: [0, 2, 0]}, light: {intensity: 9}}
"""


def position(sim, name):
    return pytest.approx(sim[name][Transform].position, abs=1e-9)


def test_an_instance_is_laid_over_its_prefab():
    sim = Simulation.from_yaml(
        LAMP
        + """
entities:
  plain: {prefab: lamp}
  moved: {prefab: lamp, transform: {position: [5, 0, 0]}, light: {intensity: 3}, children: {bulb: {light: {range: 1}}}}
  bare: {prefab: lamp, without: [light, bulb]}
"""
    )
    lights = {entity.name: (light.intensity, light.range) for entity, light in sim.world.query(Light)}
    assert lights == {"plain": (2, 7), "plain/bulb": (9, 15), "moved": (3, 7), "moved/bulb": (9, 1)}
    assert position(sim, "plain/bulb") == [0, 3, 0]
    assert position(sim, "moved/bulb") == [5, 2, 0]
    assert "bare/bulb" not in sim
    assert [entity.name for entity in sim.world.tagged("lamp")] == ["plain", "moved", "bare"]


def test_prefab_files_build_on_each_other_with_their_own_folders(write):
    base = write("parts/base.prefab.yaml", "version: 1\nlight: {range: 3}\nmaterial: red.material.yaml")
    material = write("parts/red.material.yaml", "color: '#ff0000'")
    tall = write("parts/tall.prefab.yaml", "prefab: base.prefab.yaml\nlight: {intensity: 8}")
    scene = write("a.scene.yaml", "entities: {a: {prefab: parts/tall.prefab.yaml}}")
    sim = Simulation.load(scene)
    assert (sim["a"][Light].range, sim["a"][Light].intensity) == (3, 8)
    assert sim.scene.files() == {scene, base, tall, material}
    assert sim.scene.entities["a"]["light"].range == 3


def test_names_resolve_inside_each_instance():
    sim = Simulation.from_yaml(
        """
prefabs:
  rig:
    model: models/hero.glb
    children:
      mark: {}
      eye: {camera: {}, follow: {target: mark}}
      torch: {socket: {entity: parent, joint: right_hand}}
entities: {mark: {}, one: {prefab: rig}, two: {prefab: rig}}
""",
        folder=DATA,
    )
    for name in ("one", "two"):
        assert sim[f"{name}/eye"][Follow].target.name == f"{name}/mark"
        assert sim[f"{name}/torch"][Transform].parent is sim[name][Transform]


def test_spawning_and_deleting(monkeypatch):
    sim = Simulation.from_yaml(LAMP + "entities: {post: {transform: {position: [0, 0, 4]}}}")
    first = sim.world.spawn("lamp", position=np.array([1.0, 0, 0]), light={"range": 2})
    monkeypatch.setattr(Light.schema, "parse", None)  # the second spawn parses nothing
    second = sim.world.spawn("lamp", "mine", parent=sim["post"], light={"range": 2})
    assert position(sim, f"{first.name}/bulb") == [1, 2, 0]
    assert position(sim, "mine/bulb") == [0, 3, 4]
    assert second[Light].range == 2
    second[Tags].discard("lamp")
    assert sim.world.tagged("lamp") == [first]
    sim.world.delete(first)
    sim.step()
    assert list(sim.world.names) == ["post", "mine", "mine/bulb"]
    assert sim.world.tagged("lamp") == []


@pytest.mark.parametrize(
    "bad", [{"light": {"rang": 1}}, {"follow": {"target": "post"}}, {"name": "post"}, {"position": [0, math.nan, 0]}]
)
def test_a_failed_spawn_leaves_nothing_and_fails_again(bad):
    sim = Simulation.from_yaml(LAMP + "entities: {post: {}}")
    for _ in range(2):
        with pytest.raises(DataError):
            sim.world.spawn("lamp", **bad)
        assert list(sim.world.names) == ["post"]


def test_a_grid_is_centred_and_turns_with_its_entity():
    sim = Simulation.from_yaml(
        """
prefabs: {dot: {tags: dot}}
entities:
  row: {transform: {position: [10, 0, 0], rotation: [0, 90, 0]}, copies: {prefab: dot, grid: [3, 2], spacing: 2}}
"""
    )
    found = sorted(tuple(entity[Transform].position.round(6)) for entity in sim.world.tagged("dot"))
    assert found == [(x, 0, z) for x in (9, 11) for z in (-2, 0, 2)]


CROWD = """
prefabs: {a: {tags: [a, all]}, b: {tags: all}}
entities:
  land: {terrain: {heightmap: terrain/fell.png, size: [256, 256], height: 48}}
  crowd:
    transform: {position: [20, ground+1, 0]}
    copies: {prefab: {a: 3, b: 1}, count: 200, area: [60, 40], spacing: 2, yaw: [0, 90], scale: [1, 2]}
"""


def test_a_scatter_is_seeded_spaced_varied_and_on_the_ground():
    sim, same, other = (Simulation.from_yaml(CROWD, seed, folder=DATA) for seed in (1, 1, 2))
    assert sim.state_hash() == same.state_hash() != other.state_hash()
    placed = [entity[Transform] for entity in sim.world.tagged("all")]
    x, y, z = np.array([transform.position for transform in placed]).T
    assert len(placed) == 200
    assert abs(x - 20).max() <= 30
    assert abs(z).max() <= 20
    assert y == pytest.approx(sim["land"][Terrain].height_at(x, z) + 1)
    assert min(itertools.starmap(math.dist, itertools.combinations(zip(x, z, strict=True), 2))) >= 2
    assert len(sim.world.tagged("a")) == pytest.approx(150, abs=20)
    assert np.mean([transform.rotation[1] for transform in placed]) == pytest.approx(45, abs=6)
    assert np.mean([transform.scale[0] for transform in placed]) == pytest.approx(1.5, abs=0.07)


def test_phases_spread_a_crowd():
    scene = """
prefabs: {walker: {model: models/hero.glb, animator: {graph: {root: walk}}}}
entities: {crowd: {copies: {prefab: walker, grid: [4, 1], spacing: 0, phase: [0, 1]}}}
"""
    sim = Simulation.from_yaml(scene, folder=DATA)
    sim.step()
    assert len({animator.joint_position("left_foot")[2].round(4) for _, animator in sim.world.query(Animator)}) == 4


def doubling(levels):
    rows = [f"  p{n}: {{children: {{a: {{prefab: p{n + 1}}}, b: {{prefab: p{n + 1}}}}}}}" for n in range(levels)]
    return "\n".join(["prefabs:", *rows, f"  p{levels}: {{}}", "entities: {top: {prefab: p0}}"])


@pytest.mark.parametrize(
    ("scene", "words"),
    [
        ("prefabs: {a: {prefab: a}}", "cycle"),
        ("prefabs: {a: {children: {c: {prefab: a}}}}", "cycle"),
        ("prefabs: {a: {copies: {prefab: a, grid: [1, 1]}}}", "cycle"),
        (doubling(25), "limit of 200,000"),
        (doubling(400), "limit of 32"),
        (
            "prefabs: {a: {}, b: {copies: {prefab: a, grid: [300, 300]}}, c: {copies: {prefab: b, grid: [9, 9]}}}",
            "200,000",
        ),
        ("prefabs: {a: {}}\nentities: {e: {copies: {prefab: a, count: 99, area: [2, 2], spacing: 1}}}", "do not fit"),
        ("prefabs: {lamp: {}}\nentities: {e: {prefab: lmap}}", "did you mean `lamp`"),
        ("entities: {e: {without: nothing}}", "unknown component or child"),
        ("entities: {e: {children: [a]}}", "mapping of names"),
        ("entities: {e: {children: {a: {}}}, e/a: {}}", "already an entity"),
    ],
    ids=lambda text: text[:30],
)
def test_refusals(scene, words):
    with pytest.raises(DataError, match=words) as caught:
        Simulation.from_yaml(scene)
    assert all(problem.location.line for problem in caught.value.problems)


def test_a_fault_in_a_prefab_is_reported_once_even_if_unused():
    for entities in ("{}", "{a: {prefab: p}, b: {prefab: p, light: {range: 2}}}"):
        assert refusal(f"prefabs:\n  p: {{light: {{colour: 1}}}}\nentities: {entities}").location.line == 2


def test_spawns_that_differ_share_the_file_that_they_name_until_it_changes(write):
    def spawn(phase):
        model = DATA / "models" / "fox.glb"
        return sim.world.spawn(model=model, animator={"graph": "a.graph.yaml", "phase": phase})[Animator].config.graph

    sim = Simulation.load(write("a.scene.yaml", "entities: {}"))
    write("a.graph.yaml", "root: {clip: '0'}")
    assert (first := spawn(0.1)) is spawn(0.2)
    write("a.graph.yaml", "root: {clip: '1', speed: 2}")
    assert spawn(0.3) != first
