"""A graph's YAML, checked against a rig and turned into the evaluator's tables."""

import itertools

from engine.animation.graph import schema
from engine.animation.graph.builder import (
    MAX_DEPTH,
    MAX_NODES,
    MAX_TRANSITIONS,
    GraphBuilder,
    NodeBuilder,
    NodeContext,
    TooLargeError,
)
from engine.animation.graph.layout import window_tables
from engine.animation.graph.nodes.blend import build_blend
from engine.animation.graph.nodes.clip import build_clip
from engine.animation.graph.nodes.layers import build_additive, build_layers
from engine.animation.graph.nodes.machine import build_machine
from engine.animation.graph.nodes.match import build_match
from engine.animation.graph.nodes.select import build_select
from engine.animation.graph.parameters import Parameters
from engine.animation.graph.program import Program
from engine.animation.graph.timing import plan_clocks, plan_tracks
from engine.animation.ik.schema import FeetConfig
from engine.animation.modifiers.step import compile_steps
from engine.assets.rig import Rig
from engine.core.errors import DataError, warn

_BUILDERS: dict[type[schema.Node], NodeBuilder] = {
    schema.ClipNode: build_clip,
    schema.Select: build_select,
    schema.Match: build_match,
    schema.Lerp: build_blend,
    schema.Lerp3: build_blend,
    schema.Blend1D: build_blend,
    schema.Blend2D: build_blend,
    schema.Additive: build_additive,
    schema.Layers: build_layers,
    schema.StateMachine: build_machine,
}


def compile_graph(config: schema.GraphConfig, rig: Rig, size: float = 1.0) -> Program:
    """For entities whose scale gives the same `Program.topology` as `size`.

    Raises one `DataError` with every problem that was found.
    """
    try:
        return _compile(GraphBuilder(rig, size, _BUILDERS), config)
    except TooLargeError:
        limits = f"{MAX_NODES:,} nodes, {MAX_DEPTH} levels and {MAX_TRANSITIONS:,} transitions"
        raise DataError(f"this graph is past the limit of {limits}", config.where()) from None


def _compile(builder: GraphBuilder, config: schema.GraphConfig) -> Program:
    scope = builder.open(config, None)
    builder.add_node(config.root, NodeContext(scope))
    builder.problems.raise_if_any()
    if builder.matching and not any(isinstance(solver, FeetConfig) for solver in builder.solvers):
        builder.solvers.insert(0, FeetConfig.parse({"feet": "auto"}))  # or they would slip as the body is drawn in
    ik = compile_steps(builder.solvers, builder.rig, builder.expressions, builder.symbols.takes)
    matches_phase = any(transition.sync for transition in builder.symbols.transitions)
    for clock in itertools.chain(*(plan_clocks(players, matches_phase) for players in builder.step_groups)):
        builder.layout.add_clock(clock)
    for track in itertools.chain(*map(plan_tracks, builder.blends)):
        builder.layout.add_track(track)
    _warn_of_unused(builder.parameters)
    builder.symbols.machines = sorted(builder.machine_order, key=builder.machine_order.__getitem__)
    graph, packing = builder.layout.graph(builder.expressions), builder.layout.packing()
    return Program(
        graph,
        builder.layout.pose_tables(packing),
        packing,
        builder.layout.added_nodes(),
        builder.parameters,
        builder.symbols,
        ik,
        builder.layout.event_names,
        builder.layout.depth(),
        builder.layout.memory_slots,
        builder.sized_spaces,
        window_tables(builder.parameters.windows, builder.blends),
        builder.motion.tables(graph),
        [(name, location) for name, (_, _, location) in builder.motion.targets.items()],
        builder.matching,
    )


def _warn_of_unused(parameters: Parameters) -> None:
    for name, declared in parameters.by_name.items():
        if name not in parameters.used:
            hint = "use it in a weight or a condition, or remove it"
            warn(f"the parameter `{name}` is unused", declared.location, hint)
