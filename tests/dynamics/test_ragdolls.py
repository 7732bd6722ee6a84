import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from engine import Animator, Character, DataError, Model, Ragdoll, Simulation, Solids, Transform, normalize
from engine.animation.body.anatomy import LOOSE, anatomy_of
from engine.inspector.layers.ragdolls import ragdolls
from engine.testing import EventsOnce, NoPops, Script
from tests.animation.modifiers.cast import HERO, IDLES, KNIGHT, cast, skin, unarmed
from tests.assets.figures import Figure
from tests.dynamics.yard import G, heard
from tests.graphics import scene
from tests.inspector.support import frame_of
from tests.support import DATA, needs_corpus, refusal

GROUND = {"ground": {"terrain": {"size": [80, 80]}}}
BONES = [
    (f"{side}_{start}", f"{side}_{end}")
    for side in ("left", "right")
    for start, end in [
        ("upper_arm", "lower_arm"),
        ("lower_arm", "hand"),
        ("upper_leg", "lower_leg"),
        ("lower_leg", "foot"),
    ]
]
JOINTS = ["hips", "head", *sorted({joint for bone in BONES for joint in bone})]


def figure(model=HERO, root="idle", at=(0, 0, 0), scale=1, **ragdoll):
    graph = root if isinstance(root, dict) else {"root": IDLES.get(model) if root == "idle" else root}
    transform = {"position": list(at), "scale": scale}
    return {"transform": transform, "model": unarmed(model), "animator": {"graph": graph}, "ragdoll": ragdoll}


def staged(hero, others=GROUND):
    sim = scene({**others, "hero": hero})
    return sim, sim["hero"][Ragdoll]


def places(sim, joints=JOINTS):
    return np.array([sim["hero"][Animator].joint_position(joint) for joint in joints])


def lengths(sim):
    return np.array([np.linalg.norm(np.subtract(*places(sim, bone))) for bone in BONES])


def body_skin(sim):
    entity = sim["hero"]
    points = skin(entity)[anatomy_of(entity[Model].shown, frozenset()).bones != LOOSE]
    return points @ entity[Transform].matrix[:3, :3].T + entity[Transform].position


def clearance(sim):
    x, y, z = body_skin(sim).T
    return (y - sim.world.resource(Solids).ground_height(x, z)).min()


def settle(sim, ticks=500):
    Script().until(lambda sim: sim["hero"][Ragdoll].resting, ticks).play(sim)


def knee_bends(sim):
    """Degrees from straight, about each thigh's own left. The hero's joints have the figure's axes at rest."""
    for side in ("left", "right"):
        thigh, shin = np.diff(places(sim, [f"{side}_{part}" for part in ("upper_leg", "lower_leg", "foot")]), axis=0)
        axes = sim["hero"][Animator].joint_matrix(f"{side}_upper_leg")[:3, :3]
        left = normalize(np.cross(axes[:, 1], axes[:, 2]))
        yield np.degrees(np.arctan2(np.cross(thigh, shin) @ left, thigh @ shin))


@pytest.fixture(scope="module")
def hill(tmp_path_factory):
    """Level up to z = -8, and then 7 m down at 39 degrees, with bumps."""
    z, x = np.meshgrid(*[np.linspace(-20, 20, 81)] * 2, indexing="ij")
    share = np.clip((0.5 - z) / 8.5, 0, 1)
    heights = 0.02 + 0.96 * share + 0.015 * np.sin(2.1 * x + 1) * np.sin(1.7 * z) * (z > -8)
    Image.fromarray((heights * 65535).astype(np.uint16)).save(path := tmp_path_factory.mktemp("hill") / "hill.png")
    return {"hill": {"terrain": {"heightmap": str(path), "size": [40, 40], "height": 7.3}}}


@cast()
def test_it_tumbles_down_a_hill_in_one_piece_and_comes_to_rest(model, hill):
    sim, ragdoll = staged(figure(model, at=(0, "ground", -8.7)) | {"character": {}}, hill)
    sim.step(3)
    before, top, ragdoll.active = lengths(sim), places(sim)[0], True
    ragdoll.apply_impulse((20, 80, 280), "chest")
    with EventsOnce(sim, "ragdoll_rested", entity="hero"):
        for _ in range(150):
            sim.step(4)
            assert lengths(sim) == pytest.approx(before, abs=0.002)
            assert clearance(sim) > -0.03
            if ragdoll._sleeping:
                break
    assert ragdoll._sleeping and ragdoll.resting and abs(clearance(sim)) < 0.03
    assert top[1] - places(sim)[0, 1] > 6
    assert np.linalg.norm(sim["hero"][Transform].position - places(sim)[0]) < 0.6
    still = places(sim)
    sim.step(30)
    assert places(sim) == pytest.approx(still, abs=1e-4)


