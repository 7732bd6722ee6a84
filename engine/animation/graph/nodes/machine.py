"""State machines and their transitions."""

from collections import defaultdict

from engine.animation.evaluator import tables
from engine.animation.evaluator.tables import NONE
from engine.animation.graph import schema
from engine.animation.graph.draft import MAX_TRANSITIONS, Draft, Place, TooLargeError
from engine.animation.graph.layout import Row, extend
from engine.animation.graph.lint import Routes, lint_machine
from engine.core.errors import DataError, Location, unknown

_MODES = {"smooth": tables.SMOOTH, "frozen": tables.FROZEN, "inertial": tables.INERTIAL}


def build_machine(draft: Draft, node: schema.StateMachine, index: int, place: Place) -> Row:
    draft.machine_order[index] = place.written_order
    states = {name: draft.add_node(play, place.child(index, at)) for at, (name, play) in enumerate(node.states.items())}
    start = node.start or next(iter(states))
    faults = len(draft.problems.found)
    with draft.problems.collect():
        check_state(start, states, node.where("start"))
    routes, rows = _routes(draft, node, states)
    if len(draft.problems.found) == faults:
        lint_machine(node, start, routes)
    left = {name for transition, _ in routes for name in transition.sources}
    first_row, exits = len(draft.layout.transitions), defaultdict(list)
    for number, row in enumerate(rows, first_row):
        exits[row["source"]].append(number)
    for name, state in states.items():
        draft.legend.state_names[state] = name
        below = draft.layout.nodes[state : draft.layout.nodes[state]["end"]]
        draft.layout.nodes[state] |= {
            "resumes": all(row.get("kind", tables.CLIP) < tables.MACHINE and row.get("loops", True) for row in below),
            "is_final": name not in left,
            "exits": draft.layout.add_indices(exits[state]),
        }
    remembers = any(row["fade"] > 0 and _may_capture(draft, row) for row in rows)
    memory = draft.layout.reserve_memory() if remembers else NONE
    draft.layout.machines.append({"transitions": extend(draft.layout.transitions, rows), "memory": memory})
    return {"kind": tables.MACHINE, "lead": states.get(start, NONE), "machine": len(draft.layout.machines) - 1}


def _may_capture(draft: Draft, transition: Row) -> bool:
    restarts = transition["source"] == transition["target"] or not draft.layout.nodes[transition["target"]]["resumes"]
    return bool(restarts or transition["mode"] != tables.SMOOTH)


def _routes(draft: Draft, node: schema.StateMachine, states: dict[str, int]) -> tuple[Routes, list[Row]]:
    routes: Routes = []
    rows: list[Row] = []
    for transition in node.transitions:
        with draft.problems.collect():
            sources = sources_of(transition, states)
            row = {
                **draft.condition(transition.condition, transition.where("when")),
                "target": states[check_state(transition.to, states, transition.where("to"))],
                "exit_time": transition.exit_time or 0.0,
                "fade": transition.fade,
                "curve": draft.layout.add_curve(transition.curve),
                "mode": _MODES[transition.mode],
                "sync": transition.sync,
            }
            routes.append((transition, sources))
            rows += [row | {"source": states[source]} for source in sources]
            draft.legend.transitions += [transition] * len(sources)
        if len(draft.legend.transitions) > MAX_TRANSITIONS:
            raise TooLargeError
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
