import numpy as np
import pytest
from scipy.spatial.distance import pdist

from engine import DataError
from engine.ecs.transform import Transform
from engine.navigation.agent import Agent, Agents
from engine.physics.character import Character
from engine.scene.simulation import Simulation
from tests.navigation.mazes import arrivals, spot, walker, walled
from tests.support import refusal
from tests.terrain.grounds import rough, scene, simulate

SMALL = "{size: [60, 60]}"


def speed(sim, name):
    return np.linalg.norm(sim[name][Character].velocity)


@pytest.mark.parametrize("run", [False, True])
def test_it_goes_round_a_cliff_slows_down_and_arrives_once(run):
    sim = simulate(walled((-20, 0, 5, 0)), a=walker(0, -5, f"{{go_to: [0, ground, 5], run: {run}}}"))
    seen, speeds = arrivals(sim), []
    while not seen and sim.tick < 600:
        sim.step()
        speeds.append(speed(sim, "a"))
    sim.step(120)
    assert [(name, reached) for name, _, _, reached in seen] == [("a", True)]
    assert max(speeds) == pytest.approx(9 if run else 3, rel=0.01)
    assert speeds[-2] < 1.2
    assert np.linalg.norm(spot(sim, "a") - (0, 5)) < 0.1
    assert sim["a"][Agent].order == "idle"


def test_a_speed_of_zero_halts_it_until_it_has_one_again():
    sim = simulate(SMALL, a=walker(0, -5, "{go_to: [0, 5]}"))
    seen = arrivals(sim)
    for pace in 3, 0, 2:
        sim["a"][Character].walk_speed = pace
        sim.step(30)
        assert speed(sim, "a") == pytest.approx(pace, abs=1e-6)
    sim.step(360)
    assert [reached for *_, reached in seen] == [True]
    assert np.linalg.norm(spot(sim, "a") - (0, 5)) < 0.1


def test_a_path_longer_than_its_memory_is_walked_to_the_end():
    walls = [(-20, z, 2, z) if z % 8 else (-2, z, 20, z) for z in range(-16, 17, 4)]
    sim = simulate(walled(*walls), a=walker(0, -19, "{go_to: [0, 19]}"))
    seen = arrivals(sim)
    sim.step(60 * 36)
    assert [reached for *_, reached in seen] == [True]
    assert np.linalg.norm(spot(sim, "a") - (0, 19)) < 0.1


def test_it_says_once_that_a_goal_is_out_of_reach_and_goes_on_when_it_no_longer_is():
    sim = simulate(
        SMALL, a=walker(0, -6, "{go_to: [0, 6]}"), river="transform: {position: [0, 2, 0]}, water: {size: [99, 4]}"
    )
    seen = arrivals(sim)
    sim.step(500)
    assert [reached for *_, reached in seen] == [False]
    assert np.linalg.norm(spot(sim, "a") - (0, -2.5)) < 0.1
    sim.world.delete(sim["river"])
    sim.step(400)
    assert [reached for *_, reached in seen] == [False, True]


def test_a_patrol_visits_its_places_in_turn_and_waits():
    places = [[3, 0], [3, 3], [0, 3]]
    sim = simulate(SMALL, a=walker(0, 0, f"{{patrol: {places}, wait: 1}}"))
    seen, still = arrivals(sim), 0
    while len(seen) < 7 and sim.tick < 2000:
        sim.step()
        still += not sim["a"][Agent].traveling
    np.testing.assert_allclose([place for _, _, place, _ in seen], (places * 3)[:7], atol=0.1)
    assert still == pytest.approx(6 * 60, abs=2)


def test_wandering_covers_its_circle_and_depends_on_the_seed_alone():
    def stops(seed):
        text = scene(SMALL, a=walker(0, 0, "{wander: 4, around: [10, 0], wait: 0, run: true}"))
        seen = arrivals(sim := Simulation.from_yaml(text, seed=seed))
        sim.step(2400)
        return np.array([place for _, _, place, _ in seen]) - (10, 0)

    first = stops(1)
    assert np.linalg.norm(first, axis=1).max() < 4.1
    assert len({(x > 0, z > 0) for x, z in first}) == 4
    np.testing.assert_array_equal(first, stops(1))
    assert not np.allclose(first[:5], stops(2)[:5])


