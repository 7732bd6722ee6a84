"""Widgets for any mapping of the YAML, from its schema."""

from collections.abc import Callable
from functools import partial
from typing import Any

from imgui_bundle import imgui

from engine.core.errors import DataError
from engine.ecs.transform import Place
from engine.editing.outline import Steps
from engine.editing.scene_editor import from_ground
from engine.editing.sculpting import hex_color
from engine.editor.entries import LARGEST_DRAGGED, Entry, read_value
from engine.editor.panels.controls import Pending, Prompt
from engine.editor.project import files_in
from engine.editor.session import Session
from engine.editor.starters import add_key, file_choices, names_entity
from engine.inspector.panels.entities import drag_numbers
from engine.inspector.panels.theme import ACCENT, FAULT, INK, PALE, fitted, note, tooltip
from engine.physics.queries import Solids

LABEL_WIDTH, CHOOSER_WIDTH = 104, 22
DIGITS = 3


class Form:
    """A name is bright if its value is written here, amber if a prefab gives it, and pale if it is the default."""

    def __init__(self, session: Session, pending: Pending, prompt: Prompt) -> None:
        self.session, self.editor, self.pending, self.prompt = session, session.editor, pending, prompt
        self._entries: dict[Steps, Entry] = {}
        self._version: object = None

    def entry(self, key: Steps) -> Entry:
        """Raises `DataError` if the files have no such place."""
        if self._version != self.session.version:
            self._version, self._entries = self.session.version, {}
        if key not in self._entries:
            layers = self.editor.layers
            self._entries[key] = Entry(layers, layers.find(key))
        return self._entries[key]

    def show(self, key: Steps, shared: bool = False, hide: tuple[str, ...] = ()) -> None:
        """With `shared`, what a prefab gives is changed in the prefab."""
        try:
            entry = self.entry(key)
        except DataError as error:
            note(error.problems[0].message, FAULT)
            return
        imgui.push_id(str(key))
        if entry.widget == "group":
            self._group(entry, shared, hide)
        else:
            self._row(entry, shared, [])
        imgui.pop_id()

    def add(
        self, key: Steps, write: Callable[[list[Any]], object], starters: list[Any], about: str, is_text: bool = False
    ) -> None:
        """Offer `write` the starters. If it takes none, ask for a value."""

        def attempt() -> None:
            if starters:
                with self.session.changing():
                    write(starters)
            if not starters or self.session.has_failed:
                self._ask(key, write, about, is_text)

        self.session.defer(attempt)

    def _ask(self, key: Steps, write: Callable[[list[Any]], object], about: str, is_text: bool) -> None:
        def answer(text: str) -> None:
            write([text if is_text or text in choices else read_value(text)])

        if names_entity(key):
            choices = ["world"] * ("joint" in key[-2:-1]) + list(self.editor.simulation.scene.entities)
        else:
            is_file = key[-1] in self.session.shown.registry.components or self._is_file(key)
            choices = file_choices(key, files_in(self.session.folder), self.editor.path.parent) if is_file else []
        title = f"A value for `{key[-1]}`{'' if is_text or choices else ', as in YAML'}"
        self.prompt.ask(title, answer, about=about, choices=choices)

    def _is_file(self, key: Steps) -> bool:
        above = self.entry(key[:-1])
        return any(each.key == key and each.is_file for each in (*above.children, *above.unset))

    def _group(self, entry: Entry, shared: bool, hide: tuple[str, ...] = ()) -> None:
        rivals = [each.key for each in entry.children if each.is_written and each.is_optional]
        for child in entry.children:
            if child.name not in hide:
                imgui.push_id(child.name)
                self._row(child, shared, [] if child.is_written else rivals)
                imgui.pop_id()
        if isinstance(entry.value, list) and imgui.small_button("Add an item"):
            append = partial(self.editor.append, entry.key, shared=shared)
            self.prompt.ask(f"An item for `{entry.name}`, as in YAML", lambda text: append(read_value(text)))
        if entry.unset and imgui.small_button("More keys"):
            imgui.open_popup("more")
        if imgui.begin_popup("more"):
            for each in entry.unset:
                if imgui.selectable(each.name, False)[0]:
                    write = partial(add_key, self.editor, each.key, rivals=rivals, shared=shared)
                    self.add(each.key, write, each.starters, each.about.help, each.widget == "text")
                tooltip(each.about.help or each.name)
            imgui.end_popup()

    def _row(self, entry: Entry, shared: bool, rivals: list[Steps]) -> None:
        """`rivals` are the keys that it may take the place of."""
        color = ACCENT if entry.is_inherited else INK if entry.is_written else PALE
        imgui.push_style_color(imgui.Col_.text, imgui.ImVec4(*color))
        is_open = entry.widget == "group" and imgui.tree_node_ex(
            "node",
            imgui.TreeNodeFlags_.default_open * entry.starts_open,
            entry.name.replace("%", "%%"),
        )
        if entry.widget != "group":
            imgui.align_text_to_frame_padding()
            imgui.text_unformatted(fitted(entry.name, max(LABEL_WIDTH - imgui.get_cursor_pos_x(), 44)))
        imgui.pop_style_color()
        self._about(entry, shared)
        if is_open:
            self._group(entry, shared)
            imgui.tree_pop()
        elif entry.widget != "group":
            imgui.same_line(max(LABEL_WIDTH + 4, imgui.get_cursor_pos_x() + 48))
            self._field(entry, shared, rivals)

    def _field(self, entry: Entry, shared: bool, rivals: list[Steps]) -> None:
        has_choices = entry.widget in ("text", "yaml") and (entry.is_file or names_entity(entry.key))
        imgui.set_next_item_width(-CHOOSER_WIDTH - 3 if has_choices else -1)
        is_changed, value = self._widget(entry, self.pending.value(entry.key, _shown(entry)))
        write = partial(add_key, self.editor, entry.key, rivals=rivals, shared=shared)
        if is_changed and rivals and entry.widget == "text" and value.strip():
            self.pending.do(entry.key, value, partial(self._changing, partial(write, [value])))
        elif is_changed:
            self.pending.edit(entry.key, value, partial(self._write, entry, value, shared))
        if has_choices:
            imgui.same_line(spacing=2)
            if imgui.button(f"...##{entry.name}", imgui.ImVec2(CHOOSER_WIDTH, 0)):
                self.add(entry.key, write, [], entry.about.help, is_text=True)

    def _changing(self, change: Callable[[], object]) -> None:
        with self.session.changing():
            change()

    def _about(self, entry: Entry, shared: bool) -> None:
        """Its help, and its menu."""
        unit = f" ({entry.about.unit})" if entry.about.unit else ""
        tooltip(f"{entry.name}{unit}\n{entry.about.help}".strip())
        if imgui.begin_popup_context_item("menu"):
            if imgui.menu_item_simple("Remove", enabled=entry.is_written):
                self.session.edit(partial(self.editor.remove, entry.key, shared=shared))
            if imgui.menu_item_simple("Write as YAML"):
                write = partial(self.editor.set, entry.key, shared=shared)
                self.prompt.ask(f"`{entry.name}`, as in YAML", lambda text: write(read_value(text)), entry.yaml)
            imgui.end_popup()

    def _widget(self, entry: Entry, value: Any) -> tuple[bool, Any]:
        about, label = entry.about, f"##{entry.name}"
        match entry.widget:
            case "switch":
                return imgui.checkbox(label, value)
            case "whole":
                low, high = (int(min(max(limit, -LARGEST_DRAGGED), LARGEST_DRAGGED)) for limit in about.limits)
                return imgui.drag_int(label, int(value), 0.1, low, high)
            case "number" | "vector":
                start, numbers = imgui.get_cursor_pos_x(), value if isinstance(value, list) else [value]
                is_changed, dragged = drag_numbers(label, numbers, *about.limits, about.unit)
                pairs = zip(numbers, dragged, strict=True)
                numbers = [old if old == new else _within(new, about.limits) for old, new in pairs]
                if about.is_scale:
                    imgui.set_cursor_pos_x(start)
                    if imgui.checkbox("the same on all axes", len(numbers) == 1)[0]:
                        return True, numbers * 3 if len(numbers) == 1 else numbers[0]
                return is_changed, numbers if isinstance(value, list) else numbers[0]
            case "place":
                return self._place(entry, Place.read(value), value)
            case "color":
                edit: Any = imgui.color_edit3 if len(value) == 3 else imgui.color_edit4
                is_changed, color = edit(label, value, imgui.ColorEditFlags_.display_hex)
                return is_changed, list(color)
            case "choice":
                is_changed, index = imgui.combo(label, about.choices.index(value.lower()), list(about.choices))
                return is_changed, about.choices[index]
        return imgui.input_text(label, value)

    def _place(self, entry: Entry, place: Place, written: list[Any]) -> tuple[bool, Any]:
        start = imgui.get_cursor_pos_x()
        is_moved, point = drag_numbers(f"##{entry.name}", list(place.point))
        imgui.set_cursor_pos_x(start)
        is_switched, is_on_ground = imgui.checkbox("y is above the ground", place.from_ground)
        if is_switched and (solids := self.session.shown.world.resources.get(Solids)):
            ground = solids.ground_height(point[0], point[2])
            point[1] += (-ground if is_on_ground else ground) if abs(ground) < float("inf") else 0
        new = [
            old if was == now else round(now, DIGITS) for old, was, now in zip(written, place.point, point, strict=True)
        ]
        if is_switched or point[1] != place.point[1]:
            new[1] = from_ground(point[1]) if is_on_ground else round(point[1], DIGITS)
        return is_moved or is_switched, new

    def _write(self, entry: Entry, value: Any, shared: bool) -> None:
        if entry.widget in ("text", "yaml") and not value.strip():
            if entry.is_written:
                self.editor.remove(entry.key, shared=shared)
        elif entry.widget == "color":
            as_numbers = entry.is_written and isinstance(entry.value, list)
            self.editor.set(
                entry.key, [round(each, DIGITS) for each in value] if as_numbers else hex_color(value), shared=shared
            )
        elif entry.widget not in ("text", "yaml") or value != entry.text:
            self.editor.set(entry.key, read_value(value) if entry.widget == "yaml" else value, shared=shared)


def _shown(entry: Entry) -> Any:
    if entry.widget == "color" and entry.color:
        return list(entry.color if entry.color[3] < 1 else entry.color[:3])
    return entry.text if entry.widget in ("text", "yaml") else entry.value


def _within(number: float, limits: tuple[float, float]) -> float:
    """Rounded, but not onto an end that is excluded, such as the 0 of a size."""
    step = 10.0**-DIGITS
    near = round(min(max(number, limits[0]), limits[1]), DIGITS)
    return round(near + step * (near < limits[0]) - step * (near > limits[1]), DIGITS)
