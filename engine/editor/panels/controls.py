"""What the panels share: a value in the middle of a drag, a question in a box, and small widgets."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from imgui_bundle import imgui

from engine.core.errors import Problem
from engine.editor.session import Session
from engine.inspector.panels.diagrams import vec
from engine.inspector.panels.theme import ACCENT, DEEP_ACCENT, INK, PALE, note, tooltip

SHOWN_PROBLEMS = 3
SHOWN_CHOICES, MAX_CHOICES = 12, 200

_FIXED = imgui.WindowFlags_.no_title_bar | imgui.WindowFlags_.no_resize | imgui.WindowFlags_.no_move


@dataclass
class _Held:
    key: Hashable
    widget: int
    value: Any = None
    write: Callable[[], object] | None = None
    gesture: object = field(default_factory=object)


class Pending:
    """A drag is written as often as there is time for, and undone as one. What is typed is written when it is left."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._held: _Held | None = None

    def value(self, key: Hashable, otherwise: Any) -> Any:
        return self._held.value if self._held and self._held.key == key else otherwise

    def edit(self, key: Hashable, value: Any, change: Callable[[], object]) -> None:
        """The widget of that key now shows that value, which `change` would write."""
        held = self._hold(key, value)
        held.write = lambda: self.session.edit(change, held.gesture)

    def do(self, key: Hashable, value: Any, action: Callable[[], object]) -> None:
        """The same, for an action that makes its own steps."""
        self._hold(key, value).write = lambda: self.session.defer(action)

    def update(self) -> None:
        """At the end of every frame."""
        if held := self._held:
            is_on = imgui.internal.get_active_id() == held.widget and (held.widget or imgui.is_mouse_down(0))
            if not is_on:
                self.finish()
            elif held.write and self.session.is_ready and not imgui.get_io().want_text_input:
                held.write()
                held.write = None

    def finish(self) -> None:
        held, self._held = self._held, None
        if held and held.write:
            held.write()

    def _hold(self, key: Hashable, value: Any) -> _Held:
        if self._held is None or self._held.key != key:
            self.finish()
        self._held = self._held or _Held(key, imgui.internal.get_active_id())
        self._held.value = value
        return self._held


class Prompt:
    """Asks for one line of text. It stays open, with the reason, for as long as the answer is refused."""

    def __init__(self, session: Session) -> None:
        self.session, self.title, self.text = session, "", ""
        self._act: Callable[[str], object] | None = None
        self._wants_focus, self._about = False, ""
        self._choices: Sequence[str] = ()

    @property
    def is_open(self) -> bool:
        return self._act is not None

    def ask(
        self, title: str, act: Callable[[str], object], text: str = "", about: str = "", choices: Sequence[str] = ()
    ) -> None:
        """`choices` are answers to click, which typing narrows down."""
        self._about, self._choices = about, choices
        self.title, self.text, self._act, self._wants_focus = title, text, act, True

    def show(self) -> None:
        if self._wants_focus and not imgui.is_popup_open("prompt"):
            imgui.open_popup("prompt")
        with dialog("prompt") as is_shown:
            if not is_shown:
                return
            note(self.title, ACCENT)
            if self._about:
                note(self._about)
            imgui.set_next_item_width(-1)
            if self._wants_focus:
                imgui.set_keyboard_focus_here()
            flags = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all
            is_entered, self.text = imgui.input_text("##answer", self.text, flags)
            self._wants_focus &= not imgui.is_item_active()
            if self._choices and (choice := self._choose()):
                self.text, is_entered = choice, True
            if self.session.message and self.session.has_failed:
                show_problems(self.session.message.problems)
            if imgui.button("OK", imgui.ImVec2(80, 0)) or is_entered:
                self.session.defer(self._answer)
            imgui.same_line()
            if imgui.button("Cancel", imgui.ImVec2(80, 0)) or imgui.is_key_pressed(imgui.Key.escape):
                self._act, self.session.message = None, None
            if self._act is None:
                self._wants_focus = False
                imgui.close_current_popup()

    def _choose(self) -> str | None:
        height = imgui.get_text_line_height_with_spacing() * min(len(self._choices), SHOWN_CHOICES)
        imgui.begin_child("choices", imgui.ImVec2(0, height))
        found = [each for each in self._choices if self.text.casefold() in each.casefold()]
        clicked = [each for each in found[:MAX_CHOICES] if row(each)]
        imgui.end_child()
        return clicked[0] if clicked else None

    def _answer(self) -> None:
        if act := self._act:
            with self.session.changing():
                act(self.text)
            self._wants_focus = self.session.has_failed
            self._act = act if self.session.has_failed else None


