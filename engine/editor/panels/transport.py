"""Playing and stopping, and the bar that rewinds."""

from functools import partial

from imgui_bundle import imgui

from engine.ecs.phases import TICKS_PER_SECOND
from engine.editor import commands
from engine.editor.panels.controls import Pending, Prompt, button
from engine.editor.panels.viewport import Viewport
from engine.editor.session import Session
from engine.inspector.panels.theme import ACCENT, FAULT, ink, note
from engine.inspector.panels.workspace import FASTEST, SLOWEST


class Transport:
    def __init__(self, session: Session, viewport: Viewport, pending: Pending, prompt: Prompt) -> None:
        self.session, self.viewport, self.pending, self.prompt = session, viewport, pending, prompt
        self.is_watching = False
        """Whether the game runs with no player, seen through the editor's camera."""
        self.is_pointing = False
        """Whether the panels have the mouse while the game runs."""
        self.is_detached = False
        """Whether a paused game is seen through the editor's camera."""
        self.mark: int | None = None
        """The tick at which a test would start."""

    @property
    def game_has_keys(self) -> bool:
        return self.session.game is not None and not (self.is_watching or self.session.pacing.paused)

    @property
    def game_has_mouse(self) -> bool:
        return self.game_has_keys and not self.is_pointing

    @property
    def has_free_camera(self) -> bool:
        return self.session.game is None or self.is_watching or (self.is_detached and self.session.pacing.paused)

    def play(self, from_here: bool = False, watch: bool = False) -> None:
        """Or stop, if it is playing."""
        session, viewport = self.session, self.viewport
        if session.game:
            session.defer(session.stop)
            return
        self.is_watching, self.is_pointing, self.is_detached, self.mark = watch, False, False, None
        start = viewport.surface_at(viewport.middle)[0] if from_here else None

        def begin() -> None:
            with session.attempt("The game did not start"):
                overrides = None if start is None else commands.starting_at(session, start, viewport.camera.yaw)
                session.play(overrides)

        self.pending.finish()
        session.defer(begin)

    def toggle_pointer(self) -> None:
        self.is_pointing = not self.is_pointing

    def pause(self) -> None:
        self.session.pacing.paused, self.is_detached = not self.session.pacing.paused, False

    def show_buttons(self) -> None:
        pacing = self.session.pacing
        if self.session.game is None:
            if button("Play", "F5"):
                self.play()
            if button("From here", "F6. The player starts in the middle of the picture"):
                self.play(from_here=True)
            if button("Watch", "F7. The game runs with no player, and you keep this camera"):
                self.play(watch=True)
            return
        if button("Stop", "F5. Back to the scene as it is written", is_on=True):
            self.play()
        if button("Resume" if pacing.paused else "Pause", "F2"):
            self.pause()
        if button("Step", "F3"):
            pacing.step()
        imgui.set_next_item_width(100)
        flags = imgui.SliderFlags_.logarithmic | imgui.SliderFlags_.always_clamp
        pacing.speed = imgui.slider_float("##speed", pacing.speed, SLOWEST, FASTEST, "speed %.2f", flags)[1]
        imgui.same_line()

    def show_rewind(self) -> None:
        session, rewind, game = self.session, self.session.rewind, self.session.game
        if game is None or rewind is None:
            note("No rewind: a graph is driven by hand" if session.focus.by_hand else "No rewind", FAULT)
            return
        first, last, tick = rewind.first, rewind.last, game.tick if session.goal is None else session.goal
        for label, ticks in (("<", -1), (">", 1)):
            if button(label, "One tick", is_enabled=first <= tick + ticks <= last):
                session.seek(tick + ticks)
        imgui.set_next_item_width(-340)
        is_moved, tick = imgui.slider_int("##tick", tick, first, max(last, first + 1), "")
        if is_moved:
            session.seek(tick)
        if self.mark is not None and first <= self.mark < last:
            low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
            x = low.x + (high.x - low.x) * (self.mark - first) / (last - first)
            imgui.get_window_draw_list().add_line((x, low.y), (x, high.y), ink(ACCENT), 2)
        imgui.same_line()
        about = "Resuming plays the recorded input again. This forgets it, so that yours counts"
        if button("Take over", about, is_enabled=game.tick < last):
            session.defer(self._take_over)
        if button("Mark", "A test starts here, and ends at the tick that is shown", is_on=self.mark is not None):
            self.mark = None if self.mark == game.tick else game.tick
        if button("Write a test", "A replay up to this tick, with a pytest file that plays it"):
            session.pacing.paused = True
            write = partial(session.write_replay, first=self.mark, last=game.tick)
            self.prompt.ask("A name for the replay and its test", write, "replay")
        imgui.text_disabled(f"tick {tick:,}   {(tick - last) / TICKS_PER_SECOND:.2f} s")

    def _take_over(self) -> None:
        with self.session.attempt("Not changed"):
            if self.session.rewind:
                self.session.rewind.take_over()
                self.session.pacing.paused = self.is_pointing = False
