import math

import numpy as np
import pytest

from engine import DataError, Joint, Transform
from tests.dynamics.yard import G, ball, body, crate, heard, place
from tests.physics.props import placed, track
from tests.support import refusal
from tests.terrain.grounds import scene, simulate


def period(values):
    values = values - (values.max() + values.min()) / 2
    ticks = np.flatnonzero((values[:-1] < 0) & (values[1:] >= 0))
    return np.diff(ticks + values[ticks] / (values[ticks] - values[ticks + 1])).mean() / 60


@pytest.mark.parametrize("joint", ["hinge: hook, axis: [0, 0, 1]", "ball: hook"])
@pytest.mark.parametrize("degrees", [3, 20])
def test_a_pendulum_has_its_period(joint, degrees):
    angle = math.radians(degrees)
    bob = ball((2 * math.sin(angle), -2 * math.cos(angle), 0), "angular_damping: 0", 0.1)
    sim = simulate(None, hook="", bob=f"{bob}, joint: {{{joint}}}")
    path = track(sim, 720, lambda: place(sim, "bob"))
    length = 2 + 0.4 * 0.1**2 / 2
    assert period(path[:, 0]) == pytest.approx(math.tau * math.sqrt(length / G) * (1 + angle**2 / 16), rel=0.005)
    assert np.linalg.norm(path, axis=1) == pytest.approx(2, abs=0.003)
    assert np.abs(path[-200:, 0]).max() > 0.9 * path[0, 0]


def test_a_spring_has_its_period_and_its_stretch():
    spring = "joint: {spring: world, other_at: [0, 2, 0], stiffness: 80, damping: 0}"
    sim = simulate(None, bob=f"{ball((0, 0, 0), 'mass: 2')}, {spring}")
    assert period(track(sim, 300, lambda: place(sim, "bob")[1])) == pytest.approx(math.tau / math.sqrt(40), rel=0.01)
    sim["bob"][Joint].damping = 20
    sim.step(120)
    assert sim["bob"][Joint].distance == pytest.approx(2 + 2 * G / 80, abs=0.003)


def test_a_rope_is_slack_until_its_length():
    sim = simulate(
        None, hook="", bob=f"{ball((0, -1, 0))}, joint: {{spring: hook, stiffness: 0, damping: 0, max_length: 3}}"
    )
    heights = track(sim, 90, lambda: place(sim, "bob")[1])
    assert (heights[29], heights[-1]) == pytest.approx((-1 - G / 8, -3), abs=0.02)


def plank(joint, more="mass: 10"):
    """Two metres along x, hinged about z at its left end."""
    return f"{crate((1, 0, 0), more, (2, 0.1, 0.5))}, joint: {{hinge: world, at: [-1, 0, 0], axis: [0, 0, 1], {joint}}}"


def test_joints_stop_at_their_limits():
    sim = simulate(
        None,
        flap=plank("limits: [-30, 10]"),
        drawer=f"{crate((0, 0, 5), turn=(0, 0, 45))}, joint: {{slider: world, limits: [-1.5, 0]}}",
        arm=f"{ball((0, 0, 11), radius=0.1)}, joint: {{ball: world, at: [0, 0, -1], axis: [0, 0, 1], swing: 25}}",
    )
    sim.step(150)
    assert (sim["flap"][Joint].angle, sim["flap"][Transform].rotation[2]) == pytest.approx((-30, -30), abs=0.5)
    assert sim["drawer"][Joint].distance == pytest.approx(-1.5, abs=0.005)
    assert place(sim, "drawer") == pytest.approx((1.5 / 2**0.5, -1.5 / 2**0.5, 5), abs=0.005)
    assert place(sim, "arm")[1] == pytest.approx(-math.sin(math.radians(25)), abs=0.01)


@pytest.mark.parametrize(("torque", "turns"), [(0.9 * 10 * G, False), (1.2 * 10 * G, True)])
def test_a_motor_lifts_only_what_its_torque_can(torque, turns):
    sim = simulate(None, flap=plank(f"motor_speed: 30, motor_force: {torque}"))
    sim.step(60)
    assert (sim["flap"][Joint].angle > 0) == turns
    assert (body(sim, "flap").angular_velocity[2] == pytest.approx(30, rel=0.01)) == turns


def test_motors_go_to_their_targets_hold_and_sleep():
    lift = f"{crate((0, 0, 5))}, joint: {{slider: world, motor_target: 2, motor_speed: 4}}"
    sim = simulate(None, flap=plank("motor_target: 60"), lift=lift)
    sim.step(15)
    assert place(sim, "lift")[1] == pytest.approx(1, abs=0.02)
    sim.step(100)
    assert (sim["flap"][Joint].angle, place(sim, "lift")[1]) == pytest.approx((60, 2), rel=0.004)
    assert body(sim, "flap").sleeping
    sim["flap"][Joint].motor_target = -20
    sim.step(60)
    assert sim["flap"][Joint].angle == pytest.approx(-20, abs=0.3)


def test_a_sprung_hinge_sags_until_the_torques_balance():
    sim = simulate(None, flap=plank("stiffness: 10, damping: 2"))
    sim.step(240)
    angle = sim["flap"][Joint].angle
    assert -10 * angle == pytest.approx(10 * G * math.cos(math.radians(angle)), rel=0.02)


