"""Seeded random graphs, under random streams of parameters."""

import numpy as np
import pytest

from engine import Animator, load_model
from tests.animation.graph.reference import CURVES, Player
from tests.animation.puppets import JOINTS, WIGGLES, playing, staged

pytestmark = pytest.mark.filterwarnings("ignore::engine.DataWarning")

DEFAULTS = {"p": 0.3, "q": 0.6, "r": 0.1, "flag": False}
PARAMETERS = DEFAULTS | {"go": "trigger"}
CONDITIONS = ("go", "flag", "not flag", "p > 0.6", "q < 0.3 and r > 0.2", "finished", "time > 0.15 or go")
TICKS = 70


def random_node(random, depth, modes, layered=True):
    def pick(options):
        return options[random.integers(len(options))]

    def below():
        return random_node(random, depth - 1, modes, layered)

    def weight():
        return pick(["p", "q", "r", float(random.random())])

    kind = pick(["lerp", "lerp3", "blend1d", "blend2d", "states", "states", "clip", *["add", "layers"] * layered])
    if depth == 0 or kind == "clip":
        return {
            "clip": pick(list(WIGGLES)),
            "loop": bool(random.random() < 0.7),
            "speed": float(random.uniform(0.5, 3)),
        }
    if kind in ("lerp", "add"):
        return {kind: weight(), "of": [below(), below()]}
    if kind == "lerp3":
        return {kind: [weight(), weight()], "of": [below(), below(), below()]}
    if kind == "blend1d":
        return {kind: weight(), "points": [{"at": float(random.random()), "play": below()} for _ in range(3)]}
    if kind == "blend2d":
        return {kind: ["p", "q"], "points": [{"at": random.random(2).tolist(), "play": below()} for _ in range(4)]}
    if kind == "layers":
        upper = [
            {"play": below(), "weight": weight(), "mask": pick(JOINTS), "additive": pick([True, False])} for _ in "ab"
        ]
        return {kind: [{"play": below()}, *upper]}
    names = ["a", "b", "c"]
    transitions = [
        {
            "from": pick([*names, "any"]),
            "to": pick(names),
            "when": pick(CONDITIONS),
            "fade": pick([0, 0.1, 0.25, 0.5]),
            "curve": pick(list(CURVES)),
            "mode": pick(modes),
        }
        for _ in range(5)
    ]
    return {"states": {name: below() for name in names}, "transitions": transitions}


def stream(random):
    values = dict(DEFAULTS)
    for _ in range(TICKS):
        for name in "pqr":
            if random.random() < 0.15:
                values[name] = float(random.choice([0, 1, random.uniform(-0.3, 1.3), random.random()]))
        values["flag"] ^= bool(random.random() < 0.1)
        yield values | {"go": bool(random.random() < 0.1)}


def posed(animator):
    poses, row = animator.model.rows, animator.model.row
    return poses.matrices[row], poses.morphs[row]


@pytest.mark.parametrize("seed", range(40))
def test_the_evaluator_agrees_with_a_plain_reference(puppet, seed):
    random = np.random.default_rng(seed)
    root = random_node(random, 2 + seed % 2, ["smooth", "frozen"])
    sim, animator = playing(puppet, root, PARAMETERS)
    reference = Player(root, load_model(puppet), DEFAULTS | {"go": False})
    for tick, values in enumerate(stream(random)):
        animator.set(**values)
        sim.step()
        why = animator.why()  # on every tick, since it must be able to explain any state
        for ours, expected in zip(posed(animator), reference.step(values), strict=True):
            assert np.abs(ours - expected).max() <= 1e-3, f"tick {tick}\n{why}"


@pytest.mark.parametrize("seed", range(20))
def test_poses_are_finite_and_the_same_alone_and_in_a_crowd(puppet, seed):
    random = np.random.default_rng(100 + seed)
    root = random_node(random, 3, ["smooth", "frozen", "inertial"])
    member = {"model": str(puppet), "animator": {"graph": {"parameters": PARAMETERS, "root": root}}}
    alone, crowd = staged({"hero": member}), staged(dict.fromkeys(["before", "hero", "after"], member))
    for own, others in zip(stream(random), stream(random), strict=True):
        for sim, name, values in ((alone, "hero", own), (crowd, "hero", own), (crowd, "before", others)):
            sim[name][Animator].set(**values)
        alone.step()
        crowd.step()
        matrices, morphs = posed(alone["hero"][Animator])
        assert np.isfinite(matrices).all() and np.isfinite(morphs).all()
        assert np.array_equal(matrices, posed(crowd["hero"][Animator])[0])
        axes = matrices[0, :, :3] / np.linalg.norm(matrices[0, :, :3], axis=0)
        assert np.abs(axes.T @ axes - np.eye(3)).max() <= 1e-5  # only a unit quaternion keeps them square


@pytest.mark.parametrize("seed", range(20))
def test_weights_sum_to_one_and_only_clips_with_weight_are_sampled(puppet, seed):
    random = np.random.default_rng(200 + seed)
    sim, animator = playing(puppet, random_node(random, 3, ["smooth", "frozen"], layered=False), PARAMETERS)
    crowd = animator.rows
    for values in stream(random):
        animator.set(**values)
        sim.step()
        weights = crowd.states.nodes[0]["weight"]
        machines = crowd.program.symbols.machines
        held = (
            crowd.states.machines[0]["held_share"][crowd.program.graph.nodes["machine"][machines]] @ weights[machines]
        )
        assert sum(animator.weights.values()) + held == pytest.approx(1)
        assert crowd.sampled == np.count_nonzero(weights[list(crowd.program.symbols.takes)])
