"""`lerp`, `lerp3`, `blend1d` and `blend2d`: each is a triangulated space of points."""

from dataclasses import dataclass, replace

import numpy as np

from engine.animation.evaluator import tables
from engine.animation.graph import schema
from engine.animation.graph.builder import GraphBuilder, NodeContext, join_group
from engine.animation.graph.layout import Row
from engine.animation.graph.nodes.clip import take_of
from engine.animation.graph.scope import ClipScope
from engine.animation.graph.spaces import Space
from engine.core.errors import DataError

_CORNERS = ((0.0, 0.0), (1.0, 0.0), (0.0, 1.0))


@dataclass(frozen=True)
class _Point:
    at: tuple[float, float]
    play: schema.Node
    measured_speed: float | None = None


def build_blend(builder: GraphBuilder, node: schema.Blend, index: int, context: NodeContext) -> Row:
    assert node.kind
    written = getattr(node, node.kind)
    inputs = written if isinstance(written, tuple) else (written, "0")
    x, y = (builder.number(text, node.where(node.kind, axis)) for axis, text in enumerate(inputs))
    builder.symbols.labels[index] += f" {', '.join(written) if isinstance(written, tuple) else written}"
    points = _points(builder, node, context.scope)
    is_measured = np.array([point.measured_speed is not None for point in points])
    space = Space(np.array([point.at for point in points]), is_measured, isinstance(node, schema.Lerp | schema.Lerp3))
    _refuse_repeats(builder, node, space, context.scope)
    topology = space.topology(builder.size)
    if space.depends_on_size:
        builder.sized_spaces.append(space)
    in_step = join_group(context.in_step, builder.step_groups) if node.sync else None
    blended = join_group(context.blended, builder.blends)
    children = []
    for position in topology.order:
        point = points[position]
        child = context.child(
            index, position, at=point.at, is_measured=space.is_measured[position], is_synced=node.sync
        )
        child = replace(child, in_step=in_step, blended=blended, measured_speed=point.measured_speed)
        children.append(builder.add_node(point.play, child))
    return {
        "kind": tables.SPACE,
        "x": x,
        "y": y,
        "triangles": builder.layout.add_indices(children[corner] for corner in topology.corners),
        "edges": builder.layout.add_indices(children[end] for end in topology.ends),
        "damping": node.damping,
        "keeps_up": bool(points[topology.furthest].measured_speed),
    }


def _points(builder: GraphBuilder, node: schema.Blend, scope: ClipScope) -> list[_Point]:
    if isinstance(node, schema.Lerp | schema.Lerp3):
        return [_Point(corner, play) for corner, play in zip(_CORNERS, node.of, strict=False)]
    assert isinstance(node, schema.Blend1D | schema.Blend2D)
    axes = 1 if isinstance(node, schema.Blend1D) else 2
    points: list[_Point] = []
    for written in node.points:
        if written.at is None:
            points.append(_measured_point(builder, written, axes, scope))
        elif len(written.at) == axes:
            points.append(_Point((written.at[0], written.at[-1] * (axes - 1)), written.play))
        else:
            raise DataError(f"in `{node.kind}`, `at` is {'one number' if axes == 1 else '[x, y]'}", written.where("at"))
    return points


def _refuse_repeats(builder: GraphBuilder, node: schema.Blend, space: Space, scope: ClipScope) -> None:
    for earlier, later in space.repeats(builder.size):
        assert isinstance(node, schema.Blend1D | schema.Blend2D)
        pair = node.points[earlier], node.points[later]
        if not (builder.problems.found and any(_measures_stand_in(each, scope) for each in pair)):
            raise _repeated(*pair, tuple(space.at(builder.size)[later, : 1 if isinstance(node, schema.Blend1D) else 2]))


def _measures_stand_in(point: schema.BlendPoint, scope: ClipScope) -> bool:
    """A clip that failed to load has no speed, and has been reported already."""
    play = point.play
    return point.at is None and isinstance(play, schema.ClipNode) and scope.has_failed(play.clip)


def _repeated(first: schema.BlendPoint, second: schema.BlendPoint, at: tuple[float, ...]) -> DataError:
    hint = f"move this one, or that at {first.where()}"
    if first.at is None or second.at is None:
        hint += "; `auto` is a clip's speed over the ground, which `fellwalk inspect` shows"
    message = f"two points of this blend are at {', '.join(f'{axis:g}' for axis in at)}"
    return DataError(message, second.where("at"), hint)


def _measured_point(builder: GraphBuilder, written: schema.BlendPoint, axes: int, scope: ClipScope) -> _Point:
    play = written.play
    rate = (
        builder.expressions.constant_of(builder.number(play.speed, None)) if isinstance(play, schema.ClipNode) else None
    )
    if rate is None or not isinstance(play, schema.ClipNode):
        raise DataError("`at: auto` measures a clip of constant speed", written.where("at"), "write a number here")
    velocity = take_of(play, scope, play.loop).velocity
    speed = float(np.hypot(*velocity))
    x, z = (speed, 0.0) if axes == 1 else velocity
    return _Point((x * rate, z * rate), play, speed)
