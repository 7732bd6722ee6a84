"""The list of entities, and the components of the selected one."""

from typing import Any

from imgui_bundle import imgui

from engine.ecs.world import Entity, World
from engine.inspector.fields import Field, assign, components_of, fields_of
from engine.inspector.panels.theme import ACCENT, FAULT, INK, caption, note
from engine.inspector.selection import Listing, Selection, title_of

LIST_SHARE = 0.28
OPEN_AT_FIRST = 3
"""Of an entity's components, so many start open; and all of a game's own."""


class EntityPanel:
    def __init__(self, selection: Selection) -> None:
        self.selection, self.search = selection, ""
        self._listing = Listing()
        self._shown: str | None = None
        self._refusal: str | None = None

    def show(self, world: World, can_edit: bool) -> None:
        imgui.set_next_item_width(-1)
        hint = f"Search {len(world.entities):,} by name, tag or component"
        self.search = imgui.input_text_with_hint("##search", hint, self.search)[1]
        imgui.begin_child("list", imgui.ImVec2(0, imgui.get_content_region_avail().y * LIST_SHARE))
        self._list(self._listing.matching(world, self.search))
        imgui.end_child()
        imgui.separator()
        imgui.begin_child("components")
        if entity := self.selection.entity(world):
            self.components(entity, can_edit)
        elif self.selection.name is None:
            note("Click an entity, here or in the world.")
        else:
            note(f"There is no `{self.selection.name}` in this world now.")
        imgui.end_child()

    def _list(self, entities: list[Entity]) -> None:
        """Only the rows that show are visited."""
        if self.selection.name != self._shown:  # it was chosen elsewhere, so bring it into view
            self._shown, self._refusal = self.selection.name, None
            at = next((index for index, entity in enumerate(entities) if entity.name == self._shown), None)
            if at is not None:
                imgui.set_scroll_y(max(at - 2, 0) * imgui.get_text_line_height_with_spacing())
        clipper = imgui.ListClipper()
        clipper.begin(len(entities))
        while clipper.step():
            for entity in entities[clipper.display_start : clipper.display_end]:
                start = imgui.get_cursor_pos_x()
                if imgui.selectable(f"##{entity.id}", entity.name == self.selection.name)[0]:
                    self.selection.choose(entity)
                    self._shown, self._refusal = entity.name, None
                imgui.same_line(start + 6)
                imgui.text_unformatted(entity.name)  # apart from its label, in which `##` would hide the rest

    def components(self, entity: Entity, can_edit: bool) -> bool:
        """Returns whether a value was changed."""
        note(entity.name, ACCENT)
        is_changed = False
        if not can_edit:
            note("Read only: a change would break the replay.")
        for index, component in enumerate(components_of(entity)):
            kind = type(component)
            is_open = index < OPEN_AT_FIRST or not kind.__module__.startswith("engine.")
            imgui.push_id(f"{kind.__module__}.{kind.__qualname__}")
            if imgui.collapsing_header(title_of(kind), imgui.TreeNodeFlags_.default_open if is_open else 0):
                fields = fields_of(component)
                for field in fields:
                    changed, value = field_widget(field, can_edit and field.limits is not None)
                    if changed:
                        self._refusal, is_changed = assign(component, field, value), True
                if not fields:
                    note("Nothing to show.")
            imgui.pop_id()
        if self._refusal:
            note(self._refusal, FAULT)
        return is_changed


def drag_numbers(
    label: str, numbers: list[float], low: float = 0, high: float = 0, unit: str = ""
) -> tuple[bool, list[float]]:
    """Side by side. The numbers that were not touched keep their full precision."""
    gap, changed, result = 3, False, list(numbers)
    width = (imgui.get_content_region_avail().x - gap * (len(numbers) - 1)) / len(numbers)
    for index, number in enumerate(numbers):
        if index:
            imgui.same_line(spacing=gap)
        imgui.set_next_item_width(width)
        speed = (high - low) / 200 if 0 < high - low <= 2 else max(0.01, min(abs(number), 100) / 200)
        form = f"%.3f {unit.replace('%', '%%')}".strip() if len(numbers) == 1 else "%.2f"
        moved, value = imgui.drag_float(f"{label}{index}", number, speed, low, high, form)
        if moved:
            changed, result[index] = True, value
    return changed, result


def field_widget(field: Field, editable: bool) -> tuple[bool, Any]:
    caption(field.name, about=f"{field.help} ({field.unit})".strip() if field.unit else field.help)
    label, value = f"##{field.name}", field.value
    if not (editable and field.limits):
        numbers = field.widget in ("numbers", "color")
        note("   ".join(f"{each:.3f}" for each in value) if numbers else _plain(value), INK)
        return False, None
    match field.widget:
        case "switch":
            return imgui.checkbox(label, value)
        case "whole":
            return imgui.drag_int(label, value, 0.1)
        case "choice":
            changed, index = imgui.combo(label, field.choices.index(value), list(field.choices))
            return changed, field.choices[index]
        case "color":
            edit: Any = imgui.color_edit3 if len(value) == 3 else imgui.color_edit4
            changed, color = edit(label, value, imgui.ColorEditFlags_.display_hex)
            return changed, list(color)
    return drag_numbers(label, value, *field.limits, field.unit)


def _plain(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
