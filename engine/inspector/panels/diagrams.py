"""A graph's tree, its state machines and its blend spaces, on imgui's draw lists. A point is a complex number."""

import cmath
import math

import numpy as np
from imgui_bundle import imgui

from engine.animation.evaluator.tables import CLIP, NONE
from engine.inspector.graph import Diagram, Playing
from engine.inspector.panels.theme import ACCENT, DEEP_ACCENT, FAINT, INK, PALE, RAISED, WELL, fitted, ink

BOX_HEIGHT, ROW_HEIGHT, COLUMN_GAP = 20.0, 22.0, 14.0
NARROWEST_BOX, WIDEST_BOX, TALLEST_TREE = 80.0, 150.0, 300.0
STATE_WIDTH = 88.0
PLOT_HEIGHT, LINE_HEIGHT, PLOT_MARGIN = 190.0, 62.0, 30.0


def draw_tree(diagram: Diagram, playing: Playing) -> None:
    """Each box fills with its weight, and a line under a clip shows how far it has played."""
    (columns, rows), room = diagram.size, imgui.get_content_region_avail().x
    width = min(max((room - COLUMN_GAP * (columns - 1)) / columns - 1, NARROWEST_BOX), WIDEST_BOX)
    whole = complex(columns * (width + COLUMN_GAP) - COLUMN_GAP, rows * ROW_HEIGHT)
    height = min(whole.imag, TALLEST_TREE) + (whole.real > room) * imgui.get_style().scrollbar_size
    imgui.begin_child("tree", imgui.ImVec2(0, height), 0, imgui.WindowFlags_.horizontal_scrollbar)
    if (corner := _reserve(whole)) is not None:
        pen, size = imgui.get_window_draw_list(), complex(width, BOX_HEIGHT)
        centers = [
            corner + size / 2 + complex(n.column * (width + COLUMN_GAP), n.row * ROW_HEIGHT) for n in diagram.nodes
        ]
        for node, center, weight in zip(diagram.nodes, centers, playing.weights, strict=True):
            if node.parent != NONE:
                start, end, bend = centers[node.parent] + width / 2, center - width / 2, COLUMN_GAP * 0.7
                wire = vec(start), vec(start + bend), vec(end - bend), vec(end)
                pen.add_bezier_cubic(*wire, ink(FAINT, ACCENT, 3 * abs(weight)), 1 + 1.5 * min(abs(weight), 1))
            if imgui.is_rect_visible(vec(center - size / 2), vec(center + size / 2)):
                if draw_box(center, size, node.name, weight, False):
                    imgui.set_tooltip(f"{node.name}\n{node.label}, weight {weight:.3f}")
                if node.kind == CLIP and weight:
                    left = center + complex(2 - width / 2, BOX_HEIGHT / 2 - 2)
                    pen.add_line(vec(left), vec(left + (width - 4) * playing.progress(node.index)), ink(ACCENT), 2)
    imgui.end_child()


def draw_machine(diagram: Diagram, playing: Playing, index: int) -> None:
    """States round an ellipse. The ways out of the current one are bright, and the one just taken is lit."""
    machine, room = diagram.machines[index], imgui.get_content_region_avail().x
    count, size = len(machine.states), complex(min(STATE_WIDTH, room / 3), BOX_HEIGHT)
    height = 44.0 if count < 3 else 40.0 + 20 * count
    if (corner := _reserve(complex(room, height))) is None:
        return
    across, down = (room - size.real) / 2 - 6, height / 2 - BOX_HEIGHT
    turns = {state: cmath.rect(-1, math.tau * at / count) for at, state in enumerate(machine.states)}
    middle = corner + complex(room, height) / 2
    centers = {state: middle + complex(turn.real * across, turn.imag * down) for state, turn in turns.items()}
    current, fired = playing.state(index), playing.fired(index)
    for route in sorted(machine.routes, key=lambda route: (fired in route.transitions, route.source == current)):
        is_lit = fired in route.transitions
        color = ink(ACCENT if is_lit else INK if route.source == current else FAINT)
        if draw_arrow(centers[route.source], centers[route.target], size, color, 2.5 if is_lit else 1.2):
            imgui.set_tooltip(route.text)
    for state, center in centers.items():
        draw_box(center, size, diagram.nodes[state].name, playing.share(state), state == current)


