"""The names by which a save knows classes. Opening one only ever makes classes that the game or the engine defines."""

import dataclasses
import sys
from collections import Counter
from collections.abc import Iterable
from enum import Enum
from functools import cached_property
from typing import Any

from engine.ecs.component import Resource
from engine.ecs.plugins import Plugin
from engine.ecs.saving import Saveable
from engine.ecs.world import is_built_in
from engine.scene.code import latest

_PLAIN_BASES = (Enum, dict, list, tuple, set, frozenset, str, int, float)


class Classes:
    """A game's class goes by `saved_as` or its own name; by its module's too, if two would be the same."""

    def __init__(self, plugins: Iterable[Plugin]) -> None:
        self._plugins = plugins
        self._met: dict[str, type] = {}
        self._names: dict[type, str] = {}

    def name(self, kind: type) -> str:
        if kind not in self._names:
            if is_built_in(kind):
                name = f"engine.{_short_name(kind)}"
            else:
                rival = self._met.get(_short_name(kind)) or self._of_game.get(_short_name(kind), kind)
                is_shared = rival is not kind or _full_name(kind) in self._of_game
                name = _full_name(kind) if is_shared else _short_name(kind)
            self._names[kind], self._met[name] = name, kind
        return self._names[kind]

    def find(self, name: str) -> type | None:
        """Format 1 did not mark the engine's names, and a class may have lost its namesake since the save."""
        short = name.rpartition(".")[2]
        if name.startswith("engine."):
            return self._met.get(name) or Resource.built_in.get(short) or self._of_engine.get(short)
        found = self._met.get(name) or self._of_game.get(name) or self._of_game.get(short)
        return found or self._of_engine.get(name)

    def __getitem__(self, name: str) -> type:
        if kind := self.find(name):
            return kind
        raise KeyError(f"the class {name} is not at the top level of a plugin's package")

    def learn(self, other: "Classes") -> None:
        """A class that is defined inside a function can be found only by having been met."""
        met = {name: kind for name, kind in other._met.items() if latest(kind) is kind}
        self._met, self._names = met | self._met, {kind: name for name, kind in met.items()} | self._names

    @cached_property
    def _of_game(self) -> dict[str, type]:
        spaces = [getattr(plugin, "__globals__", {}) for plugin in self._plugins if not is_built_in(plugin)]
        packages = {space.get("__name__", "").partition(".")[0] for space in spaces}
        kinds = sorted((kind for kind in _classes_in(packages, spaces) if not is_built_in(kind)), key=_full_name)
        uses = Counter(map(_short_name, kinds))
        shared = {_full_name(kind): kind for kind in kinds if uses[_short_name(kind)] > 1}
        return {_short_name(kind): kind for kind in reversed(kinds)} | shared

    @cached_property
    def _of_engine(self) -> dict[str, type]:
        return {_short_name(kind): kind for kind in _classes_in({"engine"}, []) if is_built_in(kind)}


def _short_name(kind: type) -> str:
    return getattr(kind, "saved_as", kind.__name__)


def _full_name(kind: type) -> str:
    return f"{kind.__module__}.{_short_name(kind)}"


def _classes_in(packages: set[str], spaces: list[dict[str, Any]]) -> list[type]:
    modules = [vars(module) for name, module in list(sys.modules.items()) if name.partition(".")[0] in packages]
    kinds = {value: None for space in (*modules, *spaces) for value in space.values() if isinstance(value, type)}
    return [kind for kind in kinds if dataclasses.is_dataclass(kind) or issubclass(kind, (*_PLAIN_BASES, Saveable))]
