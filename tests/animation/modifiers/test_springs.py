import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from engine import DataWarning, Transform, load_model
from engine.testing import NoPops
from tests.animation.puppets import playing, problems_in, trace
from tests.assets.documents import Document

G = 9.81


def chain_nodes(bones, bone):
    """`top`, with j0, j1, ... hanging from it."""
    nodes = [{"name": f"j{i}", "translation": bone if i else [0, 0, 0], "children": [i + 2]} for i in range(bones + 1)]
    nodes[-1].pop("children")
    return [{"name": "top", "translation": [0, 2, 0], "children": [1]}, *nodes]


def rope(folder, bones=1, bone=(0, -0.5, 0), **extensions):
    return Document(nodes=chain_nodes(bones, bone), extensions=extensions).save(folder / "rope.vrm")


def swinging(model, last="j1", hero=(), **keys):
    return playing(model, hero=hero, ik=[{"spring": ["j0", last], **keys}])


@pytest.mark.parametrize(
    ("keys", "time_scale", "period"),
    [
        ({"stiffness": 0}, 1, 2 * np.pi * np.sqrt(0.5 / G)),
        ({"stiffness": 0}, 0.25, 2 * np.pi * np.sqrt(0.5 / G)),
        ({"stiffness": 0}, 4, 2 * np.pi * np.sqrt(0.5 / G)),
        ({"stiffness": 1, "gravity": 0}, 1, 1 / np.sqrt(1 - 0.2**2)),
    ],
)
def test_one_bone_swings_as_a_pendulum_or_a_damped_spring(tmp_path, keys, time_scale, period):
    sim, animator = swinging(rope(tmp_path), drag=0, **keys)
    sim.world.time_scale = time_scale
    sim["hero"][Transform].position = (0.03, 0, 0)
    x = trace(sim, animator, int(150 / time_scale), "j1")[:, 0] - 0.03
    before = np.flatnonzero(x[:-1] * x[1:] < 0)
    crossings = (before + x[before] / (x[before] - x[before + 1])) * time_scale / 60
    assert crossings[2] - crossings[0] == pytest.approx(period, rel=0.04)


@pytest.mark.parametrize("transform", [{}, {"rotation": [0, 70, 0], "scale": [-2, 2, 2]}])
@pytest.mark.parametrize("wind", [[3, 0, 1], "scene"])
def test_a_rope_streams_along_the_sum_of_drag_and_gravity(tmp_path, wind, transform):
    model = rope(tmp_path, 6, (0.1, 0, 0))
    sim, animator = swinging(model, "j6", {"transform": transform}, stiffness=0, wind=wind, gusts=0)
    sim.step(600)
    hang = animator.joint_position("j6") - animator.joint_position("j0")
    force = np.array([2 * 3, -G, 2 * 1])
    assert hang == pytest.approx(force / np.linalg.norm(force) * 0.6 * (2 if transform else 1), abs=0.015)


@pytest.mark.parametrize("stiffness", [0, 1.5, 10])
def test_a_teleport_is_not_felt_and_shaking_never_stretches_a_chain(tmp_path, stiffness):
    model = rope(tmp_path, 12, (0, -0.05, 0))
    (sim, moved), (other, stayed) = (swinging(model, "j12", stiffness=stiffness) for _ in "ab")
    for tick in range(60):
        for each, away in ((sim, 500 * (tick >= 30)), (other, 0)):
            each["hero"][Transform].position = (away + tick / 20, 0, 0)
            each.step()
    assert moved.joint_position("j12") - (500, 0, 0) == pytest.approx(stayed.joint_position("j12"), abs=1e-3)
    for place in np.random.default_rng(0).normal(size=(60, 3)) * 0.1:
        sim["hero"][Transform].position = place
        sim.step()
    points = np.array([moved.joint_position(f"j{i}") for i in range(13)])
    assert np.linalg.norm(np.diff(points, axis=0), axis=1) == pytest.approx(0.05, abs=1e-4)
    assert np.ptp(trace(sim, moved, 600, "j12")[-30:], axis=0).max() < 0.002


@pytest.mark.parametrize("collide", [True, False])
def test_a_rope_that_is_blown_at_a_body_lies_on_its_skin(tmp_path, collide):
    ball = ConvexHull(np.add(Rotation.random(400, 0).apply([0.3, 0, 0]), (0.4, -0.3, 0)))
    document = Document(nodes=chain_nodes(4, (0, -0.1, 0)))
    document["nodes"][0]["mesh"] = document.mesh(
        ball.points, indices=document.accessor(ball.simplices.ravel(), "uint16")
    )
    sim, animator = swinging(document.save(tmp_path / "ball.glb"), "j4", wind=[6, 0, 0], gusts=0, collide=collide)
    with NoPops(sim, "hero"):
        nearest = np.linalg.norm(trace(sim, animator, 60, "j3") - (0.4, 1.7, 0), axis=1).min()
    assert nearest == pytest.approx(0.32, abs=0.006) if collide else nearest < 0.25


