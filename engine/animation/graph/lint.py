"""Warnings about machines that load, but cannot do what they say."""

import ast

from engine.animation.graph.expressions import parse
from engine.animation.graph.schema import StateMachine, Transition
from engine.core.errors import warn

Routes = list[tuple[Transition, list[str]]]
"""Each transition, with the states that it leads out of."""


def lint_machine(machine: StateMachine, start: str, routes: Routes) -> None:
    reached = [start]
    for state in reached:
        reached += {t.to for t, sources in routes if state in sources and t.to not in reached}
    for state in machine.states:
        if state not in reached:
            hint = f"add a transition that leads to it from `{start}`"
            warn(f"the state `{state}` is unreachable", machine.where("states", state), hint)
    for index, (transition, sources) in enumerate(routes):
        shadows = [(earlier, theirs) for earlier, theirs in routes[:index] if _always_wins(earlier, transition)]
        if sources and set(sources) <= {source for _, theirs in shadows for source in theirs}:
            first = next(earlier for earlier, theirs in shadows if sources[0] in theirs)
            message = f"this transition to `{transition.to}` is shadowed: the one at {first.where()} always fires first"
            warn(message, transition.where(), "move this one above it, or narrow that one's condition")


def _always_wins(earlier: Transition, later: Transition) -> bool:
    is_no_later = (earlier.exit_time or 0) <= (later.exit_time or 0)
    return is_no_later and _implies(parse(later.condition), parse(earlier.condition))


def _implies(given: ast.expr, claim: ast.expr) -> bool:
    """Never wrongly true; false where it cannot tell."""
    if ast.dump(given) == ast.dump(claim) or ast.unparse(claim).lower() == "true":
        return True
    if isinstance(claim, ast.BoolOp) and isinstance(claim.op, ast.And):
        return all(_implies(given, part) for part in claim.values)
    if isinstance(given, ast.BoolOp):
        quantifier = any if isinstance(given.op, ast.And) else all
        if quantifier(_implies(part, claim) for part in given.values):
            return True
    if isinstance(claim, ast.BoolOp):
        return any(_implies(given, part) for part in claim.values)
    tight, loose = _bound(given), _bound(claim)
    return tight is not None and loose is not None and tight[0] == loose[0] and tight[1] >= loose[1]


def _bound(tree: ast.expr) -> tuple[tuple[str, int], tuple[float, bool]] | None:
    """For `subject > limit` and its kin: the subject and side, and how demanding the limit is."""
    match tree:
        case ast.Compare(
            subject, [ast.Gt() | ast.GtE() | ast.Lt() | ast.LtE() as op], [ast.Constant(int() | float() as limit)]
        ):
            side = 1 if isinstance(op, ast.Gt | ast.GtE) else -1
            return (ast.dump(subject), side), (limit * side, isinstance(op, ast.Gt | ast.Lt))
    return None
