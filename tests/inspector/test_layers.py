"""Debug drawing and picking, against geometry. The camera is at the origin, looks along -z, and sees 90 degrees."""

import numpy as np
import pytest

from engine import Animator, Model, Transform
from engine.inspector import wires
from engine.inspector.layers import all_layers, animation, dynamics, matching, solids, strokes, volumes
from engine.inspector.picking import pick
from tests.animation.matching.sticks import matched
from tests.graphics import scene
from tests.inspector.support import ACTOR, at, frame_of
from tests.support import DATA


def points(layer, sim, color=None, blend=1.0):
    strokes = [segments for own, segments in layer(frame_of(sim, blend)) if color in (None, own)]
    return np.concatenate([np.zeros((0, 2, 3)), *strokes]).reshape(-1, 3)


def bounds(found):
    return pytest.approx([*found.min(axis=0), *found.max(axis=0)], abs=1e-5)


TURNED = at(1, 2, -9, rotation=[0, 90, 0], scale=2)


@pytest.mark.parametrize(
    ("layer", "components", "expected"),
    [
        (solids.colliders, {"collider": {"box": [1, 2, 3], "offset": [0, 0, 1]}}, [0, 0, -10, 6, 4, -8]),
        (solids.colliders, {"collider": {"capsule": {"radius": 0.5, "height": 3}}}, [0, -1, -10, 2, 5, -8]),
        (solids.colliders, {"collider": {}, "shape": {"cone": {"radius": 1, "height": 1}}}, [-1, 1, -11, 3, 3, -7]),
        (solids.colliders, {"character": {"radius": 0.5, "height": 2}}, [0.5, 2, -9.5, 1.5, 4, -8.5]),
        (solids.triggers, {"trigger": {"sphere": 1}}, [-1, 0, -11, 3, 4, -7]),
        (volumes.fog_volumes, {"fog_volume": {"box": [1, 2, 3]}}, [-2, 0, -10, 4, 4, -8]),
        (volumes.fog_volumes, {"fog_volume": {"ellipsoid": [1, 2, 3]}}, [-2, 0, -10, 4, 4, -8]),
    ],
)
def test_a_volume_is_outlined_where_it_is_and_by_its_own_layer_only(layer, components, expected):
    sim = scene({"it": {"transform": TURNED, **components}})
    assert expected == bounds(points(layer, sim))
    assert not any(len(points(other, sim)) for other in all_layers().values() if other is not layer)


def test_outlines_move_between_ticks_with_the_picture():
    sim = scene({"it": {"collider": {"box": 2}}})
    sim.step()
    sim["it"][Transform].position = (4, 0, 0)
    assert bounds(points(solids.colliders, sim, blend=0.25)) == [0, -1, -1, 2, 1, 1]


def test_of_many_the_nearest_are_drawn():
    sim = scene({f"it{n}": {"transform": at(0, 0, -n), "trigger": {"box": 1}} for n in range(150, 0, -1)})
    assert points(solids.triggers, sim)[:, 2].min() == -strokes.NEAREST - 0.5


def test_body_capsules_are_drawn_round_the_figure():
    graph = {"root": "idle", "ik": [{"avoid": "auto"}]}
    hero = {"transform": at(3, 0, -9), "model": str(DATA / "models" / "hero.glb"), "animator": {"graph": graph}}
    sim = scene({"it": hero})
    found = points(animation.body_capsules, sim, animation.BODY)
    top = sim["it"][Model].rig.model.pose("idle", 0).all_vertices()[:, 1].max()
    assert [found[:, 0].mean(), found[:, 1].min(), found[:, 1].max()] == pytest.approx([3, 0, top], abs=0.06)


def test_bones_end_at_joints_and_a_target_shows_whether_it_was_reached():
    sim = scene({"it": ACTOR})
    animator = sim["it"][Animator]
    animator.set(aim=animator.joint_position("left_upper_arm") + np.array([0.1, -0.1, 0.2]))
    sim.step()
    for joint in ("head", "left_hand", "right_foot"):
        assert np.abs(points(animation.skeletons, sim) - animator.joint_position(joint)).max(axis=1).min() < 1e-5
    assert points(animation.ik_targets, sim, animation.REACHED).mean(axis=0) == pytest.approx(
        animator.get("aim"), abs=1e-5
    )
    animator.set(aim=(5, 1, 0))
    sim.step()
    assert points(animation.ik_targets, sim, animation.MISSED).mean(axis=0) == pytest.approx((5, 1, 0), abs=1e-5)


