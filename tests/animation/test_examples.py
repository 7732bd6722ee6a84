"""The example graphs, and those in the manual, load without a warning and move the hero."""

import re

import numpy as np
import pytest

from engine import Animator, Simulation
from engine.animation.graph.schema import Node
from tests.animation.puppets import staged, trace
from tests.support import DATA, EXAMPLES, ROOT, needs_corpus

MANUAL = [
    block
    for page in ("graphs", "ik")
    for block in re.findall(r"```yaml\n(.*?)```", (ROOT / f"docs/{page}.md").read_text("utf-8"), re.S)
]


def test_each_kind_of_node_has_an_example():
    sim = Simulation.load(DATA / "examples/graphs.scene.yaml")
    for kind in Node.members():
        assert sim[kind][Animator].config.graph.root.kind in (kind, "layers")
        assert np.ptp(trace(sim, sim[kind][Animator], 40, "right_hand"), axis=0).max() > 0.02


@pytest.mark.parametrize("graph", MANUAL, ids=range(len(MANUAL)))
def test_the_manuals_graphs_play(tmp_path, graph):
    (tmp_path / "hero.graph.yaml").write_text(graph)
    sim = staged({"hero": {"model": str(DATA / "models/hero.glb"), "animator": str(tmp_path / "hero.graph.yaml")}})
    assert 1 < trace(sim, sim["hero"][Animator], 10, "head")[-1, 1] < 1.7


@needs_corpus
def test_the_upper_body_punches_while_the_legs_walk_on():
    calm, punching = (Simulation.load(EXAMPLES / "layers.scene.yaml") for _ in "ab")
    punching["hero"][Animator].trigger("punch")
    feet, hands = (
        [trace(sim, sim["hero"][Animator], 20, joint) for sim in (calm, punching)]
        for joint in ("left_foot", "right_hand")
    )
    assert (
        np.array_equal(*feet)
        and np.abs(hands[0] - hands[1]).max() > 0.2
        and punching["hero"][Animator].state == "punch"
    )
    punching.step(60)
    assert punching["hero"][Animator].state == "carry"


@needs_corpus
def test_the_walk_example_walks_runs_and_jumps():
    sim = Simulation.load(EXAMPLES / "walk.scene.yaml")
    animator = sim["hero"][Animator]
    for running, clip in ((False, "Walk_Loop"), (True, "Jog_Fwd_Loop")):
        sim.input.hold(move=(0, 1), run=running)
        sim.step(60)
        assert animator.weights[clip] > 0.8
    sim.input.press("jump")
    sim.step(10)
    assert animator.state == "air"
