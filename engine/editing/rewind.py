"""`Rewind`: back to any recent tick, from a snapshot before it and the input since."""

import json
import math
import warnings
from collections import deque
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from time import perf_counter
from typing import Self

from engine.core.errors import DataError, DataWarning
from engine.core.files import MEGABYTE
from engine.dynamics.stepping import Dynamics
from engine.ecs.host import FileName
from engine.ecs.input import Command
from engine.ecs.phases import TICKS_PER_SECOND
from engine.scene.recorder import Recorder
from engine.scene.simulation import Simulation

SHARE = 0.03
"""Of the time that ticks take, what snapshots may: a world that is slow to capture is captured seldom."""
MIN_INTERVAL = 30
"""Ticks between snapshots."""
MAX_BYTES = 64 * MEGABYTE
EXACT_REACHES = 3
"""For so many times `seconds`, the last snapshot from before there were contacts is kept, to run forward from."""

_TEST = '''"""Plays a recorded stretch of the game. It fails at the first second that no longer goes as it did."""

from pathlib import Path

from engine import Replay


def test_it_plays_as_it_was_recorded(tmp_path, monkeypatch):
    monkeypatch.setenv("FELLWALK_USER_DATA", str(tmp_path))  # away from the player's saves
    replay = Replay.load(Path(__file__).with_name({name!r}))
    with replay.play() as sim:
        assert sim.tick == {tick}
{events}'''


@dataclass(frozen=True)
class Keyframe:
    tick: int
    state: str
    is_change: bool
    """Whether something other than the ticks before it led to this state."""
    is_rough: bool
    """Whether the world had Rapier's contacts, which no snapshot holds: it goes on from this a little differently."""