@cast()
def test_it_takes_over_a_run_with_no_pop_and_flies_as_a_projectile(model):
    run = {HERO: "run", KNIGHT: "Running_A"}.get(model, "Jog_Fwd_Loop")
    sim, ragdoll = staged(figure(model, run) | {"character": {"run_speed": 5, "gravity": G}})
    character = sim["hero"][Character]
    character.move((0, 1), run=True)
    sim.step(30)
    character.launch((0, 7, 5))
    path = []
    for tick in range(14):
        ragdoll.active = tick >= 10
        path.append(sim.step() or places(sim))
    steps = np.diff(path, axis=0)
    assert np.linalg.norm(steps[10] - steps[9], axis=1).max() < 0.04 < 0.08 < np.linalg.norm(steps[10], axis=1).mean()
    assert not character.velocity.any() and ragdoll.velocity[2] == pytest.approx(5, abs=0.5)
    before = ragdoll.velocity
    sim.step(30)
    assert ragdoll.velocity == pytest.approx(before - (0, G / 2, 0), abs=0.02)


@pytest.mark.parametrize("blow", [(0, 0, 200), (0, 0, -200), (200, 0, 0)])
def test_knees_bend_one_way_and_it_gets_up_where_it_lies(blow):
    feet = {"feet": "auto", "weight": "0.5 if ragdoll and face_up else 1"}
    graph = {"root": "idle", "parameters": {"ragdoll": False, "face_up": False}, "ik": [feet]}
    sim, ragdoll = staged(figure(root=graph, active=True) | {"character": {}})
    hero, blows = sim["hero"], heard(sim)
    ragdoll.apply_impulse(blow, "chest")
    while not ragdoll.resting:
        sim.step()
        assert all(-6 < bend < 142 for bend in knee_bends(sim)) and sim.tick < 500
    assert max(event.data["speed"] for event in blows if event.entity == hero) > 2
    hips, head = places(sim)[:2]
    assert hero[Animator].get("ragdoll") and hero[Animator].get("face_up") == ragdoll.face_up
    assert not blow[2] or ragdoll.face_up == (blow[2] < 0)
    headward = normalize((head - hips) * (1, 0, 1))
    assert hero[Transform].forward @ headward * (-1 if ragdoll.face_up else 1) > 0.8
    with NoPops(sim, "hero", 0.02), EventsOnce(sim, "ragdoll_recovered", entity="hero"):
        sim.step(3)
        ragdoll.active = False
        sim.step(40)
    assert hero[Character].enabled and hero[Character].grounded and not hero[Animator].get("ragdoll")
    assert places(sim)[0] == pytest.approx((hips[0], 0.9, hips[2]), abs=0.08) and not ragdoll.weight


@pytest.mark.slow
@needs_corpus
def test_a_clip_that_gets_up_begins_where_the_body_lies():
    states = {"idle": "Idle", "down": "Lie_Pose", "rise": {"clip": "Lie_StandUp", "loop": False}}
    ways = [{"from": "idle", "to": "down", "when": "ragdoll"}, {"from": "down", "to": "rise", "when": "not ragdoll"}]
    graph = {"parameters": {"ragdoll": False}, "root": {"states": states, "transitions": ways}}
    sim, ragdoll = staged(figure(KNIGHT, graph, active=True, fade=0.1))
    ragdoll.apply_impulse((-60, 0, -200), "head")
    settle(sim)
    lying, ragdoll.active = places(sim)[:2], False
    sim.step(8)
    assert sim["hero"][Animator].state == "rise" and not ragdoll.weight
    assert places(sim)[:2, ::2] == pytest.approx(lying[:, ::2], abs=0.15)


def test_a_blow_makes_a_walker_flinch_and_walk_on():
    (sim, ragdoll), (calm, _) = pair = [staged(figure(root="walk") | {"character": {}}) for _ in range(2)]
    for each, _ in pair:
        each["hero"][Character].move((0, 1))
        each.step(20)
    ragdoll.apply_impulse((0, 0, -60), places(sim)[1] + (0, 0.1, 0.1))
    gaps = []
    with EventsOnce(sim, "ragdoll_recovered", entity="hero"):
        for _ in range(60):
            gaps.append(
                (sim.step() or places(sim, ["head", "left_foot"]))
                - (calm.step() or places(calm, ["head", "left_foot"]))
            )
    gaps = np.array(gaps)
    assert gaps[:, 0, 2].min() < -0.1 and np.abs(gaps[25:, 0]).max() < 0.05
    assert np.abs(gaps[:, 1]).max() < 1e-4 and np.abs(gaps[-1]).max() < 1e-4


