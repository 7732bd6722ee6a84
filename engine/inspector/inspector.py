"""The inspector: a tool in the loop, which F1 opens and closes."""

from typing import Protocol

from imgui_bundle import imgui

from engine.inspector import wires
from engine.inspector.layers import all_layers
from engine.inspector.layers.strokes import axes
from engine.inspector.pacing import Pacing, Timings
from engine.inspector.panels.events import InputBridge
from engine.inspector.panels.painter import Painter
from engine.inspector.panels.theme import apply_theme
from engine.inspector.panels.workspace import Workspace
from engine.inspector.picking import pick
from engine.inspector.selection import Selection
from engine.platform.sdl import pygame
from engine.platform.window import Window
from engine.render.frame import Frame
from engine.render.objects import Canvas
from engine.render.renderer import Renderer
from engine.scene.simulation import Simulation

LATEST_TICK = 1 - 1e-6
"""The blend at which a paused game is drawn, so that the picture shows the tick that the panels describe."""
LINE_WIDTH = 1.5
"""In the window's units, of which a high-DPI screen has fewer than pixels."""


class Clock(Protocol):
    blend: float


class GameLoop(Protocol):
    """What the inspector needs of the loop that runs it."""

    window: Window
    renderer: Renderer
    sim: Simulation

    @property
    def clock(self) -> Clock: ...


class Inspector:
    """It starts open. Closed, it leaves the game exactly as it would be without one."""

    def __init__(self, loop: GameLoop) -> None:
        self.loop, self.is_open = loop, True
        self.selection, self.pacing, self.timings = Selection(), Pacing(), Timings()
        self.selection.choose_default(loop.sim.world)
        self._context = imgui.create_context()
        imgui.set_current_context(self._context)
        apply_theme()
        self._input, self._painter = InputBridge(loop.window), Painter(loop.renderer.gpu)
        self.workspace = Workspace(self.selection, self.pacing, self.timings)
        self._looking = False
        self._click: tuple[float, float] | None = None

    @property
    def frees_mouse(self) -> bool:
        return self.is_open and not self._looking

    def handle(self, event: pygame.Event) -> bool:
        imgui.set_current_context(self._context)
        if event.type == pygame.KEYDOWN and self._shortcut(event.scancode):
            return True
        if not self.is_open:
            return False
        if event.type == pygame.WINDOWFOCUSLOST or (
            event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_RIGHT
        ):
            self._looking = False
        if self._looking:
            return False
        taken = self._input.feed(event)
        if event.type != pygame.MOUSEBUTTONDOWN:
            return taken
        if event.button == pygame.BUTTON_LEFT:
            self._click = event.pos
        elif event.button == pygame.BUTTON_RIGHT and not taken:
            self._looking = True
            self._input.forget()
        return True

    def pace(self, seconds: float) -> float:
        self.selection.relink()
        if not self.is_open:
            return seconds
        world = self.loop.sim.world
        self.timings.watch(world)
        self.selection.unlink(world)
        if self.pacing.paused:
            self.loop.clock.blend = LATEST_TICK
        return self.pacing.game_seconds(seconds)

    def draw(self, frame: Frame, canvas: Canvas) -> None:
        self.selection.relink()
        if not self.is_open:
            return
        imgui.set_current_context(self._context)
        self._input.begin_frame()
        imgui.new_frame()
        self._pick(frame)
        self.workspace.show(frame.world, can_edit=not self.loop.sim.observers)
        imgui.render()
        self._draw_gizmos(frame, canvas)
        self._painter.draw_panels(imgui.get_draw_data(), canvas)

    def release(self) -> None:
        imgui.set_current_context(self._context)
        self._close()
        self._painter.release()
        imgui.destroy_context(self._context)

    def _shortcut(self, scancode: int) -> bool:
        if scancode == pygame.KSCAN_F1:
            if self.is_open:
                self._close()
            else:
                self.is_open = True
        elif scancode == pygame.KSCAN_F2 and self.is_open:
            self.pacing.paused = not self.pacing.paused
        elif scancode == pygame.KSCAN_F3 and self.is_open:
            self.pacing.step()
        else:
            return False
        return True

    def _close(self) -> None:
        self.is_open = self._looking = False
        self.pacing.resume()
        self._click = None
        self.selection.relink()
        self.timings.watch(None)
        self._input.forget()

    def _pick(self, frame: Frame) -> None:
        """Once imgui has seen the press, and so knows whether it was on a panel."""
        if self._click and imgui.is_mouse_clicked(imgui.MouseButton_.left):
            (x, y), self._click = self._click, None
            io = imgui.get_io()
            if not io.want_capture_mouse:
                self.selection.choose(pick(frame, ((x + 0.5) / io.display_size.x, (y + 0.5) / io.display_size.y)))

    def _draw_gizmos(self, frame: Frame, canvas: Canvas) -> None:
        strokes = [
            each for name, layer in all_layers().items() if name in self.workspace.layers for each in layer(frame)
        ]
        if entity := self.selection.entity(frame.world):
            strokes += axes(frame, entity)
        lines = [(color, wires.project(segments, frame.view, canvas.size)) for color, segments in strokes]
        self._painter.draw_lines(lines, LINE_WIDTH * imgui.get_io().display_framebuffer_scale.x, canvas)
