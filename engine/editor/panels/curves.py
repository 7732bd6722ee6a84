"""A fade's curve, drawn, with its keys or its Bezier handles to drag."""

from functools import partial
from itertools import pairwise
from typing import Any

from imgui_bundle import imgui

from engine.animation.graph.curves import NAMED_CURVES, Curve
from engine.editing.outline import Steps
from engine.editor.panels.controls import free_room, grip
from engine.editor.panels.form import Form
from engine.inspector.panels.diagrams import pointer, vec
from engine.inspector.panels.theme import ACCENT, FAINT, INK, WELL, caption, ink

HEIGHT, MARGIN = 150, 10 + 10j
KINDS: dict[str, Any] = {name: name for name in NAMED_CURVES} | {
    "bezier": {"bezier": [0.4, 0, 0.6, 1]},
    "keys": [[0, 0], [0.3, 0.6], [0.7, 0.9], [1, 1]],
}


def edit_curve(form: Form, key: Steps, curve: Curve) -> None:
    """`curve` is what is written at `key`, as it was read."""
    written = form.pending.value(key, form.entry(key).value or "linear")
    kind = "bezier" if isinstance(written, dict) else "keys" if isinstance(written, list) else str(written).lower()
    write = partial(form.editor.set, key, shared=True)
    caption("curve", about="The target's weight, over the fade")
    is_chosen, chosen = imgui.combo("##curve", list(KINDS).index(kind), list(KINDS))
    if is_chosen:
        form.session.edit(partial(write, list(KINDS.values())[chosen]))
    corner, room = free_room()
    pen, size = imgui.get_window_draw_list(), complex(room.real, HEIGHT)
    inner = size - 2 * MARGIN

    def placed(time: float, weight: float) -> complex:
        return corner + MARGIN + complex(time * inner.real, (1 - weight) * inner.imag)

    pen.add_rect_filled(vec(corner), vec(corner + size), ink(WELL), 4)
    for (t0, w0), (t1, w1) in pairwise(curve):
        pen.add_line(vec(placed(t0, w0)), vec(placed(t1, w1)), ink(ACCENT), 2)
    points = (
        [written["bezier"][:2], written["bezier"][2:]] if kind == "bezier" else written[1:-1] if kind == "keys" else []
    )
    for number, point in enumerate(points):
        if kind == "bezier":
            pen.add_line(vec(placed(number, number)), vec(placed(*point)), ink(FAINT))
        pen.add_circle_filled(vec(placed(*point)), 5, ink(INK))
        if grip(f"key {number}", placed(*point), 16 + 16j):
            at = pointer() - corner - MARGIN
            low, high = (0, 1) if kind == "bezier" else (written[number][0] + 0.01, written[number + 2][0] - 0.01)
            moved = [
                round(min(max(at.real / inner.real, low), high), 2),
                round(min(max(1 - at.imag / inner.imag, 0), 1), 2),
            ]
            now = [*points[:number], moved, *points[number + 1 :]]
            value = {"bezier": [*now[0], *now[1]]} if kind == "bezier" else [written[0], *now, written[-1]]
            form.pending.edit(key, value, partial(write, value))
    imgui.set_cursor_screen_pos(vec(corner))
    imgui.dummy(vec(size))
