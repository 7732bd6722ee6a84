"""The leaves of a graph."""

from engine.animation.evaluator import tables
from engine.animation.graph import schema
from engine.animation.graph.draft import Draft, Place, join_group
from engine.animation.graph.layout import Row
from engine.animation.graph.timing import ClipPlayer


def build_clip(draft: Draft, node: schema.ClipNode, index: int, place: Place) -> Row:
    speed = draft.number(node.speed, node.where("speed"))
    take = draft.legend.takes[index] = place.scope.find(node.clip, node.where("clip"))
    draft.legend.labels[index] = take.name
    constant = draft.expressions.constant_of(speed)
    is_free = (constant is not None and constant <= 0) or place.measured_speed == 0
    player = ClipPlayer(index, take, loops=node.loop and constant != 0, is_free=is_free)
    join_group(place.in_step, draft.step_groups).append(player)
    join_group(place.blended, draft.blends).append(player)
    return {
        "kind": tables.CLIP,
        "x": speed,
        "keys": draft.layout.add_keys(take.bake(place.measured_speed is not None, place.reference)),
        "duration": take.duration,
        "loops": player.loops,
        "has_root_motion": take.travel == "root_motion",
        "pace": place.measured_speed or 1.0,
    }