@pytest.mark.parametrize(("strength", "low", "high"), [(0, 0.35, 0.9), (1, 0, 0.06)])
def test_a_limp_arm_hangs_unless_its_muscles_hold_it(strength, low, high):
    sim, ragdoll = staged(figure(root="aim", only=["left_upper_arm", "right_upper_arm"], strength=strength))
    sim.step(5)
    hands = ["left_hand", "right_hand"]
    before, ragdoll.active = places(sim, hands), True
    sim.step(60)
    sim["hero"][Transform].teleport((30, 0, 0))
    sim.step(10)
    assert low <= np.linalg.norm(np.add(before, (30, 0, 0)) - places(sim, hands), axis=1).max() < high
    assert list(sim["hero"][Transform].position) == [30, 0, 0]


@pytest.mark.parametrize("at", [None, "left_hand", (0, 5.3, 0.1)])
def test_a_blow_gives_its_momentum_wherever_it_strikes(at):
    sim, ragdoll = staged(figure(root=None, at=(0, 4, 0), active=True, mass=50), {})
    ragdoll.apply_impulse((500, 0, 0), at)
    sim.step(13)
    assert ragdoll.velocity == pytest.approx((10, -G * 0.2, 0), abs=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("scale", [0.5, 2, [-1, 1, 1]])
def test_a_scaled_or_mirrored_figure_lies_on_the_ground(scale):
    sim, ragdoll = staged(figure(root="wave", scale=scale))
    sim.step(30)
    before, ragdoll.active = places(sim), True
    sim.step(2)
    assert places(sim) == pytest.approx(before, abs=0.06 * np.max(scale))
    settle(sim)
    assert abs(clearance(sim)) < 0.025 * np.max(scale) and all(-6 < bend < 142 for bend in knee_bends(sim))


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [{"rolls": 3, "arm_drop": 45, "unit": 0.01}, {"reparent": {"left_foot": "hips"}, "without": ("toes", "shoulder")}],
)
def test_a_bare_skeleton_of_any_convention_collapses_in_one_piece(tmp_path, options):
    model = Figure("mixamo", **options).document().save(tmp_path / "bare.glb")
    sim, ragdoll = staged(figure(model, None, at=(0, 0.1, 0), active=True))
    before = lengths(sim)
    ragdoll.apply_impulse((30, 0, 100), "head")
    settle(sim)
    assert lengths(sim) == pytest.approx(before, abs=0.002) and 0 < places(sim)[:, 1].min() < places(sim)[1, 1] < 0.4


def test_a_long_fall_ends_on_a_thin_floor_and_scatters_what_is_there():
    floor = {"floor": {"collider": {"box": [60, 0.05, 60]}}}
    crate = {"transform": {"position": [0, 0.3, 0]}, "collider": {"box": 0.5}, "rigid_body": {"mass": 5}}
    sim, ragdoll = staged(figure(at=(0.2, 6, 0), active=True), floor | {"crate": crate})
    ragdoll.apply_impulse((0, -70 * 40, 0))
    settle(sim)
    assert body_skin(sim)[:, 1].min() == pytest.approx(0.025, abs=0.03)
    assert np.hypot(*sim["crate"][Transform].position[::2]) > 0.1


@pytest.mark.slow
def test_it_rests_on_a_moving_platform_floats_and_goes_where_it_is_put():
    slide = {
        "on": "start",
        "do": {"tween": "self.transform.position", "by": [20, 0, 0], "seconds": 20, "curve": "linear"},
    }
    lift = {"transform": {"position": [0, -0.5, 0]}, "collider": {"box": [9, 1, 9]}, "wiring": slide}
    pond = {"transform": {"position": [0, 0, 50]}, "water": {"size": [20, 20], "wave_height": 0}}
    sim, ragdoll = staged(figure(active=True), {"lift": lift, "pond": pond})
    settle(sim)
    assert ragdoll.velocity == pytest.approx((1, 0, 0), abs=0.1)
    sim["hero"][Transform].teleport((0, 1, 50))
    sim.step(300)
    assert places(sim)[0, 1:] == pytest.approx((0, 50), abs=0.4)


