"""`lerp`, `lerp3`, `blend1d` and `blend2d`: each is a triangulated space of points."""

import itertools
import math
from dataclasses import dataclass, replace

import numpy as np

from engine.animation.evaluator import tables
from engine.animation.graph import schema
from engine.animation.graph.draft import Draft, Place, join_group
from engine.animation.graph.layout import Row
from engine.animation.graph.scope import ClipScope
from engine.animation.graph.spaces import triangulate
from engine.core.errors import DataError

_CORNERS = ((0.0, 0.0), (1.0, 0.0), (0.0, 1.0))


@dataclass(frozen=True)
class _Point:
    at: tuple[float, float]
    position: int
    play: schema.Node
    measured_speed: float | None = None


def build_blend(draft: Draft, node: schema.Blend, index: int, place: Place) -> Row:
    assert node.kind
    written = getattr(node, node.kind)
    inputs = written if isinstance(written, tuple) else (written, "0")
    x, y = (draft.number(text, node.where(node.kind, axis)) for axis, text in enumerate(inputs))
    draft.legend.labels[index] += f" {', '.join(written) if isinstance(written, tuple) else written}"
    points = _points(draft, node, place.scope)
    in_step = join_group(place.in_step, draft.step_groups) if node.sync else None
    blended = join_group(place.blended, draft.blends)
    children = []
    for point in points:
        child = place.child(index, point.position, at=point.at, is_synced=node.sync)
        child = replace(child, in_step=in_step, blended=blended, measured_speed=point.measured_speed)
        children.append(draft.add_node(point.play, child))
    triangles, edges = triangulate(np.array([point.at for point in points]))
    return {
        "kind": tables.SPACE,
        "x": x,
        "y": y,
        "triangles": draft.layout.add_indices(children[corner] for corner in itertools.chain(*triangles)),
        "edges": draft.layout.add_indices(children[end] for end in itertools.chain(*edges)),
        "damping": node.damping,
        "keeps_up": bool(max(points, key=lambda point: math.hypot(*point.at)).measured_speed),
    }


def _points(draft: Draft, node: schema.Blend, scope: ClipScope) -> list[_Point]:
    if isinstance(node, schema.Lerp | schema.Lerp3):
        return [_Point(_CORNERS[position], position, play) for position, play in enumerate(node.of)]
    assert isinstance(node, schema.Blend1D | schema.Blend2D)
    axes = 1 if isinstance(node, schema.Blend1D) else 2
    points: list[_Point] = []
    for position, written in enumerate(node.points):
        if written.at is None:
            point = _measured_point(draft, written, position, axes, scope)
        elif len(written.at) == axes:
            point = _Point((written.at[0], written.at[-1] * (axes - 1)), position, written.play)
        else:
            raise DataError(f"in `{node.kind}`, `at` is {'one number' if axes == 1 else '[x, y]'}", written.where("at"))
        if twin := next((other for other in points if math.dist(other.at, point.at) < 1e-6), None):
            pair = node.points[twin.position], written
            if not (draft.problems.found and any(_measures_stand_in(each, scope) for each in pair)):
                raise _repeated(*pair, point.at[:axes])
            continue
        points.append(point)
    return sorted(points, key=lambda point: point.at)


def _measures_stand_in(point: schema.BlendPoint, scope: ClipScope) -> bool:
    """A clip that failed to load has no speed, and has been reported already."""
    play = point.play
    return point.at is None and isinstance(play, schema.ClipNode) and scope.takes.get(play.clip) is scope.rest


def _repeated(first: schema.BlendPoint, second: schema.BlendPoint, at: tuple[float, ...]) -> DataError:
    hint = f"move this one, or that at {first.where()}"
    if first.at is None or second.at is None:
        hint += "; `auto` is a clip's speed over the ground, which `fellwalk inspect` shows"
    message = f"two points of this blend are at {', '.join(f'{axis:g}' for axis in at)}"
    return DataError(message, second.where("at"), hint)


def _measured_point(draft: Draft, written: schema.BlendPoint, position: int, axes: int, scope: ClipScope) -> _Point:
    play = written.play
    rate = draft.expressions.constant_of(draft.number(play.speed, None)) if isinstance(play, schema.ClipNode) else None
    if rate is None or not isinstance(play, schema.ClipNode):
        raise DataError("`at: auto` measures a clip of constant speed", written.where("at"), "write a number here")
    draft.depends_on_size = True
    gait = scope.find(play.clip, play.where("clip")).gait()
    x, z = (gait.speed, 0.0) if axes == 1 else gait.velocity
    return _Point((x * rate * draft.size, z * rate * draft.size), position, play, float(gait.speed))
