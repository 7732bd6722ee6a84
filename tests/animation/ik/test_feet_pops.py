"""Feet on stairs and platforms, and as their solver fades: always within the test kit's default bounds."""

import numpy as np
import pytest

from engine import Animator, Character, Phase, Transform
from engine.testing import FeetPlanted, NoPops
from tests.animation.puppets import staged
from tests.assets.figures import Figure
from tests.support import CORPUS, DATA, needs_corpus

RIGS = {
    "hero": (DATA / "models/hero.glb", ("idle", "walk", "run")),
    "Mannequin": (CORPUS / "gltf/Mannequin.glb", ("Idle_Loop", "Walk_Loop", "Jog_Fwd_Loop")),
    "Knight": (CORPUS / "gltf/Knight.glb", ("Idle", "Walking_A", "Running_A")),
    "Robot": (CORPUS / "gltf/RobotExpressive.glb", ("Idle", "Walking", "Running")),
    "human-male": (CORPUS / "gltf/human-male.glb", None),
    "CesiumMan": (CORPUS / "gltf/CesiumMan.glb", None),
    "fox": (DATA / "models/fox.glb", ("idle", "walk", "run")),
}
BUILDS = {"fox": {"radius": 0.25, "height": 0.6, "step_height": 0.25, "acceleration_time": 0.3}}
SCALES = {"Robot": 0.4}
PACES = [("hero", 1.5), ("hero", 4.5)] + [
    pytest.param(*pace, marks=needs_corpus)
    for pace in (("Mannequin", 1), ("Mannequin", 4), ("Knight", 0.8), ("Knight", 3))
]
STAIRS = 8


def figure(rig, speed, at, yaw=0, **feet):
    model, clips = RIGS[rig]
    borrowed = {} if clips else {clip: {"file": str(RIGS["hero"][0]), "clip": clip} for clip in RIGS["hero"][1]}
    root = {"blend1d": "speed", "points": [{"at": "auto", "play": clip} for clip in clips or borrowed]}
    parameters = {"speed": 0} | ({feet["weight"]: 1} if "weight" in feet else {})
    graph = {"parameters": parameters, "clips": borrowed, "root": root, "ik": [{"feet": "auto", **feet}]}
    placed = {"position": at, "rotation": [0, yaw, 0], "scale": SCALES.get(rig, 1)}
    character = {"walk_speed": speed, **BUILDS.get(rig, {})}
    return {"transform": placed, "model": str(model), "character": character, "animator": {"graph": graph}}


def box(at, size):
    return {"transform": {"position": at}, "collider": {"box": size}}


def before_stairs(rig, speed, rise, tread, way, angle=0, **feet):
    """Under way, up them along +Z or down along -Z; and the ticks until it is past. The first riser is at z = 0."""
    lead, length = 0.8 * speed + 0.3, (STAIRS - 1) * tread
    start = [0, 0, -lead] if way > 0 else [0, rise * STAIRS, length + lead]
    steps = {f"step{i}": box([0, rise * (i + 0.5), 10 + i * tread], [20, rise, 20]) for i in range(STAIRS)}
    hero = figure(rig, speed, start, 90 - 90 * way + angle, **feet)
    sim = staged({"ground": {"terrain": {"size": [60, 60]}}, **steps, "hero": hero})
    sideways, ahead = np.sin(np.radians(angle)), np.cos(np.radians(angle))
    sim["hero"][Character].move((way * sideways, way * ahead))
    sim.step(30)
    return sim, round((60 * (length + 0.9) / speed + 70) / ahead) - 30


def paths(sim, ticks, *joints):
    animator = sim["hero"][Animator]
    return np.array([sim.step() or [animator.joint_position(joint) for joint in joints] for _ in range(ticks)])


@pytest.mark.parametrize("way", [1, -1], ids=["up", "down"])
@pytest.mark.parametrize(
    ("rise", "tread"), [(0.15, 0.3), pytest.param(0.17, 0.28, marks=pytest.mark.slow), (0.2, 0.26)]
)
@pytest.mark.parametrize(("rig", "speed"), PACES)
def test_stairs(rig, speed, rise, tread, way):
    sim, ticks = before_stairs(rig, speed, rise, tread, way)
    with NoPops(sim, "hero"), FeetPlanted(sim, "hero") as feet:
        hips = paths(sim, ticks, "hips")[:, 0, 1]
    assert sim["hero"][Transform].position[1] == pytest.approx(rise * STAIRS * (way > 0), abs=0.01)
    assert np.abs(np.diff(hips, 2)).max() < (0.015 if speed < 2 else 0.03)
    assert speed > 2 or min(feet.share_down.values()) > 0.1  # hovering is no way to pass


