import numpy as np
import pytest

from engine import Transform
from engine.testing import NoPops
from tests.animation.modifiers.cast import HERO, IDLES, cast
from tests.animation.puppets import playing

FEET = ("left_foot", "right_foot")
# Dempster's shares of the mass, for a coarser figure than the engine's.
SEGMENTS = [("hips", "head", 0.497), ("head", "head", 0.081)] + [
    (f"{side}_{start}", f"{side}_{end}", share)
    for side in ("left", "right")
    for start, end, share in [
        ("upper_arm", "lower_arm", 0.028),
        ("lower_arm", "hand", 0.022),
        ("upper_leg", "lower_leg", 0.1),
        ("lower_leg", "foot", 0.061),
    ]
]


def centre_of_mass(animator):
    return sum(share * (animator.joint_position(a) + animator.joint_position(b)) / 2 for a, b, share in SEGMENTS)


def tilt(sim, animator):
    """Of the trunk, in degrees, to the entity's left and front."""
    trunk = animator.joint_position("neck") - animator.joint_position("hips")
    x, y, z = trunk @ sim["hero"][Transform].matrix[:3, :3]
    return np.degrees([np.arctan2(x, y), np.arctan2(z, y)])


def travel(path, seconds, time_scale=1):
    sim, animator = playing(HERO, ik=[{"balance": "auto", "lean": 1, "max_angle": 60}])
    upright, transform, sim.world.time_scale = tilt(sim, animator), sim["hero"][Transform], time_scale
    feet = [animator.joint_position(foot) for foot in FEET]
    with NoPops(sim, "hero", 0.02):
        for time in np.arange(0, seconds, time_scale / 60):
            transform.position, yaw = path(time)
            transform.rotation = 0, np.degrees(yaw), 0
            sim.step()
    for foot, before in zip(FEET, feet, strict=True):
        assert animator.joint_position(foot) == pytest.approx(transform.matrix[:3] @ (*before, 1), abs=1e-3)
    return tilt(sim, animator) - upright, animator


@pytest.mark.parametrize(("acceleration", "time_scale"), [(2, 1), (-2, 1), (2, 0.5)])
def test_it_leans_as_an_inverted_pendulum_would(acceleration, time_scale):
    lean, animator = travel(lambda t: ((0, 0, acceleration * t * t / 2), 0), 1.5, time_scale)
    assert lean == pytest.approx((0, np.degrees(np.arctan(acceleration / 9.81))), abs=0.4)
    assert f"11.4° {'forward' if acceleration > 0 else 'back'}" in animator.why()


def test_it_banks_into_a_turn():
    radius, speed = 4, 3

    def circle(time):
        angle = time * speed / radius
        return (radius * (1 - np.cos(angle)), 0, radius * np.sin(angle)), angle

    assert travel(circle, 2)[0][0] == pytest.approx(np.degrees(np.arctan(speed**2 / radius / 9.81)), abs=0.6)


def test_a_steady_pace_and_a_teleport_leave_it_upright():
    assert travel(lambda t: ((300 * (t > 1.4), 0, 2 * t), 0), 1.5)[0] == pytest.approx((0, 0), abs=0.05)


@cast()
@pytest.mark.parametrize("order", [1, -1])
def test_a_long_reach_leaves_the_centre_of_mass_over_the_feet(model, order):
    sim, idler = playing(model, IDLES[model])
    sim.step(180)
    strayed, idle = [], centre_of_mass(idler)
    for weight in (0, 1):
        reach = {"jacobian": ["spine", "right_hand"], "target": "goal", "weight": "reaching", "damping": 0.25}
        ik = [reach, {"balance": "auto", "weight": weight}][::order]
        sim, animator = playing(model, IDLES[model], {"goal": [0, 0, 0], "reaching": 0}, ik=ik)
        sim.step(30)
        feet = [animator.joint_position(foot) for foot in FEET]
        hips, head = animator.joint_position("hips"), animator.joint_position("head")
        goal = hips + np.array([0, 0.3, 0.7]) * np.linalg.norm(head - hips) + (0, 0, 0.25)
        animator.set(goal=goal, reaching=1)
        with NoPops(sim, "hero"):
            sim.step(150)
        strayed.append(np.linalg.norm((centre_of_mass(animator) - idle)[::2]))
        assert animator.joint_position("right_hand") == pytest.approx(goal, abs=0.01)
        assert np.array([animator.joint_position(foot) for foot in FEET]) == pytest.approx(np.array(feet), abs=0.005)
    assert strayed[0] > 0.03 and strayed[1] < 0.35 * strayed[0]
