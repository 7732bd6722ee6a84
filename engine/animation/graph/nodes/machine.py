"""State machines and their transitions."""

from collections import defaultdict

from engine.animation.evaluator import tables
from engine.animation.evaluator.tables import NONE
from engine.animation.graph import schema
from engine.animation.graph.builder import MAX_TRANSITIONS, GraphBuilder, NodeContext, TooLargeError
from engine.animation.graph.layout import Row, extend
from engine.animation.graph.lint import Routes, lint_machine
from engine.core.errors import DataError, Location, unknown

_MODES = {"smooth": tables.SMOOTH, "frozen": tables.FROZEN, "inertial": tables.INERTIAL}


def build_machine(builder: GraphBuilder, node: schema.StateMachine, index: int, context: NodeContext) -> Row:
    builder.machine_order[index] = context.written_order
    states = {
        name: builder.add_node(play, context.child(index, at)) for at, (name, play) in enumerate(node.states.items())
    }
    start = node.start or next(iter(states))
    faults = len(builder.problems.found)
    with builder.problems.collect():
        check_state(start, states, node.where("start"))
    routes, rows = _routes(builder, node, states)
    if len(builder.problems.found) == faults:
        lint_machine(node, start, routes)
    left = {name for transition, _ in routes for name in transition.sources}
    first_row, exits = len(builder.layout.transitions), defaultdict(list)
    for number, row in enumerate(rows, first_row):
        exits[row["source"]].append(number)
    for name, state in states.items():
        builder.symbols.state_names[state] = name
        below = builder.layout.nodes[state : builder.layout.nodes[state]["end"]]
        builder.layout.nodes[state] |= {
            "resumes": all(row.get("kind", tables.CLIP) < tables.MACHINE and row.get("loops", True) for row in below),
            "is_final": name not in left,
            "exits": builder.layout.add_indices(exits[state]),
        }
    remembers = any(row["fade"] > 0 and _may_capture(builder, row) for row in rows)
    memory = builder.layout.reserve_memory() if remembers else NONE
    builder.layout.machines.append({"transitions": extend(builder.layout.transitions, rows), "memory": memory})
    return {"kind": tables.MACHINE, "lead": states.get(start, NONE), "machine": len(builder.layout.machines) - 1}


def _may_capture(builder: GraphBuilder, transition: Row) -> bool:
    restarts = transition["source"] == transition["target"] or not builder.layout.nodes[transition["target"]]["resumes"]
    return bool(restarts or transition["mode"] != tables.SMOOTH)


def _routes(builder: GraphBuilder, node: schema.StateMachine, states: dict[str, int]) -> tuple[Routes, list[Row]]:
    routes: Routes = []
    rows: list[Row] = []
    for transition in node.transitions:
        with builder.problems.collect():
            sources = sources_of(transition, states)
            row = {
                **builder.condition(transition.condition, transition.where("when")),
                "target": states[check_state(transition.to, states, transition.where("to"))],
                "exit_time": transition.exit_time or 0.0,
                "fade": transition.fade,
                "curve": builder.layout.add_curve(transition.curve),
                "mode": _MODES[transition.mode],
                "sync": transition.sync,
            }
            routes.append((transition, sources))
            rows += [row | {"source": states[source]} for source in sources]
            builder.symbols.transitions += [transition] * len(sources)
        if len(builder.symbols.transitions) > MAX_TRANSITIONS:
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
