"""The windowed loop: events, then the ticks that are due, then a frame drawn between the last two."""

import logging
import math
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from engine.app.clock import TickClock
from engine.app.governor import Governor
from engine.app.interface import Interface, frees_mouse
from engine.app.notices import WARNING, Notice, Notices
from engine.app.reloader import Reloader
from engine.app.tool import Tool
from engine.camera.follow import Follow
from engine.core.errors import Problem
from engine.core.extras import how_to_install
from engine.core.kernel import on_compile
from engine.ecs.bindings import Binding, InputSettings
from engine.ecs.phases import TICK_SECONDS
from engine.platform.devices import Devices
from engine.platform.sdl import pygame
from engine.platform.text import text_coverage
from engine.platform.window import Window
from engine.render.objects import Canvas
from engine.render.post.progress import draw_progress
from engine.render.renderer import Renderer
from engine.scene.simulation import Simulation
from engine.visuals.quality import Quality, RenderSettings

SHORTEST_FRAME = 1 / 240
"""Seconds, for where there is no vertical sync to wait for."""
HIDDEN_FRAME = 1 / 20
WARM_UP_TICKS = 2
TYPICAL_KERNELS = 120
"""How many a first start compiles is not known beforehand, so the bar nears its end without reaching it."""
NO_INSPECTOR = Problem("imgui-bundle is not installed", hint=how_to_install("inspector"))
RELEASES = (pygame.KEYUP, pygame.MOUSEBUTTONUP, pygame.CONTROLLERBUTTONUP, pygame.WINDOWFOCUSLOST)
"""No tool swallows these, or what was held when it opened would stay held."""

log = logging.getLogger("fellwalk")


class Closed(BaseException):
    """The window was closed while loading. It has to pass through the compiler's own error handling."""