def by_the_specification(rest, path, stiffness, drag, gravity, sphere, radius):
    """The tip of a chain, as the non-normative part of VRMC_springBone steps it, at each offset in `path`."""
    tails, before = rest[1:].copy(), rest[1:].copy()
    for offset in path:
        head, parent = rest[0] + offset, Rotation.identity()
        for i, bone in enumerate(np.diff(rest, axis=0)):
            length, axis = np.linalg.norm(bone), parent.apply(bone / np.linalg.norm(bone))
            tail = tails[i] + (tails[i] - before[i]) * (1 - drag) + (axis * stiffness + gravity) / 60
            tail = head + (tail - head) * length / np.linalg.norm(tail - head)
            away = tail - sphere - offset
            tail += away / np.linalg.norm(away) * max(radius - np.linalg.norm(away), 0)
            tail = head + (tail - head) * length / np.linalg.norm(tail - head)
            parent = Rotation.align_vectors(tail - head, axis)[0] * parent
            before[i], tails[i], head = tails[i].copy(), tail, tail
        yield tails.copy()


def version_0(**group):
    group |= {"stiffiness": 0.3, "dragForce": 0.2, "gravityPower": 0.1, "gravityDir": {"x": 1, "y": 0, "z": 0}}
    group |= {"bones": [1, -1], "hitRadius": 0.02, "colliderGroups": [0, 7]}
    spheres = [{"node": 0, "colliders": [{"offset": {"x": 0.02, "y": -0.2, "z": 0.1}, "radius": 0.06}]}]
    return {"VRM": {"secondaryAnimation": {"boneGroups": [{"center": -1, **group}], "colliderGroups": spheres}}}


def version_1(**spring):
    joint = {"stiffness": 0.3, "dragForce": 0.2, "gravityPower": 0.1, "gravityDir": [1, 0, 0], "hitRadius": 0.02}
    spring |= {"joints": [{"node": node, **joint} for node in (1, 2, 3, 4)], "colliderGroups": [0]}
    colliders = [{"node": 0, "shape": {"sphere": {"offset": [0.02, -0.2, -0.1], "radius": 0.06}}}]
    return {"VRMC_springBone": {"springs": [spring], "colliders": colliders, "colliderGroups": [{"colliders": [0]}]}}


@pytest.mark.parametrize(("extensions", "leaf"), [(version_0(), [[0, 1.63, 0]]), (version_1(), [])])
def test_a_vrms_spring_bones_move_as_specified_with_nothing_written(tmp_path, extensions, leaf):
    sim, animator = playing(rope(tmp_path, 3, (0, -0.1, 0), **extensions))
    rest = np.array([[0, 2 - i / 10, 0] for i in range(4)] + leaf)
    path = np.outer(1 - np.cos(np.arange(1, 60) / 6), (0, 0, 0.15))
    expected = by_the_specification(rest, path, 0.3, 0.2, (0.1, 0, 0), np.array([0.02, 1.8, -0.1]), 0.08)
    for offset, tails in zip(path, expected, strict=True):
        sim["hero"][Transform].position = offset
        sim.step()
        assert animator.joint_position("j3") == pytest.approx(tails[2], abs=1e-4)
        if leaf:
            assert animator.joint_matrix("j3")[:3] @ (0, -0.07, 0, 1) == pytest.approx(tails[3], abs=1e-4)


@pytest.mark.parametrize("version", [version_0, version_1])
def test_a_chain_does_not_feel_the_motion_of_its_centre(tmp_path, version):
    model = rope(tmp_path, 3, (0, -0.1, 0), **version(center=0))
    (sim, moved), (other, stayed) = playing(model), playing(model)
    for tick in range(20):
        sim["hero"][Transform].position = (0, 0, tick**2 / 300)
        sim.step()
        other.step()
    assert moved.joint_position("j3") - (0, 0, 19**2 / 300) == pytest.approx(stayed.joint_position("j3"), abs=1e-5)


def test_a_vrm_with_broken_spring_bones_still_opens(tmp_path):
    with pytest.warns(DataWarning, match=r"springs\[0\]: `center` should be"):
        assert not load_model(rope(tmp_path, 3, **version_1(center="hips"))).springs


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("spring: auto", "no spring bones of its own"),
        ("spring: j0", "[first, last]"),
        ("spring: [j1, j0]", "does not hang below"),
        ("spring: [j1, j1]", "no length"),
        ("spring: [j0, j1], drag: -1", "greater than or equal to 0"),
        ("spring: [j0, j1], wind: strong", "scene"),
        ("spring: [j0, j1], wind: scene, drag: 0", "acts through `drag`"),
        ("spring: auto, stiffness: 3", "bring their own"),
    ],
)
def test_a_bad_chain_is_refused_at_its_line(tmp_path, entry, message):
    (problem,) = problems_in(rope(tmp_path), f"ik:\n  - {{{entry}}}")
    assert message in problem.message and problem.location.line == 2