@needs_corpus
@pytest.mark.parametrize("way", [1, -1], ids=["up", "down"])
@pytest.mark.parametrize(
    ("rise", "tread", "angle"), [pytest.param(0.19, 0.25, 20, marks=pytest.mark.slow), (0.15, 0.35, 40)]
)
@pytest.mark.parametrize(
    ("rig", "speed"), [("human-male", 1.4), ("CesiumMan", 1.1), ("CesiumMan", 3.2), ("Robot", 1.2)]
)
def test_other_figures_take_stairs_at_an_angle(rig, speed, rise, tread, angle, way):
    sim, ticks = before_stairs(rig, speed, rise, tread, way, angle)
    with NoPops(sim, "hero"), FeetPlanted(sim, "hero") as feet:
        sim.step(ticks)
    assert sim["hero"][Transform].position[1] == pytest.approx(rise * STAIRS * (way > 0), abs=0.01)
    assert speed > 2 or min(feet.share_down.values()) > 0.1


@pytest.mark.parametrize("way", [1, -1], ids=["up", "down"])
@pytest.mark.parametrize(("rise", "tread"), [(0.15, 0.3), (0.2, 0.26)])
@pytest.mark.parametrize("speed", [1.6, 3.3, 5.6])
def test_a_fox_takes_household_stairs(speed, rise, tread, way):
    sim, ticks = before_stairs("fox", speed, rise, tread, way)
    with NoPops(sim, "hero"), FeetPlanted(sim, "hero") as feet:
        sim.step(ticks)
    assert sim["hero"][Transform].position[1] == pytest.approx(rise * STAIRS * (way > 0), abs=0.01)
    assert speed > 2 or min(feet.share_down.values()) > 0.1


@needs_corpus
def test_short_legs_take_quicker_steps_to_run_upstairs():
    landings = []
    for cadence in (1, 1.7):
        sim, ticks = before_stairs("Knight", 3, 0.2, 0.26, 1, stair_cadence=cadence)
        with NoPops(sim, "hero"), FeetPlanted(sim, "hero"):
            knees = paths(sim, ticks, "left_lower_leg", "right_lower_leg")[..., 2]
        landings.append(np.diff(np.flatnonzero(np.diff(knees[:, 0] > knees[:, 1]))).min())
    assert landings[1] < 0.85 * landings[0]


@pytest.mark.parametrize("seed", range(3))
def test_a_run_over_rubble_and_off_its_edges(seed):
    random = np.random.default_rng(seed)
    tops = np.cumsum(random.uniform(-0.55, 0.3, 12)) + 5
    rubble = {f"block{i}": box([0, top - 0.5, 2 + 0.8 * i], [4, 1, 0.8]) for i, top in enumerate(tops)}
    hero = figure("hero", 4.5, [0, 5, -2]) | {"animator": {"graph": str(DATA / "hero.graph.yaml")}}
    sim = staged(
        {"ground": {"terrain": {"size": [60, 60]}}, "top": box([0, 4.5, -1], [4, 1, 5.2]), **rubble, "hero": hero}
    )
    sim["hero"][Character].move((0, 1))
    sim.step(20)
    with NoPops(sim, "hero"):
        sim.step(220)
    assert sim["hero"][Transform].position[2] > 11


@pytest.mark.parametrize("distance", [5.1, 5.5, 5.85, 6.2])
def test_a_gallop_that_a_wall_stops_dead_flings_no_foot(distance):
    sim = staged(
        {"floor": box([0, -0.5, 0], [4, 1, 20]), "wall": box([0, 1, 1], [4, 2, 2])}
        | {"hero": figure("fox", 5.6, [0, 0, -distance])}
    )
    sim["hero"][Character].move((0, 1))
    sim.step(90)
    with NoPops(sim, "hero"):
        sim.step(90)
    assert abs(sim["hero"][Animator].joint_position("hind_right_foot")[2] + 0.25 + 0.24) < 0.1


@needs_corpus
def test_a_foot_that_hangs_from_the_root_stays_at_the_end_of_its_shin():
    sim, ticks = before_stairs("Robot", 1.2, 0.17, 0.3, -1)
    ends = paths(sim, ticks, "left_foot", "LowerLeg.L_end")
    assert np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1).max() < 0.03


@needs_corpus
def test_a_foot_that_is_held_back_does_not_drift_up_to_its_hip():
    sim, ticks = before_stairs("Robot", 1.41, 0.196, 0.311, -1)
    assert max(sim.step() or sim["hero"][Animator].ik[0].miss for _ in range(ticks)) < 0.15


