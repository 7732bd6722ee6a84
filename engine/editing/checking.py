"""Whether files, as an editor has them, load."""

import warnings
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

from engine.animation.crowd import unposed
from engine.animation.graph.alone import check_alone
from engine.animation.graph.schema import GraphConfig
from engine.config.schema import read_document
from engine.config.versions import outdated
from engine.core.drafts import drafting
from engine.core.errors import DataError, DataWarning, Problem
from engine.ecs.plugins import Plugin, Registry
from engine.editing.files import Files
from engine.scene.amendments import read_sources
from engine.scene.blueprints import Blueprints
from engine.scene.builtin import PLUGINS
from engine.scene.imports import add_plugins
from engine.scene.kinds import FILE_CONFIGS, kind_by_keys, kind_by_name
from engine.scene.simulation import Simulation


class Checker:
    """A scene is kept loaded, and reloaded, so that a check costs as much as the edit."""

    def __init__(self, files: Files, path: Path, plugins: Iterable[Plugin], is_shown: bool) -> None:
        self.files, self.path, self.plugins, self.is_shown = files, path, tuple(plugins), is_shown
        self.registry = Registry([*PLUGINS, *self.plugins])
        self.kind = kind_by_name(path) or kind_by_keys(read_document(path), self.registry) or "scene"
        self.simulation: Simulation | None = None
        """As of the last time that it loaded. It is never stepped."""
        self.warnings: list[str] = []
        self._problems: tuple[Problem, ...] = ()
        self._checked: object = None
        if self.kind == "scene":
            with suppress(DataError):  # a check reports it
                written = read_sources(read_document(path), {}).document.get("plugins")
                add_plugins(self.registry, written, path.parent)

    @property
    def root(self) -> Any:
        """What `Layers` calls its kind."""
        return {"scene": "scene", "prefab": "entity", **FILE_CONFIGS}[self.kind]

    def problems(self, afresh: bool = False) -> tuple[Problem, ...]:
        """`afresh` looks at the disk too, although the editor has changed nothing."""
        if afresh or self._checked != self._state():
            self._problems, self._checked = self._attempt(self._load), self._state()
        return self._problems

    def _state(self) -> object:
        return self.files.revision, self.simulation and self.simulation.reloads

    def _attempt(self, load: Callable[[], object]) -> tuple[Problem, ...]:
        with (
            drafting(self.files.drafts),
            nullcontext() if self.is_shown else unposed(),
            warnings.catch_warnings(record=True, action="always", category=DataWarning) as caught,
        ):
            try:
                load()
            except DataError as error:
                return error.problems
        self.warnings = list(dict.fromkeys(str(each.message) for each in caught if each.category is DataWarning))
        return ()

    def _load(self) -> None:
        if self.kind == "prefab":
            Blueprints(self.registry, {}, self.path.parent).read_alone(read_document(self.path))
        elif self.kind == "graph":
            check_alone(GraphConfig.load(self.path))
        elif self.kind != "scene":
            FILE_CONFIGS[self.kind].load(self.path)
        elif self.simulation is None:
            self.simulation = Simulation.load(self.path, plugins=self.plugins)
        elif outdated(self.simulation.scene.versions) or self.simulation.edited_files():
            self.simulation.reload()
        if self.simulation:
            self.registry = self.simulation.registry
