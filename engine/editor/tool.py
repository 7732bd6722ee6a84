"""The editor as a tool in the loop: who hears the keys and the mouse, and which camera is looked through."""

from imgui_bundle import imgui

from engine.app.loop import Loop
from engine.core.arrays import Floats
from engine.ecs.transform import Transforms
from engine.editor.camera import fitted_above
from engine.editor.panels.workspace import Workspace
from engine.editor.session import Session
from engine.inspector import wires
from engine.inspector.inspector import LATEST_TICK, LINE_WIDTH
from engine.inspector.layers.strokes import Rgb
from engine.inspector.panels.events import InputBridge
from engine.inspector.panels.painter import Painter
from engine.inspector.panels.theme import apply_theme
from engine.platform.sdl import pygame
from engine.render.frame import Frame
from engine.render.framing import camera_view
from engine.render.objects import Canvas

_FUNCTION_KEYS = range(pygame.KSCAN_F1, pygame.KSCAN_F7 + 1)
_CTRL = pygame.KMOD_CTRL | pygame.KMOD_GUI


class EditorTool:
    def __init__(self, loop: Loop, session: Session) -> None:
        self.loop, self.session = loop, session
        self.is_asked_to_close = self.has_drawn = False
        self._context = imgui.create_context()
        imgui.set_current_context(self._context)
        apply_theme()
        self._input, self._painter = InputBridge(loop.window), Painter(loop.renderer.gpu)
        self.workspace = Workspace(session, loop.notices)
        self._hud = loop.renderer.overlays
        self._had_mouse = True

    @property
    def frees_mouse(self) -> bool:
        return not self.workspace.transport.game_has_mouse

    @property
    def is_busy(self) -> bool:
        """Whether the picture changes with no event to say so."""
        game = self.session.game
        imgui.set_current_context(self._context)
        is_playing = bool(game and (not self.session.pacing.paused or game.edited_files()))
        return is_playing or self.workspace.is_busy or self._input.has_events_waiting

    def ask_to_close(self) -> None:
        self.workspace.ask_to_close()

    def handle(self, event: pygame.Event) -> bool:
        imgui.set_current_context(self._context)
        transport = self.workspace.transport
        self.is_asked_to_close |= event.type in (pygame.QUIT, pygame.WINDOWCLOSE)
        if event.type == pygame.KEYDOWN and event.scancode in _FUNCTION_KEYS:
            self.workspace.pressed.append(f"F{_FUNCTION_KEYS.index(event.scancode) + 1}")
            return True
        if transport.game_has_mouse:
            return False
        self.workspace.viewport.hear(event)
        self._input.takes_keys = not transport.game_has_keys
        is_taken = self._input.feed(event) or self._input.takes_keys
        if event.type == pygame.KEYDOWN and (self._input.takes_keys or event.mod & _CTRL):
            is_busy = imgui.get_io().want_text_input or any(pygame.mouse.get_pressed())
            if (chord := _chord_of(event)) == "Ctrl+S" or not is_busy:
                self.workspace.pressed.append(chord)
            return True
        return is_taken or event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEWHEEL)

    def pace(self, seconds: float) -> float:
        session, workspace = self.session, self.workspace
        if session.game and not session.pacing.paused:
            return session.pacing.game_seconds(seconds)
        self.loop.clock.blend = LATEST_TICK
        self.loop.interface.speaker.silence()
        if session.game and (step := session.pacing.game_seconds(seconds)):
            return step
        workspace.graphs.timeline.pose()
        return 0.0

    def aim(self) -> None:
        """Just before a frame is drawn. A game's camera is widened and tilted to see its subject over the graph."""
        workspace, renderer, world = self.workspace, self.loop.renderer, self.loop.sim.world
        (width, height), is_free = self.loop.window.drawable_size, workspace.transport.has_free_camera
        renderer.overlays = self._hud if workspace.shows_hud or not is_free else []
        renderer.view = workspace.viewport.camera.view(width / height) if is_free else None
        if not is_free and workspace.shows_graph and self.frees_mouse:
            view = camera_view(world, world.resource(Transforms).matrices(self.loop.clock.blend), width / height)
            renderer.view = view and fitted_above(view, workspace.covered)

    def draw(self, frame: Frame, canvas: Canvas) -> None:
        self.workspace.graphs.timeline.unpose()
        imgui.set_current_context(self._context)
        if self._had_mouse and not self.frees_mouse:
            self._input.forget()
        self._had_mouse = self.frees_mouse
        self._input.begin_frame()
        imgui.new_frame()
        strokes, self.has_drawn = self._show(frame), True
        imgui.render()
        lines = [(color, wires.project(segments, frame.view, canvas.size)) for color, segments in strokes]
        self._painter.draw_lines(lines, LINE_WIDTH * imgui.get_io().display_framebuffer_scale.x, canvas)
        self._painter.draw_panels(imgui.get_draw_data(), canvas)

    def release(self) -> None:
        imgui.set_current_context(self._context)
        self._painter.release()
        imgui.destroy_context(self._context)
        self.session.close()

    def _show(self, frame: Frame) -> list[tuple[Rgb, Floats]]:
        """Panels run a game's schemas and properties. If one fails, the others and the unsaved edits outlive it."""
        state, io = imgui.internal.ErrorRecoveryState(), imgui.get_io()
        imgui.internal.error_recovery_store_state(state)
        try:
            return self.workspace.show(frame)
        except Exception as error:
            io.config_error_recovery_enable_assert = io.config_error_recovery_enable_debug_log = False
            imgui.internal.error_recovery_try_to_recover_state(state)
            self.session.select()
            self.session.report("This cannot be shown", error)
            return []


def _chord_of(event: pygame.Event) -> str:
    """From the event, since imgui misses a Ctrl that is let go within a slow frame. In other scripts, by its place."""
    name = pygame.key.name(event.key)
    if not (name and name.isascii()) and pygame.KSCAN_A <= event.scancode <= pygame.KSCAN_Z:
        name = chr(ord("a") + event.scancode - pygame.KSCAN_A)
    return "Ctrl+" * bool(event.mod & _CTRL) + "Shift+" * bool(event.mod & pygame.KMOD_SHIFT) + name.title()
