"""Rows gathered while a graph compiles, and their packing into the evaluator's arrays."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from engine.animation.clips.keys import pose_shape
from engine.animation.clips.library import BakedClip
from engine.animation.evaluator import tables
from engine.animation.evaluator.tables import ADD, NONE, Graph, Hierarchy, PoseTables
from engine.animation.evaluator.windows import WINDOW, WINDOW_CLIP, Windows
from engine.animation.graph.curves import Curve
from engine.animation.graph.expressions import Expressions, Span
from engine.animation.graph.packing import Packing, packing_for
from engine.animation.graph.timing import ClipEvent, ClipPlayer, Clock
from engine.assets.rig import Rig
from engine.core.arrays import Floats, Ints, Records

Row: TypeAlias = dict[str, Any]


@dataclass
class Layout:
    rig: Rig
    nodes: list[Row] = field(default_factory=list)
    machines: list[Row] = field(default_factory=list)
    transitions: list[Row] = field(default_factory=list)
    clocks: list[Row] = field(default_factory=list)
    clip_events: list[Row] = field(default_factory=list)
    tracks: list[Row] = field(default_factory=list)
    indices: list[int] = field(default_factory=list)
    numbers: list[float] = field(default_factory=list)
    masks: list[Floats] = field(default_factory=list)
    clips: dict[BakedClip, Span] = field(default_factory=dict)
    curves: dict[Curve, Span] = field(default_factory=dict)
    event_names: list[str] = field(default_factory=list)
    """Parallel to `clip_events`."""
    memory_slots: int = 0

    def __post_init__(self) -> None:
        self.masks.append(np.ones(pose_shape(self.rig.model), np.float32))

    def add_indices(self, indices: Iterable[int]) -> Span:
        return extend(self.indices, indices)

    def add_numbers(self, numbers: Iterable[float]) -> Span:
        return extend(self.numbers, numbers)

    def add_curve(self, curve: Curve) -> Span:
        if curve not in self.curves:
            self.curves[curve] = self.add_numbers(itertools.chain(*zip(*curve, strict=True)))
        return self.curves[curve]

    def add_keys(self, clip: BakedClip) -> Span:
        start = next(reversed(self.clips.values()), (0, 0))[1]
        return self.clips.setdefault(clip, (start, start + len(clip.times)))

    def add_clock(self, clock: Clock) -> None:
        for player in clock.players:
            self.nodes[player.node] |= {"clock": len(self.clocks), "marks": self.add_numbers(player.marks)}
            self.nodes[player.node]["loops_per_mark"] = 1 / (len(player.marks) - 1)
            if len(clock.players) == 1:
                self.nodes[player.node]["pace"] = 1.0
        self.clocks.append({"members": self.add_indices(p.node for p in clock.players), "stride": clock.stride})

    def add_track(self, clip_events: list[ClipEvent]) -> None:
        rows = [
            {
                "node": c.player.node,
                "times": self.add_numbers(c.player.event_times(c.name)),
                "family": c.family,
                "offset": c.offset,
            }
            for c in clip_events
        ]
        self.tracks.append({"clip_events": extend(self.clip_events, rows)})
        self.event_names += [clip_event.name for clip_event in clip_events]

    def reserve_memory(self) -> int:
        self.memory_slots += tables.MEMORY_SLOTS
        return self.memory_slots - tables.MEMORY_SLOTS

    def graph(self, expressions: Expressions) -> Graph:
        return Graph(
            nodes=records(tables.NODE, self.nodes),
            instructions=np.array(expressions.instructions, tables.INSTRUCTION),
            machines=records(tables.MACHINE_TABLE, self.machines),
            transitions=records(tables.TRANSITION, self.transitions),
            clocks=records(tables.CLOCK, self.clocks),
            clip_events=records(tables.CLIP_EVENT, self.clip_events),
            tracks=records(tables.TRACK, self.tracks),
            indices=np.array(self.indices, np.int64),
            numbers=np.array(self.numbers, np.float64),
            key_times=np.concatenate([clip.times for clip in self.clips], dtype=np.float64),
        )

    def added_nodes(self) -> set[int]:
        """Those in additive layers, whose poses are differences."""
        added: set[int] = set()
        for index, node in enumerate(self.nodes):
            if node.get("join") == ADD or node["parent"] in added:
                added.add(index)
        return added

    def packing(self) -> Packing:
        clip_at, added = {span: clip for clip, span in self.clips.items()}, self.added_nodes()
        clips = {index: clip_at[node["keys"]] for index, node in enumerate(self.nodes) if "keys" in node}
        plain = frozenset(clip for index, clip in clips.items() if index not in added)
        return packing_for(tuple(self.clips), plain, frozenset(clips[index] for index in added & clips.keys()))

    def pose_tables(self, packing: Packing) -> PoseTables:
        children_first = sorted(range(len(self.nodes)), key=lambda index: (self.nodes[index]["end"], -index))
        parents = np.array(self.rig.skeleton.parents, np.int64)
        return PoseTables(
            order=np.array(children_first, np.int64),
            keys=packing.keys,
            key_lookup=np.concatenate(
                [_lookup(clip.times) + start for clip, (start, _) in self.clips.items()], dtype=np.int32
            ),
            masks=packing.packed(np.array(self.masks)),
            sections=packing.sections,
            slots=packing.slots,
            fixed=packing.fixed,
            hierarchy=Hierarchy(parents, _depths(parents.tolist()), np.array(self.rig.root[:3], np.float32)),
        )

    def depth(self) -> int:
        return int(_depths([node["parent"] for node in self.nodes]).max()) + 1


def _depths(parents: list[int]) -> Ints:
    depths: list[int] = []
    for parent in parents:
        depths.append(0 if parent == NONE else depths[parent] + 1)
    return np.array(depths, np.int64)


def _lookup(times: Floats) -> Ints:
    moments = np.linspace(0, times[-1], tables.LOOKUPS * len(times), endpoint=False)
    return np.clip(np.searchsorted(times, moments, "right") - 1, 0, len(times) - 2)


def window_tables(slots: dict[str, int], blends: list[list[ClipPlayer]]) -> Windows | None:
    if not slots:
        return None
    by_name: dict[str, list[Row]] = {name: [] for name in slots}
    edges: list[float] = []
    for players in blends:
        last: dict[str, Row] = {}
        for player in players:
            for name in player.take.windows:
                last[name] = {"node": player.node, "duration": player.take.duration, "loops": player.loops}
                last[name]["edges"] = extend(edges, player.window_edges(name))
                by_name[name].append(last[name])
        for row in last.values():
            row["ends_blend"] = True
    clips: list[Row] = []
    windows = [{"slot": slot, "clips": extend(clips, by_name[name])} for name, slot in slots.items()]
    return Windows(records(WINDOW, windows), records(WINDOW_CLIP, clips), np.array(edges, np.float64))


def extend(table: list[Any], rows: Iterable[Any]) -> Span:
    start = len(table)
    table.extend(rows)
    return start, len(table)


def records(dtype: np.dtype[Any], rows: list[Row]) -> Records:
    """Fields that a row leaves out are zero."""
    table = np.zeros(len(rows), dtype)
    for index, row in enumerate(rows):
        for name, value in row.items():
            table[name][index] = value
    return table
