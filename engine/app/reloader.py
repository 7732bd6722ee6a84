"""Hot reload in the window: edited files take effect, and their faults are shown while the game plays on."""

import gc
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.app.notices import ERROR, NEWS, WARNING, Notice, Notices, problems_of
from engine.app.watcher import Watcher
from engine.assets.cache import frozen_files
from engine.core.errors import DataError, DataWarning, Problem
from engine.render.gpu import Gpu
from engine.scene.code import is_from_game
from engine.scene.simulation import Simulation

NEWS_SECONDS, PROBLEM_SECONDS = 1.5, 10.0
NAMED_FILES = 3


class Reloader:
    def __init__(self, gpu: Gpu, notices: Notices) -> None:
        self.gpu, self.notices, self.watcher = gpu, notices, Watcher()
        self._warned: set[str] = set()
        self._has_garbage = False
        self.forgives = False
        """Whether an exception in the game's own code is shown, and does not end it. Editing that code turns it on."""
        self.is_halted = False
        """After such an exception with no earlier code to go back to: the game stands still until the next edit."""
        # An old world is full of cycles and large arrays. With what is here for good set aside, collecting it is quick.
        gc.freeze()

    def update(self, sim: Simulation, seconds: float) -> bool:
        """Call it between ticks. Returns whether it tried a reload, which takes time that is not the game's."""
        if self._has_garbage:  # a frame later, so that the edit has been seen
            gc.collect()
        self._show_shader_faults()
        versions = sim.versions()
        edited = self.watcher.settled(versions | self.gpu.shader_files, seconds)
        if shaders := edited & self.gpu.shader_files.keys():
            self._attempt("shaders", self.gpu.reload_programs, shaders)
        if files := edited & versions.keys():
            self.forgives |= any(path.suffix == ".py" for path in files)
            self.is_halted = False
            self._attempt("scene", sim.reload, files)
        self._has_garbage = bool(edited)
        return bool(edited)

    @contextmanager
    def playing(self, sim: Simulation) -> Iterator[None]:
        """For ticks and drawing, which keep to the last good files. Bad data that only they meet is shown too."""
        try:
            with frozen_files():
                yield
        except DataError as error:
            self.notices.post(
                "play", Notice("The game met a problem in its files", error.problems, ERROR, PROBLEM_SECONDS)
            )
        except Exception as error:
            if not (self.forgives and is_from_game(error)):
                raise
            self._recover(sim, error)

    def close(self) -> None:
        self.watcher.close()
        gc.unfreeze()

    def _recover(self, sim: Simulation, error: Exception) -> None:
        if self.is_halted:  # it is a render pass that fails, on every frame
            return
        try:
            self.is_halted = not sim.revert_code()
        except DataError:
            self.is_halted = True
        outcome = "it waits for an edit" if self.is_halted else "the last good code plays on"
        self.notices.clear("news")
        self.notices.post("play", Notice(f"The game's code failed: {outcome}", problems_of(error)))

    def _show_shader_faults(self) -> None:
        """Only drawing compiles a material's shader, so these come a frame after the reload."""
        if problems := [problem for fault in self.gpu.shader_faults for problem in fault.error.problems]:
            self.notices.clear("news")
            self.notices.post(
                "surfaces", Notice("A shader does not compile: the game plays on without the edit", problems)
            )
        else:
            self.notices.clear("surfaces")

    def _attempt(self, topic: str, reload: Callable[[], None], files: set[Path]) -> None:
        self.notices.clear("news")
        with warnings.catch_warnings(record=True, action="always", category=DataWarning) as caught:
            try:
                reload()
            except Exception as error:  # an edit can trip a plugin's own code, and that must not end the game either
                self.notices.post(topic, Notice("Not reloaded: the last good version plays on", problems_of(error)))
                return
        self.notices.clear(topic)
        self.notices.clear("play")
        messages = dict.fromkeys(str(warning.message) for warning in caught or ())
        if new := [Problem(message) for message in messages if message not in self._warned]:
            self.notices.post("news", Notice(f"Reloaded {_named(files)}, with warnings", new, WARNING, PROBLEM_SECONDS))
        else:
            self.notices.post("news", Notice(f"Reloaded {_named(files)}", (), NEWS, NEWS_SECONDS))
        self._warned = set(messages)


def _named(files: set[Path]) -> str:
    names = sorted({path.name for path in files})
    return ", ".join(names) if len(names) <= NAMED_FILES else f"{len(names)} files"
