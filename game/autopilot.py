"""`python -m game.autopilot FILE` plays the whole game by input alone, and writes the replay.

It may look at anything, but it changes nothing except the controls.
"""

import argparse
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import repeat
from pathlib import Path

import numpy as np

from engine import TICK_SECONDS, Animator, DataError, Follow, Prompt, Recorder, Simulation, Transform, horizontal_length
from game.climbing import Climbable
from game.deeds import Vector
from game.hero import ANKLE_DEEP, Hero
from game.paths import MAIN_SCENE
from game.vicinity import Vicinity

Place = tuple[float, float]
Ticks = Iterator[None]
"""A plan yields once a tick."""


def _round_the_mill(*steps: tuple[float, float]) -> tuple[Place, ...]:
    """From a bearing in degrees and the metres from its middle."""
    return tuple(
        (-10 + far * math.sin(math.radians(way)), -16 + far * math.cos(math.radians(way))) for way, far in steps
    )


def _flight(start: float) -> tuple[tuple[float, float], ...]:
    return ((start - 16, 2.4), *((start + turn, 3.85) for turn in range(-14, 140, 25)), (start + 140, 2.4))


ROAD = ((0, 96), (-1.5, 76), (-4, 48), (-4.6, 40), (-7, 18), (-10, -8), (-10, -12.5))
UP_THE_MILL = _round_the_mill(*_flight(34), (250, 2.2), *_flight(338), (160, 2.2), *_flight(214))
TO_THE_RAFT = ((-10, -12.5), (-10, -8), (0, -9), (10, -2), (16.9, 5.2))
OVER_THE_LAKE = (58, 9)
TO_THE_ISLAND = ((56, 9), (59.8, 9.5))
TO_THE_GULLY = ((64, 6), (62, -24), (58, -38), (61, -52), (62, -64))
UP_THE_GULLY = ((62, -78), (62, -102), (64.5, -106))
DOWN_THE_GULLY = ((63, -106), (62, -92), (62, -64), (61, -54))
TO_THE_WALL = ((40, -50), (16, -56), (-10, -52), (-34, -56), (-46, -62), (-50, -69))
OVER_THE_BRIDGE = ((-54, -79), (-65, -83), (-69, -83), (-75, -83), (-82, -83), (-83.6, -83.6))
OFF_THE_STACK = ((-83.8, -84), (-83.8, -81.5), (-86, -80.4), (-86, -74.6), (-85.2, -68.4), (-84, -63.2), (-81, -46))
TO_THE_WOOD = ((-81, -34), (-86, -26), (-88, -18))
THROUGH_THE_WOOD = ((-83, -8), (-80, 2), (-86, 13), (-92, 24), (-88, 35), (-82, 46), (-81, 59), (-84, 69.5))
HOME = ((-81, 73), (-66, 84), (-46, 96), (-28, 112), (-10, 123), (-1, 113), (0.8, 104))

TIME_LIMIT = 900
"""Seconds of play."""
WARINESS = 5.0
GULLY_LANES = (60.6, 62.0, 63.4)


class LostError(Exception):
    """The game was not won in time."""


def wait(seconds: float) -> Ticks:
    return repeat(None, round(seconds / TICK_SECONDS))


