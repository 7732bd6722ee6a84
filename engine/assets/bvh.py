"""The BVH reader: a joint tree and one clip of motion capture."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from engine.assets import limits
from engine.assets.clip import Channel, ChannelPath, Clip
from engine.assets.model import Model
from engine.assets.skeleton import Skeleton
from engine.core import rotations
from engine.core.arrays import Floats
from engine.core.errors import DataError, Location, suggest, warn
from engine.core.files import decode_text

MAX_JOINTS = 4096
MAX_LINE_LENGTH = 1_000_000
MIN_FRAME_TIME = 1e-5

_WORD = re.compile(r"[{}]|[^\s{}:]+:?|:")
_PATHS: dict[str, ChannelPath] = {"position": "translation", "rotation": "rotation", "scale": "scale"}
_CHANNELS = [f"{axis}{kind}" for kind in _PATHS for axis in "xyz"]


@dataclass
class _Joint:
    name: str
    parent: int
    is_end_site: bool = False
    offset: tuple[float, ...] = (0.0, 0.0, 0.0)
    channels: list[tuple[str, int]] = field(default_factory=list)
    """Each with its column in a frame."""


class _Words:
    """The header's words in order, with their places."""

    def __init__(self, text: str, path: Path) -> None:
        self.path = path
        self.lines = text.split("\n")
        self.row = self.start = self.end = 0

    def place(self) -> Location:
        return Location(self.path, self.row + 1, self.start + 1, self.lines[self.row])

    def next(self, wanted: str) -> str:
        while not (word := _WORD.search(self.lines[self.row], self.end)):
            if self.row + 1 == len(self.lines):
                raise DataError(f"the file ends where {wanted} should follow", self.place(), "is it cut off?")
            self.row, self.start, self.end = self.row + 1, 0, 0
        self.start, self.end = word.span()
        return word[0]

    def keyword(self, *allowed: str) -> str:
        wanted = " or ".join(f"`{word}`" for word in allowed)
        word = self.next(wanted)
        for known in allowed:
            if word.rstrip(":").lower() == known.lower():
                return known
        raise DataError(f"expected {wanted}, found `{word[:40]}`", self.place())

    def number(self) -> float:
        word = self.next("a number")
        return _number(self.next("a number") if word == ":" else word, self.place())

    def count(self) -> int:
        if (number := self.number()) < 0 or not number.is_integer():
            raise DataError("expected a whole number, 0 or more", self.place())
        return int(number)

    def name(self) -> str:
        """The rest of the line up to a brace, since a name may hold spaces."""
        line, start = self.lines[self.row], self.end
        self.end = len(line) if (brace := line.find("{", start)) < 0 else brace
        return line[start : self.end].strip()


def read_bvh(data: bytes, path: Path) -> Model:
    limits.check_limit("bytes of text", len(data), limits.MAX_TEXT_BYTES, path)
    words = _Words(decode_text(data, path).rstrip("\x00\x1a"), path)
    joints = _read_hierarchy(words)
    frames, frame_time = _read_motion(words, sum(len(joint.channels) for joint in joints))
    skeleton = _skeleton(joints)
    limits.check_skeleton(skeleton, path)
    times = np.arange(len(frames)) * frame_time
    channels = [c for node, joint in enumerate(joints) if len(frames) for c in _channels(node, joint, frames, times)]
    clip = Clip(path.stem, float(times.max(initial=0)), tuple(channels))
    return Model(path, skeleton, (clip,), is_capture=True)


def _read_hierarchy(words: _Words) -> list[_Joint]:
    words.keyword("HIERARCHY")
    joints: list[_Joint] = []
    current, columns = -1, 0
    while True:
        outside = ("ROOT", "MOTION") if joints else ("ROOT",)
        word = words.keyword(*(outside if current < 0 else ("OFFSET", "CHANNELS", "JOINT", "End", "}")))
        if word == "MOTION":
            return joints
        if word == "}":
            current = joints[current].parent
        elif word == "OFFSET":
            joints[current].offset = (words.number(), words.number(), words.number())
        elif word == "CHANNELS":
            limits.check_limit("channels on one joint", count := words.count(), len(_CHANNELS), words.place())
            if joints[current].channels:
                raise DataError("this joint already has its channels", words.place())
            joints[current].channels = [(_channel_name(words), columns + i) for i in range(count)]
            columns += count
        else:
            limits.check_limit("joints", len(joints) + 1, MAX_JOINTS, words.place())
            name = words.name()
            joints.append(_Joint(f"{joints[current].name}_end" if word == "End" else name, current, word == "End"))
            current = len(joints) - 1
            words.keyword("{")


