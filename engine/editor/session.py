"""What the editor's window is working on: the files, the selection, and the game while it plays. It needs no window."""

import warnings
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import Any

from engine.app.notices import ERROR, NEWS, WARNING, Notice, problems_of
from engine.app.watcher import Watcher
from engine.config.versions import Versions, stamp
from engine.core.drafts import drafting
from engine.core.errors import DataError, DataWarning, Problem
from engine.ecs.world import Entity
from engine.editing.outline import Steps
from engine.editing.rewind import Rewind
from engine.editing.scene_editor import SceneEditor
from engine.inspector.pacing import Pacing
from engine.inspector.selection import Selection
from engine.scene.simulation import Simulation

MESSAGE_SECONDS = 12.0
LONGEST_FRAME = 0.5
"""Seconds that count towards a message's end: it is often the slow edit itself that has something to say."""
PATIENCE = 3.0
"""A drag is written again once this many times as long as the last edit took has passed."""
SEEK_SECONDS = 0.08
"""Of a frame, on the way to a tick."""


class Session:
    """Use it within `drafting(editor.files.drafts)`, so that the game too reads what is not yet saved."""

    def __init__(self, editor: SceneEditor, folder: Path) -> None:
        """`folder` is the project's. Raises `DataError` if the scene does not load."""
        self.editor, self.folder, self._edited = editor, folder, editor.simulation
        self.selected: list[str] = []
        """Names. The last is the one that the panels show."""
        self.focus = Selection()
        """That last one."""
        self.part: Steps | None = None
        """The key of the state, transition or other part of its graph that is selected."""
        self.game: Simulation | None = None
        self.rewind: Rewind | None = None
        self.goal: int | None = None
        """The tick that the game is on its way to."""
        self.pacing = Pacing()
        self.message: Notice | None = None
        self.problems: Sequence[Problem] = ()
        """What keeps the files from loading."""
        self.conflicts: list[Path] = []
        """The files that were changed on disk, in lines that have unsaved edits."""
        self._watcher = Watcher()
        self._deferred: list[Callable[[], object]] = []
        self._on_disk: Versions = {}
        self._named: object = None
        self._due, self._can_rewind = 0.0, False
        self._warned = set(editor.warnings)

    @property
    def shown(self) -> Simulation:
        return self.game or self._edited

    @property
    def entities(self) -> list[Entity]:
        """Those that are selected, and in the world that is shown."""
        names = self.shown.world.names
        return [names[name] for name in self.selected if name in names]

    @property
    def version(self) -> object:
        """It changes whenever something read from the files may have."""
        return self.editor.files.revision, self._edited.reloads

    @property
    def is_ready(self) -> bool:
        """Whether there is time for another edit in the middle of a drag."""
        return perf_counter() >= self._due

    def select(self, *names: str, toggle: bool = False) -> None:
        kept = [name for name in self.selected if name not in names] if toggle else []
        self.selected = [*kept, *(name for name in dict.fromkeys(names) if not (toggle and name in self.selected))]
        self.focus.choose(self.shown.world.names.get(self.selected[-1]) if self.selected else None)
        self.part = None

    def say(self, title: str) -> None:
        self.message = Notice(title, (), NEWS, MESSAGE_SECONDS / 2)

    def report(self, title: str, error: Exception) -> None:
        self.message = Notice(title, problems_of(error), ERROR, MESSAGE_SECONDS)

    @contextmanager
    def attempt(self, failure: str) -> Iterator[None]:
        """What goes wrong in the block becomes the `message`, under that title."""
        self.message = None
        try:
            with warnings.catch_warnings(action="ignore", category=DataWarning):  # `editor.warnings` has them
                yield
        except Exception as error:  # whatever it is, unsaved work must outlive it
            self.report(failure, error)

    def defer(self, action: Callable[[], object]) -> None:
        """Until the frame is drawn: an edit may replace the world that the panels are showing."""
        self._deferred.append(action)

    def edit(self, change: Callable[[], object], gesture: Hashable = None) -> None:
        """Deferred, as one step to undo."""

        def as_one_step() -> None:
            with self.changing(), self.editor.step(gesture):
                change()

        self.defer(as_one_step)

    def run_deferred(self) -> bool:
        """Returns whether there was anything."""
        began, actions, self._deferred = perf_counter(), self._deferred, []
        for action in actions:
            action()
        if actions:
            self._due = perf_counter() + PATIENCE * (perf_counter() - began)
        return bool(actions)

    @contextmanager
    def changing(self, failure: str = "Not changed") -> Iterator[None]:
        """For a block that changes the files. A game that is playing takes that in."""
        with self.attempt(failure):
            yield
        self._follow_edit()

    @property
    def has_failed(self) -> bool:
        return self.message is not None and self.message.color == ERROR

    def undo(self) -> None:
        with self.changing("Not undone"):
            self.editor.undo()

    def redo(self) -> None:
        with self.changing("Not redone"):
            self.editor.redo()

    def save(self) -> None:
        with self.changing("Not saved"):
            self.conflicts = self.editor.refresh()
            if self.conflicts:
                raise DataError("the same lines were changed here and on disk", self.conflicts[0])
            if files := self.editor.save():
                self.say(f"Saved {', '.join(file.name for file in files)}")

    def take_from_disk(self, path: Path) -> None:
        with self.changing("Not read"):
            self.editor.discard(path)
            self.conflicts = self.editor.refresh()

    def play(self, overrides: Mapping[str, Any] | None = None) -> None:
        """A game of its own, from the files as they are edited."""
        self.stop()
        with self.attempt("The game did not start"):
            self.game = Simulation.load(self.editor.path, overrides=overrides)
            self._start_rewind()

    def stop(self) -> None:
        if self.game:
            self.game.close()
        self.game, self.rewind, self.focus.by_hand = None, None, False
        self.pacing.resume()

    def step(self, ticks: int) -> None:
        """Of the game, if there is one."""
        if self.game is None:
            return
        if self.focus.by_hand and self.rewind:  # no snapshot holds that a graph is cut off from its character
            self.rewind.close()
            self.rewind = None
        self.focus.unlink(self.game.world)
        try:
            self.game.step(ticks)
        finally:
            self.focus.relink()
            if self.rewind is None and self._can_rewind and not self.focus.by_hand:
                self._start_rewind()

    def seek(self, tick: int) -> None:
        """The game pauses there. Frames are drawn on the way, so that a drag is never held up."""
        self.pacing.paused = True
        if self.goal is None:
            self.defer(self._approach)
        self.goal = tick

    def write_replay(self, name: str, first: int | None = None, last: int | None = None) -> None:
        """Into the project's `tests`. Raises `DataError`."""
        if self.rewind is None or self.editor.unsaved:
            raise DataError("a replay plays the files as they are on disk", hint="save, and play, first")
        if not (name.isascii() and name.isidentifier()):
            raise DataError(f"`{name}` cannot be part of a test's name", hint="use letters, digits and `_`")
        (folder := self.folder / "tests").mkdir(exist_ok=True)
        files = self.rewind.write_replay(folder / f"{name}.replay.yaml", first, last)
        self.say(f"Wrote {', '.join(f'tests/{file.name}' for file in files)}")

    def poll(self, seconds: float) -> bool:
        """Call it every frame, to take in what others write. Returns whether there is something new to show."""
        expired = False
        if self.message:
            self.message.seconds -= min(seconds, LONGEST_FRAME)
            if expired := self.message.seconds <= 0:
                self.message = None
        with drafting({}):
            if self._named != self.version:
                self._named, files = self.version, self.editor.files
                as_read = {path: then for path, then in self._edited.versions().items() if path not in files.drafts}
                self._on_disk = {path: stamp(path) for path in files.known} | as_read | self._on_disk
            changed = {path: stamp(path) for path in self._watcher.settled(self._on_disk, seconds)}
        if not changed or (self.game and self.game.edited_files()):  # the game reloads first, to keep its old code
            return expired
        self._on_disk |= changed
        message = self.message
        with self.changing("Not read"):
            self.conflicts = self.editor.refresh()
        self.message = self.message or message
        return True

    def close(self) -> None:
        self.stop()
        self._watcher.close()

    def _approach(self) -> None:
        goal, self.goal = self.goal, None
        if self.game and self.rewind and self.pacing.paused and goal is not None:
            with self.attempt("Not rewound"):
                self.rewind.seek(goal := min(max(goal, self.rewind.first), self.rewind.last), SEEK_SECONDS)
                if self.game.tick != goal:
                    self.seek(goal)

    def _start_rewind(self) -> None:
        assert self.game
        self._can_rewind = False
        with self.attempt("This game cannot be rewound"):
            self.rewind, self._can_rewind = Rewind(self.game), True

    def _follow_edit(self) -> None:
        message, before = self.message, self._warned
        with self.attempt("Not reloaded"):
            self.problems = self.editor.problems
            if not self.problems:
                self._warned = set(self.editor.warnings) or self._warned
                if self.game and self.game.edited_files():
                    self.game.reload()
        self.message = self.message or message
        if self.message is None and (new := self._warned - before):
            self.message = Notice("Changed, with warnings", [*map(Problem, sorted(new))], WARNING, MESSAGE_SECONDS)
        if any(name not in self.shown for name in self.selected):
            self.select(*(name for name in self.selected if name in self.shown))