def draw_space(diagram: Diagram, playing: Playing, index: int) -> None:
    """Each point grows with its share. The ring is the input, held at the edge if it is off the plot."""
    space, room = diagram.spaces[index], imgui.get_content_region_avail().x
    size = complex(room, PLOT_HEIGHT if space.axes == 2 else LINE_HEIGHT)
    if (corner := _reserve(size)) is None:
        return
    pen, middle = imgui.get_window_draw_list(), (space.points.min(axis=0) + space.points.max(axis=0)) / 2
    extent = np.array([size.real, size.imag]) / 2
    scale = (extent - (1.5 * PLOT_MARGIN, PLOT_MARGIN)) * 2 / np.maximum(np.ptp(space.points, axis=0), 1e-6) * (1, -1)
    offsets = np.nan_to_num(np.vstack([space.points, playing.position(index)]) - middle) * scale
    *points, position = (corner + size / 2 + complex(*xy) for xy in np.clip(offsets, 8 - extent, extent - 8))
    shares = [playing.share(child) for child in space.children]
    pen.add_rect_filled(vec(corner), vec(corner + size), ink(WELL), 4)
    for triangle in space.triangles:
        a, b, c = (vec(points[corner]) for corner in triangle)
        if all(shares[corner] > 0 for corner in triangle):
            pen.add_triangle_filled(a, b, c, ink(WELL, DEEP_ACCENT, 0.5))
        pen.add_triangle(a, b, c, ink(FAINT))
    for start, end in space.edges:
        pen.add_line(vec(points[start]), vec(points[end]), ink(PALE))
    for number, (child, point, share) in enumerate(zip(space.children, points, shares, strict=True)):
        pen.add_circle_filled(vec(point), 3 + 4 * share, ink(PALE, ACCENT, share > 0))
        is_above = space.points[number, 1] > middle[1] or (space.axes == 1 and number % 2 == 1)
        text = fitted(diagram.nodes[child].name, 70) + (f" {share:.2f}" if share else "")
        draw_centered(point + (-17j if is_above else 17j), text, ink(INK if share else PALE), corner.real, room)
    if playing.running[index]:
        pen.add_circle(vec(position), 6, ink(INK), 0, 2)
        reading = ", ".join(f"{axis:.2f}" for axis in playing.position(index)[: space.axes])
        pen.add_text(vec(corner + 6 + 3j), ink(PALE), reading)


def vec(point: complex) -> imgui.ImVec2:
    return imgui.ImVec2(point.real, point.imag)


def _reserve(size: complex) -> complex | None:
    """The top left corner of that much room, or None if it is scrolled out of sight."""
    corner = imgui.get_cursor_screen_pos()
    imgui.dummy(vec(size))
    return complex(corner.x, corner.y) if imgui.is_item_visible() else None


def draw_centered(point: complex, text: str, color: int, left: float, room: float) -> None:
    size = imgui.calc_text_size(text)
    x = min(max(point.real - size.x / 2, left + 2), left + room - size.x - 2)
    imgui.get_window_draw_list().add_text(imgui.ImVec2(round(x), round(point.imag - size.y / 2)), color, text)


def draw_box(center: complex, size: complex, name: str, weight: float, outlined: bool) -> bool:
    """Returns whether the pointer is on it."""
    pen, low, high = imgui.get_window_draw_list(), center - size / 2, center + size / 2
    pen.add_rect_filled(vec(low), vec(high), ink(RAISED), 4)
    figure = f"{weight:.2f}" if weight else ""
    taken, top = imgui.calc_text_size(figure).x, (size.imag - imgui.get_text_line_height()) / 2 * 1j
    if weight:
        pen.add_rect_filled(vec(low), vec(high - size.real * (1 - min(abs(weight), 1))), ink(DEEP_ACCENT), 4)
        pen.add_text(vec(low + top + size.real - taken - 5), ink(ACCENT), figure)
    if outlined:
        pen.add_rect(vec(low), vec(high), ink(ACCENT), 4)
    pen.add_text(vec(low + top + 5), ink(INK if weight else PALE), fitted(name, size.real - taken - 12))
    return imgui.is_window_hovered() and imgui.is_mouse_hovering_rect(vec(low), vec(high))


def draw_arrow(start: complex, end: complex, box: complex, color: int, width: float, aside: float = 4) -> bool:
    """From box to box, a little to one side so that the way back shows too. Returns whether the pointer is on it."""
    pen, mouse = imgui.get_window_draw_list(), pointer()
    if abs(end - start) < 1e-3:
        loop, radius = start - box.imag / 2 * 1j, 4 + aside
        pen.add_circle(vec(loop), radius, color, 0, width)
        return imgui.is_window_hovered() and abs(mouse - loop) < radius + 2
    way = (end - start) / abs(end - start)
    clear = min(box.real / 2 / max(abs(way.real), 1e-6), (box.imag / 2 + 3) / max(abs(way.imag), 1e-6)) + 3
    start, end = start + way * complex(clear, aside), end + way * complex(-clear, aside)
    pen.add_line(vec(start), vec(end - way * 6), color, width)
    pen.add_triangle_filled(vec(end), vec(end + way * (-8 + 4j)), vec(end + way * (-8 - 4j)), color)
    along = (mouse - start) / way
    return imgui.is_window_hovered() and 0 < along.real < abs(end - start) and abs(along.imag) < 4


def pointer() -> complex:
    return complex(imgui.get_mouse_pos().x, imgui.get_mouse_pos().y)