def _channel_name(words: _Words) -> str:
    if (name := words.next("a channel")).lower() not in _CHANNELS:
        raise DataError(f"unknown channel `{name[:40]}`", words.place(), suggest(name, map(str.title, _CHANNELS)))
    return name.lower()


def _read_motion(words: _Words, columns: int) -> tuple[Floats, float]:
    words.keyword("Frames")
    declared, count_place = words.count(), words.place()
    if words.keyword("Frame", "FrameTime") == "Frame":
        words.keyword("Time")
    frame_time, time_place = words.number(), words.place()
    values = _read_values(words)
    found, left_over = divmod(len(values), columns) if columns else (0, len(values))
    # Exporters often miscount by one, so only a larger shortfall means that data is lost.
    if left_over or (columns and found < declared - 1):
        message = f"{declared:,} frames of {columns} channels need {declared * columns:,} numbers, not {len(values):,}"
        raise DataError(message, count_place, "is the file cut off?")
    if columns and found != declared:
        warn(f"the file holds {found:,} frame{'' if found == 1 else 's'}, not {declared:,}", count_place)
    if frame_time < (MIN_FRAME_TIME if found > 1 else 0):
        raise DataError(f"the frame time must be at least {MIN_FRAME_TIME:g} seconds", time_place)
    limits.check_limit("seconds in a clip", (found - 1) * frame_time, limits.MAX_CLIP_SECONDS, time_place)
    return values.reshape(found, columns), frame_time


def _read_values(words: _Words) -> Floats:
    rows, total = [np.zeros(0)], 0
    for row in range(words.row, len(words.lines)):
        line, start = words.lines[row], words.end if row == words.row else 0
        limits.check_limit("characters in a line", len(line), MAX_LINE_LENGTH, words.path)
        if not (fields := line[start:].split()):
            continue
        limits.check_limit("numbers", total := total + len(fields), limits.MAX_ELEMENTS, words.path)
        try:
            values = np.array(fields, float)
        except ValueError:
            values = np.array([np.nan])
        if not limits.in_range(values):
            places = re.compile(r"\S+").finditer(line, start)
            values = np.array([_number(at[0], Location(words.path, row + 1, at.start() + 1, line)) for at in places])
        rows.append(values)
    return np.concatenate(rows)


def _number(word: str, place: Location) -> float:
    try:
        number = float(word)
    except ValueError:
        hint = "decimals take a point, not a comma" if "," in word else None
        raise DataError(f"expected a number, found `{word[:40]}`", place, hint) from None
    if not abs(number) <= limits.MAX_MAGNITUDE:
        raise DataError(f"`{word[:40]}` is not a finite number within the limit of ±{limits.MAX_MAGNITUDE:g}", place)
    return number


def _skeleton(joints: list[_Joint]) -> Skeleton:
    joints_first = np.argsort([joint.is_end_site for joint in joints], kind="stable")
    return Skeleton(
        names=tuple(joint.name for joint in joints),
        parents=np.array([joint.parent for joint in joints]),
        translations=np.array([joint.offset for joint in joints]),
        rotations=np.tile((0.0, 0.0, 0.0, 1.0), (len(joints), 1)),
        scales=np.ones((len(joints), 3)),
        file_indices=np.argsort(joints_first),
    )


def _channels(node: int, joint: _Joint, frames: Floats, times: Floats) -> list[Channel]:
    """A position channel replaces that part of the offset; rotations multiply in the order listed."""
    tracks: dict[str, Floats] = {}
    for name, column in joint.channels:
        axis, kind = "xyz".index(name[0]), name[1:]
        if kind == "rotation":
            turn = rotations.about(np.eye(3)[axis], np.radians(frames[:, column]))
            tracks[kind] = rotations.multiply(tracks[kind], turn) if kind in tracks else turn
        else:
            rest = joint.offset if kind == "position" else (1.0, 1.0, 1.0)
            tracks.setdefault(kind, np.tile(rest, (len(frames), 1)))[:, axis] = frames[:, column]
    return [Channel(node, _PATHS[kind], times, keys) for kind, keys in tracks.items()]
