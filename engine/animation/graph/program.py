"""A compiled graph: the evaluator's tables, and the names that explain them."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from engine.animation.clips.library import Take
from engine.animation.evaluator.root_motion import RootMotion
from engine.animation.evaluator.tables import MACHINE, NONE, Graph, PoseTables
from engine.animation.evaluator.windows import Windows
from engine.animation.graph.packing import Packing
from engine.animation.graph.parameters import Parameters
from engine.animation.graph.schema import ClipNode, Transition
from engine.animation.graph.spaces import Space, Topology
from engine.animation.modifiers.step import IkStep
from engine.core.errors import Location

if TYPE_CHECKING:
    from engine.animation.matching.matching import Matching, MatchNode

_EVENTS_PER_MACHINE = 4  # on a first tick: its start, a transition's exit and entry, and a restart from above


@dataclass
class Symbols:
    """For people and for Python code; no kernel reads it."""

    labels: list[str] = field(default_factory=list)
    """What each node is."""
    state_names: dict[int, str] = field(default_factory=dict)
    """By node."""
    takes: dict[int, Take] = field(default_factory=dict)
    """By node."""
    clip_nodes: dict[int, ClipNode] = field(default_factory=dict)
    """As they were written, by node."""
    transitions: list[Transition] = field(default_factory=list)
    """Parallel to the table, in which one that is written with several sources stands once for each."""
    machines: list[int] = field(default_factory=list)
    """Their nodes, in the order of writing."""


@dataclass(frozen=True, eq=False)
class Program:
    graph: Graph
    pose_tables: PoseTables
    packing: Packing
    added_nodes: set[int]
    """Those in additive layers."""
    parameters: Parameters
    symbols: Symbols
    ik: list[IkStep]
    event_names: list[str]
    """Parallel to the table of clip events."""
    depth: int
    memory_slots: int
    sized_spaces: list[Space]
    """The blends that mix measured points with written ones."""
    windows: Windows | None
    root_motion: RootMotion | None
    motion_targets: list[tuple[str, Location | None]]
    """Those of warps and of steering."""
    matching: "Matching | None"

    def topology(self, size: float) -> tuple[Topology, ...]:
        """All that an entity's size changes in the tables. Sizes that give the same can share them."""
        return tuple(space.topology(size) for space in self.sized_spaces)

    @cached_property
    def remembering(self) -> list[int]:
        """The nodes whose machines remember poses."""
        nodes, machines = self.graph.nodes, self.graph.machines
        having_states = np.flatnonzero(nodes["kind"] >= MACHINE).tolist()
        return [node for node in having_states if machines[nodes[node].machine].memory != NONE]

    @property
    def match_nodes(self) -> dict[int, "MatchNode"]:
        return self.matching.nodes if self.matching else {}

    @cached_property
    def first_trailing(self) -> int:
        """Where the springs that end its list of modifiers begin."""
        return max((number for number, step in enumerate(self.ik, 1) if not step.solver.trails), default=0)

    @cached_property
    def fingerprint(self) -> str:
        """Of its shape: the same for two graphs if one can play on from the other's state."""
        graph, symbols = self.graph, self.symbols
        tree = graph.nodes[["parent", "clock", "loops"]].tolist()
        routes = graph.transitions[["source", "target"]].tolist()
        counts = len(graph.clocks), len(graph.clip_events), len(graph.tracks)
        sizes = [*counts, self.memory_slots, self.packing.fixed.shape]
        solvers = [(step.config.kind, [array.shape[1:] for array in step.memory().values()]) for step in self.ik]
        shape = [symbols.labels, symbols.state_names, tree, routes, sizes, solvers]
        shape += [node.database.digest for node in self.match_nodes.values()]
        return hashlib.blake2b(
            repr([shape, len(self.pose_tables.hierarchy.parents)]).encode(), digest_size=8
        ).hexdigest()

    @cached_property
    def machine_paths(self) -> dict[int, str]:
        """Each machine by the states that it stands in, and its number among those that stand in the same."""
        inside, paths, counts = {NONE: ""}, {}, Counter[str]()
        for node, parent in enumerate(self.graph.nodes["parent"].tolist()):
            inside[node] = inside[parent] + (f"{name}/" if (name := self.symbols.state_names.get(node)) else "")
        for machine in self.symbols.machines:
            paths[machine] = f"{inside[machine]}{counts[inside[machine]]}"
            counts[inside[machine]] += 1
        return paths

    @cached_property
    def most_events(self) -> int:
        """That one instance can report in a tick."""
        of_windows = 2 * len(self.parameters.windows)
        return len(self.graph.tracks) + _EVENTS_PER_MACHINE * len(self.graph.machines) + of_windows
