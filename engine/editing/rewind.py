"""`Rewind`: back to any recent tick, from a checkpoint before it and the input since."""

import math
from bisect import bisect_right, insort
from collections import deque
from dataclasses import dataclass
from itertools import islice, pairwise
from operator import attrgetter
from pathlib import Path
from time import perf_counter
from typing import Self

from engine.core.errors import DataError
from engine.core.files import MEGABYTE
from engine.ecs.host import FileName
from engine.ecs.input import Command
from engine.ecs.phases import TICKS_PER_SECOND
from engine.editing.checkpoints import Checkpoint, Checkpoints
from engine.scene.recorder import Recorder
from engine.scene.simulation import Simulation

SHARE = 0.04
"""Of the time that ticks take, what checkpoints may: a world that is slow to copy is copied seldom."""
SEEKING_SHARE = 0.4
"""The same on the way to a tick, since the next one that is asked for is likely to be near."""
UNSEEN_COST = 0.002
"""Seconds that the ticks after a checkpoint lose, with the processor's caches cold."""
MIN_INTERVAL = 10
"""Ticks between checkpoints."""
TIMED = 5
"""One tick in so many is timed: in the smallest scenes, even reading the clock shows."""
MAX_BYTES = 128 * MEGABYTE
NEARBY = 5 * TICKS_PER_SECOND
"""When memory is short, checkpoints that are this far from the present tick are kept half as densely."""

_TEST = '''"""Plays a recorded stretch of the game. It fails at the first second that no longer goes as it did."""

from pathlib import Path

from engine import Replay


def test_it_plays_as_it_was_recorded(tmp_path, monkeypatch):
    monkeypatch.setenv("FELLWALK_USER_DATA", str(tmp_path))  # away from the player's saves
    replay = Replay.load(Path(__file__).with_name({name!r}))
    with replay.play() as sim:
        assert sim.tick == {tick}
{events}'''


@dataclass(eq=False)
class Keyframe:
    tick: int
    checkpoint: Checkpoint
    is_change: bool
    """Whether something other than the ticks before it led to this state."""
    size: int = 0
    """Bytes, beyond what it shares with the one before."""


_TICK = attrgetter("tick")


