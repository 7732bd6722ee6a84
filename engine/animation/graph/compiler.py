"""A graph's YAML, checked against a rig and turned into the evaluator's tables."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from engine.animation.clips.library import Reference
from engine.animation.evaluator import tables
from engine.animation.evaluator.tables import NONE
from engine.animation.graph import schema
from engine.animation.graph.expressions import Expressions, Span
from engine.animation.graph.layout import Layout, Row, extend
from engine.animation.graph.lint import Routes, lint_machine
from engine.animation.graph.masks import joint_weights, pose_mask
from engine.animation.graph.parameters import Parameters
from engine.animation.graph.program import Legend, Program
from engine.animation.graph.scope import ClipScope
from engine.animation.graph.spaces import triangulate
from engine.animation.graph.timing import Player, plan_clocks, plan_tracks
from engine.animation.ik.schema import SolverConfig
from engine.animation.ik.step import IkStep, compile_step
from engine.assets.rig import Rig
from engine.core.errors import DataError, Location, Problems, unknown, warn

MAX_NODES = 4096
MAX_DEPTH = 48
MAX_TRANSITIONS = 65_536

_MODES = {"smooth": tables.SMOOTH, "frozen": tables.FROZEN, "inertial": tables.INERTIAL}
_CORNERS = ((0.0, 0.0), (1.0, 0.0), (0.0, 1.0))


class _TooLargeError(Exception):
    """Unlike a `DataError`, it ends the whole walk."""


@dataclass(frozen=True)
class _Place:
    """What a node inherits from where it stands."""

    scope: ClipScope
    parent: int = NONE
    as_child: Row = field(default_factory=dict)
    written_order: tuple[int, ...] = ()
    in_step: list[Player] | None = None
    """The clips that it keeps time with."""
    blended: list[Player] | None = None
    """The clips that it shares events with."""
    reference: Reference | None = None
    measured_speed: float | None = None

    def child(self, parent: int, position: int, **as_child: object) -> "_Place":
        return _Place(self.scope, parent, as_child, (*self.written_order, position), reference=self.reference)


@dataclass(frozen=True)
class _Point:
    at: tuple[float, float]
    position: int
    play: schema.Node
    measured_speed: float | None = None


def compile_graph(config: schema.GraphConfig, rig: Rig, size: float = 1.0) -> Program:
    """`size` is the entity's scale. Raises one `DataError` with every problem that was found."""
    try:
        return _Compiler(rig, size).compile(config)
    except _TooLargeError:
        limits = f"{MAX_NODES:,} nodes, {MAX_DEPTH} levels and {MAX_TRANSITIONS:,} transitions"
        raise DataError(f"this graph is past the limit of {limits}", config.where()) from None


