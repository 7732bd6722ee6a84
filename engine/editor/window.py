"""The editor's window, and its loop."""

import contextlib
import logging
import time
from pathlib import Path

from engine.app.loop import SHORTEST_FRAME, Closed, Loop
from engine.app.notices import Notices
from engine.app.play import WINDOW_SIZE
from engine.app.precompile import finishing_in_background, sharing_the_start
from engine.app.reloader import Reloader
from engine.core.drafts import drafting
from engine.core.errors import DataError
from engine.ecs.transform import Transforms
from engine.editing.scene_editor import SceneEditor
from engine.editor.session import Session
from engine.editor.tool import EditorTool
from engine.platform.sdl import pygame
from engine.platform.window import Window
from engine.render.extraction import extract
from engine.render.frame import Frame
from engine.render.gl import GL
from engine.render.objects import Canvas
from engine.scene.code import is_from_game
from engine.scene.simulation import Simulation
from engine.visuals.environment import Environment
from engine.visuals.quality import Quality, RenderSettings, resolve_quality

AWAKE_SECONDS, AWAKE_FRAMES = 1.0, 6
"""After the last thing that happened. imgui takes a few frames over a click, and a tooltip waits."""
RESTING_FRAME = 1 / 40

log = logging.getLogger("fellwalk")


class _ListedNotices(Notices):
    """The panels show them. So where a fault kept the scene from being drawn, this draws the panels without it."""

    def __init__(self, loop: "EditorLoop") -> None:
        super().__init__(loop.renderer.gpu)
        self.loop = loop

    def draw(self, canvas: Canvas) -> None:
        if not self.loop.tools:
            return
        if not self.loop.tool.has_drawn:
            world, view = (
                self.loop.sim.world,
                self.loop.tool.workspace.viewport.camera.view(canvas.size[0] / canvas.size[1]),
            )
            matrices, environment = world.resource(Transforms).matrices(), world.setting(Environment)
            canvas.bind()
            GL.glClearBufferfv(GL.GL_COLOR, 0, (0, 0, 0, 1))
            frame = Frame(
                world,
                1.0,
                matrices,
                view,
                self.loop.window.drawable_size,
                self.loop.quality(),
                environment,
                extract(world),
            )
            self.loop.tool.draw(frame, canvas)
        self.loop.tool.has_drawn = False


class _GameReloader(Reloader):
    """The scene that is edited is the session's to reload."""

    def __init__(self, loop: "EditorLoop") -> None:
        super().__init__(loop.renderer.gpu, loop.notices)
        self.loop, self.forgives = loop, True

    def update(self, sim: Simulation, seconds: float) -> bool:
        return sim is self.loop.session.game and super().update(sim, seconds)


class EditorLoop(Loop):
    """While nothing happens it draws nothing, after one last frame at full resolution."""

    session: Session
    tool: EditorTool

    def __init__(self, window: Window, editor: SceneEditor, folder: Path) -> None:
        super().__init__(window)
        self.editor, self.folder, self.inspects = editor, folder, False
        self.notices, self.step = _ListedNotices(self), self._step
        self._quiet_seconds, self._quiet_frames, self._is_sharp = 0.0, 0, False

    def open(self) -> None:
        """Raises `DataError` if the scene does not load."""

        def load() -> Simulation:
            self.session = Session(self.editor, self.folder)
            return self.session.shown

        self.start(load)
        self.reloader, self.tool = _GameReloader(self), EditorTool(self, self.session)
        self.tools.append(self.tool)

    def run_until_closed(self) -> None:
        previous = time.perf_counter()
        while not self.window.closing:
            began = time.perf_counter()
            has_drawn = self.turn(began - previous)
            previous, took = began, time.perf_counter() - began
            time.sleep(max((SHORTEST_FRAME if has_drawn else RESTING_FRAME) - took, 0))

    def turn(self, seconds: float) -> bool:
        """A frame if one is needed, and then the edits that it asked for. Returns whether it drew."""
        session = self.session
        with drafting(self.editor.files.drafts):
            is_busy = session.poll(seconds) or bool(pygame.event.peek()) or self.tool.is_busy
            self._quiet_seconds, self._quiet_frames = (0, 0) if is_busy else (self._quiet_seconds, self._quiet_frames)
            if self._is_sharp and not is_busy:
                return False
            self._is_sharp = self._quiet_seconds > AWAKE_SECONDS and self._quiet_frames > AWAKE_FRAMES
            self._quiet_seconds, self._quiet_frames = self._quiet_seconds + seconds, self._quiet_frames + 1
            began = time.perf_counter()
            try:
                self.frame(seconds)
            except Closed:  # while kernels were compiling, in the middle of a tick
                self.tool.is_asked_to_close = self.window.closing
                session.defer(session.stop)
            if self.window.can_draw and not self._is_sharp:
                self.governor.record(time.perf_counter() - began)
            self._decide_on_closing()
            if session.run_deferred():
                self._quiet_seconds, self._quiet_frames, self._is_sharp = 0, 0, False
            self.window.closing |= self.tool.workspace.may_close
            self._follow_session()
        return self.window.can_draw

    def quality(self) -> Quality:
        if self._is_sharp:
            return resolve_quality(self.sim.world.setting(RenderSettings), self.governor.preset)
        return super().quality()

    def _draw(self) -> None:
        if self.tools and self.window.can_draw:
            self.tool.aim()
        super()._draw()

    def _step(self, ticks: int) -> None:
        try:
            self.session.step(ticks)
        except Exception as error:
            if isinstance(error, DataError) or is_from_game(error):  # the reloader shows those, and plays on
                raise
            self.session.pacing.paused = True
            self.session.report("The game failed", error)

    def _decide_on_closing(self) -> None:
        """A game that quits, as by Escape, only stops."""
        if self.window.closing and not self.tool.is_asked_to_close:
            self.session.defer(self.session.stop)
        elif self.window.closing:
            self.tool.ask_to_close()
        self.window.closing = self.tool.is_asked_to_close = False

    def _follow_session(self) -> None:
        if self.sim is not self.session.shown:
            assert self.reloader
            self.sim, self.reloader.is_halted = self.session.shown, False
            self.notices.shown.clear()
        title = f"{'* ' * bool(self.editor.unsaved)}{self.editor.path.name} - Fellwalk"
        if self.window.window.title != title:
            self.window.window.title = title


def edit_in_window(editor: SceneEditor, folder: Path, size: tuple[int, int] = WINDOW_SIZE) -> None:
    """Until it is closed. `folder` is the project's. Raises `DataError` or `GraphicsError`."""
    with contextlib.closing(Window(f"{editor.path.name} - Fellwalk", size)) as window:
        window.fit_to_screen()
        loop = EditorLoop(window, editor, folder)
        try:
            with sharing_the_start():
                loop.open()
            with finishing_in_background():
                loop.run_until_closed()
        except Closed:
            pass
        except BaseException:
            _rescue(editor)
            raise
        finally:
            loop.release()


def _rescue(editor: SceneEditor) -> None:
    """Edits that were not saved are left beside their files."""
    for path, content in editor.files.drafts.items():
        with contextlib.suppress(OSError):
            (copy := path.with_name(f"{path.name}.unsaved")).write_bytes(content)
            log.warning("the unsaved edits of %s are in %s", path.name, copy)