@pytest.mark.slow
def test_one_with_no_animator_that_starts_under_the_terrain_comes_to_lie_on_it():
    sim, ragdoll = staged({"transform": {"position": [0, -3, 0]}, "model": str(HERO), "ragdoll": {"active": True}})
    standing = skin(sim["hero"])
    settle(sim)
    assert abs(clearance(sim)) < 0.03 and body_skin(sim)[:, 1].max() < 1
    ragdoll.active = False
    sim.step(40)
    assert skin(sim["hero"]) == pytest.approx(standing)


@pytest.mark.slow
def test_in_the_playground_a_cape_follows_it_and_the_walker_gets_up():
    sim = Simulation.load(DATA / "examples" / "ragdolls.scene.yaml")
    knight, walker = sim["knight"][Animator], sim["walker"]
    script = Script().wait(5).press("strike").wait(20).press("limp").press("throw")
    script.until(lambda sim: sim["knight"][Ragdoll].resting, 400).play(sim)
    assert -0.05 < knight.joint_position("cape_back_4")[1] < 0.6
    Script().until(lambda _: not walker[Ragdoll].weight, 500).play(sim)
    assert walker[Character].grounded and walker[Transform].position[1] < 1.3


@pytest.mark.parametrize("ticks", [25, pytest.param(420, marks=pytest.mark.slow)], ids=["falling", "asleep"])
def test_a_restore_gives_the_saved_hash_and_two_go_on_alike(tmp_path, ticks):
    (path := tmp_path / "fall.scene.yaml").write_text(f"""
        entities:
          ground: {{terrain: {{size: [20, 20]}}}}
          hero: {{model: {HERO}, animator: {{graph: {{root: walk}}}}, character: {{}}, ragdoll: {{active: true}}}}
    """)
    sim, again, *restored = (Simulation.load(path) for _ in range(4))
    sim.step(ticks)
    again.step(ticks)
    sim.save()
    for other in restored:
        other.restore()
        assert other.state_hash() == sim.state_hash() == again.state_hash()
    for other in (sim, *restored):
        other.step(10)
    assert restored[0].state_hash() == restored[1].state_hash()
    assert places(restored[0]) == pytest.approx(places(sim), abs=0.08 if ticks < 100 else 1e-5)
    lying = places(sim)
    path.write_text(path.read_text().replace("active: true", "active: true, friction: 0.9"))
    sim.reload()
    assert places(sim) == pytest.approx(lying)
    path.write_text(path.read_text().replace(", ragdoll: {active: true, friction: 0.9}", ""))
    sim.reload()
    sim.step(2)
    assert sim["hero"][Character].enabled and places(sim)[1, 1] > 1.3


def test_the_inspector_draws_hulls_round_the_skin():
    sim, _ = staged(figure(active=True))
    sim.step(60)
    drawn, points = np.concatenate([edges.reshape(-1, 3) for _, edges in ragdolls(frame_of(sim))]), body_skin(sim)
    assert [*drawn.min(axis=0), *drawn.max(axis=0)] == pytest.approx(
        [*points.min(axis=0), *points.max(axis=0)], abs=0.05
    )


@pytest.mark.parametrize(
    ("entity", "message"),
    [
        ("ragdoll: {}", "model"),
        ("model: models/fox.glb, ragdoll: {}", "`ragdoll` needs a humanoid"),
        ("model: models/hero.glb, ragdoll: {only: spin}", "no joint `spin`"),
        ("model: models/hero.glb, ragdoll: {only: left_eye}", "too small a part"),
        ("model: models/hero.glb, ragdoll: {mass: 0}", "0.01"),
        ("model: models/hero.glb, collider: {box: 1}, ragdoll: {}", "cannot have a `collider`"),
        ("model: models/hero.glb, ragdoll: {}, wiring: {on: start, do: {impulse: [1, 0, 0], joint: hed}}", "`hed`"),
    ],
)
def test_a_bad_ragdoll_is_refused_at_its_line(entity, message):
    problem = refusal(f"entities:\n  it: {{{entity}}}", folder=DATA)
    assert message in problem.message and problem.location.line == 2


def test_a_bad_blow_changes_nothing():
    sim, ragdoll = staged(figure())
    before = sim.state_hash()
    for impulse, at in [((np.nan, 0, 0), None), ((1, 0, 0), "hed"), ((1, 0, 0), (0, np.inf, 0))]:
        with pytest.raises((DataError, ValueError)):
            ragdoll.apply_impulse(impulse, at)
    assert sim.state_hash() == before


@pytest.mark.slow
def test_a_dormant_ragdoll_loads_no_physics():
    text = f"entities: {{it: {{model: {HERO}, ragdoll: {{}}}}}}"
    code = f"import sys, engine; engine.Simulation.from_yaml({text!r}).step(2); sys.exit('rapier3d' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
