"""Where the panels stand; the toolbar, the shortcuts, and what the editor has to say."""

from collections.abc import Callable
from functools import partial

from imgui_bundle import imgui

from engine.app.notices import Notice, Notices
from engine.core.arrays import Floats
from engine.editor import commands
from engine.editor.panels.assets import Assets
from engine.editor.panels.brushes import Brushes
from engine.editor.panels.controls import Pending, Prompt, button, dialog, panel, show_problems
from engine.editor.panels.form import Form
from engine.editor.panels.gizmo import Gizmo, Mode
from engine.editor.panels.graphs import Graphs
from engine.editor.panels.outliner import Outliner
from engine.editor.panels.properties import Properties
from engine.editor.panels.transport import Transport
from engine.editor.panels.viewport import Viewport
from engine.editor.session import Session
from engine.inspector.layers import all_layers
from engine.inspector.layers.strokes import Rgb
from engine.inspector.panels.theme import ACCENT, FAULT, PAPER, caption, note
from engine.inspector.panels.workspace import draw_menu
from engine.render.frame import Frame

LEFT, RIGHT, BAR, DOCK = 200, 310, 36, 280

_MODES: dict[str, Mode] = {"W": "move", "E": "turn", "R": "scale", "T": "size", "B": "terrain"}
_ABOUT = {"size": ". Handles on lights, fog, triggers, colliders and shapes", "terrain": ". Brushes"}
_NO_SCROLL = imgui.WindowFlags_.no_scrollbar | imgui.WindowFlags_.no_scroll_with_mouse


