"""What a matched character looks like: no pops, no sliding, and the takes that a person would choose."""

import numpy as np
import pytest

from engine import Animator, Transform
from engine.animation.matching.tables import STANDING
from engine.testing import FeetPlanted, NoPops
from tests.animation.matching.sticks import HERO, TAKES, matched, play, stick_moves
from tests.support import CORPUS, needs_corpus
from tools.art.figure.takes import TAKES as ROUTES

CAPTURE, MANNEQUIN = CORPUS / "takes", CORPUS / "gltf/Mannequin.glb"
TURNS = {name for name, route in ROUTES.items() if route.turn[2] >= 90}
pytestmark = pytest.mark.filterwarnings("ignore:.*no take moves at:engine.DataWarning")


def slow(*values, name):
    return pytest.param(*values, marks=[pytest.mark.slow, needs_corpus], id=name)


@pytest.mark.parametrize(
    ("model", "takes", "seed", "seconds"),
    [
        pytest.param(HERO, TAKES, 1, 20, id="hero"),
        slow(HERO, CAPTURE, 1, 60, name="hero on capture"),
        slow(MANNEQUIN, CAPTURE, 1, 60, name="Mannequin on capture"),
        slow(MANNEQUIN, CAPTURE, 4, 60, name="Mannequin again"),
    ],
)
def test_random_stick_input_over_hills_gives_no_pop_and_no_slide(model, takes, seed, seconds):
    sim = matched(takes, model, hills=True)
    sim.step(5)
    with NoPops(sim, "hero"), FeetPlanted(sim, "hero", slide=0.03, sink=0.03) as feet:
        play(sim, stick_moves(seed, seconds))
    assert min(feet.share_down.values()) > 0.3 and min(map(len, feet.slides.values())) > seconds / 2


def takes_shown(sim, ticks, **actions):
    sim.input.hold(**actions)
    names = (name for _ in range(ticks) for name in sim.step() or sim["hero"][Animator].weights)
    return {name.removesuffix(" mirrored") for name in names}


def numbered(*numbers):
    return {f"16_{number:02}" for number in numbers}


@pytest.mark.parametrize(
    ("takes", "starts", "turns", "stops"),
    [
        pytest.param(TAKES, {"stroll", "walk", "jog"}, TURNS, {"stroll", "walk"}, id="generated"),
        # By the titles that the takes have in CMU's index.
        slow(
            CAPTURE,
            numbered(31, 32, 55),
            numbered(*range(17, 21), *range(27, 31)),
            numbered(8, 33, 34, 57),
            name="capture",
        ),
    ],
)
def test_a_start_a_turn_and_a_stop_play_takes_of_those(takes, starts, turns, stops):
    sim = matched(takes)
    sim.step(30)
    assert takes_shown(sim, 20, move=(0, 1)) & starts
    sim.step(120)
    assert takes_shown(sim, 20, move=(1, 0)) & turns
    sim.step(120)
    assert takes_shown(sim, 40, move=(0, 0)) & stops


@pytest.mark.parametrize("side", [1, -1])
def test_the_frames_that_play_speed_up_turn_and_slow_down_as_the_character_does(side):
    sim = matched()
    animator = sim["hero"][Animator]
    (node,) = animator.rows.program.match_nodes.values()

    def velocities(ticks, move):
        sim.input.hold(move=move)
        frames = [sim.step() or node.frame(animator.rows, animator.row) for _ in range(ticks)]
        return node.database.library.frames["velocity"][frames].T

    assert np.abs(velocities(30, (0, 0))).max() < STANDING
    assert velocities(120, (0, 1))[2, -30:] == pytest.approx(1.5, abs=0.2)
    before = sim["hero"][Transform].matrix[:3, 2].copy()
    turned = np.degrees(velocities(60, (side, 0))[1].sum() / 60)
    assert 45 < turned * np.cross(before, sim["hero"][Transform].matrix[:3, 2])[1] < 135
    stopping = velocities(90, (0, 0))[2]
    assert ((stopping > 0.3) & (stopping < 1.2)).any() and abs(stopping[-1]) < STANDING
