"""A graph in the middle of compiling: the walk over its nodes, and what the builders of each kind share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeAlias

from engine.animation.clips.library import Reference
from engine.animation.evaluator.tables import NONE
from engine.animation.graph import schema
from engine.animation.graph.expressions import Expressions, Span, asserted_names, parse
from engine.animation.graph.layout import Layout, Row
from engine.animation.graph.motion import MotionBuilder
from engine.animation.graph.parameters import Parameters
from engine.animation.graph.program import Symbols
from engine.animation.graph.scope import ClipScope
from engine.animation.graph.spaces import Space
from engine.animation.graph.timing import ClipPlayer
from engine.animation.ik.schema import SolverConfig
from engine.assets.rig import Rig
from engine.core.errors import Location, Problems

if TYPE_CHECKING:
    from engine.animation.matching.matching import Matching

MAX_NODES = 4096
MAX_DEPTH = 48
MAX_TRANSITIONS = 65_536

NodeBuilder: TypeAlias = Callable[["GraphBuilder", Any, int, "NodeContext"], Row]
"""Given a node, its number and its context: adds its children to the builder, and returns the fields of its own row."""


class TooLargeError(Exception):
    """Unlike a `DataError`, it ends the whole walk."""


@dataclass(frozen=True)
class NodeContext:
    """What a node inherits from where it stands."""

    scope: ClipScope
    parent: int = NONE
    as_child: Row = field(default_factory=dict)
    written_order: tuple[int, ...] = ()
    in_step: list[ClipPlayer] | None = None
    """The clips that it keeps time with."""
    blended: list[ClipPlayer] | None = None
    """The clips that it shares events with."""
    reference: Reference | None = None
    measured_speed: float | None = None

    def child(self, parent: int, position: int, **as_child: object) -> "NodeContext":
        return NodeContext(self.scope, parent, as_child, (*self.written_order, position), reference=self.reference)


class GraphBuilder:
    def __init__(self, rig: Rig, size: float, builders: Mapping[type[schema.Node], NodeBuilder]) -> None:
        self.rig, self.size, self.node_builders = rig, size, builders
        self.layout, self.symbols, self.problems = Layout(rig), Symbols(), Problems()
        self.parameters = Parameters()
        self.expressions = Expressions(self.parameters)
        self.motion = MotionBuilder(self.expressions)
        self.step_groups: list[list[ClipPlayer]] = []
        self.blends: list[list[ClipPlayer]] = []
        self.machine_order: dict[int, tuple[int, ...]] = {}
        self.solvers: list[SolverConfig] = []
        self.sized_spaces: list[Space] = []
        self.matching: Matching | None = None

    def open(self, config: schema.GraphConfig, outer: ClipScope | None) -> ClipScope:
        self.parameters.declare_all(config, self.problems)
        self.solvers += config.ik
        return ClipScope(config, self.rig, outer, self.problems)

    def add_node(self, node: schema.Node | None, context: NodeContext) -> int:
        """Adds the node and all below it, and returns its number. None is the rest pose."""
        if isinstance(node, schema.SubGraph):
            return self.add_node(node.graph.root, replace(context, scope=self.open(node.graph, context.scope)))
        index = len(self.layout.nodes)
        if (
            index >= MAX_NODES
            or len(context.written_order) > MAX_DEPTH
            or len(self.layout.transitions) > MAX_TRANSITIONS
        ):
            raise TooLargeError
        row: Row = {"parent": context.parent, **context.as_child}
        self.layout.nodes.append(row)
        self.symbols.labels.append(node.kind or "" if node else "rest")
        with self.problems.collect(node.where() if node else None):
            node = node or schema.ClipNode(clip="rest")
            row |= self.node_builders[type(node)](self, node, index, context)
        row["end"] = len(self.layout.nodes)
        return index

    def number(self, text: str, location: Location | None) -> Span:
        with self.problems.collect():
            return self.expressions.number(text, location)
        return self.expressions.number("0")

    def condition(self, text: str, location: Location | None) -> Row:
        """The fields of a transition's row."""
        instructions, declared = self.expressions.condition(text, location), self.parameters.by_name
        names = dict.fromkeys(asserted_names(parse(text)))
        slots = [declared[name].slots.start for name in names if name in declared and declared[name].wait]
        return {"condition": instructions, "takes": self.layout.add_indices(slots)}


def join_group(inherited: list[ClipPlayer] | None, groups: list[list[ClipPlayer]]) -> list[ClipPlayer]:
    """The group that a node inherits, or else a new one, added to `groups`."""
    if inherited is None:
        groups.append([])
    return groups[-1] if inherited is None else inherited
