import numpy as np
import pytest

from engine.ecs.transform import Transform
from engine.navigation.agent import Agent
from engine.navigation.links import NavLink
from engine.physics.character import Character
from engine.scene.simulation import Simulation
from tests.navigation.mazes import arrivals, block, find_path
from tests.support import refusal
from tests.terrain.grounds import scene

COURSE = {
    "tower": block(-2, 0, 2, 4),
    "stack": block(-2, 6.5, 2, 10, top=3.8),
    "up": "transform: {position: [0, 0, -0.4]}, nav_link: {ladder: [0, 3, 1]}",
    "over": "transform: {position: [0, 3, 3.6], rotation: [0, 90, 0]}, nav_link: {jump: [-3.3, 0.8, 0]}",
    "down": "transform: {position: [0, 3.8, 9.6]}, nav_link: {drop: [0, -3.8, 1.8]}",
    "fence": block(-16, 8, 16, 8.2, top=1),
}
TOWER, STACK, BEYOND = (1, 3, 2), (1, 3.8, 9), (1, 0, 13)


def course(agent="{}", character="{walk_speed: 3}"):
    walker = f"transform: {{position: [3, 0, -3]}}, character: {character}, agent: {agent}"
    return Simulation.from_yaml(scene("{size: [30, 30]}", a=walker, **COURSE))


def crossings(sim):
    seen = []
    sim.events.on("link_started", lambda event: seen.append((event.data["kind"], event.data["other"].name)))
    sim.events.on("link_ended", lambda event: seen.append(event.data["kind"]))
    return seen


@pytest.mark.parametrize("run", [False, True])
def test_it_climbs_jumps_and_drops_and_says_so(run):
    sim = course(f"{{go_to: {list(BEYOND)}, run: {run}}}")
    assert [kind for kind in find_path(sim, (3, -3), BEYOND).links if kind] == ["ladder", "jump", "drop"]
    seen, arrived = crossings(sim), arrivals(sim)
    track = np.array([(sim.step(), sim["a"][Transform].position)[1] for _ in range(800)])
    assert seen == [("ladder", "up"), "ladder", ("jump", "over"), "jump", ("drop", "down"), "drop"]
    assert [reached for *_, reached in arrived] == [True]
    np.testing.assert_allclose(track[-1], BEYOND, atol=0.1)
    assert np.linalg.norm(np.diff(track, axis=0), axis=1).max() < 0.25


def test_ladders_and_jumps_lead_back_but_a_drop_does_not():
    sim = course(f"{{patrol: [{list(STACK)}, [3, -3]]}}")
    assert not find_path(sim, BEYOND, STACK).reached
    seen = arrivals(sim)
    sim.step(1300)
    assert [reached for *_, reached in seen[:2]] == [True, True]
    sim["over"][NavLink].one_way = True
    assert not find_path(sim, STACK, TOWER).reached


def test_it_takes_no_drop_toward_a_goal_that_it_cannot_reach():
    assert find_path(course(), (3, -3), (0, 0, 40)).points[-1, 1] == pytest.approx(3.8)


@pytest.mark.parametrize(
    ("agent", "character", "expected"),
    [
        ("{links: []}", "{}", [False, False]),
        ("{links: ladder}", "{}", [True, False]),
        ("{}", "{jump_height: 0}", [True, False]),
    ],
)
def test_it_takes_only_the_kinds_that_it_can(agent, character, expected):
    sim = course(agent, character)
    assert [find_path(sim, (3, -3), goal, walker=sim["a"]).reached for goal in (TOWER, STACK)] == expected


def test_a_link_is_taken_only_if_it_saves_its_cost():
    hop = "transform: {position: [0, 0, -1]}, nav_link: {jump: [0, 0, 2]}"
    sim = Simulation.from_yaml(scene("{size: [30, 30]}", fence=block(-5, 0, 5, 0.1, top=0.45), hop=hop))
    assert "jump" in find_path(sim, (0, -3), (0, 3)).links
    sim["hop"][NavLink].cost = 10
    assert "jump" not in find_path(sim, (0, -3), (0, 3)).links


def test_a_ladder_that_has_gone_since_the_search_is_not_climbed():
    sim = course(f"{{go_to: {list(TOWER)}}}")
    seen, arrived = crossings(sim), arrivals(sim)
    sim.step(20)
    sim["up"][NavLink].enabled = False
    sim.step(300)
    assert (seen, [reached for *_, reached in arrived]) == ([], [False])


def test_stopped_on_a_ladder_it_climbs_to_the_end_and_without_its_agent_it_falls():
    for act, height in ((lambda a: a[Agent].stop(), 3), (lambda a: a.remove(Agent), 0)):
        sim = course(f"{{go_to: {list(STACK)}}}")
        sim.step(150)
        assert sim["a"][Agent].crossing == "ladder"
        act(sim["a"])
        sim.step(240)
        assert (sim["a"][Transform].position[1], sim["a"][Character].enabled) == (pytest.approx(height, abs=0.01), True)


@pytest.mark.parametrize("kind", ["ladder", "jump", "drop"])
def test_a_save_on_a_link_changes_nothing(tmp_path, kind):
    played, loaded = (course(f"{{go_to: {list(BEYOND)}}}") for _ in range(2))
    while played["a"][Agent].crossing != kind and played.tick < 900:
        played.step()
    played.step(12)
    assert played["a"][Agent].crossing == kind
    loaded.restore(played.save(tmp_path / "game.save"))
    for _ in range(3):
        assert loaded.state_hash() == played.state_hash()
        played.step(100)
        loaded.step(100)


@pytest.mark.parametrize(
    ("components", "message"),
    [
        ("nav_link: {}", "exactly one"),
        ("nav_link: {jump: [0, 0, 1], drop: [0, 0, 1]}", "exactly one"),
        ("nav_link: {jump: [0, 0, 0]}", "where it starts"),
        ("nav_link: {drop: [0, -1, 1], one_way: false}", "one way"),
        ("character: {}, agent: {links: [ladders]}", "ladder"),
    ],
)
def test_bad_links_are_refused_where_they_are_written(components, message):
    problem = refusal(scene(a=components))
    assert message in problem.message + (problem.hint or "")
    assert problem.location.line == 2
