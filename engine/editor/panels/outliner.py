"""The tree of entities. Dragging one onto another hangs it from that."""

from collections.abc import Callable
from dataclasses import dataclass

from imgui_bundle import imgui

from engine.ecs.transform import Transform
from engine.editor import commands
from engine.editor.panels.controls import is_double_clicked, row
from engine.editor.session import Session
from engine.inspector.panels.theme import PALE, ink
from engine.inspector.selection import Listing

INDENT = 13


@dataclass(frozen=True)
class _Line:
    name: str
    label: str
    depth: int = 0
    has_children: bool = False


class Outliner:
    def __init__(self, session: Session, menu: Callable[[], None], look_at_selection: Callable[[], None]) -> None:
        self.session, self._menu, self._look_at_selection = session, menu, look_at_selection
        self.search = ""
        self._listing, self._opened = Listing(), set[str]()
        self._lines: list[_Line] = []
        self._key: object = None
        self._followed: str | None = None
        self._is_carrying = False

    def show(self) -> None:
        imgui.set_next_item_width(-1)
        self.search = imgui.input_text_with_hint("##entities", "Search entities", self.search)[1]
        imgui.begin_child("tree")
        self._follow_selection()
        lines, clipper = self._listed(), imgui.ListClipper()
        clipper.begin(len(lines))
        while clipper.step():
            for line in lines[clipper.display_start : clipper.display_end]:
                self._line(line)
        imgui.end_child()
        if self._is_carrying:
            imgui.set_tooltip(f"Drop {', '.join(self.session.selected[:3])} on a new parent")
        self._is_carrying &= imgui.is_mouse_down(0)

    def _line(self, line: _Line) -> None:
        session, io, corner = self.session, imgui.get_io(), imgui.get_cursor_screen_pos()
        left, is_selected = line.depth * INDENT, line.name in session.selected
        is_clicked = row(line.label, is_selected, left + INDENT, line.name) and not self._is_carrying
        if line.has_children:
            _draw_twisty(corner.x + left + 5, corner.y + 7, line.name in self._opened)
        if is_clicked and line.has_children and io.mouse_pos.x < corner.x + left + INDENT:
            self._opened ^= {line.name}
        elif is_clicked and io.key_shift and self._followed in (names := [each.name for each in self._lines]):
            first, last = sorted((names.index(line.name), names.index(self._followed)))
            session.select(*(name for name in names[first : last + 1] if name != self._followed), self._followed)
        elif is_clicked:
            session.select(line.name, toggle=io.key_ctrl or io.key_shift)
            self._followed = session.focus.name
        if is_double_clicked():
            self._look_at_selection()
        is_picked_up = imgui.is_item_active() and imgui.is_mouse_dragging(0) and not self._is_carrying
        if (is_picked_up or imgui.is_item_clicked(1)) and not is_selected:
            session.select(line.name)
            self._followed = line.name
        self._is_carrying |= is_picked_up
        is_under = imgui.is_item_hovered(imgui.HoveredFlags_.allow_when_blocked_by_active_item)
        if self._is_carrying and is_under and imgui.is_mouse_released(0) and not is_selected:
            commands.reparent(session, line.name)
            self._opened.add(line.name)
        if imgui.begin_popup_context_item():
            self._menu()
            imgui.end_popup()

    def _follow_selection(self) -> None:
        """One that was chosen elsewhere is brought into view."""
        if self.session.focus.name == self._followed:
            return
        self._followed, entity = self.session.focus.name, self.session.focus.entity(self.session.shown.world)
        above = entity[Transform].parent if entity else None
        while above:
            self._opened.add(above.entity.name)
            above = above.parent
        at = next((index for index, line in enumerate(self._listed()) if line.name == self._followed), None)
        if at is not None:
            top = at * imgui.get_text_line_height_with_spacing()
            if not 0 <= top - imgui.get_scroll_y() < imgui.get_window_height() - 20:
                imgui.set_scroll_y(max(top - 60, 0))

    def _listed(self) -> list[_Line]:
        world = self.session.shown.world
        key = world, world.created, len(world.entities), self.session.version, self.search, frozenset(self._opened)
        if key != self._key:
            self._key, found = key, self._listing.matching(world, self.search)
            if self.search.strip():
                self._lines = [_Line(entity.name, entity.name) for entity in found]
                return self._lines
            self._lines, waiting = [], [(each[Transform], 0) for each in reversed(found) if not each[Transform].parent]
            while waiting:
                transform, depth = waiting.pop()
                name = transform.entity.name
                label = name.removeprefix(f"{transform.parent.entity.name}/") if transform.parent else name
                self._lines.append(_Line(name, label, depth, bool(transform.children)))
                waiting += [(child, depth + 1) for child in reversed(transform.children) if name in self._opened]
        return self._lines


def _draw_twisty(x: float, y: float, is_open: bool) -> None:
    corners = (complex(x, y) + corner * (1j if is_open else 1) for corner in (4, -2 + 4j, -2 - 4j))
    a, b, c = (imgui.ImVec2(corner.real, corner.imag) for corner in corners)
    imgui.get_window_draw_list().add_triangle_filled(a, b, c, ink(PALE))
