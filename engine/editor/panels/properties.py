"""The selected entity's components, as they are written; with none selected, the scene's settings."""

import inspect
from functools import partial

from imgui_bundle import imgui, imgui_ctx

from engine.core.errors import DataError
from engine.editing.outline import Steps
from engine.editor.panels.controls import button, row
from engine.editor.panels.form import Form
from engine.editor.session import Session
from engine.editor.starters import add_component, starters_for
from engine.inspector.panels.entities import EntityPanel
from engine.inspector.panels.theme import ACCENT, FAULT, note, tooltip

OPEN_AT_FIRST = 3


class Properties:
    def __init__(self, session: Session, form: Form) -> None:
        self.session, self.form, self.editor = session, form, session.editor
        self.edits_prefab = self.is_live = False
        self._live, self._search, self._added = EntityPanel(session.focus), "", ""
        self._about: tuple[object, Steps | None, list[str]] = None, None, []

    def show(self) -> None:
        session = self.session
        if session.game:
            self.is_live &= not button("Files", "Edits change the files, and the game at once", not self.is_live)
            self.is_live |= button("Live", "Edits change only the running game", self.is_live)
            imgui.new_line()
        try:
            if not session.entities:
                self._settings()
            elif session.game and self.is_live:
                if self._live.components(session.entities[-1], True) and session.rewind:
                    session.rewind.mark_change()
            elif session.shown.scene.path != self.editor.path:
                note("The game has gone on to another scene than the one that is being edited.")
            else:
                self._entity(session.entities[-1].name)
        except DataError as error:  # a file is not YAML just now
            note(error.problems[0].message, FAULT)

    def _settings(self) -> None:
        note(self.editor.path.name, ACCENT)
        note("Click an entity to edit it. These are the scene's own settings.")
        for name, section in self.session.shown.registry.sections.items():
            is_open = imgui.collapsing_header(name)
            tooltip(_summary(section.schema))
            if is_open:
                self.form.show((name,))

    def _entity(self, name: str) -> None:
        key, written = self._written(name)
        others = len(self.session.selected) - 1
        note(f"{name}{f' and {others} more' * bool(others)}", ACCENT)
        if key is None:
            note("The files do not name this one: it was made by another, or by play.")
            return
        if "prefab" in written:
            note(f"Made from {self.form.entry((*key, 'prefab')).value}")
            self.edits_prefab = imgui.checkbox("Edit the prefab itself", self.edits_prefab)[1]
        shared = self.edits_prefab and "prefab" in written
        components = [each for each in written if each not in ("prefab", "without", "children", "transform")]
        # A window for each entity: its name and the button stay in view, and the next one is not scrolled as this is.
        with imgui_ctx.begin_child(f"components##{name}", imgui.ImVec2(0, -imgui.get_frame_height_with_spacing())):
            for number, component in enumerate(["transform", *components]):
                self._component((*key, component), number < OPEN_AT_FIRST, shared and component != "transform")
        if imgui.button("Add a component", imgui.ImVec2(-1, 0)):
            self._search = ""
            imgui.open_popup("components")
        if imgui.begin_popup("components"):
            self._offer(key, ["transform", *written], shared)
            imgui.end_popup()

    def _written(self, name: str) -> tuple[Steps | None, list[str]]:
        if self._about[0] != (asked := (name, self.session.version)):
            layers = self.editor.layers
            key = self.editor.key_of(name) if self.editor.owner_of(name) == name else None
            self._about = asked, key, layers.keys(layers.find(key)) if key else []
        return self._about[1:]

    def _component(self, key: Steps, starts_open: bool, shared: bool) -> None:
        name = str(key[-1])
        if name == self._added:
            self._added = ""
            imgui.set_next_item_open(True)
            imgui.set_scroll_here_y(0)
        flags = imgui.TreeNodeFlags_.default_open * starts_open
        if name == "transform":
            is_open, is_kept = imgui.collapsing_header(name, flags), True
        else:
            is_open, is_kept = imgui.collapsing_header(name, True, flags)
        if schema := self.session.shown.registry.components.get(name):
            tooltip(_summary(schema))
        if not is_kept:
            self.session.edit(partial(self.editor.remove, key, shared=shared))
        if is_open:
            self.form.show(key, shared, hide=("parent",) if name == "transform" else ())

    def _offer(self, key: Steps, taken: list[str], shared: bool) -> None:
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(240)
        flags = imgui.InputTextFlags_.enter_returns_true
        is_entered, self._search = imgui.input_text_with_hint("##component", "Search", self._search, flags)
        components, word = self.session.shown.registry.components, self._search.strip().lower()
        found = sorted(set(components) - set(taken), key=lambda name: (not name.startswith(word), name))
        imgui.begin_child("list", imgui.ImVec2(240, 260))
        chosen = None
        for number, name in enumerate(name for name in found if word in name):
            if row(name) or (is_entered and not number):
                chosen = name
            tooltip(_summary(components[name]))
        imgui.end_child()
        if chosen:
            entity = self.session.entities[-1]
            write = partial(add_component, self.editor, entity.name, chosen, shared=shared)
            about = _summary(components[chosen]).partition("\n")[0]
            self.form.add((*key, chosen), write, starters_for(entity, chosen), about)
            self._added = chosen
            imgui.close_current_popup()


def _summary(schema: type) -> str:
    return inspect.getdoc(getattr(schema, "declared_in", None) or schema) or schema.__name__
