"""`layers`, and `add`, which is two of them."""

from collections.abc import Sequence
from dataclasses import replace

from engine.animation.evaluator import tables
from engine.animation.graph import schema
from engine.animation.graph.builder import GraphBuilder, NodeContext
from engine.animation.graph.layout import Row
from engine.animation.graph.masks import joint_weights, pose_mask
from engine.core.errors import Location


def build_layers(builder: GraphBuilder, node: schema.Layers, index: int, context: NodeContext) -> Row:
    return _stack(builder, [(layer, layer.where("weight")) for layer in node.layers], index, context)


def build_additive(builder: GraphBuilder, node: schema.Additive, index: int, context: NodeContext) -> Row:
    extra = schema.Layer(play=node.of[1], weight=node.add, additive=True, reference=node.reference)
    return _stack(builder, [(schema.Layer(play=node.of[0]), None), (extra, node.where("add"))], index, context)


def _stack(
    builder: GraphBuilder, layers: Sequence[tuple[schema.Layer, Location | None]], index: int, context: NodeContext
) -> Row:
    first = layers[0][0]
    needs_base = first.additive or first.mask is not None or first.weight != "1.0"
    under = tables.NONE
    if needs_base:
        base = context.child(index, -1, amount=builder.expressions.number("1"), root_share=1.0, under=under)
        under = builder.add_node(None, base)
    children = []
    for position, (layer, weight_at) in enumerate(layers):
        row = {
            "join": tables.ADD if layer.additive else tables.OVERRIDE,
            "amount": builder.number(layer.weight, weight_at),
            "under": under,
        }
        reference = context.reference
        with builder.problems.collect(layer.where("mask")):
            row |= _mask(builder, layer)
            reference = context.scope.reference(layer.reference) if layer.additive else reference
        child = replace(context.child(index, position, **row), reference=reference)
        if position == 0 and not needs_base:  # the base keeps time with any blend that it stands in
            child = replace(
                child,
                in_step=context.in_step,
                blended=context.blended,
                as_child=row | {"is_synced": context.in_step is not None},
            )
        children.append(under := builder.add_node(layer.play, child))
    return {"kind": tables.LAYERS, "lead": children[0]}


def _mask(builder: GraphBuilder, layer: schema.Layer) -> Row:
    if layer.mask is None:
        return {"root_share": float(not layer.additive)}
    named = {builder.rig.joint(name, layer.where("mask", name)): weight for name, weight in layer.mask.items()}
    weights = joint_weights(builder.rig, named, layer.feather)
    builder.layout.masks.append(pose_mask(builder.rig, weights))
    on_root = weights[builder.rig.roles["hips"]] if "hips" in builder.rig.roles else weights.mean() > 0.9
    return {"mask": len(builder.layout.masks) - 1, "root_share": float(on_root) * (not layer.additive)}
