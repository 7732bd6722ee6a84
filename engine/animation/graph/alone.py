"""What can be said of a graph with no model: all but the names of its joints and of the model's own clips."""

from engine.animation.graph import schema
from engine.animation.graph.builder import MAX_NODES
from engine.animation.graph.expressions import Expressions
from engine.animation.graph.lint import Routes, lint_machine
from engine.animation.graph.nodes.machine import check_state, sources_of
from engine.animation.graph.parameters import Parameters
from engine.assets.rig import load_rig
from engine.config.schema import Config
from engine.config.values import listed
from engine.core.errors import DataError, Problems

_NUMBER_KEYS = ("speed", "weight", "add", "lerp", "lerp3", "blend1d", "blend2d", "select", "rate")


def check_alone(graph: schema.GraphConfig) -> None:
    """Raises one `DataError` with every problem that was found."""
    problems, parameters, parts = Problems(), Parameters(), _parts_of(graph)
    for part in parts:
        if isinstance(part, schema.GraphConfig):
            _check_declarations(part, parameters, problems)
    expressions = Expressions(parameters)
    for part in parts:
        for key in _NUMBER_KEYS:
            for axis, text in enumerate(listed(getattr(part, key, ()))):
                with problems.collect():
                    expressions.number(text, part.where(key, axis))
        if isinstance(part, schema.StateMachine):
            _check_machine(part, expressions, problems)
        if isinstance(part, schema.Select):
            with problems.collect():
                expressions.number(part.start or "0", part.where("start"))
                expressions.condition(part.when or "true", part.where("when"))
        if isinstance(part, schema.Match):
            _check_match(part, expressions, problems)
    problems.raise_if_any()


def _parts_of(graph: schema.GraphConfig) -> list[Config]:
    """Outermost first. A file that is used twice is one object, and is listed once."""
    parts: list[Config] = [graph]
    seen = {id(graph)}
    for part in parts:
        for value in vars(part).values():
            for item in value.values() if isinstance(value, dict) else listed(value):
                if isinstance(item, Config) and id(item) not in seen:
                    seen.add(id(item))
                    parts.append(item)
    if sum(isinstance(part, schema.Node) and not isinstance(part, schema.SubGraph) for part in parts) > MAX_NODES:
        raise DataError(f"this graph is past the limit of {MAX_NODES:,} nodes", graph.where())
    return parts


def _check_declarations(graph: schema.GraphConfig, parameters: Parameters, problems: Problems) -> None:
    parameters.declare_all(graph, problems)
    for name, clip in graph.clips.items():
        with problems.collect(graph.where("clips", name)):
            if clip.file and (len((model := load_rig(clip.file).model).clips) != 1 or clip.clip):
                model.find_clip(clip.clip or name, clip.where("clip"))


def _check_match(node: schema.Match, expressions: Expressions, problems: Problems) -> None:
    from engine.animation.matching.database import check_takes

    for tag, text in node.tags.items():
        with problems.collect():
            expressions.condition(text, node.where("tags", tag))
    with problems.collect(node.where("match")):
        check_takes(node.match)


def _check_machine(machine: schema.StateMachine, expressions: Expressions, problems: Problems) -> None:
    states, faults = dict.fromkeys(machine.states, 0), len(problems.found)
    start = machine.start or next(iter(states))
    routes: Routes = []
    with problems.collect():
        check_state(start, states, machine.where("start"))
    for transition in machine.transitions:
        with problems.collect():
            routes.append((transition, sources_of(transition, states)))
        with problems.collect():
            expressions.condition(transition.condition, transition.where("when"))
        with problems.collect():
            check_state(transition.to, states, transition.where("to"))
    if len(problems.found) == faults:
        lint_machine(machine, start, routes)
