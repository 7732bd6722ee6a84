"""A state machine and a blend space, drawn to be edited. A point of the screen is a complex number."""

import cmath
import math
from collections import Counter
from dataclasses import dataclass
from functools import partial

import numpy as np
from imgui_bundle import imgui

from engine.animation.graph import schema
from engine.core.arrays import Floats
from engine.editing.graph_editor import GraphEditor, WrittenNode
from engine.editing.outline import Steps
from engine.editor.panels.controls import Pending, free_room, grip, is_double_clicked
from engine.editor.session import Session
from engine.inspector.graph import Diagram, Playing
from engine.inspector.panels.diagrams import draw_arrow, draw_box, draw_centered, pointer, vec
from engine.inspector.panels.theme import ACCENT, FAINT, INK, PALE, WELL, ink

STATE = 104 + 24j
MARGIN = np.array([50.0, 34.0])
ANY = "any"


@dataclass(frozen=True)
class Live:
    diagram: Diagram
    playing: Playing
    indices: dict[Steps, int]
    """The compiled node of each that is written."""


class MachineCanvas:
    """States stand round an ellipse, so the file needs no places for them."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._source: str | None = None

    def show(self, graph: GraphEditor, written: WrittenNode, live: Live) -> Steps | None:
        """Returns the key of a state that was opened by a double click."""
        machine, session, (corner, size) = written.node, self.session, free_room()
        assert isinstance(machine, schema.StateMachine)
        pen, opened = imgui.get_window_draw_list(), None
        pen.add_rect_filled(vec(corner), vec(corner + size), ink(WELL), 4)
        radii = complex(min((size.real - STATE.real) / 2 - 30, 90 * len(machine.states)), size.imag / 2 - STATE.imag)
        turns = {name: cmath.rect(-1, math.tau * at / len(machine.states)) for at, name in enumerate(machine.states)}
        centers = {ANY: corner + 34 + 18j}
        for name, turn in turns.items():
            centers[name] = corner + size / 2 + complex(turn.real * radii.real, turn.imag * radii.imag)
        self._arrows(written, machine, centers, live)
        current = live.playing.state(live.indices[written.key])
        children, target = dict(zip(machine.states, written.children, strict=True)), None
        for name, center in centers.items():
            key, child = (*written.key, "states", name), children.get(name)
            index, box = child and live.indices[child.key], STATE if child else 48 + 20j
            share = live.playing.share(index) if index and session.game else 0.0
            label = f"{'> ' * (name == (machine.start or next(iter(machine.states))))}{name}"
            draw_box(
                center, box, label, share, key == session.part or bool(session.game and index and index == current)
            )
            if grip(f"state {name}", center, box):
                self._source = name
            if imgui.is_item_clicked() and child:
                session.part = key
            if is_double_clicked() and child and child.children:
                opened = child.key
            if child and imgui.is_item_hovered(imgui.HoveredFlags_.allow_when_blocked_by_active_item):
                target = name
        if self._source in centers:
            pen.add_line(vec(centers[self._source]), vec(pointer()), ink(ACCENT), 2)
            if imgui.is_mouse_released(0) and target not in (None, self._source):
                session.edit(partial(self._connect, graph, written.key, self._source, target))
        self._source = self._source if imgui.is_mouse_down(0) else None
        return opened

    def _connect(self, graph: GraphEditor, key: Steps, source: str, target: str) -> None:
        self.session.part = graph.connect(key, source, target)

    def _arrows(
        self, written: WrittenNode, machine: schema.StateMachine, centers: dict[str, complex], live: Live
    ) -> None:
        fired, drawn = live.playing.fired(live.indices[written.key]), Counter[tuple[str, str]]()
        taken = None if fired is None else live.diagram.program.symbols.transitions[fired]
        for number, transition in enumerate(machine.transitions):
            key = (*written.key, "transitions", number)
            is_selected, is_lit = key == self.session.part, transition == taken
            for source in transition.sources:
                start, end = centers.get(source, centers[ANY]), centers[transition.to]
                drawn[source, transition.to] += 1
                color, width = (
                    ink(ACCENT if is_selected else INK if is_lit else PALE),
                    3 if is_lit or is_selected else 1.4,
                )
                aside = 9 * drawn[source, transition.to] - 4
                if draw_arrow(start, end, STATE, color, width, aside) and self._source is None:
                    imgui.set_tooltip(f"{source} to {transition.to} when {transition.condition}")
                    self.session.part = key if imgui.is_mouse_clicked(0) else self.session.part


class SpaceCanvas:
    def __init__(self, session: Session, pending: Pending) -> None:
        self.session, self.pending = session, pending
        self._span: Floats = np.zeros((2, 2))
        """The least and greatest that are shown. It holds still during a drag."""

    def show(self, graph: GraphEditor, written: WrittenNode, live: Live) -> None:
        index, pen, (corner, size) = live.indices[written.key], imgui.get_window_draw_list(), free_room()
        space, room = live.diagram.spaces[index], np.array([size.real, size.imag])
        if not imgui.is_mouse_down(0):
            reach = np.maximum(np.ptp(space.points, axis=0), 1) * 0.6
            self._span = (space.points.min(axis=0) + space.points.max(axis=0)) / 2 + np.array([-reach, reach])
        scale = np.maximum(room - 2 * MARGIN, 1) / np.ptp(self._span, axis=0) * (1, -1)
        middle, center = self._span.mean(axis=0), corner + size / 2

        def placed(point: Floats) -> complex:
            return center + complex(*np.clip((point - middle) * scale, 8 - room / 2, room / 2 - 8))

        pen.add_rect_filled(vec(corner), vec(corner + size), ink(WELL), 4)
        for triangle in space.triangles:
            a, b, c = (vec(placed(space.points[each])) for each in triangle)
            pen.add_triangle(a, b, c, ink(FAINT))
        for start, end in space.edges:
            pen.add_line(vec(placed(space.points[start])), vec(placed(space.points[end])), ink(PALE))
        for number, child in enumerate(written.children):
            key, node = (*written.key, "points", number), live.indices[child.key]
            at = self.pending.value(key, space.points[space.children.index(node)])
            spot, share = placed(at), live.playing.share(node) if self.session.game else 0.0
            pen.add_circle_filled(vec(spot), 5 + 4 * share, ink(ACCENT if key == self.session.part else INK))
            figures = ", ".join(f"{axis:.2f}" for axis in at[: space.axes])
            text = f"{live.diagram.nodes[node].name} {figures}"
            draw_centered(
                spot + (18j if number % 2 else -18j), text, ink(INK if share else PALE), corner.real, size.real
            )
            if grip(f"point {number}", spot, 18 + 18j):
                offset = pointer() - center
                at = (middle + (offset.real, offset.imag) / scale).round(2) * (1, space.axes - 1)
                self.pending.edit(key, at, partial(graph.move_point, written.key, number, at.tolist()))
            if imgui.is_item_clicked():
                self.session.part = key
        if self.session.game and live.playing.running[index]:
            pen.add_circle(vec(placed(np.nan_to_num(live.playing.position(index)))), 7, ink(ACCENT), 0, 2)
