"""`select`: a leaf whose clip and time each instance chooses.

It is a machine with a state for each clip and an inertial transition into each, which an index picks. So whatever a
clip node has, it has: events, windows, root motion and foot contacts.
"""

from engine.animation.evaluator import tables
from engine.animation.evaluator.tables import NONE
from engine.animation.graph import schema
from engine.animation.graph.builder import GraphBuilder, NodeContext
from engine.animation.graph.curves import NAMED_CURVES
from engine.animation.graph.layout import Row, extend
from engine.core.errors import DataError


def build_select(builder: GraphBuilder, node: schema.Select, index: int, context: NodeContext) -> Row:
    builder.symbols.labels[index] += f" {node.select}"
    for position, play in enumerate(node.of):
        if not isinstance(play, schema.ClipNode):
            raise DataError("`select` chooses among clips", node.where("of", position), "for other nodes, use `states`")
    as_child = {"is_final": True, "is_selected": node.start is not None}
    clips = [
        builder.add_node(play, context.child(index, position, **as_child)) for position, play in enumerate(node.of)
    ]
    jump = {
        "source": NONE,
        "fade": node.fade,
        "curve": builder.layout.add_curve(NAMED_CURVES["linear"]),
        "mode": tables.INERTIAL,
        **(builder.condition(node.when, node.where("when")) if node.when else {}),
    }
    rows = [jump | {"target": clip} for clip in clips]
    builder.symbols.transitions += [schema.Transition.model_construct(sources=(), to="", when=node.when)] * len(rows)
    memory = builder.layout.reserve_memory() if node.fade > 0 else NONE
    builder.layout.machines.append({"transitions": extend(builder.layout.transitions, rows), "memory": memory})
    return {
        "kind": tables.SELECT,
        "x": builder.number(node.select, node.where("select")),
        "y": builder.number(node.start or "0", node.where("start")),
        "machine": len(builder.layout.machines) - 1,
    }
