import numpy as np
import pytest
from scipy import stats

from engine import Animator
from engine.ecs.phases import Phase
from engine.ecs.transform import Transform
from engine.particles import pool
from engine.particles.pool import Particles
from engine.visuals.model import Model
from tests.particles.emitters import load


def is_uniform(values):
    return stats.kstest(values, "uniform").pvalue > 0.001


@pytest.mark.parametrize("rate", [0.5, 7, 10, 60, 1234])
def test_a_rate_gives_that_many_particles_a_second(rate):
    sim, emitter = load(f"{{rate: {rate}, life: 100}}")
    sim.step(120)
    assert emitter.count == 2 * rate


def test_a_burst_is_there_before_the_first_tick_and_lasts_its_life():
    sim, emitter = load("{burst: 40, life: 0.505}")
    assert emitter.count == 40
    sim.step(30)
    assert emitter.count == 40
    sim.step(1)
    assert emitter.count == 0


def test_bursts_repeat():
    sim, emitter = load("{burst: 5, burst_every: 0.25, life: 100}")
    sim.step(60)
    assert np.sort(emitter.ages) == pytest.approx(np.repeat([0, 0.25, 0.5, 0.75, 1], 5), abs=1e-5)


def test_lives_are_spread_evenly_between_their_ends():
    sim, emitter = load("{burst: 4000, life: {between: [1, 3]}}")
    sim.step(90)
    assert emitter.count == pytest.approx(3000, abs=90)


def test_a_sphere_is_filled_evenly_and_speed_points_out_of_it():
    _, emitter = load("{burst: 3000, sphere: 2, speed: 3}", "{position: [5, 0, 0]}")
    offsets = emitter.positions - (5, 0, 0)
    radii = np.linalg.norm(offsets, axis=1)
    assert is_uniform((radii / 2) ** 3)
    assert all(is_uniform((offsets[:, axis] / radii + 1) / 2) for axis in range(3))
    assert emitter.velocities == pytest.approx(3 * offsets / radii[:, None], abs=1e-3)


def test_a_box_is_turned_and_scaled_by_its_transform():
    _, emitter = load("{burst: 3000, box: [2, 4, 6], velocity: [0, 0, 1]}", "{rotation: [0, 90, 0], scale: 2}")
    assert all(is_uniform(shares) for shares in (emitter.positions / (12, 8, 4) + 0.5).T)
    assert np.abs(np.corrcoef(emitter.positions.T) - np.eye(3)).max() < 0.06
    assert emitter.velocities[0] == pytest.approx([1, 0, 0], abs=1e-6)


def test_a_cone_spreads_evenly_over_its_cap_and_its_base():
    _, emitter = load("{burst: 3000, cone: {angle: 60, radius: 2}, speed: 1}")
    assert is_uniform((emitter.velocities[:, 1] - 0.5) / 0.5)
    assert is_uniform((emitter.positions**2).sum(axis=1) / 4)


def test_a_moving_emitter_leaves_an_even_trail_but_not_when_teleported():
    sim, emitter = load("{rate: 600, life: 100}")
    sim.step(1)
    sim["a"][Transform].position = (1, 0, 0)
    sim.step(1)
    assert np.sort(emitter.positions[:, 0])[10:] == pytest.approx(np.arange(1, 11) / 10, abs=1e-5)
    sim.world.add_system(Phase.LOGIC, lambda _: sim["a"][Transform].teleport((50, 0, 0)))
    sim.step(1)
    assert np.sort(emitter.positions[:, 0])[20:].tolist() == [50] * 10


def test_local_particles_follow_the_emitter_and_world_particles_stay():
    for space, expected in (("local", [10, 0, -1]), ("world", [1, 0, 0])):
        sim, emitter = load(f"{{burst: 1, life: 9, velocity: [1, 0, 0], space: {space}}}")
        sim.step(59)
        sim["a"][Transform].position, sim["a"][Transform].rotation = (10, 0, 0), (0, 90, 0)
        sim.step(1)
        assert emitter.positions[0] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("timing", ["rate: 50", "burst: 3, burst_every: 0.3"])
def test_prewarming_equals_having_run(timing):
    keys = f"{timing}, life: 1.505, velocity: [1, 4, 0], gravity: 9.8, drag: 0.5"
    sim, ran = load(f"{{{keys}}}")
    sim.step(240)
    _, warmed = load(f"{{{keys}, prewarm: 4}}")
    assert warmed.count == ran.count > 10
    assert warmed.positions[np.argsort(warmed.ages)] == pytest.approx(ran.positions[np.argsort(ran.ages)], abs=2e-3)


