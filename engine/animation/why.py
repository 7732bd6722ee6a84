"""A graph explains itself. Verdicts come from the evaluator's own kernel, run again on what the latest tick saw."""

import ast
import copy
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from engine.animation.crowd import Crowd
from engine.animation.evaluator import tables
from engine.animation.evaluator.expressions import evaluate
from engine.animation.evaluator.tables import NONE
from engine.animation.graph.expressions import Expressions, parse
from engine.animation.graph.program import Legend
from engine.animation.graph.values import Kind
from engine.core.arrays import Floats, Record
from engine.ecs.phases import TICK_SECONDS


def explain(crowd: Crowd, row: int, legend: Legend) -> str:
    return "\n".join(_Explanation(crowd, row, legend).tree(0, ""))


class _Explanation:
    def __init__(self, crowd: Crowd, row: int, legend: Legend) -> None:
        self.graph, self.legend = crowd.program.graph, legend
        self.parameters = copy.deepcopy(crowd.program.parameters)
        self.nodes, self.machines = crowd.states.nodes[row], crowd.states.machines[row]
        self.values: Floats = crowd.seen[row].copy()

    def tree(self, index: int, indent: str) -> Iterator[str]:
        node, state = self.graph.nodes[index], self.nodes[index]
        name = f"{self.legend.state_names[index]}: " if index in self.legend.state_names else ""
        yield f"{indent}{name}{self._heading(index)}, weight {state.weight:.2f}"
        for child in range(index + 1, node.end):
            is_shown = self.nodes[child].weight > 0 or (self.nodes[child].current and node.kind != tables.SPACE)
            if self.graph.nodes[child].parent == index and is_shown:
                yield from self.tree(child, indent + "  ")
        if node.kind == tables.MACHINE:
            machine = self.machines[node.machine]
            if machine.held_share > 0:
                yield f"{indent}  frozen pose, weight {state.weight * machine.held_share:.2f}"
            yield from (f"{indent}  {line}" for line in self._verdicts(node, machine, state.current))

    def _heading(self, index: int) -> str:
        node, state, label = self.graph.nodes[index], self.nodes[index], self.legend.labels[index]
        if node.kind == tables.CLIP:
            return f"{label} at {state.time % node.duration if node.loops else state.time:.2f} of {node.duration:.2f} s"
        if node.kind == tables.SPACE:
            axes = 2 if label.startswith(("lerp3", "blend2d")) else 1
            return f"{label} = " + ", ".join(f"{axis:.3g}" for axis in state.position[:axes])
        if node.kind == tables.MACHINE:
            machine = self.machines[node.machine]
            return f"state machine in {self.legend.state_names[machine.state]} for {machine.time:.2f} s"
        return label

    def _verdicts(self, node: Record, machine: Record, is_current: bool) -> Iterator[str]:
        span = range(*self.graph.machines[node.machine].transitions)
        fired = machine.entered_by if machine.judged != NONE and machine.time <= TICK_SECONDS else NONE
        self.values[tables.TIME], self.values[tables.FINISHED] = machine.judged_time, machine.judged_finished
        if machine.entered_by not in (NONE, fired):
            yield self._line(machine.entered_by, f"fired {machine.time:.2f} s ago")
        for index in span:
            source = self.graph.transitions[index].source
            if source == machine.judged:
                yield self._line(index, self._verdict(index, machine, fired))
        for index in span:
            if self.graph.transitions[index].source == machine.state != machine.judged:
                reason = "its state has just been entered" if is_current else "its machine is fading out"
                yield self._line(index, f"did not fire: it was not tried, as {reason}")

    def _verdict(self, index: int, machine: Record, fired: int) -> str:
        transition = self.legend.transitions[index]
        tree = parse(transition.condition)
        if not self._holds(tree):
            if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And):
                tree = next(part for part in tree.values if not self._holds(part))
            return f"did not fire: `{ast.unparse(tree)}` is false{self._inputs(tree)}"
        if machine.judged_progress < (transition.exit_time or 0):
            played = f"the clip has played {machine.judged_progress:.2f}"
            return f"did not fire: exit_time is {transition.exit_time:g}, and {played}"
        holds = f"`{transition.condition}` is true{self._inputs(tree)}"
        return f"fired: {holds}" if index == fired else f"did not fire: {holds}, but {self._route(fired)} comes first"

    def _holds(self, tree: ast.expr) -> bool:
        expressions = Expressions(self.parameters)
        span = expressions.condition(ast.unparse(tree))
        instructions = np.array(expressions.instructions, tables.INSTRUCTION)
        return bool(evaluate(instructions, *span, self.values, np.zeros(len(instructions))))

    def _inputs(self, tree: ast.expr) -> str:
        shown = {"time": f"{self.values[tables.TIME]:.4g}", "finished": _boolean(self.values[tables.FINISHED])}
        for name, declared in self.parameters.by_name.items():
            value = self.values[declared.slots]
            numbers = ", ".join(f"{number:.4g}" for number in value)
            shown[name] = {Kind.NUMBER: numbers, Kind.VECTOR: f"[{numbers}]"}.get(declared.kind, _boolean(value[0]))
        used = sorted((part for part in ast.walk(tree) if isinstance(part, ast.Name)), key=lambda part: part.col_offset)
        pairs = dict.fromkeys(f"{part.id} = {shown[part.id]}" for part in used if part.id in shown)
        return f" ({', '.join(pairs)})" if pairs else ""

    def _route(self, index: int) -> str:
        transition = self.graph.transitions[index]
        return f"{self.legend.state_names[transition.source]} -> {self.legend.state_names[transition.target]}"

    def _line(self, index: int, verdict: str) -> str:
        place = self.legend.transitions[index].where()
        return f"{self._route(index)} {verdict}" + (
            f", {Path(place.path).name}:{place.line}" if place and place.line else ""
        )


def _boolean(value: float) -> str:
    return "true" if value else "false"
