"""`match`, whose work is in `animation/matching/`."""

from engine.animation.graph import schema
from engine.animation.graph.builder import GraphBuilder, NodeContext
from engine.animation.graph.layout import Row


def build_match(builder: GraphBuilder, node: schema.Match, index: int, context: NodeContext) -> Row:
    from engine.animation.matching.building import add_match  # only for graphs that have one

    return add_match(builder, node, index, context)
