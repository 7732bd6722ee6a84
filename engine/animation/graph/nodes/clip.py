"""The leaves of a graph."""

from engine.animation.clips.library import Take
from engine.animation.evaluator import tables
from engine.animation.graph import schema
from engine.animation.graph.builder import GraphBuilder, NodeContext, join_group
from engine.animation.graph.layout import Row
from engine.animation.graph.scope import ClipScope
from engine.animation.graph.timing import ClipPlayer


def build_clip(builder: GraphBuilder, node: schema.ClipNode, index: int, context: NodeContext) -> Row:
    speed = builder.number(node.speed, node.where("speed"))
    constant = builder.expressions.constant_of(speed)
    loops = node.loop and constant != 0
    take = builder.symbols.takes[index] = take_of(node, context.scope, loops)
    builder.symbols.labels[index], builder.symbols.clip_nodes[index] = take.name, node
    is_free = (constant is not None and constant <= 0) or context.measured_speed == 0
    player = ClipPlayer(index, take, loops, is_free)
    join_group(context.in_step, builder.step_groups).append(player)
    join_group(context.blended, builder.blends).append(player)
    baked = take.bake(context.measured_speed is not None, context.reference)
    if not context.scope.has_failed(node.clip):
        builder.motion.add(
            index, node, take, take.added_travel.path(take.duration) if take.added_travel else baked.path, loops
        )
    return {
        "kind": tables.CLIP,
        "x": speed,
        "keys": builder.layout.add_keys(baked),
        "duration": take.duration,
        "loops": loops,
        "pace": context.measured_speed or 1.0,
    }


def take_of(node: schema.ClipNode, scope: ClipScope, loops: bool) -> Take:
    take = scope.find(node.clip, node.where("clip"))
    if node.travel and not scope.has_failed(node.clip):
        take = take.travelling(node.travel)
    return take.looped if loops else take
