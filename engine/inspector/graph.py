"""One character's animation graph as things to draw: a tree, state diagrams, blend spaces and parameters."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.animation.animator import Animator
from engine.animation.evaluator import tables
from engine.animation.evaluator.feeding import FED_PARAMETERS
from engine.animation.evaluator.tables import NONE
from engine.animation.graph.program import Program
from engine.animation.graph.values import Kind
from engine.core.arrays import Floats, Ints

FLASH_SECONDS = 0.6
"""How long a transition stays lit after its fade."""
OVERSHOOT = 0.2
"""How far past the outermost point of a blend its slider goes, as a share of the whole."""


@dataclass(frozen=True)
class Node:
    index: int
    parent: int
    kind: int
    name: str
    """Its state's, if it is one; otherwise its clip's or its kind's."""
    label: str
    column: int
    row: float


@dataclass(frozen=True)
class Route:
    """Every transition from one state to another."""

    source: int
    target: int
    transitions: list[int]
    text: str


@dataclass(frozen=True)
class Machine:
    states: list[int]
    routes: list[Route]


@dataclass(frozen=True)
class Space:
    axes: int
    children: list[int]
    points: Floats
    """[children, 2]."""
    triangles: Ints
    """[count, 3], into `points`; as are `edges`, [count, 2], which are those of the hull."""
    edges: Ints


class Diagram:
    """What never changes about a compiled graph. The root is on the left, and each clip has a row to itself."""

    def __init__(self, program: Program) -> None:
        self.program, self._table = program, program.graph.nodes
        self.children: list[list[int]] = [[] for _ in self._table]
        columns = [0] * len(self._table)
        for index, parent in enumerate(self._table["parent"].tolist()):
            if parent != NONE:
                self.children[parent].append(index)
                columns[index] = columns[parent] + 1
        leaves = [index for index, below in enumerate(self.children) if not below]
        rows = {index: float(row) for row, index in enumerate(leaves)}
        for index, below in reversed(list(enumerate(self.children))):
            if below:
                rows[index] = (rows[below[0]] + rows[below[-1]]) / 2
        self.size = max(columns) + 1, len(leaves)
        self.nodes = [self._node(index, column, rows[index]) for index, column in enumerate(columns)]
        self.machines = {node.index: self._machine(node) for node in self.nodes if node.kind == tables.MACHINE}
        self.spaces = {node.index: self._space(node) for node in self.nodes if node.kind == tables.SPACE}

    @cached_property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """For each number that is the input of a blend, what its slider should span."""
        ranges: dict[str, tuple[float, float]] = {}
        for index, space in self.spaces.items():
            kind, _, inputs = self.nodes[index].label.partition(" ")
            for name, along in zip(inputs.split(", "), space.points.T, strict=False):
                extra = 0.0 if kind.startswith("lerp") else OVERSHOOT * (float(np.ptp(along)) or 1.0)
                low, high = float(along.min() - extra * (along.min() < -extra)), float(along.max() + extra)
                known = ranges.get(name, (min(low, 0.0), high))
                ranges[name] = min(low, known[0]), max(high, known[1])
        return ranges

    def _node(self, index: int, column: int, row: float) -> Node:
        symbols, node = self.program.symbols, self._table[index]
        label = "state machine" if node.kind == tables.MACHINE else symbols.labels[index]
        own = symbols.labels[index] if node.kind == tables.CLIP else symbols.labels[index].partition(" ")[0]
        return Node(index, int(node.parent), int(node.kind), symbols.state_names.get(index, own), label, column, row)

    def _machine(self, node: Node) -> Machine:
        graph, written = self.program.graph, self.program.symbols.transitions
        pairs: dict[tuple[int, int], list[int]] = {}
        for index in range(*graph.machines[self._table[node.index].machine].transitions):
            transition = graph.transitions[index]
            pairs.setdefault((int(transition.source), int(transition.target)), []).append(index)
        routes = []
        for (source, target), indices in pairs.items():
            lines = [f"when {written[i].condition}: {written[i].mode}, {written[i].fade:g} s" for i in indices]
            heading = f"{self.nodes[source].name} -> {self.nodes[target].name}"
            routes.append(Route(source, target, indices, "\n".join([heading, *lines])))
        return Machine(self.children[node.index], routes)

    def _space(self, node: Node) -> Space:
        row, children, indices = self._table[node.index], self.children[node.index], self.program.graph.indices
        triangles = np.searchsorted(children, indices[slice(*row.triangles)]).reshape(-1, 3)
        edges = np.searchsorted(children, indices[slice(*row.edges)]).reshape(-1, 2)
        axes = 2 if node.label.startswith(("lerp3", "blend2d")) else 1
        return Space(axes, children, self._table["at"][children], triangles, edges)


class Playing:
    """How one animator stands in its diagram, as of the latest tick."""

    def __init__(self, animator: Animator) -> None:
        crowd, row = animator.rows, animator.checked_row
        self._graph, self._nodes = crowd.program.graph, crowd.states.nodes[row]
        self._machines = crowd.states.machines[row]
        self.weights: list[float] = self._nodes["weight"].tolist()
        self.running: list[bool] = self._nodes["running"].tolist()

    def share(self, index: int) -> float:
        """Within its parent."""
        return float(self._nodes[index].share) if self.running[index] else 0.0

    def progress(self, clip: int) -> float:
        """From 0 to 1."""
        node, time = self._graph.nodes[clip], self._nodes[clip].time
        cycles = float(time / node.duration) if node.duration > 0 else 0.0
        return cycles % 1 if node.loops else min(max(cycles, 0.0), 1.0)

    def position(self, space: int) -> Floats:
        return np.array(self._nodes[space].position)

    def state(self, machine: int) -> int | None:
        return int(self._machines[self._graph.nodes[machine].machine].state) if self.running[machine] else None

    def fired(self, machine: int) -> int | None:
        """The transition that is fading, or has only just finished."""
        own = self._machines[self._graph.nodes[machine].machine]
        if not self.running[machine] or own.entered_by == NONE:
            return None
        return int(own.entered_by) if own.time < self._graph.transitions[own.entered_by].fade + FLASH_SECONDS else None


def fed_parameters(animator: Animator) -> set[str]:
    """Those that a character, if the entity has one, writes on each tick."""
    declared = animator.rows.program.parameters.by_name
    return {name for name in FED_PARAMETERS if name in declared and declared[name].kind is not Kind.VECTOR}
