"""The gizmo that moves, turns and scales the selection, and the handles that size its components."""

from contextlib import suppress
from functools import partial
from typing import Literal

import numpy as np
from imgui_bundle import imgui, imguizmo

from engine.core import rotations
from engine.core.arrays import Floats
from engine.core.errors import DataError
from engine.ecs.transform import Transform
from engine.editor.handles import Handle, handles_of
from engine.editor.panels.controls import Pending
from engine.editor.panels.viewport import Viewport
from engine.editor.placing import Move
from engine.editor.session import Session
from engine.inspector.layers.strokes import Strokes
from engine.inspector.panels.diagrams import pointer, vec
from engine.inspector.panels.theme import PAPER, ink
from engine.render.view import View

Mode = Literal["move", "turn", "scale", "size", "terrain"]

GIZMO_POINTS = 90
HANDLE_RADIUS = 5

_guizmo = imguizmo.im_guizmo
_OPERATIONS = {"move": _guizmo.OPERATION.translate, "turn": _guizmo.OPERATION.rotate, "scale": _guizmo.OPERATION.scale}


class Gizmo:
    def __init__(self, session: Session, viewport: Viewport, pending: Pending) -> None:
        self.session, self.viewport, self.pending = session, viewport, pending
        self.mode: Mode = "move"
        self.is_local, self.snaps = False, True
        self.steps = {"move": 0.25, "turn": 15.0, "scale": 0.1}
        self._move: Move | None = None
        self._moved: object = None
        """What the move began on."""
        self._is_cancelled = False
        self._start, self._matrix = np.eye(4), _guizmo.Matrix16()
        self._handle: Handle | None = None

    def step(self, mode: str) -> float:
        """0 if it does not snap. Ctrl turns snapping the other way."""
        return self.steps[mode] if self.snaps != imgui.get_io().key_ctrl else 0.0

    def manipulate(self) -> bool:
        """Returns whether it has the mouse."""
        entities, view, size = self.session.entities, self.viewport.frame.view, imgui.get_io().display_size
        if self._move and self._moved != (self.session.version, self.session.selected):
            self.cancel()
        _guizmo.begin_frame()
        if self.mode not in _OPERATIONS or not entities or self.session.game:
            self.cancel()
            return False
        if self._move is None:
            self._start = np.eye(4)
            self._start[:3, 3] = np.mean([entity[Transform].position for entity in entities], axis=0)
            if self.is_local or self.mode == "scale":
                self._start[:3, :3] = rotations.to_matrix(entities[-1][Transform].quaternion)
            self._matrix = _for_guizmo(np.block([[self._start[:3, :3], np.zeros((3, 1))], [0, 0, 0, 1]]))
        # About the pivot, and with tight planes: it works in float32.
        pose, distance = view.pose.copy(), max(float(np.linalg.norm(view.eye - self._start[:3, 3])), 0.01)
        pose[:3, 3] -= self._start[:3, 3]
        near = View(pose, view.fov, view.aspect, distance / 20, distance * 20)
        _guizmo.set_drawlist(imgui.get_background_draw_list())
        _guizmo.set_rect(0, 0, size.x, size.y)
        _guizmo.set_gizmo_size_clip_space(2 * GIZMO_POINTS / size.x)
        _guizmo.allow_axis_flip(False)
        is_within_reach = self._move is not None or (self.viewport.is_hovered and self.viewport.steering is None)
        _guizmo.enable(is_within_reach or not imgui.is_mouse_clicked(0))
        snap = _guizmo.Matrix3([step] * 3) if (step := self.step(self.mode)) else None
        matrices = _for_guizmo(near.matrix), _for_guizmo(near.projection)
        _guizmo.manipulate(*matrices, _OPERATIONS[self.mode], _guizmo.MODE.local, self._matrix, None, snap)
        was_moving = self._move is not None
        self._follow(_guizmo.is_using())
        return was_moving or _guizmo.is_using() or (is_within_reach and _guizmo.is_over())

    def cancel(self) -> None:
        if self._move:
            self._move.cancel()
            self._move, self._is_cancelled = None, True
            _guizmo.enable(False)

    def outlines(self) -> Strokes:
        for color, segments, _ in self._sized():
            yield color, segments

    def resize(self) -> bool:
        """Draws the handles, and drags one. Returns whether it has the mouse."""
        pen, viewport, hovered = imgui.get_background_draw_list(), self.viewport, None
        for each in (each for _, _, handles in self._sized() for each in handles):
            if (center := viewport.on_screen(each.point)) is not None:
                if is_hovered := viewport.is_hovered and abs(center - pointer()) <= HANDLE_RADIUS + 3:
                    hovered = each
                pen.add_circle_filled(vec(center), HANDLE_RADIUS + 1.5 + 2 * is_hovered, ink(PAPER))
                pen.add_circle_filled(vec(center), HANDLE_RADIUS + 2 * is_hovered, ink((*each.color, 1.0)))
        if imgui.is_mouse_clicked(0) and viewport.steering is None:
            self._handle = hovered
        if (handle := self._handle) and imgui.is_mouse_dragging(0, 2) and (name := self.session.focus.name):
            is_centred = imgui.get_io().key_shift
            number = handle.number_at(*viewport.ray(), self.step("move"), is_centred)
            if number is not None and (number, is_centred) != self.pending.value(handle.key, None):
                write = partial(handle.write, self.session.editor, name, number, is_centred)
                self.pending.edit(handle.key, (number, is_centred), write)
            imgui.set_tooltip(f"{'.'.join(handle.key)}: {number}")
        elif hovered:
            imgui.set_tooltip(".".join(hovered.key))
        self._handle = self._handle if imgui.is_mouse_down(0) else None
        return bool(hovered or handle)

    def _sized(self) -> list[tuple[tuple[float, float, float], Floats, list[Handle]]]:
        if not (entities := self.session.entities):
            return []
        configs = self.session.shown.scene.entities.get(entities[-1].name, {})
        return list(handles_of(configs, entities[-1][Transform].matrix))

    def _follow(self, is_used: bool) -> None:
        session, axes = self.session, self._start[:3, :3]
        self._is_cancelled &= is_used
        if is_used and self._move is None and not self._is_cancelled:
            with suppress(DataError):  # the files do not load just now, which the status says
                self._move = Move(session.editor, session.entities, self._start[:3, 3])
                self._moved = session.version, list(session.selected)
        if (move := self._move) is None:
            return
        shift, turn, factors = rotations.decompose(np.array(self._matrix.values, float).reshape(4, 4).T)
        turn = rotations.multiply(turn, rotations.inverse(rotations.from_matrix(axes)))
        if self.mode == "turn" and (step := np.radians(self.step("turn"))):  # its own snapping drifts
            angle = 2 * np.arctan2(np.linalg.norm(turn[:3]), abs(turn[3]))
            axis = axes.T @ rotations.unit(turn[:3]) * np.copysign(1, turn[3])
            axis = axis.round() if np.abs(axis).max() > 0.9999 else axis
            turn = rotations.about(axes @ axis, round(angle / step) * step)
        if imgui.is_key_pressed(imgui.Key.escape):
            self.cancel()
        elif is_used:
            turn = turn if self.mode == "turn" else np.array([0, 0, 0, 1.0])
            move.show(shift.round(4), turn, np.maximum(factors.round(4), 0.01), axes)
        else:
            self._move = None
            session.edit(move.write)


def _for_guizmo(matrix: Floats) -> "imguizmo.im_guizmo.Matrix16":
    return _guizmo.Matrix16(matrix.T.ravel().tolist())