class Rewind:
    """Keeps at least the last `seconds` of a simulation, until `close()` or the end of a `with` block.

    After `seek`, steps run the recorded input again until it runs out, or until `take_over`.
    """

    def __init__(self, simulation: Simulation, seconds: float = 30.0, max_bytes: int = MAX_BYTES) -> None:
        if not 0 < seconds < math.inf:
            raise ValueError(f"seconds must be a number above 0, not {seconds}")
        self.simulation, self._reach, self._max_bytes = simulation, math.ceil(seconds * TICKS_PER_SECOND), max_bytes
        self._checkpoints = Checkpoints(simulation)
        self._keyframes: list[Keyframe] = []
        self._inputs: deque[Command] = deque()
        """From `first` on: the command that leads from each tick to the next."""
        self._costs = deque([0.0], 2)
        """Seconds of the latest checkpoints. The lesser counts: the first copies everything, and any may be held up."""
        self._spent = self._began = self._took = 0.0
        self._has_gone_back = self._is_seeking = False
        self._arrival: str | None = None
        """The hash that the last seek found, until the game runs on."""
        self._is_behind = False
        """Whether this world is from before an edit of the files."""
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
        """Bytes of checkpoints, beyond one copy of the world."""
        return sum(keyframe.size for keyframe in self._keyframes)

    def seek(self, tick: int, within: float = math.inf) -> None:
        """Put the simulation as it was at that tick. Look its `world` and entities up again afterwards.

        `within` is for dragging: it stops short after that many seconds, to be called again, and notices only those
        changes that were marked.
        """
        self._notice_changes()
        if not self.first <= tick <= self.last:
            raise ValueError(f"tick {tick} is not among those kept, {self.first} to {self.last}")
        if self.simulation.observers != [self]:
            raise ValueError("a rewind that is closed, or beside a recording or a replay, cannot seek")
        if tick != self.simulation.tick:
            if not self._has_gone_back:
                self._keep(is_change=False)
            self._go_to(tick, perf_counter() + within)
            self._arrival = self.simulation.state_hash() if within == math.inf else None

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
        self._keep(is_change=False)
        self.seek(first)
        try:
            with Recorder(sim, path, save=files[1]):
                sim.restore(files[1])  # as the replay will: with the files as they are now, and with no contacts
                counts = sim.events.counts.copy()
                self._run_to(last, keeps=False)
            heard = sorted(sim.events.counts - counts)
            lines = "".join(
                f"        assert sim.events.counts[{name!r}] == {sim.events.counts[name]}\n" for name in heard
            )
            files[2].write_text(_TEST.format(name=path.name, tick=last, events=lines), encoding="utf-8")
        finally:
            self._restore(self._keyframe_for(now))
            self._run_to(now)
            self._arrival = None
        return files

    def close(self) -> None:
        if self in self.simulation.observers:
            self.simulation.observers.remove(self)

    def before_tick(self, simulation: Simulation) -> None:
        if self._is_seeking:
            return
        world = simulation._host.world
        is_as_left = world is self._world and world.tick == self._tick and simulation.reloads == self._reloads
        if self._has_gone_back or self._is_changed or not is_as_left:
            self._run_on()
        controls, inputs = self._world.input, self._inputs
        if (at := self._tick - self._keyframes[0].tick) == len(inputs):
            inputs.append(controls.coming())
            at = -1  # a deque is quick only at its ends
        controls.forced = inputs[at]
        if not (self._tick + 1) % TIMED:
            self._began = perf_counter()

    def after_tick(self, simulation: Simulation) -> None:
        if self._is_seeking:
            return
        self._tick += 1
        if self._tick % TIMED:
            return
        before, self._took = self._took, perf_counter() - self._began
        self._spent += TIMED * min(
            before, self._took
        )  # a tick that was held up, as by another process, pays for nothing
        if self._is_due(SHARE):
            self._notice_changes()
            self._keep(is_change=False)
            self._trim()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start_over(self) -> None:
        self._keyframes, self._arrival, self._has_gone_back, self._is_behind = [], None, False, False
        self._keep(is_change=True)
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
        sim = self.simulation
        if sim.tick != self._tick:  # a save was restored: these ticks are another game's
            self._start_over()
        elif self._is_stale() or (self._arrival and sim.state_hash() != self._arrival):
            self._is_behind &= sim.reloads == self._reloads
            self._forget_future()
            self._keep(is_change=True)
            self._arrival = self._arrival and sim.state_hash()
            self._take_note()

    def _run_on(self) -> None:
        """From a tick that was gone back to, with the files as they are now."""
        is_behind, self._is_behind = self._is_behind and self.simulation.reloads == self._reloads, False
        if is_behind:
            self.simulation.reload()
        self._notice_changes()
        self._forget_future()
        self._trim()
        self._arrival, self._has_gone_back = None, False

    def _forget_future(self) -> None:
        """Its input stays, to be run again."""
        del self._keyframes[bisect_right(self._keyframes, self.simulation.tick, key=_TICK) :]

    def _keyframe_for(self, tick: int) -> Keyframe:
        return self._keyframes[bisect_right(self._keyframes, tick, key=_TICK) - 1]

    def _is_due(self, share: float) -> bool:
        tick = self.simulation.tick
        return (
            self._spent * share >= min(self._costs) + UNSEEN_COST
            and abs(tick - self._keyframe_for(tick).tick) >= MIN_INTERVAL
        )

    def _keep(self, is_change: bool) -> None:
        began, keyframes, tick = perf_counter(), self._keyframes, self.simulation.tick
        if keyframes and (same := self._keyframe_for(tick)).tick == tick:
            is_change |= same.is_change
            keyframes.remove(same)
        insort(keyframes, keyframe := Keyframe(tick, self._checkpoints.take(), is_change), key=_TICK)
        self._measure(keyframes.index(keyframe), 2)
        self._costs.append(perf_counter() - began)
        self._spent = 0.0

    def _measure(self, at: int, count: int = 1) -> None:
        keyframes = self._keyframes
        keyframes[0].size = 0
        for before, keyframe in pairwise(keyframes[max(at - 1, 0) : at + count]):
            keyframe.size = keyframe.checkpoint.size_beside(before.checkpoint)

    def _drop(self, at: int) -> None:
        for _ in range(0 if at else self._keyframes[1].tick - self.first):
            self._inputs.popleft()
        del self._keyframes[at]
        self._measure(at)

    def _thin(self) -> None:
        """Seeks get slower before the reach gets shorter."""
        keyframes, tick = self._keyframes, self.simulation.tick

        def gap(at: int) -> float:
            return (keyframes[at + 1].tick - keyframes[at - 1].tick) / (abs(keyframes[at].tick - tick) + NEARBY)

        while self.size > self._max_bytes:
            if not (spare := [at for at in range(1, len(keyframes) - 1) if not keyframes[at].is_change]):
                return
            self._drop(min(spare, key=gap))

    def _trim(self) -> None:
        """Only as the game runs on, so that no tick that was on offer goes during a seek."""
        keyframes = self._keyframes
        while len(keyframes) > 1 and keyframes[1].tick <= self.simulation.tick - self._reach:
            self._drop(0)
        self._thin()
        while self.size > self._max_bytes:
            self._drop(0)

    def _go_to(self, tick: int, deadline: float) -> None:
        keyframe, self._has_gone_back = self._keyframe_for(tick), True
        if not keyframe.tick <= self.simulation.tick <= tick:
            self._restore(keyframe)
        self._run_to(tick, deadline)

    def _restore(self, keyframe: Keyframe) -> None:
        self._is_behind, self._has_gone_back, self._spent = self._checkpoints.go_to(keyframe.checkpoint), True, 0.0

    def _run_to(self, tick: int, deadline: float = math.inf, keeps: bool = True) -> None:
        sim, self._is_seeking = self.simulation, True
        try:
            with sim.repeating():
                for command in list(islice(self._inputs, sim.tick - self.first, tick - self.first)):
                    sim.input.forced, began = command, perf_counter()
                    sim.step()
                    self._spent += perf_counter() - began
                    if keeps and self.first < sim.tick <= tick and self._is_due(SEEKING_SHARE):
                        self._keep(is_change=False)
                        self._thin()
                    if perf_counter() > deadline:
                        break
        finally:
            self._is_seeking = False
            self._take_note()
