"""`Document`: a YAML file of any kind, with all that it names, edited value by value."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from engine.config.values import listed
from engine.core.drafts import drafting
from engine.core.errors import DataError, Location, Problem, located, unknown
from engine.ecs.plugins import Plugin
from engine.editing import rewriting
from engine.editing.checking import Checker
from engine.editing.files import Files
from engine.editing.layers import Key, SceneLayers, Spot, Stack, dotted, rebased
from engine.editing.literals import plain_data, says, typed
from engine.editing.outline import Steps, outline
from engine.editing.rewriting import ABSENT, changed, value_at


@dataclass(frozen=True)
class Origin:
    file: Path
    key: str
    """Within that file."""
    is_shared: bool
    """Whether a prefab or an anchor gives it to others too."""


class Document:
    """Edits stay in memory until `save`. One that would bring a new problem raises `DataError`, and changes nothing."""

    def __init__(self, path: str | PathLike[str], plugins: Iterable[Plugin] = (), *, is_shown: bool = False) -> None:
        """With `is_shown`, the scene that is kept loaded can be drawn."""
        self.path, self.files = Path(path).resolve(), Files()
        self._checker = Checker(self.files, self.path, plugins, is_shown)
        self._depth = 0
        self._inherited: dict[str, Problem] = {}
        """Problems that no edit made, by message. Undoing may bring one back, and that can be saved."""
        self.layers.root()

    @property
    def layers(self) -> SceneLayers:
        return SceneLayers(self.files, self.path, self._checker.root, self._checker.registry)

    @property
    def problems(self) -> tuple[Problem, ...]:
        """What keeps the files from loading. They can be edited nonetheless: to mend them, or as part of a scene."""
        return self._checker.problems()

    @property
    def warnings(self) -> list[str]:
        """What loading the latest edit has warned of."""
        return [] if self.problems else self._checker.warnings

    @property
    def unsaved(self) -> list[Path]:
        return list(self.files.drafts)

    def get(self, key: Key, default: Any = None) -> Any:
        """What is written there, through includes and prefabs. Defaults are not filled in."""
        layers = self.layers
        return default if (value := layers.merged(layers.find(key))) is ABSENT else typed(value)

    def origin(self, key: Key) -> Origin | None:
        """Where the value is written; None if it is not."""
        if not (written := self.layers.find(key).written):
            return None
        spot, steps = written[-1], written[-1].steps_as_written
        is_shared = spot.is_shared or rewriting.is_shared(self.files.text(spot.file), steps)
        return Origin(spot.file, dotted(steps), is_shared)

    def set(self, key: Key, value: Any, *, shared: bool = False) -> None:
        """In the file and layer that it came from. Paths in `value` start at the folder of the file that was opened.

        What a prefab or an anchor shares is overridden here alone or, with `shared`, changed for all.
        """
        with self.step():
            self._set(self._find(key), plain_data(value), shared)

    def append(self, key: Key, value: Any, *, shared: bool = False) -> None:
        """To the list there, which is made if there is none."""
        with self.step():
            layers, stack = self.layers, self._find(key)
            old = layers.merged(stack)
            if isinstance(old, list):
                self._set(layers.step(stack, len(old)), plain_data(value), shared)
            else:
                self._set(stack, [*([old] if old else []), plain_data(value)], shared)

    def remove(self, key: Key, *, shared: bool = False) -> None:
        """From every layer of the scene's own, so that a prefab's value, or the default, shows again.

        A component or child that a prefab gives is left out with `without` or, with `shared`, taken from the prefab.
        """
        with self.step():
            layers, stack = self.layers, self._find(key)
            assert stack.above
            if not stack.written:
                raise unknown("key", str(stack.key[-1]), layers.keys(stack.above), self.path)
            own = [spot for spot in stack.written if shared or not spot.is_shared]
            if stack.level == "entity":  # not the prefabs that it opens
                own = [spot for spot in own if self._is_entry(stack, spot)]
            if isinstance(items := layers.merged(stack.above), list) and not (
                own and isinstance(own[0].steps[-1], int)
            ):
                self._set(stack.above, changed(items, (int(stack.key[-1]),), ABSENT), shared)
                return
            for spot in own:
                self._erase(spot, shared)
            if not self._leave_out(stack.key) and not own:
                hint = "set it to another value, or remove it from the prefab with `shared=True`"
                raise DataError(f"`{dotted(stack.key)}` comes from a prefab", stack.written[-1].file, hint)

    def clear(self, key: Key) -> None:
        """Leave an optional value unset, whether or not it is written, and even if a prefab gives it."""
        written = self._find(key).written
        if any(spot.is_shared for spot in written):
            self.set(key, None)
        elif written:
            self.remove(key)

    @contextmanager
    def step(self, gesture: Hashable = None) -> Iterator[None]:
        """The block's edits are checked and undone as one. So are, for undoing, steps in a row with one `gesture`."""
        before, known = dict(self.files.drafts), () if self._depth else self.problems
        self._inherited.update((problem.message, problem) for problem in known)
        self._depth += 1
        try:
            with drafting(self.files.drafts):
                yield
            if self._depth == 1 and self.files.drafts != before:
                self._refuse_new(known, self.problems)
        except BaseException:
            self.files.roll_back(before)
            raise
        finally:
            self._depth -= 1
        if not self._depth:
            self.files.record(before, gesture)

    def undo(self) -> bool:
        """False if there is nothing to undo. It goes back past a save too."""
        return self.files.travel(back=True)

    def redo(self) -> bool:
        return self.files.travel(back=False)

    def save(self) -> list[Path]:
        """Returns the files that it wrote. If one has changed on disk, or they no longer load, it writes none."""
        if self.files.drafts and (problems := self._checker.problems(afresh=True)):
            stored = Checker(Files(), self.path, self._checker.plugins, False)
            self._refuse_new([*stored.problems(), *self._inherited.values()], problems)
        return self.files.save()

    def refresh(self) -> list[Path]:
        """Take in what others have written. Returns the files where that collides with unsaved edits, which stay."""
        conflicts = self.files.refresh()
        self._checker.problems(afresh=True)
        return conflicts

    def discard(self, path: str | PathLike[str] | None = None) -> None:
        """Give up the unsaved edits of one file, or of all."""
        for each in self.unsaved if path is None else [Path(path).resolve()]:
            self.files.discard(each)

    def _refuse_new(self, known: Iterable[Problem], found: Iterable[Problem]) -> None:
        messages = {problem.message for problem in known}
        if new := [problem for problem in found if problem.message not in messages]:
            raise DataError.of(new)

    def _find(self, key: Key) -> Stack:
        if not (stack := self.layers.find(key)).above or "" in stack.key:
            raise DataError("a key is needed here", self.path, "write one such as entities.crate.transform.position")
        return stack

    def _is_entry(self, stack: Stack, spot: Spot) -> bool:
        assert stack.above
        return any((each.file, each.steps) == (spot.file, spot.steps[:-1]) for each in stack.above.spots)

    def _set(self, stack: Stack, value: Any, shared: bool) -> None:
        layers, above = self.layers, stack.above
        assert above
        if says(layers.merged(stack), value):
            return
        spot = self._target(stack, shared)
        if (
            not isinstance(spot.steps[-1], int)
            and above.level == "value"
            and isinstance(items := layers.merged(above), list)
        ):
            index = int(stack.key[-1])  # laying one item over a prefab's list is worth it only for a list of mappings
            if index == len(items) or not isinstance(items[index], dict):
                self._set(above, changed(items, (index,), value), shared)
                return
        if stack.level == "entity" and not stack.written and not isinstance(value, dict):
            layers.step(stack, "transform")  # which says that there is no such entity
        self._write(spot, rebased(value, self.path.parent, spot.file.parent), shared)
        if stack.level == "joined" or isinstance(value, dict):  # what lies beneath would show through
            for other in stack.written:
                is_own_layer = stack.level != "entity" or self._is_entry(stack, other)
                if other is not spot and not other.is_shared and is_own_layer:
                    self._erase(other, shared)
            is_component = above.level == "entity" and stack.level == "value"
            if is_component and not shared and not says(layers.merged(layers.find(stack.key)), value):
                self._leave_out(stack.key)

    def _target(self, stack: Stack, shared: bool) -> Spot:
        spots = stack.spots
        if stack.level == "entity" and stack.above:
            spots = [spot for spot in spots if self._is_entry(stack, spot)]
        if written := [index for index, spot in enumerate(spots) if spot.value is not ABSENT]:
            spots = spots[written[-1] :]
        elif stack.above and stack.above.level in ("table", "scene"):
            return spots[-1]
        return min(reversed([spot for spot in spots if shared or not spot.is_shared]), key=lambda spot: spot.missing)

    def _write(self, spot: Spot, value: Any, shared: bool) -> None:
        text, steps = self.files.text(spot.file), spot.steps_as_written
        with located(Location(spot.file)):
            if len(steps) + len(spot.short_forms) > len(spot.steps) or isinstance(value, dict):
                steps = spot.steps
                for at, key in spot.short_forms:
                    short = value_at(outline(text).data, steps[:at])
                    text = rewriting.with_value(text, steps[:at], {key: short}, shared)
            self.files.put_text(spot.file, rewriting.with_value(text, steps, value, shared))

    def _erase(self, spot: Spot, shared: bool) -> None:
        text, steps = self.files.text(spot.file), spot.steps_as_written
        with located(Location(spot.file)):
            if (len(spot.steps) - 1, spot.steps[-1]) in spot.short_forms:
                self.files.put_text(spot.file, rewriting.with_value(text, steps, {}, shared))
            else:
                self.files.put_text(spot.file, rewriting.without_value(text, steps, shared))

    def _leave_out(self, key: Steps) -> bool:
        """Add a component or child to its entity's `without`, if a prefab gives it."""
        stack = self.layers.find(key)
        holder = stack.above.above if stack.above and stack.above.level == "children" else stack.above
        if not (holder and holder.level == "entity" and any(spot.is_shared for spot in stack.written)):
            return False
        if key[-1] in ("prefab", "without", "children"):
            return False
        spot = self._target(holder, False)
        names = [*listed(value_at(spot.value, ("without",)) or []), str(key[-1])]
        self._write(spot.below("without"), names if len(names) > 1 else names[0], False)
        return True