@pytest.mark.parametrize("kind", ["fixed: world", "ball: world", "spring: world, stiffness: 1e4, damping: 1e3"])
@pytest.mark.parametrize(("strength", "breaks"), [(0.9, True), (1.15, False)])
def test_a_joint_breaks_under_more_weight_than_it_can_hold(kind, strength, breaks):
    sim = simulate(None, lamp=f"{crate((0, 0, 0), 'mass: 10')}, joint: {{{kind}, break_force: {strength * 10 * G}}}")
    events = heard(sim, "joint_broke")
    sim.step(60)
    assert (sim["lamp"][Joint].broken, len(events), place(sim, "lamp")[1] < -1) == (breaks, breaks, breaks)


@pytest.mark.parametrize(
    ("joint", "breaks"),
    [
        ("fixed: world, break_force: 2500", True),
        ("fixed: world, break_force: 3500", False),
        ("slider: world, axis: [1, 0, 0], break_force: 300", False),
    ],
)
def test_a_blow_breaks_a_joint_only_if_the_joint_takes_it(joint, breaks):
    """Stopping 5 kg at 10 m/s within a tick takes 3,000 N."""
    shot = ball((-3, 0, 0), "mass: 5, gravity_scale: 0, velocity: [10, 0, 0]", 0.2)
    sim = simulate(None, shot=shot, target=f"{crate((0, 0, 0), 'mass: 10')}, joint: {{{joint}}}")
    sim.step(30)
    assert sim["target"][Joint].broken == breaks


def test_a_joint_follows_what_it_is_fixed_to_and_lets_go_when_that_is_deleted():
    for hook in "", ", collider: {box: 1}":
        sim = simulate(None, hook=placed((0, 0, 0)) + hook, load=f"{crate((0, -0.5, 0))}, joint: {{fixed: hook}}")
        sim.step(60)
        for _ in range(30):
            sim["hook"][Transform].position += (0.05, 0, 0)
            sim.step()
        assert place(sim, "load") == pytest.approx((1.5, -0.5, 0), abs=0.01)
        sim.step(60)
        sim.world.delete(sim["hook"])
        sim.step(31)
        assert place(sim, "load")[1] == pytest.approx(-0.5 - G / 8, abs=0.03)


def test_children_give_a_body_more_joints():
    ends = ", ".join(f"end{x}: {{{placed((x, 0, 0))}, joint: {{ball: world}}}}" for x in (-1, 1))
    sim = simulate(None, beam=f"{crate((0, 0, 0), size=(2, 0.2, 0.2))}, children: {{{ends}}}")
    sim.step(60)
    assert place(sim, "beam") == pytest.approx((0, 0, 0), abs=0.002)
    sim["beam/end1"][Joint].broken = True
    assert track(sim, 60, lambda: place(sim, "beam")[1]).min() == pytest.approx(-1, abs=0.01)


def test_a_chain_of_bodies_keeps_its_length():
    links, others = {}, ["world", *(f"l{i}" for i in range(9))]
    for i, other in enumerate(others):
        link = crate((i / 2 + 0.25, 0, 0), size=(0.5, 0.1, 0.1))
        links[f"l{i}"] = f"{link}, joint: {{ball: {other}, at: [-0.25, 0, 0]}}"
    sim = simulate(None, **links)
    assert track(sim, 200, lambda: np.linalg.norm(place(sim, "l9"))).max() == pytest.approx(4.75, abs=0.05)


@pytest.mark.parametrize(
    ("joint", "words"),
    [
        ("", "exactly one of"),
        ("hinge: world, ball: world", "exactly one of"),
        ("hinge: wrold", "unknown entity"),
        ("hinge: thing", "same body"),
        ("hinge: world, axis: [0, 0, 0]", "needs a direction"),
        ("hinge: world, limits: [10, -10]", "least and then"),
        ("hinge: world, limits: [0, 270]", "-180 to 180"),
        ("fixed: world, motor_speed: 1", "has no `motor_speed`"),
        ("hinge: world, motor_speed: 1, stiffness: 1", "motor or a spring"),
        ("spring: world, break_force: 0", "greater than 0"),
    ],
)
def test_bad_joints_are_refused_where_they_are_written(joint, words):
    problem = refusal(scene(None, thing=f"{crate((0, 0, 0))}, joint: {{{joint}}}"))
    assert words in problem.message
    assert problem.location.line == 2


def test_a_joint_needs_a_body_and_code_cannot_give_it_what_its_kind_lacks():
    assert "needs the `rigid_body`" in refusal(scene(None, thing="joint: {ball: world}")).message
    sim = simulate(None, thing=f"{crate((0, 0, 0))}, joint: {{ball: world}}")
    with pytest.raises(DataError, match="has no `motor_speed`"):
        sim["thing"][Joint].motor_speed = 1


def test_a_swinging_chain_goes_on_as_it_was_from_a_save_that_has_a_sleeper(tmp_path):
    """A loaded chain is a little stretched, and sleepers are laid to rest in steps of no length."""
    chain = {
        f"link{i}": f"{ball((i + 1, 0, 0), f'mass: {1 + 9 * (i == 3)}', 0.2)}, "
        f"joint: {{ball: {f'link{i - 1}' if i else 'world'}, at: [-1, 0, 0]}}"
        for i in range(4)
    }
    sim = simulate(None, idle=crate((20, 0, 0), "sleeping: true, gravity_scale: 0"), **chain)
    sim.step(60)
    assert max(sim[name][Joint].distance for name in chain) > 1e-4
    sim.save(tmp_path / "swing.save")
    sim.step(3)
    expected = np.array([place(sim, name) for name in chain])
    sim.restore(tmp_path / "swing.save")
    sim.step(3)
    assert np.array([place(sim, name) for name in chain]) == pytest.approx(expected, abs=0.01)
    assert body(sim, "idle").sleeping