@pytest.mark.parametrize(("pace", "lag"), [(1.2, (2, 3)), (4.0, (4, 5))])
def test_a_follower_matches_a_steady_leader_and_stops_at_its_distance(pace, lag):
    fox = walker(0, -3, "{follow: hero}", "{walk_speed: 1.5, run_speed: 6}")
    sim = simulate(fox=fox, hero=f"character: {{walk_speed: {pace}}}")
    sim["hero"][Character].move((0, 1))
    sim.step(400)
    for _ in range(60):
        sim.step()
        assert speed(sim, "fox") == pytest.approx(pace, abs=0.05)
        assert lag[0] < np.linalg.norm(spot(sim, "fox") - spot(sim, "hero")) < lag[1] + 0.1
    sim["hero"][Character].stop()
    sim.step(300)
    assert np.linalg.norm(spot(sim, "fox") - spot(sim, "hero")) == pytest.approx(2, abs=0.1)
    assert speed(sim, "fox") == 0


def test_a_follower_does_not_settle_for_the_far_side_of_a_cliff():
    sim = simulate(
        walled((-20, 0, 5, 0)),
        fox=walker(0, -2, "{follow: post, distance: 5}"),
        post="transform: {position: [0, 0, 2]}",
    )
    sim.step(500)
    assert spot(sim, "fox")[1] > 1


def test_a_deleted_leader_is_not_mistaken_for_the_entity_that_takes_its_row():
    sim = simulate(SMALL, fox=walker(0, 0, "{follow: hen}"), hen="transform: {position: [20, 0, 0]}")
    sim.step(30)
    sim.world.delete(sim["hen"])
    sim.step()
    stone = sim.world.create("stone")
    stone.add(Transform(stone)).position = (-20, 0, 0)
    sim.step(60)
    assert (sim["fox"][Agent].order, sim["fox"][Agent].leader, speed(sim, "fox")) == ("idle", None, 0)


def test_orders_change_at_run_time_and_may_be_repeated_on_every_tick():
    sim = simulate(SMALL, wisp=walker(0, 0), hero="transform: {position: [-9, 0, 0]}")
    wisp, seen = sim["wisp"][Agent], arrivals(sim)
    for _ in range(240):
        wisp.patrol([(2, 0), np.array([2.0, 0.0, 2.0])], wait=(0.1, 0.2))
        sim.step()
    assert len(seen) >= 2
    np.testing.assert_allclose(seen[1][2], (2, 2), atol=0.1)
    for _ in range(240):
        wisp.follow(sim["hero"], distance=1, run=True)
        sim.step()
    assert (wisp.order, wisp.leader.name) == ("follow", "hero")
    assert np.linalg.norm(spot(sim, "wisp") - (-9, 0)) == pytest.approx(1, abs=0.1)
    wisp.go_to((20, 0))
    sim.step(30)
    np.testing.assert_allclose(wisp.route, [(20, 0)])
    wisp.stop()
    sim.step(30)
    assert speed(sim, "wisp") == 0
    sim["wisp"][Character].move((0, 1))
    sim.step(30)
    assert speed(sim, "wisp") == pytest.approx(3)


def test_two_that_meet_head_on_pass_each_other():
    sim = simulate(SMALL, a=walker(-4, 0, "{go_to: [4, 0]}"), b=walker(4, 0, "{go_to: [-4, 0]}"))
    seen, gaps = arrivals(sim), []
    for _ in range(300):
        sim.step()
        gaps.append(np.linalg.norm(spot(sim, "a") - spot(sim, "b")))
    assert [reached for *_, reached in seen] == [True, True]
    assert min(gaps) > 0.55


