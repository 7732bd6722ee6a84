"""A clip's timeline: a playhead that poses the character, and its events and windows to drag."""

from functools import partial
from typing import Any

import numpy as np
from imgui_bundle import imgui

from engine.animation.animator import Animator
from engine.animation.clips.library import Take
from engine.core.arrays import Floats
from engine.core.errors import DataError
from engine.editing.graph_editor import GraphEditor, Marks
from engine.editor.panels.controls import Pending, Prompt, button, free_room, grip
from engine.editor.session import Session
from engine.inspector.graph import Playing
from engine.inspector.panels.diagrams import pointer, vec
from engine.inspector.panels.theme import ACCENT, DEEP_ACCENT, FAINT, FAULT, INK, PALE, RAISED, WELL, fitted, ink, note
from engine.visuals.model import Model

NAMES_WIDTH, RULER, LANE = 90, 26, 24
SHORTEST_WINDOW = 0.01
NEW_WINDOW = 0.15
"""A share of the clip."""


class Timeline:
    def __init__(self, session: Session, pending: Pending, prompt: Prompt) -> None:
        self.session, self.pending, self.prompt = session, pending, prompt
        self.time = 0.0
        self.posed: Take | None = None
        """What the character is to show at `time`, in the next frame."""
        self._runs = False
        self._take: tuple[object, Take | DataError | None] = None, None
        self._unposed: list[tuple[Floats, Floats]] = []
        self._left, self._scale = 0.0, 1.0
        self._grabbed, self._scrubbed_at = 0.0, -1

    @property
    def is_playing(self) -> bool:
        return self._runs and self.posed is not None

    def pose(self) -> None:
        """Before a frame is drawn, in a world that stands still."""
        entity = self.session.focus.entity(self.session.shown.world)
        if self.posed and entity and (model := entity.get(Model)) and model.rig is self.posed.rig:
            pose, rows = model.model.pose(self.posed.clip, self.time), model.rows
            matrices = (model.rig.root @ pose.matrices)[:, :3]
            for array, value in ((rows.matrices, matrices), (rows.previous, matrices), (rows.morphs, pose.morphs)):
                self._unposed.append((array[model.row], array[model.row].copy()))
                array[model.row] = value

    def unpose(self) -> None:
        """After it."""
        while self._unposed:
            array, value = self._unposed.pop()
            array[...] = value

    def show(self, graph: GraphEditor, clip: str, animator: Animator | None) -> None:
        take = self._load(graph, clip)
        if not isinstance(take, Take):
            note(take.problems[0].message, FAULT)
            return
        self._advance(take, animator)
        if self.session.game is None:
            self._runs ^= button("Pause" if self._runs else "Play the clip")
        for kind in ("events", "windows"):
            if button(f"Add {'an event' if kind == 'events' else 'a window'}", "At the playhead"):
                self._runs = False
                self.prompt.ask("Its name", partial(self._add, graph, take, kind, self.time))
        imgui.align_text_to_frame_padding()
        imgui.text_disabled(f"{self.time:.2f} of {take.duration:.2f} s.  Right-click a mark to remove it")
        imgui.begin_child("lanes")
        corner, size = free_room()
        self._left, self._scale = corner.real + NAMES_WIDTH, max(size.real - NAMES_WIDTH - 24, 1) / take.duration
        lanes: list[tuple[Marks, str]] = [("events", name) for name in take.events]
        lanes += [("windows", name) for name in take.windows]
        pen, bottom = imgui.get_window_draw_list(), corner.imag + max(size.imag, RULER + LANE * len(lanes))
        pen.add_rect_filled(vec(corner), (corner.real + size.real, bottom), ink(WELL), 4)
        self._ruler(take, corner.imag, bottom)
        for number, (kind, name) in enumerate(lanes):
            y = corner.imag + RULER + LANE * (number + 0.5)
            pen.add_text((corner.real + 6, y - 7), ink(INK), fitted(name, NAMES_WIDTH - 14))
            imgui.push_id(number)
            self._lane(graph, take, kind, name, y)
            imgui.pop_id()
        pen.add_line((self._x(self.time), corner.imag), (self._x(self.time), bottom), ink(ACCENT), 2)
        imgui.end_child()

    def _load(self, graph: GraphEditor, clip: str) -> Take | DataError:
        if self._take[0] != (key := (graph, clip)) or self._take[1] is None:
            try:
                self._take = key, graph.take(clip)
            except DataError as error:
                self._take = key, error
        assert self._take[1]
        return self._take[1]

    def _advance(self, take: Take, animator: Animator | None) -> None:
        """In a game the playhead follows the clip, until it is dragged."""
        game = self.session.game
        self._runs &= game is None
        if game is None or game.tick == self._scrubbed_at:
            self.time = (self.time + imgui.get_io().delta_time) % take.duration if self._runs else self.time
            self.posed = take
        elif animator:
            playing, takes = Playing(animator), animator.rows.program.symbols.takes
            nodes = [node for node, each in takes.items() if each.name == take.name and playing.weights[node]]
            if nodes:
                node = max(nodes, key=playing.weights.__getitem__)
                self.time = take.duration - takes[node].duration * (1 - playing.progress(node))
        self.time = min(self.time, take.duration)

    def _ruler(self, take: Take, top: float, bottom: float) -> None:
        pen, width = imgui.get_window_draw_list(), take.duration * self._scale
        pen.add_rect_filled((self._left, top), (self._left + width, top + RULER - 4), ink(RAISED))
        step = next(
            each * 10.0**power for power in range(-2, 12) for each in (1, 2, 5) if each * 10.0**power * self._scale > 44
        )
        for time in np.arange(0, take.duration + 1e-6, step):
            pen.add_line((self._x(time), top + RULER - 10), (self._x(time), bottom), ink(WELL, FAINT, 0.5))
            pen.add_text((self._x(time) + 3, top + 2), ink(PALE), f"{round(time, 2):g}")
        grip("ruler", complex(self._left + width / 2, top + RULER / 2), complex(width + 12, RULER))
        if imgui.is_item_active():
            self._scrub(self._time_at_pointer(take))

    def _lane(self, graph: GraphEditor, take: Take, kind: Marks, name: str, y: float) -> None:
        key, pen = (take.name, kind, name), imgui.get_window_draw_list()
        marks: list[Any] = self.pending.value(key, list(getattr(take, kind)[name]))
        write = partial(graph.set_marks, take.name, kind, name)
        for number, mark in enumerate(marks):
            if kind == "events":
                at = complex(self._x(mark), y)
                pen.add_quad_filled(vec(at - 7), vec(at - 7j), vec(at + 7), vec(at + 7j), ink(INK))
                grips = {"at": (at, 14.0)}
            else:
                start, end = self._x(mark[0]), self._x(mark[1])
                pen.add_rect_filled((start, y - 8), (end, y + 8), ink(DEEP_ACCENT), 3)
                pen.add_rect((start, y - 8), (end, y + 8), ink(ACCENT), 3)
                grips = {"start": (complex(start, y), 10.0), "end": (complex(end, y), 10.0)}
                grips["all"] = complex((start + end) / 2, y), end - start
            for part, (center, width) in grips.items():
                is_dragged = grip(f"{name} {number} {part}", center, complex(width, LANE - 4))
                if imgui.is_item_activated():
                    self._grabbed = self._time_at_pointer(take) - np.min(mark)
                if is_dragged:
                    now = [*marks[:number], self._moved(take, mark, part), *marks[number + 1 :]]
                    self.pending.edit(key, now, partial(write, now))
                    self._scrub(float(np.ravel(now[number])[-1 if part == "end" else 0]))
                elif imgui.is_item_clicked(1):
                    self.session.edit(partial(write, [*marks[:number], *marks[number + 1 :]]))

    def _moved(self, take: Take, mark: Any, part: str) -> Any:
        time = self._time_at_pointer(take)
        if part == "at":
            return time
        if part == "all":
            length = mark[1] - mark[0]
            start = round(min(max(time - self._grabbed, 0), _last(take) - length), 2)
            return start, start + length
        start, end = mark
        return (
            (min(time, end - SHORTEST_WINDOW), end) if part == "start" else (start, max(time, start + SHORTEST_WINDOW))
        )

    def _add(self, graph: GraphEditor, take: Take, kind: Marks, time: float, name: str) -> None:
        time, last = min(round(time, 2), _last(take)), _last(take)
        length = max(round(NEW_WINDOW * last, 2), SHORTEST_WINDOW)
        mark = time if kind == "events" else (min(time, last - length), min(time + length, last))
        graph.set_marks(take.name, kind, name, [*getattr(take, kind).get(name, ()), mark])

    def _scrub(self, time: float) -> None:
        self.time, self._runs = time, False
        if self.session.game:
            self.session.pacing.paused, self._scrubbed_at = True, self.session.game.tick

    def _x(self, time: float) -> float:
        return float(self._left + time * self._scale)

    def _time_at_pointer(self, take: Take) -> float:
        return min(max(round((pointer().real - self._left) / self._scale, 2), 0.0), _last(take))


def _last(take: Take) -> float:
    """The latest time that can be written to the millisecond."""
    return int(take.duration * 1000 + 0.01) / 1000