@contextmanager
def dialog(name: str) -> Iterator[bool]:
    """Gives whether it is open."""
    screen = imgui.get_io().display_size
    imgui.set_next_window_pos(imgui.ImVec2(screen.x / 2, screen.y / 4), 0, imgui.ImVec2(0.5, 0))
    imgui.set_next_window_size(imgui.ImVec2(440, 0))
    is_shown = imgui.begin_popup_modal(name, None, _FIXED)[0]
    yield is_shown
    if is_shown:
        imgui.end_popup()


@contextmanager
def panel(name: str, corner: complex, size: complex, flags: int = 0) -> Iterator[None]:
    """With a height of 0, it is as tall as what it holds."""
    imgui.set_next_window_pos(vec(corner))
    imgui.set_next_window_size(vec(size))
    imgui.begin(name, flags=_FIXED | imgui.WindowFlags_.no_focus_on_appearing | flags)
    yield
    imgui.end()


def button(label: str, about: str = "", is_on: bool = False, is_enabled: bool = True) -> bool:
    """In a row: what follows stands beside it."""
    if is_on:
        imgui.push_style_color(imgui.Col_.button, imgui.ImVec4(*DEEP_ACCENT))
    imgui.begin_disabled(not is_enabled)
    is_pressed = imgui.button(label)
    imgui.end_disabled()
    imgui.pop_style_color(int(is_on))
    if about:
        tooltip(about)
    imgui.same_line(spacing=4)
    return is_pressed


def row(text: str, is_selected: bool = False, indent: float = 0.0, key: Hashable = "") -> bool:
    """Whether this line of a list is clicked. Its text is drawn apart from its label, where `##` would hide it."""
    corner = imgui.get_cursor_screen_pos()
    imgui.push_id(str(key))
    is_clicked = imgui.selectable(f"##{text}", is_selected)[0]
    imgui.pop_id()
    color = imgui.get_color_u32(imgui.ImVec4(*(ACCENT if is_selected else INK)))
    imgui.get_window_draw_list().add_text(imgui.ImVec2(corner.x + indent, corner.y), color, text)
    return is_clicked


def is_double_clicked() -> bool:
    """The last item."""
    return imgui.is_item_hovered() and imgui.is_mouse_double_clicked(0)


def grip(name: str, center: complex, size: complex) -> bool:
    """An unseen item at a place on the screen, which is then the last item. Returns whether it is being dragged."""
    imgui.set_cursor_screen_pos(vec(center - size / 2))
    imgui.invisible_button(name, vec(complex(max(size.real, 1), max(size.imag, 1))))
    return imgui.is_item_active() and imgui.is_mouse_dragging(0, 3)


def free_room() -> tuple[complex, complex]:
    """The corner and the size of what is left of this window."""
    corner, size = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()
    return complex(corner.x, corner.y), complex(max(size.x, 1), max(size.y, 1))


def show_problems(problems: Sequence[Problem]) -> None:
    for problem in problems[:SHOWN_PROBLEMS]:
        place = problem.location
        where = f"{Path(place.path).name}{f':{place.line}' * bool(place.line)}: " if place else ""
        note(f"{where}{problem.message}"[:400], INK)
        if problem.hint:
            note(f"hint: {problem.hint}"[:400], PALE)
    if len(problems) > SHOWN_PROBLEMS:
        note(f"and {len(problems) - SHOWN_PROBLEMS} more")
