import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from engine import Animator, Config, DataError, Simulation, load_model
from engine.config.values import Name, Number
from tests.animation.puppets import JOINTS, playing
from tests.support import DATA, refusal

HERO = DATA / "models" / "hero.glb"


class NodConfig(Config):
    joint: Name = "head"
    degrees: Number = 30.0


def nod(poses, config):
    poses.rotate(config.joint, (1, 0, 0), config.degrees * poses.parameter("amount"))


def with_modifier(run):
    return {"plugins": [lambda registry: registry.modifier("nod", NodConfig, run)]}


def heroes(ik, amounts=(1,)):
    graph = f"{{parameters: {{amount: 1, goal: [-0.2, 1.2, 0.3]}}, root: walk, ik: {ik}}}"
    return "entities:\n" + "".join(
        f"  h{i}: {{model: {HERO}, animator: {{graph: {graph}, parameters: {{amount: {amount}}}}}}}\n"
        for i, amount in enumerate(amounts)
    )


def test_the_local_pose_is_the_clips_own(puppet):
    sim, animator = playing(puppet, "wiggle0")
    sim.step(15)
    model = load_model(puppet)
    keyed = model.sample(model.find_clip("wiggle0"), 0.25)
    for name in JOINTS:
        local, node = animator.joint_local(name), model.find_node(name)
        assert local.translation == pytest.approx(keyed.translations[0, node], abs=1e-4)
        assert local.rotation == pytest.approx(keyed.rotations[0, node], abs=1e-4)
        assert local.scale == pytest.approx(keyed.scales[0, node], abs=1e-4)


def test_a_games_modifier_turns_a_whole_crowd_in_one_call_by_its_weight():
    calls = []

    def counted(poses, config):
        calls.append([entity.name for entity in poses.entities])
        nod(poses, config)

    scene = heroes("[{modifier: nod, with: {degrees: 40}, weight: 0.5}]", amounts=(0, 1, 9, -2))
    sim = Simulation.from_yaml(scene, **with_modifier(counted))
    sim.world.delete(sim["h2"])
    sim.step(2)
    assert calls == [["h0", "h1", "h2", "h3"]] * 2 + [["h0", "h1", "h3"]]  # the first pose, and two ticks
    level = sim["h0"][Animator].joint_matrix("head")
    for name, degrees in (("h1", 20), ("h3", -40)):
        turn = Rotation.from_matrix(np.linalg.solve(level, sim[name][Animator].joint_matrix("head"))[:3, :3])
        assert turn.as_rotvec(degrees=True) == pytest.approx([degrees, 0, 0], abs=1e-3)
    assert "ik modifier, weight 0.50: ran `nod`" in sim["h1"][Animator].why()


def test_modifiers_in_either_space_run_in_the_order_written():
    reach, bow = "{two_bone: [right_upper_arm, right_hand], target: goal}", "{modifier: nod, with: {joint: chest}}"
    goal = np.array([-0.2, 1.2, 0.3])
    first, last = (
        Simulation.from_yaml(heroes(f"[{a}, {b}]"), **with_modifier(nod)) for a, b in ((bow, reach), (reach, bow))
    )
    first.step()
    last.step()
    assert first["h0"][Animator].joint_position("right_hand") == pytest.approx(goal, abs=1e-4)
    animator = last["h0"][Animator]
    bowed, turn = animator.joint_matrix("chest"), np.eye(4)
    turn[:3, :3] = Rotation.from_euler("x", 30, degrees=True).as_matrix()
    carried = (bowed @ turn @ np.linalg.solve(bowed, [*goal, 1]))[:3]
    assert animator.joint_position("right_hand") == pytest.approx(carried, abs=1e-4)
    assert animator.ik[0].miss == pytest.approx(np.linalg.norm(carried - goal), abs=1e-4)


@pytest.mark.parametrize(
    ("entry", "message", "at"),
    [("{modifier: nodd}", "unknown modifier `nodd`", "nodd"), ("{modifier: nod, with: {degrees: x}}", "number", "x}")],
)
def test_a_bad_entry_is_refused_where_it_stands(entry, message, at):
    problem = refusal(heroes(f"[{entry}]"), **with_modifier(nod))
    assert message in problem.message and problem.location.text[problem.location.column - 1 :].startswith(at)


def test_a_modifier_that_writes_no_number_is_named():
    def spoil(poses, config):
        poses.translations[1, poses.joint("head")] = np.nan

    with pytest.raises(DataError, match="`nod` gave `head` of `h1` a number that is not finite"):
        Simulation.from_yaml(heroes("[{modifier: nod}]", (1, 1)), **with_modifier(spoil))


def test_every_modifiers_state_is_hashed_and_a_restore_goes_on_alike(tmp_path):
    text = f"""
entities:
  ground: {{terrain: {{size: [30, 30]}}}}
  hero:
    model: {HERO}
    character: {{}}
    player: {{}}
    animator:
      graph:
        parameters: {{goal: [0.1, 1.1, 0.5]}}
        root: walk
        ik:
          - {{two_bone: [right_upper_arm, right_hand], target: goal}}
          - {{avoid: auto}}
          - {{balance: auto}}
          - {{spring: [scarf, scarf_end], wind: [2, 0, 0]}}
"""
    first, second = Simulation.from_yaml(text), Simulation.from_yaml(text)
    first.input.hold(move=(0.5, 1))
    first.step(25)
    second.restore(first.save(tmp_path / "game.save"))
    second.input.hold(move=(0.5, 1))
    for _ in range(20):
        assert second.state_hash() == first.state_hash()
        first.step()
        second.step()
    memories, hashes = first["hero"][Animator].rows.ik_memory, {first.state_hash()}
    for step, array, field in [(1, "arms", "angle"), (2, "poise", "shift"), (3, "tails", "velocity")]:
        memories[step][array][field] += 0.01
        hashes.add(first.state_hash())
    assert len(hashes) == 4
