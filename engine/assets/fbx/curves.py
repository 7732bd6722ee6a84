"""FBX's animation curves. Those of a take lie end to end in arrays, and are evaluated together.

A key's flags say how the curve goes on to the next: held, straight or as a cubic Bézier. Its four attributes are its
slope, the next key's slope, and the lengths of those two handles; for automatic tangents, the first two are biases.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.assets import limits
from engine.assets.fbx.objects import Document, FbxObject
from engine.assets.fbx.records import Record
from engine.core.arrays import Bools, Floats, Ints

SAMPLE_RATE = 120
"""A second, between keys that lie far apart. Every frame at 24, 30 and 60 a second is among them."""
BAKED_STEP = 1 / 20
"""Keys as close as this are frames. The short way round is then truer than any curve through Euler angles."""
JUMP_SECONDS = 1e-4

_HELD, _CUBIC, _HOLDS_NEXT = 0x2, 0x8, 0x100
_TCB, _GIVEN = 0x200, 0x400
_FLAT_AT_EQUALS, _TIME_INDEPENDENT, _NO_OVERSHOOT = 0x1000, 0x2000, 0x4000
_WEIGHTED, _NEXT_WEIGHTED = 0x1000000, 0x2000000
_USUAL_HANDLE, _HANDLE_UNIT = 1 / 3, 1e-4
_REPEATS, _MIRRORS, _ACCUMULATES, _KEEPS_SLOPE = b"RMAK"
_BISECTIONS = 24
_TIME_DIGITS = 7


@dataclass(frozen=True, eq=False)
class Curve:
    source: FbxObject
    times: Ints
    values: Floats

    @classmethod
    def read(cls, source: FbxObject) -> "Curve":
        record = source.record
        times, values = record.array(b"KeyTime", np.int64), record.array(b"KeyValueFloat", np.float32)
        if len(times) != len(values):
            raise source.error(f"it has {len(times):,} times for {len(values):,} values")
        return cls(source, times, values)

    @property
    def outside(self) -> list[tuple[int, int]]:
        """Before its first key and after its last: how it goes on, and for how many rounds, or -1 for ever."""
        ends = (self.source.record.by_name.get(name) for name in (b"Pre-Extrapolation", b"Post-Extrapolation"))
        return [(_letter(end.by_name.get(b"Type")), end.integer(b"Repetition", -1)) if end else (0, 0) for end in ends]


class Curves:
    """Each has a key at least. Times are in seconds from `start`, which is in ticks."""

    def __init__(self, curves: Sequence[Curve], start: int, document: Document) -> None:
        self._curves, self._budget = curves, document.budget
        counts = np.array([len(curve.times) for curve in curves], np.int64)
        self._lasts: Ints = np.cumsum(counts) - 1
        self._firsts: Ints = self._lasts - counts + 1
        ticks = np.concatenate([np.zeros(0), *(curve.times for curve in curves)])
        self._times = np.round((ticks - start) / document.ticks_per_second, _TIME_DIGITS)
        with np.errstate(invalid="ignore"):
            self._values = np.concatenate([np.zeros(0), *(curve.values for curve in curves)])
        self._spans = np.diff(self._times, append=0.0)
        self._spans[self._lasts] = 0
        if (is_bad := (self._spans < 0) | ~(abs(self._values) <= limits.MAX_MAGNITUDE)).any():
            culprit = curves[int(np.searchsorted(self._lasts, is_bad.argmax()))].source
            raise culprit.error(f"its times must not fall, and its values must be within ±{limits.MAX_MAGNITUDE:g}")
        self._rises = np.where(self._spans > 0, np.diff(self._values, append=0.0), 0.0)
        self._read_attributes()
        self._endless = {row: ends for row, curve in enumerate(curves) if _goes_on(ends := curve.outside)}

    def moments(self, duration: float) -> Floats:
        """Where to sample all of them, so that straight lines between the samples follow the curves."""
        times, spans, is_held = self._times, self._spans, self._flags & _HELD != 0
        varies = (self._rises != 0) | (self._is_cubic & ((self._slopes != 0) | (self._next_slopes != 0)))
        jumps = varies & is_held
        early = self._flags[jumps] & _HOLDS_NEXT != 0
        leaps = np.where(early, times[jumps] + JUMP_SECONDS, (times + spans)[jumps] - JUMP_SECONDS)
        is_long = varies & ~is_held & (spans > BAKED_STEP)
        frames = int(duration * SAMPLE_RATE) + 1
        starts, ends = (
            np.ceil(each[is_long] * SAMPLE_RATE).clip(0, frames).astype(int) for each in (times, times + spans)
        )
        covered = np.cumsum(np.bincount(starts, minlength=frames + 1) - np.bincount(ends, minlength=frames + 1))
        between = np.flatnonzero((covered > 0) | bool(self._endless)) / SAMPLE_RATE
        moments = np.concatenate([(0, duration), times[varies | np.roll(varies, 1)], leaps, between])
        return np.asarray(np.unique(np.round(moments, _TIME_DIGITS).clip(0, duration)))

    def sample(self, moments: Floats) -> Floats:
        """[curves, moments]."""
        self._budget.spend(8 * len(self._curves) * len(moments))
        values = np.repeat(self._values[self._firsts, None], len(moments), axis=1)
        if not len(self._curves):
            return values
        changes = (
            (self._rises != 0)
            | (self._slopes != 0)
            | (self._next_slopes != 0)
            | (np.diff(self._values, append=0) != 0) & (self._spans == 0)
        )
        changes[self._lasts] = False
        rows = np.flatnonzero(np.logical_or.reduceat(changes, self._firsts))
        self._budget.spend(32 * len(rows) * len(moments))
        times, gains = np.tile(moments, (len(rows), 1)), np.zeros((len(rows), len(moments)))
        keys = np.empty(times.shape, np.int64)
        firsts, lasts = self._firsts[rows], self._lasts[rows]
        for slot, (row, first, last) in enumerate(zip(rows.tolist(), firsts.tolist(), lasts.tolist(), strict=True)):
            if row in self._endless:
                times[slot], gains[slot] = self._folded(moments, first, last, self._endless[row])
            keys[slot] = self._times[first : last + 1].searchsorted(times[slot], "right")
        values[rows] = self._at(np.maximum(keys - 1, 0) + firsts[:, None], times) + gains
        return values

    def _at(self, keys: Ints, times: Floats) -> Floats:
        values, elapsed = self._values[keys], times - self._times[keys]
        inside = (elapsed > 0) & (self._spans[keys] > 0)
        keys = keys[inside]
        flags, spans, rises = self._flags[keys], self._spans[keys], self._rises[keys]
        shares = elapsed[inside] / spans
        gains = np.where(flags & _HELD, flags & _HOLDS_NEXT != 0, shares) * rises
        if (cubic := self._is_cubic[keys]).any():
            keys, spans, rises = keys[cubic], spans[cubic], rises[cubic]
            out, back = self._handles[keys].T
            along = _solve(out, 1 - back, shares[cubic])
            gains[cubic] = _bezier(
                self._slopes[keys] * out * spans, rises - self._next_slopes[keys] * back * spans, rises, along
            )
        values[inside] += gains
        return values

    def _folded(self, moments: Floats, first: int, last: int, ends: list[tuple[int, int]]) -> tuple[Floats, Floats]:
        """The moments brought between its first and last keys, and what is to be added to its values there."""
        start, length = self._times[first], max(self._times[last] - self._times[first], 1e-9)
        times, gains, rounds = moments.copy(), np.zeros(len(moments)), (moments - start) / length
        slopes = self._slopes[first], self._next_slopes[last - 1]
        for (how, most), beyond, slope in zip(ends, (rounds < 0, rounds > 1), slopes, strict=True):
            held = rounds[beyond].clip(-most, most + 1 - 1e-9) if most >= 0 else rounds[beyond]
            whole = np.floor(held)
            if how == _KEEPS_SLOPE:
                gains[beyond] = slope * length * (rounds[beyond] - rounds[beyond].clip(0, 1))
            elif how in (_REPEATS, _MIRRORS, _ACCUMULATES):
                backwards = (whole % 2 == 1) & (how == _MIRRORS)
                times[beyond] = start + length * np.where(backwards, 1 + whole - held, held - whole)
                gains[beyond] = whole * (self._values[last] - self._values[first]) * (how == _ACCUMULATES)
        return times, gains

    def _read_attributes(self) -> None:
        runs, flags, numbers = [np.zeros(0, np.int32)], [np.zeros(0, np.int32)], [np.zeros(0, np.float32)]
        for curve in self._curves:
            record = curve.source.record
            own = record.array(b"KeyAttrFlags", np.int32)
            is_one_run = len(own) == 1
            run = np.array([len(curve.times)], np.int32) if is_one_run else record.array(b"KeyAttrRefCount", np.int32)
            packed = record.by_name.get(b"KeyAttrDataFloat")
            numbers.append(packed.packed_floats() if packed else np.zeros(4 * len(own), np.float32))
            is_whole = is_one_run or (len(run) == len(own) > 0 and run.min() >= 0 and run.sum() == len(curve.times))
            if not is_whole or len(numbers[-1]) != 4 * len(own):
                raise curve.source.error("the attributes of its keys do not match their count")
            runs.append(run)
            flags.append(own)
        counts = np.concatenate(runs)
        self._flags = np.concatenate(flags).repeat(counts)
        attributes = np.concatenate(numbers).reshape(-1, 4).repeat(counts, axis=0)
        self._is_cubic: Bools = self._flags & (_HELD | _CUBIC) == _CUBIC
        lengths = np.ascontiguousarray(attributes[:, 2]).view("<u2").reshape(-1, 2) * _HANDLE_UNIT
        is_weighted = self._flags[:, None] & (_WEIGHTED, _NEXT_WEIGHTED) != 0
        self._handles = np.where(is_weighted, lengths.clip(0, 1), _USUAL_HANDLE)
        with np.errstate(invalid="ignore"):
            given = np.nan_to_num(attributes[:, :3].astype(float)).clip(-limits.MAX_MAGNITUDE, limits.MAX_MAGNITUDE)
        self._find_slopes(given)

    def _find_slopes(self, given: Floats) -> None:
        """A key has the slope with which the curve leaves it, and that with which it reaches the next."""
        flags, cubic, ahead = self._flags, self._is_cubic, self._rises / np.maximum(self._spans, 1e-9)
        straight = np.where(flags & _HELD, 0.0, ahead)
        leaving, reaching = (np.where(cubic, given[:, column], straight) for column in (0, 1))
        is_tcb = cubic & (flags & _TCB != 0)
        reaching[is_tcb] = 0
        arriving = np.roll(reaching, 1)
        if len(keys := np.flatnonzero(cubic & (flags & (_TCB | _GIVEN) == 0))):
            biases = -arriving[keys], leaving[keys]
            arriving[keys], leaving[keys] = (self._automatic(keys, ahead, bias) for bias in biases)
        if len(keys := np.flatnonzero(is_tcb)):
            tension, continuity, bias = given[keys].T
            share = (1 - tension) * np.where((self._spans[keys - 1] > 0) & (self._spans[keys] > 0), 0.5, 1.0)
            before, after = share * (1 + bias) * ahead[keys - 1], share * (1 - bias) * ahead[keys]
            arriving[keys] = before * (1 - continuity) + after * (1 + continuity)
            leaving[keys] = before * (1 + continuity) + after * (1 - continuity)
        self._slopes, self._next_slopes = leaving, np.roll(arriving, -1)

    def _automatic(self, keys: Ints, ahead: Floats, bias: Floats) -> Floats:
        flags, (before, after) = self._flags[keys], (ahead[keys - 1], ahead[keys])
        back, on = self._spans[keys - 1], self._spans[keys]
        is_inner, share = (back > 0) & (on > 0), back / np.maximum(back + on, 1e-9)
        slopes = before * share + after * (1 - share)  # of the line through its neighbours
        timed = (before + after) / 2
        timed += (np.where(bias > 0, after, before) - timed) * np.minimum(abs(bias) / 100, 5)
        slopes = np.where(is_inner & (flags & _TIME_INDEPENDENT == 0), timed, slopes)
        handles = self._handles[keys - 1, 1], self._handles[keys, 0]
        room = [
            np.sign(slopes) * side / np.maximum(handle, 1e-9)
            for side, handle in zip((before, after), handles, strict=True)
        ]
        held = np.sign(slopes) * np.minimum(abs(slopes), np.minimum(*room).clip(min=0))
        has_equal = ((before == 0) & (back > 0)) | ((after == 0) & (on > 0))
        return np.where((flags & _FLAT_AT_EQUALS != 0) & has_equal, 0.0, np.where(flags & _NO_OVERSHOOT, held, slopes))


def _bezier(second: Floats, third: Floats, end: Floats | float, along: Floats) -> Floats:
    """From 0 to `end`."""
    return np.asarray(along * (3 * (1 - along) * ((1 - along) * second + along * third) + along * along * end))


def _solve(second: Floats, third: Floats, shares: Floats) -> Floats:
    """How far along its Bézier each share of the time lies. With the usual handles, the two are one."""
    along, odd = shares.copy(), np.flatnonzero((second != _USUAL_HANDLE) | (third != 1 - _USUAL_HANDLE))
    guess = np.full(len(odd), 0.5)
    for step in range(2, _BISECTIONS if len(odd) else 0):
        guess += np.where(_bezier(second[odd], third[odd], 1.0, guess) < shares[odd], 1, -1) * 0.5**step
    along[odd] = guess
    return along


def _goes_on(ends: list[tuple[int, int]]) -> bool:
    return any(how in (_REPEATS, _MIRRORS, _ACCUMULATES, _KEEPS_SLOPE) for how, _ in ends)


def _letter(record: Record | None) -> int:
    """Binary files hold its code, and ASCII ones the letter."""
    value = next(iter(record.values), 0) if record else 0
    return value if isinstance(value, int) else value[0] if isinstance(value, bytes) and value else 0
