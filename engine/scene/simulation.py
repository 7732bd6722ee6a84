"""`Simulation`: a scene that can be stepped with no window."""

import weakref
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

from engine.config import nodes
from engine.config.overrides import apply_overrides
from engine.config.reader import parse_yaml
from engine.config.schema import as_document, read_document
from engine.core.errors import Location, suggest
from engine.ecs.events import Events
from engine.ecs.input import Input
from engine.ecs.plugins import Plugin, Registry
from engine.ecs.state import state_hash
from engine.ecs.world import Entity
from engine.scene.builtin import PLUGINS
from engine.scene.loader import build_world


class Simulation:
    """Owns a world, and frees it on `close()`, at the end of a `with` block, or when it is collected."""

    def __init__(
        self, document: nodes.Mapping, seed: int, overrides: Mapping[str, Any] | None, plugins: Iterable[Plugin]
    ) -> None:
        apply_overrides(document, overrides or {})
        self.registry = Registry([*PLUGINS, *plugins])
        self.world = build_world(document, self.registry, seed)
        weakref.finalize(self, self.world.store.abandon)

    @classmethod
    def load(
        cls,
        path: str | PathLike[str],
        seed: int = 0,
        overrides: Mapping[str, Any] | None = None,
        plugins: Iterable[Plugin] = (),
    ) -> Self:
        """Read a scene file, or raise `DataError`. `overrides` maps dotted paths to new values."""
        return cls(read_document(Path(path)), seed, overrides, plugins)

    @classmethod
    def from_yaml(
        cls,
        text: str,
        seed: int = 0,
        overrides: Mapping[str, Any] | None = None,
        plugins: Iterable[Plugin] = (),
        folder: str | PathLike[str] = ".",
    ) -> Self:
        """A scene written in place. Its paths are relative to `folder`."""
        document = as_document(parse_yaml(text, "<scene>", Path(folder).absolute()), Location("<scene>"))
        return cls(document, seed, overrides, plugins)

    @property
    def input(self) -> Input:
        return self.world.input

    @property
    def events(self) -> Events:
        return self.world.events

    @property
    def tick(self) -> int:
        return self.world.tick

    def step(self, ticks: int = 1) -> None:
        """Advance by ticks of 1/60 s."""
        for _ in range(ticks):
            self.world.step()

    def state_hash(self) -> str:
        """On one machine, the same scene, seed and input give the same hash."""
        return state_hash(self.world)

    def close(self) -> None:
        self.world.close()

    def __getitem__(self, name: str) -> Entity:
        if name not in self.world.names:
            raise KeyError(f"unknown entity `{name}`; {suggest(name, self.world.names)}")
        return replace(self.world.names[name], owner=self)

    def __contains__(self, name: str) -> bool:
        return name in self.world.names

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
