"""A `match` node in the evaluator's tables: a `select` between its takes, as one long clip, and its `idle`."""

import numpy as np

from engine.animation.clips.library import Take
from engine.animation.evaluator.tables import CLIP, INERTIAL, NONE, SELECT
from engine.animation.gait.feet import find_feet
from engine.animation.graph.builder import GraphBuilder, NodeContext
from engine.animation.graph.curves import NAMED_CURVES
from engine.animation.graph.expressions import Span
from engine.animation.graph.layout import Row, extend
from engine.animation.graph.schema import Match, Transition
from engine.animation.graph.timing import ClipPlayer, plan_clocks
from engine.animation.matching import tables
from engine.animation.matching.database import Database, load_database
from engine.animation.matching.knees import forward_legs
from engine.animation.matching.matching import Matching, MatchNode
from engine.animation.matching.tables import Matcher
from engine.assets.clip import Clip
from engine.core.errors import DataError, located


def add_match(builder: GraphBuilder, node: Match, index: int, context: NodeContext) -> Row:
    if context.reference:
        raise DataError("`match` cannot be additive", node.where("match"), "put it under the layer that adds")
    layout, slot = builder.layout, builder.parameters.reserve(f"match {index}", tables.SLOTS)
    conditions = [builder.expressions.condition(text, node.where("tags", tag)) for tag, text in node.tags.items()]
    with located(node.where("match")):
        database = load_database(node.match, builder.rig, list(node.tags), vars(node.weights))
    builder.symbols.labels[index] += f" among {len(database.takes)} takes"
    children = [_add_takes(builder, database, index, builder.expressions.slot(slot + tables.RATE))]
    if node.idle:
        children.append(builder.add_node(node.idle, context.child(index, 1)))
        builder.parameters.defaults[slot + tables.CHOICE] = tables.IDLE

    jump = {
        "source": NONE,
        "condition": builder.expressions.slot(slot + tables.JUMP),
        "fade": node.fade,
        "curve": layout.add_curve(NAMED_CURVES["linear"]),
        "mode": INERTIAL,
    }
    builder.symbols.transitions += [Transition.model_construct(sources=(), to="")] * len(children)
    transitions = extend(layout.transitions, [jump | {"target": child} for child in children])
    layout.machines.append({"transitions": transitions, "memory": layout.reserve_memory() if node.fade else NONE})

    spans, feet = np.array(conditions, np.int64).reshape(-1, 2), np.array(find_feet(builder.rig), np.int64)
    matcher = Matcher(index, layout.nodes[index + 1]["clock"], slot, bool(node.idle), float(node.interval), spans, feet)
    builder.matching = builder.matching or Matching(forward_legs(builder.rig))
    builder.matching.nodes[index] = MatchNode(node, database, matcher)
    return {
        "kind": SELECT,
        "x": builder.expressions.slot(slot + tables.CHOICE),
        "y": builder.expressions.slot(slot + tables.START),
        "machine": len(layout.machines) - 1,
    }


def _add_takes(builder: GraphBuilder, database: Database, parent: int, rate: Span) -> int:
    layout, index, duration = builder.layout, parent + 1, float(database.clip.times[-1])
    row = {"kind": CLIP, "parent": parent, "end": index + 1, "is_selected": True, "x": rate, "duration": duration}
    layout.nodes.append(row | {"keys": layout.add_keys(database.clip), "loops": False})
    take = Take("takes", builder.rig, Clip("takes", duration, ()), "root_motion", footwork=database.footwork)
    builder.symbols.takes[index] = take
    builder.symbols.labels.append(take.name)
    layout.add_clock(*plan_clocks([ClipPlayer(index, take, loops=False, is_free=False)], matches_phase=False))
    return index