class _Compiler:
    def __init__(self, rig: Rig, size: float) -> None:
        self.rig, self.size = rig, size
        self.layout, self.legend, self.problems = Layout(rig), Legend(), Problems()
        self.parameters = Parameters()
        self.expressions = Expressions(self.parameters)
        self.step_groups: list[list[Player]] = []
        self.blends: list[list[Player]] = []
        self.machine_order: dict[int, tuple[int, ...]] = {}
        self.solvers: list[SolverConfig] = []
        self.depends_on_size = False

    def compile(self, config: schema.GraphConfig) -> Program:
        scope = self._open(config, None)
        self._node(config.root, _Place(scope))
        self.problems.raise_if_any()
        ik = self._ik()
        matches_phase = any(transition.sync for transition in self.legend.transitions)
        for clock in itertools.chain(*(plan_clocks(players, matches_phase) for players in self.step_groups)):
            self.layout.add_clock(clock)
        for track in itertools.chain(*map(plan_tracks, self.blends)):
            self.layout.add_track(track)
        for name, declared in self.parameters.by_name.items():
            if name not in self.parameters.used:
                warn(
                    f"the parameter `{name}` is unused",
                    declared.location,
                    "use it in a weight or a condition, or remove it",
                )
        self.legend.machines = sorted(self.machine_order, key=self.machine_order.__getitem__)
        return Program(
            self.layout.graph(self.expressions),
            self.layout.poser(),
            self.parameters,
            self.legend,
            ik,
            self.layout.event_names,
            self.layout.depth(),
            self.layout.memory_slots,
            self.depends_on_size,
        )

    def _ik(self) -> list[IkStep]:
        steps = []
        for solver in self.solvers:
            with self.problems.collect(solver.where()):
                steps.append(compile_step(solver, self.rig, self.expressions, self.legend.takes))
        self.problems.raise_if_any()
        return steps

    def _open(self, config: schema.GraphConfig, outer: ClipScope | None) -> ClipScope:
        for name, default in config.parameters.items():
            with self.problems.collect():
                self.parameters.declare(name, default, config.where("parameters", name))
        self.solvers += config.ik
        return ClipScope(config, self.rig, outer, self.problems)

    def _node(self, node: schema.Node | None, place: _Place) -> int:
        """Adds the node and all below it, and returns its number. None is the rest pose."""
        if isinstance(node, schema.SubGraph):
            return self._node(node.graph.root, replace(place, scope=self._open(node.graph, place.scope)))
        index = len(self.layout.nodes)
        if index >= MAX_NODES or len(place.written_order) > MAX_DEPTH or len(self.layout.transitions) > MAX_TRANSITIONS:
            raise _TooLargeError
        row: Row = {"parent": place.parent, **place.as_child}
        self.layout.nodes.append(row)
        self.legend.labels.append(node.kind or "" if node else "rest")
        with self.problems.collect(node.where() if node else None):
            row |= self._fields(node or schema.ClipNode(clip="rest"), index, place)
        row["end"] = len(self.layout.nodes)
        return index

    def _fields(self, node: schema.Node, index: int, place: _Place) -> Row:
        match node:
            case schema.ClipNode():
                return self._clip(node, index, place)
            case schema.StateMachine():
                return self._machine(node, index, place)
            case schema.Layers():
                return self._layers([(layer, layer.where("weight")) for layer in node.layers], index, place)
            case schema.Additive():
                extra = schema.Layer(play=node.of[1], weight=node.add, additive=True, reference=node.reference)
                return self._layers([(schema.Layer(play=node.of[0]), None), (extra, node.where("add"))], index, place)
        assert isinstance(node, schema.Blend)
        return self._space(node, index, place)

    def _number(self, text: str, location: Location | None) -> Span:
        with self.problems.collect():
            return self.expressions.number(text, location)
        return self.expressions.number("0")

    def _clip(self, node: schema.ClipNode, index: int, place: _Place) -> Row:
        speed = self._number(node.speed, node.where("speed"))
        take = self.legend.takes[index] = place.scope.find(node.clip, node.where("clip"))
        self.legend.labels[index] = take.name
        constant = self.expressions.constant_of(speed)
        is_free = (constant is not None and constant <= 0) or place.measured_speed == 0
        player = Player(index, take, loops=node.loop and constant != 0, is_free=is_free)
        self._group(place.in_step, self.step_groups).append(player)
        self._group(place.blended, self.blends).append(player)
        return {
            "kind": tables.CLIP,
            "x": speed,
            "keys": self.layout.add_keys(take.bake(place.measured_speed is not None, place.reference)),
            "duration": take.duration,
            "loops": player.loops,
            "has_root_motion": take.travel == "root_motion",
            "pace": place.measured_speed or 1.0,
        }

    @staticmethod
    def _group(inherited: list[Player] | None, groups: list[list[Player]]) -> list[Player]:
        if inherited is None:
            groups.append([])
        return groups[-1] if inherited is None else inherited

    def _space(self, node: schema.Blend, index: int, place: _Place) -> Row:
        assert node.kind
        written = getattr(node, node.kind)
        inputs = written if isinstance(written, tuple) else (written, "0")
        x, y = (self._number(text, node.where(node.kind, axis)) for axis, text in enumerate(inputs))
        self.legend.labels[index] += f" {', '.join(written) if isinstance(written, tuple) else written}"
        points = self._points(node, place.scope)
        in_step = self._group(place.in_step, self.step_groups) if node.sync else None
        blended = self._group(place.blended, self.blends)
        children = []
        for point in points:
            child = place.child(index, point.position, at=point.at, is_synced=node.sync)
            child = replace(child, in_step=in_step, blended=blended, measured_speed=point.measured_speed)
            children.append(self._node(point.play, child))
        triangles, edges = triangulate(np.array([point.at for point in points]))
        return {
            "kind": tables.SPACE,
            "x": x,
            "y": y,
            "triangles": self.layout.add_indices(children[corner] for corner in itertools.chain(*triangles)),
            "edges": self.layout.add_indices(children[end] for end in itertools.chain(*edges)),
            "damping": node.damping,
            "keeps_up": bool(max(points, key=lambda point: math.hypot(*point.at)).measured_speed),
        }

    def _points(self, node: schema.Blend, scope: ClipScope) -> list[_Point]:
        if isinstance(node, schema.Lerp | schema.Lerp3):
            return [_Point(_CORNERS[position], position, play) for position, play in enumerate(node.of)]
        assert isinstance(node, schema.Blend1D | schema.Blend2D)
        axes = 1 if isinstance(node, schema.Blend1D) else 2
        points: list[_Point] = []
        for position, written in enumerate(node.points):
            if written.at is None:
                point = self._measured_point(written, position, axes, scope)
            elif len(written.at) == axes:
                point = _Point((written.at[0], written.at[-1] * (axes - 1)), position, written.play)
            else:
                raise DataError(
                    f"in `{node.kind}`, `at` is {'one number' if axes == 1 else '[x, y]'}", written.where("at")
                )
            if twin := next((other for other in points if math.dist(other.at, point.at) < 1e-6), None):
                message = f"two points of this blend are at {', '.join(f'{axis:g}' for axis in point.at[:axes])}"
                raise DataError(
                    message, written.where("at"), f"move this one, or that at {node.points[twin.position].where()}"
                )
            points.append(point)
        return sorted(points, key=lambda point: point.at)

    def _measured_point(self, written: schema.BlendPoint, position: int, axes: int, scope: ClipScope) -> _Point:
        play = written.play
        rate = (
            self.expressions.constant_of(self._number(play.speed, None)) if isinstance(play, schema.ClipNode) else None
        )
        if rate is None or not isinstance(play, schema.ClipNode):
            raise DataError("`at: auto` measures a clip of constant speed", written.where("at"), "write a number here")
        self.depends_on_size = True
        gait = scope.find(play.clip, play.where("clip")).gait()
        x, z = (gait.speed, 0.0) if axes == 1 else gait.velocity
        return _Point((x * rate * self.size, z * rate * self.size), position, play, float(gait.speed))

    def _layers(self, layers: Sequence[tuple[schema.Layer, Location | None]], index: int, place: _Place) -> Row:
        first = layers[0][0]
        needs_base = first.additive or first.mask is not None or first.weight != "1.0"
        if needs_base:
            self._node(None, place.child(index, -1, amount=self.expressions.number("1"), root_share=1.0))
        children = []
        for position, (layer, weight_at) in enumerate(layers):
            row = {
                "join": tables.ADD if layer.additive else tables.OVERRIDE,
                "amount": self._number(layer.weight, weight_at),
            }
            reference = place.reference
            with self.problems.collect(layer.where("mask")):
                row |= self._mask(layer)
                reference = place.scope.reference(layer.reference) if layer.additive else reference
            child = replace(place.child(index, position, **row), reference=reference)
            if position == 0 and not needs_base:  # the base keeps time with any blend that it stands in
                child = replace(
                    child,
                    in_step=place.in_step,
                    blended=place.blended,
                    as_child=row | {"is_synced": place.in_step is not None},
                )
            children.append(self._node(layer.play, child))
        return {"kind": tables.LAYERS, "lead": children[0]}

    def _mask(self, layer: schema.Layer) -> Row:
        if layer.mask is None:
            return {"root_share": float(not layer.additive)}
        named = {self.rig.joint(name, layer.where("mask", name)): weight for name, weight in layer.mask.items()}
        weights = joint_weights(self.rig, named, layer.feather)
        self.layout.masks.append(pose_mask(self.rig, weights))
        on_root = weights[self.rig.roles["hips"]] if "hips" in self.rig.roles else weights.mean() > 0.9
        return {"mask": len(self.layout.masks) - 1, "root_share": float(on_root) * (not layer.additive)}

    def _machine(self, node: schema.StateMachine, index: int, place: _Place) -> Row:
        self.machine_order[index] = place.written_order
        states = {name: self._node(play, place.child(index, at)) for at, (name, play) in enumerate(node.states.items())}
        start = node.start or next(iter(states))
        faults = len(self.problems.found)
        with self.problems.collect():
            check_state(start, states, node.where("start"))
        routes, rows = self._routes(node, states)
        if len(self.problems.found) == faults:
            lint_machine(node, start, routes)
        for name, state in states.items():
            self.legend.state_names[state] = name
            below = self.layout.nodes[state : self.layout.nodes[state]["end"]]
            self.layout.nodes[state] |= {
                "resumes": all(row.get("kind") != tables.MACHINE and row.get("loops", True) for row in below),
                "is_final": not any(name in transition.sources for transition, _ in routes),
            }
        remembers = any(row["fade"] > 0 and self._may_capture(row) for row in rows)
        memory = self.layout.reserve_memory() if remembers else NONE
        self.layout.machines.append({"transitions": extend(self.layout.transitions, rows), "memory": memory})
        return {"kind": tables.MACHINE, "lead": states.get(start, NONE), "machine": len(self.layout.machines) - 1}

    def _may_capture(self, transition: Row) -> bool:
        restarts = (
            transition["source"] == transition["target"] or not self.layout.nodes[transition["target"]]["resumes"]
        )
        return bool(restarts or transition["mode"] != tables.SMOOTH)

    def _routes(self, node: schema.StateMachine, states: dict[str, int]) -> tuple[Routes, list[Row]]:
        routes: Routes = []
        rows: list[Row] = []
        for transition in node.transitions:
            with self.problems.collect():
                sources = sources_of(transition, states)
                row = {
                    "condition": self.expressions.condition(transition.condition, transition.where("when")),
                    "target": states[check_state(transition.to, states, transition.where("to"))],
                    "exit_time": transition.exit_time or 0.0,
                    "fade": transition.fade,
                    "curve": self.layout.add_numbers(itertools.chain(*zip(*transition.curve, strict=True))),
                    "mode": _MODES[transition.mode],
                    "sync": transition.sync,
                }
                routes.append((transition, sources))
                rows += [row | {"source": states[source]} for source in sources]
                self.legend.transitions += [transition] * len(sources)
            if len(self.legend.transitions) > MAX_TRANSITIONS:
                raise _TooLargeError
        return routes, rows


def sources_of(transition: schema.Transition, states: dict[str, int]) -> list[str]:
    sources = []
    for position, name in enumerate(transition.sources):
        if name.lower() == "any" and name not in states:
            sources += [state for state in states if state != transition.to]
        else:
            sources.append(check_state(name, states, transition.where("from", position)))
    return list(dict.fromkeys(sources))


def check_state(name: str, states: dict[str, int], location: Location | None) -> str:
    if name == "*":
        raise DataError("unknown state `*`", location, "for every state, write `from: any`")
    if name not in states:
        raise unknown("state", name, states, location)
    return name