class Workspace:
    def __init__(self, session: Session, notices: Notices) -> None:
        self.session, self.notices = session, notices
        self.pending, self.prompt, self.viewport = Pending(session), Prompt(session), Viewport(session)
        self.form = Form(session, self.pending, self.prompt)
        self.gizmo = Gizmo(session, self.viewport, self.pending)
        self.brushes = Brushes(session, self.viewport, self.pending)
        self.transport = Transport(session, self.viewport, self.pending, self.prompt)
        self.outliner = Outliner(session, self._entity_menu, self.viewport.look_at_selection)
        self.assets, self.properties = Assets(session, self.viewport), Properties(session, self.form)
        self.graphs = Graphs(session, self.form, partial(self.transport.play, watch=True))
        self.layers: set[str] = set()
        """The debug drawing that is on."""
        self.shows_hud = self.shows_graph = self.may_close = self._is_closing = False
        self.pressed: list[str] = []
        """Shortcuts that wait for a frame, such as `Ctrl+Z`."""
        self.covered = 0.0
        """The share of the picture's height that panels cover from below."""
        self._is_held = self._had_graph = False
        style = imgui.get_style()
        style.window_rounding, style.indent_spacing = 0, 10
        style.set_color_(imgui.Col_.window_bg, imgui.ImVec4(*PAPER[:3], 1))
        style.set_color_(imgui.Col_.modal_window_dim_bg, imgui.ImVec4(0, 0, 0, 0.35))

    @property
    def is_busy(self) -> bool:
        return self._is_held or bool(self.pressed) or self.graphs.timeline.is_playing

    def ask_to_close(self) -> None:
        self.pending.finish()
        self.session.defer(self._close_if_saved)

    def show(self, frame: Frame) -> list[tuple[Rgb, Floats]]:
        """Returns the lines to draw in the world."""
        session, screen = self.session, imgui.get_io().display_size
        self.viewport.frame, self.viewport.snap = frame, self.gizmo.step("move")
        self.graphs.timeline.posed = None
        strokes = [each for name, layer in all_layers().items() if name in self.layers for each in layer(frame)]
        if self.transport.game_has_mouse:
            with panel("hint", complex(screen.x - 330, screen.y - 30), 330 + 30j, imgui.WindowFlags_.no_inputs):
                note("F1 frees the mouse    F2 pauses to rewind    F5 stops")
            self._status(8 + 8j, min(screen.x - 16, 700))
        else:
            self._panels(screen.x, screen.y)
            strokes += self._scene()
        if self.pressed and not imgui.is_any_mouse_down():  # one a frame, after the clicks that came before it
            self._shortcut(self.pressed.pop(0))
        self.prompt.show()
        self._closing()
        self.pending.update()
        self._is_held = imgui.is_any_mouse_down()
        session.focus.choose(session.entities[-1] if session.entities else None)
        return strokes

    def _panels(self, width: float, height: float) -> None:
        session, left, right = self.session, min(LEFT, width * 0.22), min(RIGHT, width * 0.3)
        with panel("toolbar", 0j, complex(width, BAR), _NO_SCROLL):
            self._toolbar()
        bottom = height - BAR * bool(session.game)
        if session.game:
            with panel("rewind", bottom * 1j, complex(width - right, BAR), _NO_SCROLL):
                self.transport.show_rewind()
        if self.shows_graph:
            dock = min(DOCK, height * 0.45)
            bottom -= dock
            with panel("graph", bottom * 1j, complex(width - right, dock), _NO_SCROLL):
                self.graphs.show()
        split = bottom if self.shows_graph else BAR + (bottom - BAR) * 0.45
        with panel("entities", BAR * 1j, complex(left, split - BAR)):
            self.outliner.show()
        if not self.shows_graph:
            with panel("project", split * 1j, complex(left, bottom - split)):
                self.assets.show()
        with panel("properties", complex(width - right, BAR), complex(right, height - BAR)):
            if self.gizmo.mode == "terrain":
                self.brushes.show(self.assets.files)
            elif not (self.shows_graph and self.graphs.show_part()):
                self.properties.show()
        self.viewport.middle = complex(left + width - right, BAR + bottom) / 2
        if self.shows_graph and not self._had_graph:  # or the panel would cover its character
            self.viewport.look_at_selection()
        self.covered, self._had_graph = min(1 - bottom / height, 0.6), self.shows_graph
        self._status(complex(left + 8, BAR + 8), width - left - right - 16)

    def _scene(self) -> list[tuple[Rgb, Floats]]:
        viewport, gizmo, transport = self.viewport, self.gizmo, self.transport
        if not transport.has_free_camera and self.session.pacing.paused and viewport.steer():
            viewport.camera.take_over(viewport.frame.view)
            transport.is_detached = True
        elif transport.has_free_camera:
            viewport.steer()
        if gizmo.mode == "terrain":
            return list(self.brushes.stroke())
        viewport.draw_icons()
        has_mouse = gizmo.manipulate() or (gizmo.mode == "size" and not self.session.game and gizmo.resize())
        viewport.select(may_begin=not has_mouse and viewport.steering is None)
        return [*gizmo.outlines(), *(() if self.shows_graph else viewport.outlines()), *viewport.drop()]

    def _toolbar(self) -> None:
        session, files, gizmo = self.session, self.session.editor.files, self.gizmo
        names = ", ".join(file.name for file in files.drafts)
        if button("Save", f"Ctrl+S. {names}", is_on=bool(names), is_enabled=bool(names)):
            self._save()
        if button("Undo", "Ctrl+Z", is_enabled=bool(files.done)):
            session.defer(session.undo)
        if button("Redo", "Ctrl+Y", is_enabled=bool(files.undone)):
            session.defer(session.redo)
        if button("Entity", is_enabled=bool(session.selected)):
            imgui.open_popup("entity")
        imgui.same_line(spacing=20)
        for key, mode in _MODES.items():
            gizmo.mode = mode if button(mode.title(), key + _ABOUT.get(mode, ""), mode == gizmo.mode) else gizmo.mode
        imgui.same_line(spacing=20)
        gizmo.is_local ^= button("Local", "Move and turn by the entity's own axes", gizmo.is_local)
        gizmo.snaps ^= button("Snap", "Ctrl does the opposite. Right-click for the steps", gizmo.snaps)
        imgui.open_popup_on_item_click("snap")
        imgui.same_line(spacing=20)
        self.transport.show_buttons()
        imgui.same_line(spacing=20)
        self.shows_graph ^= button("Graph", "G. The selected entity's animation graph", self.shows_graph)
        self.shows_hud ^= button("HUD", "Show the scene's HUD while editing", self.shows_hud)
        draw_menu(self.layers)
        if imgui.begin_popup("entity"):
            self._entity_menu()
            imgui.end_popup()
        imgui.set_next_window_size(imgui.ImVec2(180, 0))
        if imgui.begin_popup("snap"):
            for name, form in (("move", "%.2f m"), ("turn", "%.1f°"), ("scale", "%.2f")):
                caption(name)
                clamp = imgui.SliderFlags_.always_clamp
                step = imgui.drag_float(f"##{name}", gizmo.steps[name], gizmo.steps[name] / 50, 0.01, 180, form, clamp)
                gizmo.steps[name] = round(step[1], 2)
            imgui.end_popup()

    def _entity_commands(self) -> list[tuple[str, str, Callable[[], object]]]:
        session = self.session
        return [
            ("Look at", "F", self.viewport.look_at_selection),
            ("Duplicate", "Ctrl+D", partial(commands.duplicate, session)),
            ("Rename", "" if session.game else "F2", self._rename),
            ("Drop to the surface", "End", partial(commands.drop, session, self.viewport.frame)),
            ("Take from its parent", "", partial(commands.reparent, session, None)),
            ("Delete", "Delete", partial(commands.delete, session)),
        ]

    def _entity_menu(self) -> None:
        for label, shortcut, command in self._entity_commands():
            if imgui.menu_item_simple(label, shortcut, enabled=bool(self.session.selected)):
                command()

    def _shortcut(self, chord: str) -> None:
        session, transport = self.session, self.transport
        actions: dict[str, Callable[[], object]] = {
            "Ctrl+S": self._save,
            "Ctrl+Z": partial(session.defer, session.undo),
            **dict.fromkeys(("Ctrl+Y", "Ctrl+Shift+Z"), partial(session.defer, session.redo)),
            "F5": transport.play,
            "F6": partial(transport.play, from_here=True),
            "F7": partial(transport.play, watch=True),
        }
        if session.selected:
            actions |= {shortcut: command for _, shortcut, command in self._entity_commands() if shortcut}
        if self.shows_graph and self.graphs.is_editing:  # and never the graph's entity
            actions["Delete"] = self.graphs.delete_part
        if session.game:
            actions |= {"F1": transport.toggle_pointer, "F2": transport.pause, "F3": session.pacing.step}
        if not (self.prompt.is_open or self._is_closing):
            self.gizmo.mode = _MODES.get(chord, self.gizmo.mode)
            self.shows_graph ^= chord == "G"
            actions.get(chord, lambda: None)()

    def _rename(self) -> None:
        name = self.session.selected[-1]
        self.prompt.ask(f"A new name for `{name}`", partial(commands.rename, self.session), name.rpartition("/")[2])

    def _save(self) -> None:
        self.pending.finish()
        self.session.defer(self.session.save)

    def _status(self, corner: complex, width: float) -> None:
        session = self.session
        cards = [session.message] if session.message and not self.prompt.is_open else []
        if session.problems:
            cards.append(Notice("The files do not load: this is the last version that did", session.problems))
        cards += self.notices.shown.values()
        if not (cards or session.conflicts):
            return
        with panel("status", corner, complex(width, 0), 0 if session.conflicts else imgui.WindowFlags_.no_inputs):
            for card in cards:
                note(card.title, card.color)
                show_problems(card.problems)
            for number, path in enumerate(session.conflicts):
                note(
                    f"{path.name} was changed on disk, in lines that have unsaved edits here. It cannot be saved.",
                    FAULT,
                )
                if imgui.button(f"Give up my edits of it##{number}"):
                    session.defer(partial(session.take_from_disk, path))

    def _close_if_saved(self) -> None:
        self._is_closing = bool(self.session.editor.unsaved)
        self.may_close, self.transport.is_pointing = not self._is_closing, True

    def _closing(self) -> None:
        if self._is_closing and not imgui.is_popup_open("closing"):
            imgui.open_popup("closing")
        with dialog("closing") as is_shown:
            if is_shown:
                note(f"Not saved: {', '.join(file.name for file in self.session.editor.unsaved)}", ACCENT)
                if button("Save and close"):
                    self._save()
                    self.session.defer(self._close_if_saved)
                self.may_close |= button("Close without saving")
                if imgui.button("Go back"):
                    self._is_closing = False
                    imgui.close_current_popup()
