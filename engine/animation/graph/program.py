"""A compiled graph: the evaluator's tables, and the names that explain them."""

from dataclasses import dataclass, field
from functools import cached_property

from engine.animation.clips.library import Take
from engine.animation.evaluator.tables import Graph, Poser
from engine.animation.graph.parameters import Parameters
from engine.animation.graph.schema import Transition
from engine.animation.graph.spaces import Space, Topology
from engine.animation.ik.step import IkStep

_NOTICES_PER_MACHINE = 4  # on a first tick: its start, a transition's exit and entry, and a restart from above


@dataclass
class Legend:
    """For people and for Python code; no kernel reads it."""

    labels: list[str] = field(default_factory=list)
    """What each node is."""
    state_names: dict[int, str] = field(default_factory=dict)
    """By node."""
    takes: dict[int, Take] = field(default_factory=dict)
    """By node."""
    transitions: list[Transition] = field(default_factory=list)
    """Parallel to the table, in which one that is written with several sources stands once for each."""
    machines: list[int] = field(default_factory=list)
    """Their nodes, in the order of writing."""


@dataclass(frozen=True, eq=False)
class Program:
    graph: Graph
    poser: Poser
    parameters: Parameters
    legend: Legend
    ik: list[IkStep]
    event_names: list[str]
    """By cue."""
    depth: int
    memory_slots: int
    sized_spaces: list[Space]
    """The blends that mix measured points with written ones."""

    def topology(self, size: float) -> tuple[Topology, ...]:
        """All that an entity's size changes in the tables. Sizes that give the same can share them."""
        return tuple(space.topology(size) for space in self.sized_spaces)

    @cached_property
    def most_notices(self) -> int:
        """That one instance can report in a tick."""
        return len(self.graph.tracks) + _NOTICES_PER_MACHINE * len(self.graph.machines)