class Rewind:
    """Keeps at least the last `seconds` of a simulation, until `close()` or the end of a `with` block.

    After `seek`, steps run the recorded input again until it runs out, or until `take_over`.
    """

    def __init__(self, simulation: Simulation, seconds: float = 30.0, max_bytes: int = MAX_BYTES) -> None:
        """Raises `DataError` if the world holds what no save can."""
        if not 0 < seconds < math.inf:
            raise ValueError(f"seconds must be a number above 0, not {seconds}")
        self.simulation, self._reach, self._max_bytes = simulation, math.ceil(seconds * TICKS_PER_SECOND), max_bytes
        self.problem: DataError | None = None
        """Why it has stopped by itself: the world came to hold what no save can."""
        self._keyframes: list[Keyframe] = []
        self._inputs: deque[Command] = deque()
        """From `first` on: the command that leads from each tick to the next."""
        self._cost = self._spent = self._began = self._took = 0.0
        self._arrival: str | None = None
        """The state that the last seek found, until the game runs on."""
        self._is_rough = False
        """Whether the last seek could have been more exact."""
        self._start_over()
        simulation.observers.insert(0, self)

    @property
    def first(self) -> int:
        """The earliest tick that it can go back to."""
        return self._keyframes[0].tick

    @property
    def last(self) -> int:
        """The latest tick that input is recorded for."""
        return self.first + len(self._inputs)

    @property
    def size(self) -> int:
        """Bytes of snapshots."""
        return sum(len(keyframe.state) for keyframe in self._keyframes)

    def seek(self, tick: int, roughly: bool = False) -> None:
        """Put the simulation as it was at that tick. It has a new `world` afterwards.

        With dynamic bodies that means running from before they had contacts, which `roughly` does not wait for.
        """
        self._notice_changes()
        if not self.first <= tick <= self.last:
            raise ValueError(f"tick {tick} is not among those kept, {self.first} to {self.last}")
        if self.simulation.observers != [self]:
            raise ValueError("a rewind that is closed, or beside a recording or a replay, cannot seek")
        if tick != self.simulation.tick or (self._is_rough and not roughly):
            if self._arrival is None and self._keyframes[-1].tick < self.simulation.tick:
                self._keep(is_change=False)
            self._go_to(tick, roughly)
            self._arrival = self._capture()

    def mark_change(self) -> None:
        """Call it after changing the world between ticks, which no input explains. A reload needs no call."""
        self._is_changed = True

    def take_over(self) -> None:
        """Forget what came after this tick, so that the player's own input counts again."""
        self._notice_changes()
        self._forget_future()
        while self.last > self.simulation.tick:
            self._inputs.pop()

    def write_replay(self, path: FileName, first: int | None = None, last: int | None = None) -> list[Path]:
        """A stretch as a replay, with the save that it starts from and a pytest file that plays it; returns all three.

        By default it is all that is kept since the world was last changed from outside. No file is overwritten.
        """
        self._notice_changes()
        sim, path, last = self.simulation, Path(path), self.last if last is None else last
        changes = [each.tick for each in self._keyframes if each.is_change and each.tick < last]
        first = max([self.first, *changes]) if first is None else first
        if not self.first <= first < last <= self.last:
            raise DataError(f"ticks {first} to {last} are no stretch of those kept, {self.first} to {self.last}")
        if changes and changes[-1] > first:
            raise DataError(
                f"the game was changed at tick {changes[-1]}, which a replay cannot hold", hint="start there"
            )
        stem = path.name.partition(".")[0]
        files = [path, path.with_name(f"{stem}.save.json"), path.with_name(f"test_{stem}.py")]
        if taken := next((file for file in files if file.exists()), None):
            raise DataError("this file is there already", taken, "choose another name")
        now = sim.tick
        self.seek(first)
        try:
            if self._has_contacts():  # as the replay will, from its save
                sim.resume(sim.capture())
                self._is_rough = True
            counts = sim.events.counts.copy()
            with Recorder(sim, path, save=files[1]):
                self._run_to(last)
            heard = sorted(sim.events.counts - counts)
            lines = "".join(
                f"        assert sim.events.counts[{name!r}] == {sim.events.counts[name]}\n" for name in heard
            )
            files[2].write_text(_TEST.format(name=path.name, tick=last, events=lines), encoding="utf-8")
        finally:
            self._go_to(now)
            self._arrival = self._capture()
        return files

    def close(self) -> None:
        if self in self.simulation.observers:
            self.simulation.observers.remove(self)

    def before_tick(self, simulation: Simulation) -> None:
        if self._is_seeking:
            return
        if self._arrival is not None or self._is_stale():
            self._is_changed |= self._is_rough
            try:
                self._notice_changes()
            except DataError as error:
                self._give_up(error)
                return
            self._forget_future()
            self._trim()
            self._arrival = None
        controls, at = self._world.input, self._tick - self._keyframes[0].tick
        if at == len(self._inputs):
            self._inputs.append(controls.coming())
            at = -1  # a deque is quick only at its ends
        controls.forced = self._inputs[at]
        self._began = perf_counter()

    def after_tick(self, simulation: Simulation) -> None:
        if self._is_seeking:
            return
        before, self._took = self._took, perf_counter() - self._began
        self._spent += min(before, self._took)  # a tick that was held up, as by another process, pays for nothing
        self._tick += 1
        if self._spent * SHARE >= self._cost and self._tick - self._keyframes[-1].tick >= MIN_INTERVAL:
            try:
                self._notice_changes()
                self._keep(is_change=False)
                self._trim()
            except DataError as error:
                self._give_up(error)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start_over(self) -> None:
        self._keyframes, self._is_seeking = (
            [Keyframe(self.simulation.tick, self._capture(), True, self._has_contacts())],
            False,
        )
        self._is_rough = False
        self._inputs.clear()
        self._take_note()

    def _take_note(self) -> None:
        sim = self.simulation
        self._tick, self._world, self._reloads, self._is_changed = sim.tick, sim.world, sim.reloads, False

    def _is_stale(self) -> bool:
        sim = self.simulation
        return (
            self._is_changed or sim.world is not self._world or (sim.reloads, sim.tick) != (self._reloads, self._tick)
        )

    def _notice_changes(self) -> None:
        if self.simulation.tick != self._tick:  # a save was restored: these ticks are another game's
            self._start_over()
            self._arrival = None
        elif self._is_stale() or (self._arrival is not None and self._capture() != self._arrival):
            self._forget_future()
            self._keep(is_change=True)
            self._is_rough = False
            self._arrival = self._arrival and self._keyframes[-1].state
            self._take_note()

    def _forget_future(self) -> None:
        """Its input stays, to be run again."""
        self._keyframes = [keyframe for keyframe in self._keyframes if keyframe.tick <= self.simulation.tick]

    def _has_contacts(self) -> bool:
        dynamics = self.simulation.world.resources.get(Dynamics)
        return bool(self.simulation.tick and dynamics and dynamics._space)

    def _capture(self) -> str:
        began = perf_counter()
        with warnings.catch_warnings(action="ignore", category=DataWarning):  # a save is where to hear of those
            state = json.dumps(self.simulation.capture())
        self._cost = perf_counter() - began
        return state

    def _keep(self, is_change: bool) -> None:
        keyframes, tick = self._keyframes, self.simulation.tick
        state, self._spent = self._capture(), 0.0
        if keyframes[-1].tick == tick:
            is_change |= keyframes.pop().is_change
        keyframes.append(Keyframe(tick, state, is_change, self._has_contacts()))

    def _trim(self) -> None:
        """Only as the game runs on, so that no tick that was on offer goes during a seek."""
        keyframes, tick, first = self._keyframes, self.simulation.tick, self.first
        while len(keyframes) > 1 and keyframes[1].tick <= tick - self._reach:
            is_needed = keyframes[1].is_rough and not (keyframes[0].is_rough or keyframes[1].is_change)
            if is_needed and keyframes[0].tick > tick - EXACT_REACHES * self._reach:
                break
            del keyframes[0]
        while len(keyframes) > 1 and self.size > self._max_bytes:  # seeks get slower before the reach gets shorter
            spare = [at for at in range(1, len(keyframes) - 1) if not keyframes[at].is_change]
            del keyframes[min(spare, key=lambda at: keyframes[at + 1].tick - keyframes[at - 1].tick, default=0)]
        for _ in range(self.first - first):
            self._inputs.popleft()

    def _go_to(self, tick: int, roughly: bool = False) -> None:
        """By at least one tick, if it can: `why` tells of the last tick, which a snapshot does not hold."""
        sim = self.simulation
        usable = [each for each in self._keyframes if each.tick < tick or (each.tick == tick and each.is_change)]
        usable = usable or self._keyframes[:1]
        origin = next((each for each in reversed(usable) if each.is_change or not each.is_rough), usable[-1])
        best = usable[-1] if origin.is_rough else origin
        keyframe = usable[-1] if roughly else best
        if not keyframe.tick < sim.tick <= tick or sim.tick != self._tick or (self._is_rough and not roughly):
            sim.resume(json.loads(keyframe.state))
            self._is_rough = keyframe is not best
        self._run_to(tick)

    def _run_to(self, tick: int) -> None:
        sim, self._is_seeking = self.simulation, True
        try:
            with sim.repeating():
                for command in list(islice(self._inputs, sim.tick - self.first, tick - self.first)):
                    sim.input.forced = command
                    sim.step()
        finally:
            self._is_seeking = False
            self._take_note()

    def _give_up(self, error: DataError) -> None:
        self.problem = error
        self.simulation.observers = [observer for observer in self.simulation.observers if observer is not self]