@pytest.mark.parametrize("order", ["{go_to: [0, 10]}", "{follow: post}"])
def test_a_crowd_rounds_a_corner_and_gathers_without_piling_up(order):
    crowd = {f"a{i}": walker(i % 6 - 8, i // 6 - 10, order) for i in range(30)}
    sim = simulate(walled((-20, 0, 0, 0)), post="transform: {position: [0, 0, 10]}", **crowd)
    seen = arrivals(sim)
    sim.step(1100)
    places = np.array([spot(sim, name) for name in crowd])
    assert {name for name, _, _, reached in seen if reached} == set(crowd)
    assert pdist(places).min() > 0.55
    assert np.linalg.norm(places - (0, 10), axis=1).max() < 8
    assert max(speed(sim, name) for name in crowd) < 0.01


def test_one_that_cannot_move_gives_up_and_says_so():
    sim = simulate(SMALL, a=walker(0, 0, "{go_to: [9, 0]}"))
    seen = arrivals(sim)
    for _ in range(600):
        sim.step()
        sim["a"][Transform].position = (0, 0, 0)
    assert [reached for *_, reached in seen] == [False]


def test_wanderers_on_rough_ground_keep_arriving():
    crowd = {f"a{i}": walker(i * 3 - 15, 0, "{wander: 12, around: [0, 0], wait: 0}") for i in range(10)}
    seen = arrivals(sim := simulate(rough(3, 2.6, samples=17), **crowd))
    sim.step(2400)
    assert all(sum(name == each for each, *_ in seen) >= 3 for name in crowd)


def test_searches_keep_to_the_budget_and_everyone_gets_a_turn():
    crowd = {f"a{i}": walker(i - 15, -9, "{go_to: [0, 9]}", f"{{radius: {0.2 + i % 2 / 5}}}") for i in range(20)}
    sim = Simulation.from_yaml(scene(walled((-20, 0, 15, 0)), **crowd), overrides={"navigation.budget": 100})
    served, routed = set(), []
    for _ in range(600):
        sim.step()
        served |= {name for name in crowd if len(sim[name][Agent].route)}
        routed.append(len(served))
    assert np.diff([0, *routed]).max() == 1  # each of these searches costs more than a tick's budget
    assert routed[-1] == 20


@pytest.mark.parametrize("ticks", [1, 50, 333])
def test_a_save_changes_nothing(tmp_path, ticks):
    orders = ["{wander: 9, wait: [0, 1]}", "{follow: a0}", "{patrol: [[0, 9], [0, -9]], wait: 0.5}", "{go_to: [0, 0]}"]
    crowd = {f"a{i}": walker(2 * i - 12, -6, orders[i % 4]) for i in range(12)}
    text = scene(walled((-20, 0, 3, 1)), **crowd) + "\nnavigation: {budget: 100}"
    played, loaded = Simulation.from_yaml(text, seed=3), Simulation.from_yaml(text, seed=3)
    played.step(ticks)
    played["a1"][Agent].follow(played["a2"], distance=3)
    played["a4"][Agent].patrol([(5, 5), (9, -5), (1, -4)])
    played["a5"][Agent].stop()
    played.world.delete(played["a0"])
    played.step(2)
    loaded.restore(played.save(tmp_path / "game.save"))
    for _ in range(3):
        assert loaded.state_hash() == played.state_hash()
        played.step(150)
        loaded.step(150)


def test_an_agent_keeps_its_character_and_frees_its_row():
    sim = simulate(SMALL, a=walker(0, 0, "{wander: 5}"))
    sim.step(5)
    with pytest.raises(DataError, match="Agent of `a` needs it"):
        sim["a"].remove(Character)
    sim.world.delete(sim["a"])
    sim.step()
    assert sim.world.resource(Agents).live == 0


@pytest.mark.parametrize(
    ("components", "message"),
    [
        ("agent: {}", "needs the `character`"),
        ("character: {}, agent: {follow: lnd}", "lnd"),
        ("character: {}, agent: {follow: a}", "only another"),
        ("character: {}, agent: {wander: 3, go_to: [0, 0]}", "one order"),
        ("character: {}, agent: {go_to: [1]}", "a place"),
        ("character: {}, agent: {patrol: []}", "at least 1"),
        (f"character: {{}}, agent: {{patrol: {[[0, 0]] * 65}}}", "64"),
        ("character: {}, agent: {go_to: [0, 0], wait: 1}", "goes with"),
        ("character: {}, agent: {wander: 3, wait: [2, 1]}", "least, most"),
        ("character: {}, player: {}, agent: {wander: 3}", "both"),
    ],
)
def test_bad_orders_are_refused_where_they_are_written(components, message):
    problem = refusal(scene(a=components))
    assert message in problem.message
    assert problem.location.line == 2
