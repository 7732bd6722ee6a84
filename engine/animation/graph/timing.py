"""Which clips share a clock, the markers that line them up, and which of their events are the same event."""

from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from engine.animation.clips.library import SHORTEST_CLIP, Take
from engine.core.arrays import Floats

_INSIDE = 1e-6
"""An event at either end of a clip is moved this far in, so that every pass crosses it exactly once."""


@dataclass(eq=False)
class ClipPlayer:
    """A clip node, as timing sees it."""

    node: int
    take: Take
    loops: bool
    is_free: bool
    """Held still or played backwards, so that it cannot keep in step with others."""
    marks: Floats = field(init=False)
    clock: "Clock" = field(init=False)

    @property
    def intervals(self) -> int:
        return len(self.marks) - 1

    def event_times(self, name: str) -> Floats:
        times: Floats = np.array(self.take.events[name]) - _INSIDE / 10  # so that one on a tick fires on that tick
        return times.clip(_INSIDE, self.take.duration - _INSIDE)

    def window_edges(self, name: str) -> Floats:
        return np.ravel(self.take.windows[name]) - _INSIDE / 10


@dataclass(frozen=True, eq=False)
class Clock:
    players: list[ClipPlayer]
    stride: int


@dataclass(frozen=True)
class ClipEvent:
    player: ClipPlayer
    name: str
    family: int
    offset: int


def plan_clocks(players: list[ClipPlayer], matches_phase: bool) -> list[Clock]:
    """For the clips of one blend. Loops with markers share a clock, and then any without, such as an idle, run free:
    tying a long idle to a walk would slow its steps. With no markers at all, loops keep in phase, as do one-shots."""
    loops = [player for player in players if player.loops and not player.is_free]
    marked = [player for player in loops if player.take.markers] if len(loops) > 1 or matches_phase else []
    once = [player for player in players if not player.loops and not player.is_free]
    shared = [_marked_clock(marked) if marked else _phase_clock(loops), _phase_clock(once)]
    in_step = {player for clock in shared for player in clock.players}
    alone = [_phase_clock([player]) for player in players if player not in in_step]
    clocks = [clock for clock in (*shared, *alone) if clock.players]
    for clock in clocks:
        for player in clock.players:
            player.clock = clock
    return clocks


def plan_tracks(players: list[ClipPlayer]) -> list[list[ClipEvent]]:
    """For each event name in one blend, the clips that have it."""
    tracks: defaultdict[str, list[ClipEvent]] = defaultdict(list)
    families: dict[tuple[str, Clock, Fraction], ClipEvent] = {}
    for player in players:
        for name, times in player.take.events.items():
            kin = families.get(key := (name, player.clock, Fraction(len(times), player.intervals)))
            offset = kin.offset + _lag(kin.player, player, name) if kin else 0
            tracks[name].append(ClipEvent(player, name, kin.family if kin else len(tracks[name]), offset))
            families.setdefault(key, tracks[name][-1])
    return list(tracks.values())


def _phase_clock(players: list[ClipPlayer]) -> Clock:
    for player in players:
        player.marks = np.array([0.0, player.take.duration])
    return Clock(players, 1)


def _marked_clock(players: list[ClipPlayer]) -> Clock:
    common = set.intersection(*({name for _, name in player.take.markers} for player in players))
    if not common:
        return _phase_clock(players)
    rounds = [_round_from(min(common), player.take, common) for player in players]
    patterns = {_repeating_unit([name for _, name in marks]) for marks in rounds}
    if len(patterns) > 1:  # the feet fall in different orders, as in a walk and a gallop: follow one of them
        rounds, patterns = [_round_from(min(common), p.take, {min(common)}) for p in players], {(min(common),)}
    for player, marks in zip(players, rounds, strict=True):
        player.marks = np.array([*(time for time, _ in marks), marks[0][0] + player.take.duration])
    return Clock(players, len(patterns.pop()))


def _round_from(first: str, take: Take, names: set[str]) -> list[tuple[float, str]]:
    """One loop's markers of these names, starting at the earliest `first`, and far enough apart to time."""
    start = next(time for time, name in take.markers if name == first)
    kept = [(start, first)]
    for time, name in sorted((start + (time - start) % take.duration, name) for time, name in take.markers):
        if name in names and kept[-1][0] + SHORTEST_CLIP <= time <= start + take.duration - SHORTEST_CLIP:
            kept.append((time, name))
    return kept


def _repeating_unit(names: list[str]) -> tuple[str, ...]:
    divisors = (size for size in range(1, len(names) + 1) if len(names) % size == 0)
    size = next(size for size in divisors if names[:size] * (len(names) // size) == names)
    return tuple(names[:size])


def _lag(a: ClipPlayer, b: ClipPlayer, name: str) -> int:
    """By how many events `b`'s count trails `a`'s, over a stretch in which both loop a whole number of times."""
    counts = np.linspace(0, a.intervals * b.intervals, 997, endpoint=False)

    def events_before(player: ClipPlayer) -> Floats:
        loops, within = np.divmod(counts, player.intervals)
        times = loops * player.take.duration + np.interp(within, np.arange(len(player.marks)), player.marks)
        return np.asarray(np.floor((times[:, None] - player.event_times(name)) / player.take.duration).sum(axis=1))

    return round(float(np.mean(events_before(a) - events_before(b))))