class Autopilot:
    def __init__(self, sim: Simulation) -> None:
        self.sim, self.input = sim, sim.input

    @property
    def hero(self) -> Hero:
        return self.sim["hero"][Hero]

    def play(self, each_tick: Callable[[], object] = lambda: None) -> None:
        for _ in self.plan():
            if self.sim.tick * TICK_SECONDS > TIME_LIMIT:
                raise LostError(f"the autopilot is stuck at {self.hero.transform.position.round(1).tolist()}")
            self.sim.step()
            each_tick()

    def plan(self) -> Ticks:
        yield from wait(1)
        self.input.press("menu_confirm")
        yield from wait(1.6)
        yield from self.go([(0.8, 104.2)], run=False)
        yield from self.talk(until="set_out")
        yield from self.go((*ROAD, *UP_THE_MILL))
        yield from self.use(until="admired")
        yield from self.go(UP_THE_MILL[::-1], run=False)
        yield from self.go(TO_THE_RAFT)
        yield from self.sail(OVER_THE_LAKE)
        yield from self.go(TO_THE_ISLAND)
        yield from self.use(until="admired")
        yield from self.go((*TO_THE_GULLY, *UP_THE_GULLY))
        yield from self.use(until="admired")
        yield from self.go((*DOWN_THE_GULLY, *TO_THE_WALL))
        yield from self.climb()
        yield from self.go(OVER_THE_BRIDGE)
        yield from self.use(until="admired")
        yield from self.go((*OFF_THE_STACK, *TO_THE_WOOD, *THROUGH_THE_WOOD))
        yield from self.use(until="admired")
        yield from self.go(HOME)
        yield from self.talk(until="game_won")
        yield from wait(7)

    def go(self, way: Sequence[Place], run: bool = True) -> Ticks:
        """From the start again, if the flame goes out."""
        returns, ahead = self.sim.events.counts["returned"], list(way)
        while ahead:
            offset = np.subtract((ahead[0][0], 0, ahead[0][1]), self.hero.at)
            if horizontal_length(offset) < (0.8 if len(ahead) > 1 else 0.35):
                del ahead[0]
                continue
            if self.sim.tick % 6 == 0:  # a steadier hand makes a shorter replay
                self._steer(self._dodge(offset), run)
            if self.sim["rockfall/face"][Prompt].offered and self.hero.deed is None:
                self.input.press("interact")
            yield
            if self.sim.events.counts["returned"] > returns:
                returns, ahead = returns + 1, list(way)
        self.input.release()

    def use(self, until: str) -> Ticks:
        yield from wait(0.3)
        self.input.press("interact")
        count = self.sim.events.counts[until]
        while self.sim.events.counts[until] == count:
            yield
        yield from wait(1.2)

    def talk(self, until: str) -> Ticks:
        yield from self.use(until="dialogue_started")
        while not self.sim.events.counts[until]:
            if any(event.name == "dialogue_typed" for event in self.sim.events.latest):
                yield from wait(0.6)
                self.input.press("interact")
            yield

    def climb(self) -> Ticks:
        self.input.press("interact")
        while not self.sim.events.counts["topped_out"]:
            if self.hero.entity[Animator].get("climbing"):
                self.input.hold(move=self.sim["wall"][Climbable].heading.round())
            yield
        self.input.release()

    def sail(self, shore: Place) -> Ticks:
        yield from wait(0.3)
        self.input.press("interact")
        moorings = self.sim.events.counts["moored"]
        while self.sim.events.counts["moored"] == moorings:
            if self.sim.tick % 6 == 0:
                self._steer(np.subtract((shore[0], 0, shore[1]), self.hero.at), run=False)
            yield
        self.input.release()

    def _dodge(self, offset: Vector) -> Vector:
        """In the gully, keep to the side that the next boulder leaves free."""
        here = self.hero.at
        boulders = [each[Transform].position for each in self.sim.world.tagged("boulder")]
        coming = [boulder for boulder in boulders if -1 < here[2] - boulder[2] < 12]
        if not coming or not self.sim["gully"][Vicinity].near or not -97 < here[2] < -78.5:
            return offset
        x = max(coming, key=lambda boulder: boulder[2])[0]
        lane = min((lane for lane in GULLY_LANES if abs(lane - x) > 1.3), key=lambda lane: abs(lane - here[0]))
        return np.array([lane - here[0], 0, -1.5])

    def _steer(self, offset: Vector, run: bool) -> None:
        """Look where it is going or, with the lantern up, at the nearest wisp."""
        here, follow = self.hero.transform.position, self.sim["camera"][Follow]
        wisps = [wisp[Transform].position - here for wisp in self.sim.world.tagged("wisp")]
        threat = min(
            (wisp for wisp in wisps if horizontal_length(wisp) < WARINESS), key=horizontal_length, default=None
        )
        bearing, watch = (
            math.remainder(math.atan2(to[0], to[2]) - math.radians(follow.yaw), math.tau)
            for to in (offset, offset if threat is None else threat)
        )
        if horizontal_length(self.hero.character.velocity) < 1 and self.input.held("move") and self.hero.deed is None:
            bearing += 0 if self.sim["rockfall/face"][Prompt].visible else 1.2  # step round whatever it has met
        self.input.hold(
            move=(round(-math.sin(bearing), 2), round(math.cos(bearing), 2)),
            look=(round(float(np.clip(-1.2 * watch, -1.2, 1.2)), 1), 0),
            run=run,
            aim=threat is not None or self.hero.depth > 4 * ANKLE_DEEP,
        )


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m game.autopilot", description=__doc__)
    parser.add_argument("file", type=Path, metavar="FILE", help="the replay to write")
    parser.add_argument("--seed", type=int, default=0, help="for all randomness")
    options = parser.parse_args(arguments)
    try:
        with Simulation.load(MAIN_SCENE, options.seed) as sim, Recorder(sim, options.file, hash_every=600):
            Autopilot(sim).play()
            print(f"won in {sim.tick * TICK_SECONDS:.0f} s of play; wrote {options.file}")
    except (DataError, LostError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