def test_the_seed_decides_everything_and_other_emitters_nothing():
    def run(seed, more=""):
        sim, emitter = load("{rate: 99, life: 9, sphere: 1, turbulence: 2}", more=more, seed=seed)
        sim.step(20)
        return sim.state_hash(), np.sort(emitter.positions, axis=0).tolist()

    assert run(1) == run(1)
    assert all(a != b for a, b in zip(run(1), run(2), strict=True))
    assert run(1)[1] == run(1, "b: {particles: {rate: 500, life: 0.1}}")[1]


def test_game_code_changes_the_rate_switches_it_and_bursts():
    sim, emitter = load("{rate: 60, life: 100, emitting: false, burst: 9}")
    sim.step(10)
    emitter.burst(3, at=(1, 2, 3))
    assert emitter.positions.tolist() == [[1, 2, 3]] * 3
    emitter.emitting, emitter.rate = True, 120
    sim.step(10)
    assert emitter.count == 23
    for bad in (-1, float("nan"), 1e30):
        with pytest.raises(ValueError, match="rate"):
            emitter.rate = bad
    with pytest.raises(ValueError, match="limit"):
        emitter.burst(10**9)


def test_events_of_the_entity_its_parent_or_nobody_cause_bursts():
    sim, emitter = load("{burst_on: {step: 4}, life: 9}", "{parent: hero}", "hero: {}, stranger: {}")
    for name, count in (("a", 4), ("hero", 8), ("stranger", 8), (None, 12)):
        sim.events.emit("step", sim[name] if name else None)
        sim.events.emit("other")
        sim.step()
        assert emitter.count == count
    sim.events.emit("step", position=(7, 0, 0))
    sim.step()
    assert (emitter.positions[:, 0] == 7).sum() == 4


def test_particles_outlive_their_emitter_and_then_its_row_is_freed():
    sim, _ = load("{rate: 60, burst: 5, life: 0.5, burst_on: {step: 1}}")
    particles = sim.world.resource(Particles)
    sim.world.delete(sim["a"])
    sim.step(5)
    sim.events.emit("step")
    sim.step(5)
    assert len(particles.living) == 6
    sim.step(30)
    assert (len(particles.living), particles.live, particles.reserved) == (0, 0, 0)


def test_births_past_the_limit_are_dropped(monkeypatch):
    monkeypatch.setattr(pool, "MAX_PARTICLES", 100)
    sim, emitter = load("{rate: 6000, life: 5}")
    sim.step(3)
    emitter.burst(50)
    assert emitter.count == 100


def test_a_tick_makes_the_same_calls_for_many_emitters_as_for_one(monkeypatch):
    calls = []
    for name in ("plan", "advance", "emit"):
        kernel = getattr(pool, name)
        monkeypatch.setattr(pool, name, lambda *args, kernel=kernel: calls.append(kernel) or kernel(*args))
    sim, _ = load("{rate: 60}", more=", ".join(f"e{i}: {{particles: {{rate: 60}}}}" for i in range(50)))
    calls.clear()
    sim.step()
    assert len(calls) == 3
    assert len(sim.world.resource(Particles).living) == 51


def test_an_emitter_rides_a_joint_of_its_parents_model(tmp_path):
    (tmp_path / "arm.bvh").write_text(
        "HIERARCHY\nROOT base\n{\nOFFSET 0 0 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
        "JOINT tip\n{\nOFFSET 1 0 0\nCHANNELS 3 Zrotation Xrotation Yrotation\nEnd Site\n{\nOFFSET 1 0 0\n}\n}\n}\n"
        "MOTION\nFrames: 2\nFrame Time: 0.5\n0 0 0 0 0 0\n90 0 0 0 0 0\n"
    )
    arm = "arm: {transform: {position: [5, 0, 0], scale: 2}, model: {file: arm.bvh, units: 1}, "
    arm += "animator: {graph: {root: {clip: arm, loop: false}}}}"
    sim, emitter = load("{joint: tip, burst: 1, life: 9, space: local}", "{parent: arm}", arm, folder=tmp_path)
    assert emitter.positions[0] == pytest.approx([7, 0, 0], abs=1e-4)
    sim.step(40)
    assert emitter.positions[0] == pytest.approx([5, 2, 0], abs=1e-3)
    sim["arm"].remove(Animator)
    sim["arm"].remove(Model)
    sim.step(2)
    assert emitter.positions[0] == pytest.approx([5, 2, 0], abs=1e-3)