@pytest.mark.parametrize("way", [1, -1], ids=["up", "down"])
def test_a_walk_takes_the_same_number_of_treads_in_each_stride(way):
    sim, ticks = before_stairs("hero", 1, 0.17, 0.32, way)
    ankles = paths(sim, ticks, "left_foot")[:, 0]
    still = ankles[1:][np.linalg.norm(np.diff(ankles, axis=0), axis=1) < 0.002]
    treads = np.unique(np.floor(still[:, 1] / 0.17))
    assert set(np.diff(treads[(treads > 0) & (treads < STAIRS)])) == {2}


def test_stopping_and_turning_back_on_the_stairs():
    sim, _ = before_stairs("hero", 1.5, 0.17, 0.28, 1)
    with NoPops(sim, "hero"), FeetPlanted(sim, "hero"):
        for move, ticks in (((0, 1), 80), ((0, 0), 60), ((0, -1), 90)):
            sim["hero"][Character].move(move)
            sim.step(ticks)


@pytest.mark.parametrize("speed", [0, 1.5])
@pytest.mark.parametrize(
    ("travel", "spin", "tilt"),
    [(2, 0, 0), (0, 60, 0), (0, 0, 12), (1, 30, 8)],
    ids=["travels", "turns", "tilts", "all"],
)
def test_feet_go_with_a_platform(travel, spin, tilt, speed):
    sim = staged({"raft": box([0, 2.9, 0], [12, 0.2, 12]), "hero": figure("hero", 1.5, [1, 3, -1.5])})

    def move(world):
        raft, time = sim["raft"][Transform], world.time
        raft.position = (travel * time, 2.9 + 0.3 * travel * np.sin(2 * time), 0)
        raft.rotation = (tilt * np.sin(2 * time), spin * time, tilt * np.sin(1.3 * time))

    sim.world.add_system(Phase.LOGIC, move)
    sim["hero"][Character].move((0, speed / 1.5))
    sim.step(30)
    with NoPops(sim, "hero"), FeetPlanted(sim, "hero") as feet:
        sim.step(120)
    assert min(feet.share_down.values()) > (0.45 if speed else 0.95)


@pytest.mark.parametrize("speed", [1.5, 4.5])
def test_the_solver_fades_out_and_in_on_the_stairs(speed):
    sim, ticks = before_stairs("hero", speed, 0.17, 0.28, 1, weight="planted", damping=0.1)
    weights = []
    with NoPops(sim, "hero"):
        for tick in range(ticks):
            sim["hero"][Animator].set(planted=float(not 20 <= tick < 50))
            sim.step()
            weights.append(sim["hero"][Animator].ik[0].weight)
    assert min(weights) < 0.05 and weights[-1] > 0.9


def test_a_jump_from_the_stairs_lets_go_of_the_feet_and_takes_them_back():
    sim, _ = before_stairs("hero", 1.5, 0.17, 0.28, 1)
    sim.step(50)
    with NoPops(sim, "hero"):
        sim["hero"][Character].jump()
        sim.step(90)


@pytest.mark.parametrize("wobble", [0, 0.002, -0.002])
def test_a_straight_knee_bends_forwards_onto_a_step(tmp_path, wobble):
    """Whichever side of the leg's line the animation has it on."""
    rig = Figure()
    for side in ("left", "right"):
        parent, at = rig.joints[f"{side}_lower_leg"]
        rig.joints[f"{side}_lower_leg"] = parent, np.add(at, (0, 0, wobble))
    document = rig.document()
    document.animate([0, 1], {(0, "translation"): np.zeros((2, 3))}, "stand")
    graph = {"root": "stand", "ik": [{"feet": "auto"}]}
    hero = {"model": str(document.save(tmp_path / "figure.glb")), "animator": {"graph": graph}}
    sim = staged({"floor": box([0, -0.5, 0], [4, 1, 4]), "jack": box([0.3, -0.5, 0], [0.5, 1, 1]), "hero": hero})
    sim.step(5)
    with NoPops(sim, "hero"):
        for height in np.linspace(0, 0.2, 60):
            sim["jack"][Transform].position = (0.3, height - 0.5, 0)
            sim.step()
    span = rig.leg - 0.2
    along = (rig.thigh**2 - rig.shin**2 + span**2) / (2 * span)
    knee = sim["hero"][Animator].joint_position("left_lower_leg")
    assert knee[::2] == pytest.approx([0.09, np.sqrt(rig.thigh**2 - along**2)], abs=0.02)
