"""Hot reload in the window: edited files take effect, and their faults are shown while the game plays on."""

import gc
import logging
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.app.notices import ERROR, NEWS, WARNING, Notice, Notices
from engine.app.watcher import Watcher
from engine.assets.cache import frozen_files
from engine.core.errors import DataError, DataWarning, Location, Problem
from engine.render.gpu import Gpu
from engine.scene.simulation import Simulation

NEWS_SECONDS, PROBLEM_SECONDS = 1.5, 10.0
NAMED_FILES = 3

log = logging.getLogger("fellwalk")


class Reloader:
    def __init__(self, gpu: Gpu, notices: Notices) -> None:
        self.gpu, self.notices, self.watcher = gpu, notices, Watcher()
        self._warned: set[str] = set()
        self._has_garbage = False
        # An old world is full of cycles and large arrays. With what is here for good set aside, collecting it is quick.
        gc.freeze()

    def update(self, sim: Simulation, seconds: float) -> bool:
        """Call it between ticks. Returns whether it tried a reload, which takes time that is not the game's."""
        if self._has_garbage:  # a frame later, so that the edit has been seen
            gc.collect()
        versions = sim.versions()
        edited = self.watcher.settled(versions | self.gpu.shader_files, seconds)
        if shaders := edited & self.gpu.shader_files.keys():
            self._attempt("shaders", self.gpu.reload_programs, shaders)
        if files := edited & versions.keys():
            self._attempt("scene", sim.reload, files)
        self._has_garbage = bool(edited)
        return bool(edited)

    @contextmanager
    def playing(self) -> Iterator[None]:
        """For ticks and drawing, which keep to the last good files. Bad data that only they meet is shown too."""
        try:
            with frozen_files():
                yield
        except DataError as error:
            self.notices.post(
                "play", Notice("The game met a problem in its files", error.problems, ERROR, PROBLEM_SECONDS)
            )

    def close(self) -> None:
        self.watcher.close()
        gc.unfreeze()

    def _attempt(self, topic: str, reload: Callable[[], None], files: set[Path]) -> None:
        self.notices.clear("news")
        with warnings.catch_warnings(record=True, action="always", category=DataWarning) as caught:
            try:
                reload()
            except Exception as error:  # an edit can trip a plugin's own code, and that must not end the game either
                self.notices.post(topic, Notice("Not reloaded: the last good version plays on", _problems_of(error)))
                return
        self.notices.clear(topic)
        self.notices.clear("play")
        messages = dict.fromkeys(str(warning.message) for warning in caught or ())
        if new := [Problem(message) for message in messages if message not in self._warned]:
            self.notices.post("news", Notice(f"Reloaded {_named(files)}, with warnings", new, WARNING, PROBLEM_SECONDS))
        else:
            self.notices.post("news", Notice(f"Reloaded {_named(files)}", (), NEWS, NEWS_SECONDS))
        self._warned = set(messages)


def _problems_of(error: Exception) -> tuple[Problem, ...]:
    if isinstance(error, DataError):
        return error.problems
    log.error("the reload failed in Python code", exc_info=error)
    last = traceback.extract_tb(error.__traceback__)[-1]
    return (Problem(f"{type(error).__name__}: {error}", Location(last.filename, last.lineno or 0, 0, last.line or "")),)


def _named(files: set[Path]) -> str:
    names = sorted({path.name for path in files})
    return ", ".join(names) if len(names) <= NAMED_FILES else f"{len(names)} files"
