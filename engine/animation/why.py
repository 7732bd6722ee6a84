"""A graph explains itself. Verdicts come from the evaluator's own kernel, run again on what the latest tick saw."""

import ast
import copy
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from engine.animation.crowd import Crowd
from engine.animation.evaluator import tables
from engine.animation.evaluator.expressions import evaluate
from engine.animation.evaluator.tables import NONE, children_of
from engine.animation.evaluator.triggers import IS_SET, LAPSED, OUTCOME, PENDING, WAITED
from engine.animation.evaluator.warping import NOT_BEGUN, TOO_FAR, WARP_METRES, WARP_STATUS, WARPING
from engine.animation.evaluator.windows import IS_OPEN, OPENED_BY
from engine.animation.graph.expressions import Expressions, parse
from engine.animation.graph.program import Symbols
from engine.animation.graph.values import Kind
from engine.core.arrays import Floats, Ints, Record


def explain(crowd: Crowd, row: int, symbols: Symbols) -> str:
    explanation, speed = _Explanation(crowd, row, symbols), crowd.data[row].playback_speed
    pace = [] if speed == 1 else [f"playback speed {speed:g}" + ("" if speed else ": time stands still")]
    return "\n".join([*pace, *explanation.tree(0, ""), *explanation.triggers()])


class _Explanation:
    def __init__(self, crowd: Crowd, row: int, symbols: Symbols) -> None:
        self.graph, self.symbols = crowd.program.graph, symbols
        self.crowd, self.row, self.matches = crowd, row, crowd.program.match_nodes
        self.parameters = copy.deepcopy(crowd.program.parameters)
        self.nodes, self.machines = crowd.states.nodes[row], crowd.states.machines[row]
        self.values: Floats = crowd.last_values[row].copy()
        self.latest: Floats = crowd.states.values[row]
        motion = crowd.program.root_motion
        self.movers = {int(mover.node): mover for mover in (motion.movers if motion else ())}

    def tree(self, index: int, indent: str) -> Iterator[str]:
        node, state = self.graph.nodes[index], self.nodes[index]
        name = f"{self.symbols.state_names[index]}: " if index in self.symbols.state_names else ""
        yield f"{indent}{name}{self._heading(index)}, weight {state.weight:.2f}"
        for child in children_of(self.graph.nodes, index):
            if self.nodes[child].weight > 0 or (self.nodes[child].current and node.kind != tables.SPACE):
                yield from self.tree(child, indent + "  ")
        if match := self.matches.get(index):
            yield from (f"{indent}  {line}" for line in match.explain(self.crowd, self.row))
        if node.kind == tables.CLIP:
            yield from (f"{indent}  {line}" for line in (*self._motion(index), *self._windows(index)))
        if node.kind == tables.MACHINE:
            machine = self.machines[node.machine]
            if machine.held_share > 0:
                yield f"{indent}  frozen pose, weight {state.weight * machine.held_share:.2f}"
            yield from (f"{indent}  {line}" for line in self._verdicts(machine, state.current))

    def triggers(self) -> Iterator[str]:
        """What has become of each waiting trigger since it was last set."""
        for trigger in self.parameters.triggers(waiting=True):
            own, subject = self.latest[trigger.slots.start :], f"trigger {trigger.name}"
            if own[IS_SET]:
                yield f"{subject} is waiting, for {trigger.wait - own[WAITED]:.2f} s more"
            elif own[OUTCOME] == LAPSED:
                yield f"{subject} lapsed: no transition took it in {trigger.wait:g} s"
            elif own[OUTCOME] != PENDING:
                yield f"{subject} was taken by {self._route(int(own[OUTCOME]) - 1)} after {own[WAITED]:.2f} s"

    def _motion(self, index: int) -> Iterator[str]:
        if (mover := self.movers.get(index)) is None:
            return
        written, added = self.symbols.clip_nodes[index], self.symbols.takes[index].added_travel
        if added:
            by = ", ".join(f"{metres:g}" for metres in added.by)
            yield f"travels [{by}] from {added.during[0]:.2f} to {added.during[1]:.2f} s"
        else:
            yield "moves the entity by its root motion"
        if steer := written.steer:
            towards = f"to {steer.target}" if steer.target else "by its character"
            rate = max(self._evaluate(tree := parse(steer.rate)), 0)
            yield f"steered {towards}, at up to {rate:g} degrees a second{self._inputs(tree)}"
        if warp := written.warp:
            own, (start, end), most = self.latest[mover.warp_slot :], mover.warp_during, mover.warp_within
            yield {
                NOT_BEGUN: f"warp to {warp.target} begins at {start:.2f} s",
                WARPING: f"warped to {warp.target} by {own[WARP_METRES]:.2f} m, to land at {end:.2f} s",
                TOO_FAR: f"not warped: {warp.target} was {own[WARP_METRES]:.2f} m away, and `within` is {most:g}",
            }.get(own[WARP_STATUS], f"not warped: there was no {warp.target}")

    def _windows(self, index: int) -> Iterator[str]:
        for name, stretches in self.symbols.takes[index].windows.items():
            own = self.latest[self.parameters.windows[name] :]
            times = ", ".join(f"{start:.2f} to {end:.2f} s" for start, end in stretches)
            if not self.nodes[index].current:
                status = "is closed, as its state has been left"
            elif own[IS_OPEN]:
                status = "is open" if own[OPENED_BY] == index else "is held open by another clip"
            else:
                status = "is closed"
            yield f"window {name} ({times}) {status}"

    def _heading(self, index: int) -> str:
        node, state, label = self.graph.nodes[index], self.nodes[index], self.symbols.labels[index]
        if match := self.matches.get(index - 1):
            return match.playing(self.crowd, self.row)
        if node.kind == tables.CLIP:
            label += ", mirrored," if self.symbols.takes[index].is_mirrored else ""
            return f"{label} at {state.time % node.duration if node.loops else state.time:.2f} of {node.duration:.2f} s"
        if node.kind == tables.SPACE:
            axes = 2 if label.startswith(("lerp3", "blend2d")) else 1
            return f"{label} = " + ", ".join(f"{round(float(axis), 6) + 0.0:.3g}" for axis in state.position[:axes])
        if node.kind == tables.MACHINE:
            machine = self.machines[node.machine]
            return f"state machine in {self.symbols.state_names[machine.state]} for {machine.time:.2f} s"
        if node.kind == tables.SELECT and index not in self.matches:
            machine = self.machines[node.machine]
            chosen = list(children_of(self.graph.nodes, index)).index(machine.state)
            return f"{label} = {chosen}, from {machine.start_time:.2f} s, for {machine.time:.2f} s"
        return label

    def _verdicts(self, machine: Record, is_current: bool) -> Iterator[str]:
        fired = machine.entered_by if machine.fired else NONE
        self.values[tables.TIME], self.values[tables.FINISHED] = machine.judged_time, machine.judged_finished
        if machine.entered_by not in (NONE, fired):
            yield self._line(machine.entered_by, f"fired {machine.time:.2f} s ago")
        for index in self._exits(machine.judged) if machine.judged != NONE else ():
            yield self._line(index, self._verdict(index, machine, fired))
        for index in self._exits(machine.state) if machine.state != machine.judged else ():
            reason = "its state has just been entered" if is_current else "its machine is fading out"
            yield self._line(index, f"did not fire: it was not tried, as {reason}")

    def _exits(self, state: int) -> Ints:
        return self.graph.indices[slice(*self.graph.nodes[state].exits)]

    def _verdict(self, index: int, machine: Record, fired: int) -> str:
        transition = self.symbols.transitions[index]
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
        return bool(self._evaluate(tree, is_condition=True))

    def _evaluate(self, tree: ast.expr, is_condition: bool = False) -> float:
        expressions = Expressions(self.parameters)
        span = (expressions.condition if is_condition else expressions.number)(ast.unparse(tree))
        instructions = np.array(expressions.instructions, tables.INSTRUCTION)
        return evaluate(instructions, *span, self.values, np.zeros(len(instructions)))

    def _inputs(self, tree: ast.expr) -> str:
        used = sorted((part for part in ast.walk(tree) if isinstance(part, ast.Name)), key=lambda part: part.col_offset)
        pairs = dict.fromkeys(f"{part.id} = {shown}" for part in used if (shown := self._shown(part.id)))
        return f" ({', '.join(pairs)})" if pairs else ""

    def _shown(self, name: str) -> str | None:
        if name in self.parameters.windows:
            return "open" if self.values[self.parameters.windows[name] + IS_OPEN] else "closed"
        if not (declared := self.parameters.by_name.get(name)):
            return {"time": f"{self.values[tables.TIME]:.4g}", "finished": _boolean(self.values[tables.FINISHED])}.get(
                name
            )
        value = self.values[declared.slots]
        numbers = ", ".join(f"{number:.4g}" for number in value)
        return {Kind.NUMBER: numbers, Kind.VECTOR: f"[{numbers}]"}.get(declared.kind, _boolean(value[0]))

    def _route(self, index: int) -> str:
        transition = self.graph.transitions[index]
        if transition.source == NONE:
            return f"a jump to {self.symbols.labels[transition.target]}"
        return f"{self.symbols.state_names[transition.source]} -> {self.symbols.state_names[transition.target]}"

    def _line(self, index: int, verdict: str) -> str:
        place = self.symbols.transitions[index].where()
        return f"{self._route(index)} {verdict}" + (
            f", {Path(place.path).name}:{place.line}" if place and place.line else ""
        )


def _boolean(value: float) -> str:
    return "true" if value else "false"
