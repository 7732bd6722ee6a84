"""The leaves of a graph."""

from engine.animation.clips.library import Take
from engine.animation.evaluator import tables
from engine.animation.graph import schema
from engine.animation.graph.draft import Draft, Place, join_group
from engine.animation.graph.layout import Row
from engine.animation.graph.scope import ClipScope
from engine.animation.graph.timing import ClipPlayer


def build_clip(draft: Draft, node: schema.ClipNode, index: int, place: Place) -> Row:
    speed = draft.number(node.speed, node.where("speed"))
    constant = draft.expressions.constant_of(speed)
    loops = node.loop and constant != 0
    take = draft.legend.takes[index] = take_of(node, place.scope, loops)
    draft.legend.labels[index], draft.legend.clip_nodes[index] = take.name, node
    is_free = (constant is not None and constant <= 0) or place.measured_speed == 0
    player = ClipPlayer(index, take, loops, is_free)
    join_group(place.in_step, draft.step_groups).append(player)
    join_group(place.blended, draft.blends).append(player)
    baked = take.bake(place.measured_speed is not None, place.reference)
    if not place.scope.has_failed(node.clip):
        draft.motion.add(
            index, node, take, take.added_travel.path(take.duration) if take.added_travel else baked.path, loops
        )
    return {
        "kind": tables.CLIP,
        "x": speed,
        "keys": draft.layout.add_keys(baked),
        "duration": take.duration,
        "loops": loops,
        "pace": place.measured_speed or 1.0,
    }


def take_of(node: schema.ClipNode, scope: ClipScope, loops: bool) -> Take:
    take = scope.find(node.clip, node.where("clip"))
    if node.travel and not scope.has_failed(node.clip):
        take = take.travelling(node.travel)
    return take.looped if loops else take