def test_segments_are_cut_at_the_edge_of_the_view():
    inside, through, behind = [[0, 0, -2], [1, 1, -2]], [[1, 0, -2], [1, 0, 5]], [[0, 0, 1], [1, 0, 2]]
    segments = np.array([inside, through, behind, [[np.nan] * 3] * 2])
    seen = wires.project(segments, frame_of(scene({})).view, (100, 100))
    assert seen == pytest.approx(np.array([[[50, 50], [75, 25]], [[75, 50], [100, 50]]]))


def test_picking_takes_the_nearest_surface_that_is_drawn():
    sim = scene(
        {
            "land": {"transform": at(0, -3, 0), "terrain": {}},
            "wall": {"transform": at(0, 0, -10), "shape": {"box": [8, 20, 1]}},
            "ball": {"transform": at(0, 0, -3), "shape": {"sphere": 0.3}},
            "ghost": {"transform": at(0, 0, -1), "shape": {"box": 0.5}},
            "it": ACTOR | {"transform": at(-3, 0, -4)},
        }
    )
    sim.world.delete_now(sim["ghost"])
    sim.step()

    def name(x, y, z):
        found = pick(frame_of(sim), (0.5 - x / z / 2, 0.5 + y / z / 2))
        return found and found.name

    assert name(0, 0, -3) == "ball"
    assert name(0.28, 0.28, -3) == "wall"  # within the ball's box, but not on the ball
    assert name(0, -3, -5) == "land"  # in front of the buried part of the wall
    assert name(*sim["it"][Animator].joint_position("left_hand")) == "it"
    assert name(3, 3, -4) is None


def test_trajectories_lead_where_a_matched_character_is_walking():
    sim = matched(others={"camera": {"camera": {}}})
    sim.input.hold(move=(1, 0))
    sim.step(150)
    paths = [points(matching.trajectories, sim, color) for color in (matching.WANTED, matching.MATCHED)]
    sim.step(60)
    for path, tolerance in zip(paths, (0.01, 0.25), strict=True):
        assert np.linalg.norm((path - sim["hero"][Transform].position)[:, ::2], axis=1).min() < tolerance


def test_stress_is_coloured_from_the_free_end_of_a_hanging_bar_to_its_pins():
    bar = {"shape": {"box": [0.2, 1, 0.2]}, "soft_body": {"cell": 0.1, "poisson": 0, "damping": 8, "pin": "top"}}
    sim = scene({"it": {"transform": at(0, 0, -3), **bar}})
    sim.step(40)
    heights = [points(dynamics.soft_bodies, sim, color)[:, 1].mean() for color in (*dynamics.HEAT, dynamics.PIN)]
    assert heights == sorted(heights) and heights[0] < -0.4 and heights[-1] == pytest.approx(0.5)


def test_a_body_shows_its_centre_of_mass_and_velocity_and_a_joint_its_limits():
    body = {"collider": {"box": 1, "offset": [0, 1, 0]}, "rigid_body": {"velocity": [5, 0, 0], "gravity_scale": 0}}
    sim = scene(
        {"it": {"transform": at(0, 0, -5), **body, "joint": {"slider": "world", "axis": [1, 0, 0], "limits": [-1, 3]}}}
    )
    sim.step(6)
    assert points(dynamics.rigid_bodies, sim, dynamics.VELOCITY).ravel() == pytest.approx(
        [0.5, 1, -5, 1.5, 1, -5], abs=0.01
    )
    assert bounds(points(dynamics.joints, sim)[:, :1]) == [-1, 3]


def test_a_click_finds_a_soft_body_where_it_has_sagged_to():
    bar = {"shape": {"box": [0.2, 1, 0.2]}, "soft_body": {"cell": 0.2, "young": 1e4, "damping": 6, "pin": "top"}}
    sim = scene({"it": {"transform": at(0, 0.6, -2), **bar}})
    assert pick(frame_of(sim), (0.5, 0.5)) is None
    sim.step(40)
    assert pick(frame_of(sim), (0.5, 0.5)) == sim["it"]
