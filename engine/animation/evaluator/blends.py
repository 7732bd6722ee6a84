"""The shares that blend spaces and layers give their children."""

from typing import NamedTuple

from engine.animation.evaluator.tables import ADD, NONE, Graph, Scratch, States
from engine.animation.evaluator.tree import value_of
from engine.core import vec
from engine.core.arrays import Record
from engine.core.kernel import inline

NEGLIGIBLE = 1e-6
MAX_ADDED = 100.0


class Point(NamedTuple):
    x: float
    y: float


@inline
def weigh_layers(graph: Graph, own: States, scratch: Scratch, index: int) -> None:
    child = top = index + 1
    while child < graph.nodes[index].end:
        layer, state = graph.nodes[child], own.nodes[child]
        amount = value_of(graph, own, scratch, layer.amount)
        state.share = vec.clamp(amount, -MAX_ADDED, MAX_ADDED) if layer.join == ADD else vec.clamp(amount, 0.0, 1.0)
        top, child = child, layer.end
    left = 1.0
    while top != NONE:
        covers = own.nodes[top].share * graph.nodes[top].root_share
        own.nodes[top].motion_share = covers * left
        top, left = graph.nodes[top].under, left * (1.0 - covers)


@inline
def weigh_space(graph: Graph, own: States, scratch: Scratch, index: int, size: float, seconds: float) -> None:
    node, state = graph.nodes[index], own.nodes[index]
    x, y = value_of(graph, own, scratch, node.x), value_of(graph, own, scratch, node.y)
    if node.damping > 0.0 and not state.fresh:
        closed = vec.approach(seconds, node.damping)
        x = state.position[0] + (x - state.position[0]) * closed
        y = state.position[1] + (y - state.position[1]) * closed
    state.position[0], state.position[1] = x, y
    child = index + 1
    while child < node.end:
        own.nodes[child].share = 0.0
        child = graph.nodes[child].end
    if not _weigh_in_triangle(graph, own, node, x, y, size):
        hull_x, hull_y = _weigh_on_hull(graph, own, node, x, y, size)
        reach = hull_x * hull_x + hull_y * hull_y
        if node.keeps_up and reach > NEGLIGIBLE:
            state.rate *= max((x * hull_x + y * hull_y) / reach, 1.0)


@inline
def _weigh_in_triangle(graph: Graph, own: States, node: Record, x: float, y: float, size: float) -> bool:
    for corner in range(node.triangles[0], node.triangles[1], 3):
        a, b, c = graph.indices[corner], graph.indices[corner + 1], graph.indices[corner + 2]
        (ax, ay), (bx, by), (cx, cy) = _point(graph, a, size), _point(graph, b, size), _point(graph, c, size)
        ax, ay, bx, by, cx, cy = ax - x, ay - y, bx - x, by - y, cx - x, cy - y
        u, v, w = bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx
        area = u + v + w
        u, v, w = (u, v, w) if area > 0.0 else (-u, -v, -w)
        least = NEGLIGIBLE * abs(area)  # they stay in proportion to it, which saves dividing
        if (u > -least) & (v > -least) & (w > -least):
            u, v, w = u if u > least else 0.0, v if v > least else 0.0, w if w > least else 0.0
            total = u + v + w
            own.nodes[a].share, own.nodes[b].share, own.nodes[c].share = u / total, v / total, w / total
            return True
    return False


@inline
def _weigh_on_hull(graph: Graph, own: States, node: Record, x: float, y: float, size: float) -> Point:
    """Returns the nearest point of the hull."""
    nearest, best_edge, best_along, best_x, best_y = 0.0, -1, 0.0, 0.0, 0.0
    for edge in range(node.edges[0], node.edges[1], 2):
        start, end = _point(graph, graph.indices[edge], size), _point(graph, graph.indices[edge + 1], size)
        dx, dy = end.x - start.x, end.y - start.y
        along = vec.clamp(((x - start.x) * dx + (y - start.y) * dy) / max(dx * dx + dy * dy, 1e-30), 0.0, 1.0)
        near_x, near_y = start.x + dx * along, start.y + dy * along
        gap = (x - near_x) ** 2 + (y - near_y) ** 2
        if best_edge < 0 or gap < nearest:
            nearest, best_edge, best_along, best_x, best_y = gap, edge, along, near_x, near_y
    second = 1.0 - _significant(1.0 - best_along) if best_along > 0.5 else _significant(best_along)
    own.nodes[graph.indices[best_edge + 1]].share = second
    own.nodes[graph.indices[best_edge]].share = 1.0 - second
    return Point(best_x, best_y)


@inline
def _point(graph: Graph, child: int, size: float) -> Point:
    node = graph.nodes[child]
    scale = size if node.is_measured else 1.0
    return Point(node.at[0] * scale, node.at[1] * scale)


@inline
def _significant(share: float) -> float:
    """Rounding must not make a clip worth sampling."""
    return share if share > NEGLIGIBLE else 0.0
