"""Warnings about machines that load, but cannot do what they say."""

import ast
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cache

from engine.animation.graph.expressions import parse
from engine.animation.graph.schema import StateMachine, Transition
from engine.core.errors import warn

MAX_COMPARED = 16
"""A transition is compared with so many earlier ones for each of its terms, which keeps the check linear."""

Routes = list[tuple[Transition, list[str]]]
"""Each transition, with the states that it leads out of."""


@dataclass(frozen=True, eq=False)
class _Condition:
    text: str
    """Normalised."""
    is_and: bool = False
    parts: tuple["_Condition", ...] = ()
    """Of an `and` or an `or`."""
    subject: Hashable = None
    """What a term tests. Only a term with the same subject can imply it."""
    demand: tuple[float, bool] = (0.0, False)
    """For `subject > limit` and its kin: the higher, the harder to meet."""

    def subjects(self) -> Iterator[Hashable]:
        yield self.subject
        for part in self.parts:
            yield from part.subjects()


_Index = defaultdict[Hashable, list[int]]
"""One state's transitions so far, each under subjects of which any condition that implies it must have one."""


def lint_machine(machine: StateMachine, start: str, routes: Routes) -> None:
    reached = _reachable(start, routes)
    for state in machine.states:
        if state not in reached:
            hint = f"add a transition that leads to it from `{start}`"
            warn(f"the state `{state}` is unreachable", machine.where("states", state), hint)
    for transition, first in _shadowed(routes):
        message = f"this transition to `{transition.to}` is shadowed: the one at {first.where()} always fires first"
        warn(message, transition.where(), "move this one above it, or narrow that one's condition")


def _reachable(start: str, routes: Routes) -> set[str]:
    targets = defaultdict(set)
    for transition, sources in routes:
        for source in sources:
            targets[source].add(transition.to)
    reached, frontier = {start}, [start]
    while frontier:
        frontier += (found := targets[frontier.pop()] - reached)
        reached |= found
    return reached


def _shadowed(routes: Routes) -> Iterator[tuple[Transition, Transition]]:
    """Each transition that can fire from none of its states, with one that always beats it."""
    read, implies = cache(lambda text: _read(parse(text))), cache(_implies)
    conditions = [read(transition.condition) for transition, _ in routes]
    exit_times = [transition.exit_time or 0 for transition, _ in routes]
    indices: defaultdict[str, _Index] = defaultdict(lambda: defaultdict(list))

    def winner(later: int, index: _Index) -> int | None:
        subjects = {"true", *conditions[later].subjects()}
        rivals = sorted({earlier for subject in subjects for earlier in index.get(subject, ())})
        in_time = (earlier for earlier in rivals if exit_times[earlier] <= exit_times[later])
        return next((earlier for earlier in in_time if implies(conditions[later], conditions[earlier])), None)

    for number, (transition, sources) in enumerate(routes):
        first = winner(number, indices[sources[0]]) if sources else None
        if first is not None and all(winner(number, indices[source]) is not None for source in sources[1:]):
            yield transition, routes[first][0]
        for index in (indices[source] for source in sources):
            for subject in {conditions[number].subject, *_needed(conditions[number], index)}:
                if len(index[subject]) < MAX_COMPARED:
                    index[subject].append(number)


def _needed(claim: _Condition, index: _Index) -> list[Hashable]:
    """Of an `and`, any one part will do, so the rarest is taken."""
    options = [_needed(part, index) for part in claim.parts] or [[claim.subject]]
    if claim.is_and:
        return min(options, key=lambda subjects: sum(len(index.get(subject, ())) for subject in subjects))
    return [subject for subjects in options for subject in subjects]


def _read(tree: ast.expr) -> _Condition:
    text = ast.unparse(tree)
    text = "true" if text.lower() == "true" else text
    match tree:
        case ast.BoolOp(op, parts):
            return _Condition(text, isinstance(op, ast.And), tuple(map(_read, parts)), text)
        case ast.Compare(
            subject, [ast.Gt() | ast.GtE() | ast.Lt() | ast.LtE() as op], [ast.Constant(int() | float() as limit)]
        ):
            side = 1 if isinstance(op, ast.Gt | ast.GtE) else -1
            demand = limit * side, isinstance(op, ast.Gt | ast.Lt)
            return _Condition(text, subject=(ast.unparse(subject), side), demand=demand)
    return _Condition(text, subject=text)


def _implies(given: _Condition, claim: _Condition) -> bool:
    """Never wrongly true; false where it cannot tell."""
    if claim.text in (given.text, "true"):
        return True
    if claim.is_and:
        return all(_implies(given, part) for part in claim.parts)
    if given.parts and (any if given.is_and else all)(_implies(part, claim) for part in given.parts):
        return True
    if claim.parts:
        return any(_implies(given, part) for part in claim.parts)
    return given.subject == claim.subject and given.demand >= claim.demand