class Loop:
    sim: Simulation

    def __init__(self, window: Window) -> None:
        self.window, self.renderer, self.devices, self.clock = window, Renderer(), Devices(), TickClock()
        self.interface = Interface(window)
        driver = self.renderer.gpu.driver
        self.governor = Governor(driver.name, driver.software, window.refresh_rate)
        self.step: Callable[[int], object] = lambda ticks: self.sim.step(ticks)
        """Runs the ticks that are due, after the devices have set their input."""
        self.tools: list[Tool] = []
        self.notices = Notices(self.renderer.gpu)
        self.reloader: Reloader | None = None
        """Set by `watch`."""
        self.inspects = True
        """Whether F1 opens the inspector."""
        self._inspector: Tool | None = None
        self._has_reloaded = self._is_unshown = False
        self._compiled = 0
        self._bound: tuple[InputSettings, dict[str, Binding]] | None = None

    def start(self, load_simulation: Callable[[], Simulation], draws_first: Callable[[], bool] = bool) -> None:
        """Load a scene and run its first ticks and frame, which is when kernels compile, behind a progress screen."""
        self._show_progress("Loading")
        with on_compile(self._on_compile):
            self.sim = load_simulation()
            if draws_first():
                self._draw()
            self.step(WARM_UP_TICKS)
            self._draw()  # never shown: the progress screen may have been drawn in the middle of it

    def watch(self) -> None:
        """From now on, reload what is edited."""
        self.reloader = Reloader(self.renderer.gpu, self.notices)

    def run(self, seconds: float = math.inf) -> int:
        """Until the window is closed, or `seconds` have passed. Returns how many frames that was."""
        first = previous = time.perf_counter()
        frames = 0
        while not self.window.closing and (began := time.perf_counter()) - first < seconds:
            self.frame(began - previous, shows_late=self.renderer.gpu.driver.software)
            frames += 1
            previous, took = began, time.perf_counter() - began
            if self.window.can_draw and not self._has_reloaded:
                self.governor.record(took)
            time.sleep(max((SHORTEST_FRAME if self.window.can_draw else HIDDEN_FRAME) - took, 0))
        return frames

    def frame(self, seconds: float, shows_late: bool = False) -> None:
        """One turn of the loop, `seconds` after the last. A minimised game stands still.

        With `shows_late` its picture waits until the next has been prepared, while a software driver finishes it.
        """
        for event in self.window.events():
            self._handle(event)
        if self.window.closing or not self.window.can_draw:
            self.interface.speaker.silence()
            return
        self.notices.age(seconds)
        if self._has_reloaded:
            seconds = min(seconds, TICK_SECONDS)  # the game does not race to make up for the wait
        self._has_reloaded = self.reloader is not None and self.reloader.update(self.sim, seconds)
        pointing = any(tool.frees_mouse for tool in self.tools)
        self.window.capture_mouse(bool(self.sim.world.query(Follow)) and not (pointing or frees_mouse(self.sim.world)))
        for tool in self.tools:
            seconds = tool.pace(seconds)
        if ticks := self.clock.advance(0 if self.reloader and self.reloader.is_halted else seconds):
            self.devices.drive(self.sim.input, self._bindings(), ticks)
            self.interface.drive(self.sim.world)
            with self._guard(), on_compile(self._on_compile):  # if play outruns the compiler, the window still answers
                self.step(ticks)
                self.interface.after_ticks(self.sim.world)
        self._present(shows_late)

    def quality(self) -> Quality:
        """Of the next frame."""
        return self.governor.quality(self.sim.world.setting(RenderSettings))

    def release(self) -> None:
        self.window.make_current()
        for tool in self.tools:
            tool.release()
        if self.reloader:
            self.reloader.close()
        self.interface.speaker.close()
        self.renderer.release()

    def _present(self, late: bool) -> None:
        self._draw()
        self._is_unshown = late
        if late:
            self.renderer.gpu.flush()
        else:
            self.window.show()

    def _show_last(self) -> None:
        if self._is_unshown:
            self._is_unshown = False
            self.renderer.gpu.finish()  # an offscreen window would not wait, and frames would pile up
            self.window.show()

    def _handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and event.scancode == pygame.KSCAN_F1 and self._inspector is None:
            self._open_inspector()
        elif not any(tool.handle(event) for tool in self.tools) or event.type in RELEASES:
            if event.type != pygame.MOUSEMOTION or not any(tool.frees_mouse for tool in self.tools):
                self.devices.handle(event)
            self.interface.handle(event, self.sim.world)

    def _open_inspector(self) -> None:
        """It starts open, and sees every later F1 itself."""
        if not self.inspects:
            return
        try:
            from engine.inspector.inspector import Inspector

            self._inspector = Inspector(self)
        except ImportError as error:
            missing = (error.name or "").startswith("imgui_bundle") and isinstance(error, ModuleNotFoundError)
            problem = NO_INSPECTOR if missing else Problem(str(error), hint=NO_INSPECTOR.hint)
            self.notices.post("inspector", Notice("The inspector needs the `inspector` extra", [problem], WARNING, 10))
        else:
            self.tools.append(self._inspector)

    def _guard(self) -> AbstractContextManager[None]:
        return self.reloader.playing(self.sim) if self.reloader else nullcontext()

    def _bindings(self) -> dict[str, Binding]:
        """Those of the scene as it is now, which may not be the one that was started."""
        settings = self.sim.world.setting(InputSettings)
        if self._bound is None or self._bound[0] is not settings:
            self._bound = settings, settings.bindings()
        return self._bound[1]

    def _draw(self) -> None:
        if self.window.can_draw:
            canvas = Canvas(self.window.drawable_size)
            with self._guard():
                frame = self.renderer.draw(self.sim.world, self.quality(), canvas, self.clock.blend, self._show_last)
                for tool in self.tools:
                    canvas.bind()
                    tool.draw(frame, canvas)
            self._show_last()  # if preparing failed
            self.notices.draw(canvas)

    def _on_compile(self, _: str) -> None:
        if not self._compiled:
            log.warning("compiling the engine for this machine; later starts are quick")
        self._compiled += 1
        self._show_progress("Compiling the engine for this machine. This happens only once.")

    def _show_progress(self, caption: str) -> None:
        if any(map(_is_escape, self.window.events())) or self.window.closing:
            raise Closed
        if self.window.can_draw and (self._compiled < 2 or self._compiled % 4 == 0):
            canvas, done = Canvas(self.window.drawable_size), 1 - math.exp(-2 * self._compiled / TYPICAL_KERNELS)
            draw_progress(self.renderer.gpu, canvas, text_coverage(caption, max(canvas.size[1] // 26, 12)), done)
            self.window.show()


def _is_escape(event: pygame.Event) -> bool:
    return bool(event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE)
