"""The example sword fight, played by input alone."""

import numpy as np
import pytest

from engine import Animator, Simulation, Transform
from engine.testing import Script
from tests.support import DATA


class Fight:
    def __init__(self):
        self.sim = Simulation.load(DATA / "examples/sword_fight.scene.yaml")
        self.knight, self.rival = self.sim["knight"], self.sim["rival"]
        self.states = {"knight": [], "rival": []}
        self.sim.events.on("state_entered", lambda event: self.states[event.entity.name].append(event.data["state"]))

    def play(self, script):
        script.play(self.sim)
        return self.states["knight"][1:]

    def rival_is(self, state):
        return lambda _: self.rival[Animator].state == state


@pytest.fixture
def fight():
    return Fight()


def test_early_presses_make_a_combo_whose_three_blows_land(fight):
    approach = Script().until(fight.rival_is("advance")).until(fight.rival_is("guard"))
    combo = approach.press("attack").wait(10).press("attack").wait(24).press("attack").wait(110)
    assert fight.play(combo) == ["slash", "backhand", "chop", "move"]
    assert [state for state in fight.states["rival"] if state in ("stagger", "tumble")] == [
        "stagger",
        "stagger",
        "tumble",
    ]
    assert fight.sim.events.counts["window_opened"] == fight.sim.events.counts["window_closed"]


def test_a_press_that_is_too_early_or_too_late_does_not_chain(fight):
    assert fight.play(Script().press("attack").press("attack").wait(60)) == ["slash", "move"]
    assert fight.play(Script().press("attack").wait(42).press("attack").wait(20))[2:] == ["slash", "move", "slash"]


def test_a_roll_cancels_a_blow_in_mid_swing_and_goes_the_way_of_the_stick(fight):
    fight.play(Script().press("attack").until(lambda _: "hit" in fight.knight[Animator].windows))
    start, right = fight.knight[Transform].position, fight.sim["camera"][Transform].matrix[:3, 0]
    fight.play(Script().hold(1, roll=True, move=(1, 0)).hold(8, move=(1, 0)))
    assert fight.knight[Animator].state == "roll" and "hit" not in fight.knight[Animator].windows
    assert fight.play(Script().hold(15, move=(-1, 0)).wait(40)) == ["slash", "roll", "move"]
    assert fight.knight[Transform].position - start == pytest.approx(3 * right, abs=0.25)


@pytest.mark.parametrize("rolls", [False, True])
def test_the_rival_s_blow_lands_unless_the_knight_rolls(fight, rolls):
    script = Script().until(fight.rival_is("chop"), 600).wait(45)
    assert fight.play((script.press("roll") if rolls else script).wait(80)) == ["roll" if rolls else "stagger", "move"]


def test_the_cape_streams_in_a_run_settles_after_it_and_stays_above_the_ground(fight):
    def hem():
        place = fight.knight[Transform]
        offset = fight.knight[Animator].joint_position("cape_back_4") - place.position
        return -offset @ place.forward, offset[1]

    fight.play(Script().hold(60, move=(0, -1), run=True))
    streaming = hem()
    fight.play(Script().press("roll"))
    heights = [fight.sim.step() or hem()[1] for _ in range(150)]
    assert np.greater(streaming, np.add(hem(), 0.15)).all() and min(heights) > 0
