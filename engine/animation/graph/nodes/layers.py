"""`layers`, and `add`, which is two of them."""

from collections.abc import Sequence
from dataclasses import replace

from engine.animation.evaluator import tables
from engine.animation.graph import schema
from engine.animation.graph.draft import Draft, Place
from engine.animation.graph.layout import Row
from engine.animation.graph.masks import joint_weights, pose_mask
from engine.core.errors import Location


def build_layers(draft: Draft, node: schema.Layers, index: int, place: Place) -> Row:
    return _stack(draft, [(layer, layer.where("weight")) for layer in node.layers], index, place)


def build_additive(draft: Draft, node: schema.Additive, index: int, place: Place) -> Row:
    extra = schema.Layer(play=node.of[1], weight=node.add, additive=True, reference=node.reference)
    return _stack(draft, [(schema.Layer(play=node.of[0]), None), (extra, node.where("add"))], index, place)


def _stack(draft: Draft, layers: Sequence[tuple[schema.Layer, Location | None]], index: int, place: Place) -> Row:
    first = layers[0][0]
    needs_base = first.additive or first.mask is not None or first.weight != "1.0"
    under = tables.NONE
    if needs_base:
        base = place.child(index, -1, amount=draft.expressions.number("1"), root_share=1.0, under=under)
        under = draft.add_node(None, base)
    children = []
    for position, (layer, weight_at) in enumerate(layers):
        row = {
            "join": tables.ADD if layer.additive else tables.OVERRIDE,
            "amount": draft.number(layer.weight, weight_at),
            "under": under,
        }
        reference = place.reference
        with draft.problems.collect(layer.where("mask")):
            row |= _mask(draft, layer)
            reference = place.scope.reference(layer.reference) if layer.additive else reference
        child = replace(place.child(index, position, **row), reference=reference)
        if position == 0 and not needs_base:  # the base keeps time with any blend that it stands in
            child = replace(
                child,
                in_step=place.in_step,
                blended=place.blended,
                as_child=row | {"is_synced": place.in_step is not None},
            )
        children.append(under := draft.add_node(layer.play, child))
    return {"kind": tables.LAYERS, "lead": children[0]}


def _mask(draft: Draft, layer: schema.Layer) -> Row:
    if layer.mask is None:
        return {"root_share": float(not layer.additive)}
    named = {draft.rig.joint(name, layer.where("mask", name)): weight for name, weight in layer.mask.items()}
    weights = joint_weights(draft.rig, named, layer.feather)
    draft.layout.masks.append(pose_mask(draft.rig, weights))
    on_root = weights[draft.rig.roles["hips"]] if "hips" in draft.rig.roles else weights.mean() > 0.9
    return {"mask": len(draft.layout.masks) - 1, "root_share": float(on_root) * (not layer.additive)}
