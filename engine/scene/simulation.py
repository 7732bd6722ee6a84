"""`Simulation`: a scene that can be stepped with no window."""

import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, Self

from engine.assets.images import check_if_picture
from engine.config import nodes
from engine.config.documents import Documents
from engine.config.reader import parse_yaml
from engine.config.schema import as_document, read_document, reading_files_once
from engine.config.versions import Versions, noting, outdated
from engine.core.errors import DataError, Location, located, suggest, warn
from engine.ecs.events import Events, call_all
from engine.ecs.host import FileName, Request
from engine.ecs.input import Input
from engine.ecs.plugins import Plugin, Registry
from engine.ecs.world import Entity, World
from engine.gameplay.spawning import try_spawns
from engine.scene.carryover import Carryover, carry_settings
from engine.scene.code import Modules, latest, put_back, reimporting
from engine.scene.difference import Difference, TooWideError
from engine.scene.host import SceneHost
from engine.scene.loader import build_host
from engine.scene.patch import Patch
from engine.scene.restore import Restore
from engine.scene.saves import Save, capture, read_save, write_save
from engine.scene.scene import Scene
from engine.scene.snapshot import state_hash
from engine.scene.userdata import slot_path

_LASTING = ("render.", "audio.volumes", "remember")


class Observer(Protocol):
    """A recorder or a replay."""

    def before_tick(self, simulation: "Simulation") -> None: ...

    def after_tick(self, simulation: "Simulation") -> None: ...


class Simulation:
    """Owns a world, and frees it on `close()`, at the end of a `with` block, or when it is collected."""

    def __init__(
        self,
        document: nodes.Mapping,
        seed: int,
        overrides: Mapping[str, Any] | None,
        plugins: Iterable[Plugin],
        documents: Documents | None = None,
    ) -> None:
        documents = documents or Documents()
        self.observers: list[Observer] = []
        self.reloads = 0
        """How many have succeeded."""
        self._plugins, self._is_repeating = tuple(plugins), False
        self._earlier_code: Modules = {}
        self._document = nodes.copy_tree(document) if not isinstance(document.source.name, Path) else None
        self._refused: Versions = {}
        """The files of a reload that failed, which are not worth another try until they change again."""
        versions: Versions = {}
        with noting(versions), documents.in_use():
            self._host = build_host(document, seed, _copied(overrides or {}), self._plugins, documents)
        self._host.scene.overrides, self._host.scene.versions = dict(overrides or {}), versions
        self.first_scene = self.scene
        self._finalizer = weakref.finalize(self, self.world.store.abandon)

    @classmethod
    def load(
        cls,
        path: str | PathLike[str],
        seed: int = 0,
        overrides: Mapping[str, Any] | None = None,
        plugins: Iterable[Plugin] = (),
    ) -> Self:
        """Read a scene file, or raise `DataError`. `overrides` maps dotted paths to new values."""
        versions: Versions = {}
        with noting(versions), (documents := Documents()).in_use():
            simulation = cls(read_document(Path(path)), seed, overrides, plugins, documents)
        simulation.scene.versions = versions
        return simulation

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
    def world(self) -> World:
        """Another after a change of scene, a restore or some reloads: do not keep it, or its entities, across steps."""
        return self._host.world

    @property
    def scene(self) -> Scene:
        return self._host.scene

    @property
    def registry(self) -> Registry:
        return self._host.registry

    @property
    def closed(self) -> bool:
        return self.world.store.closed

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
            for observer in reversed(self.observers):
                observer.before_tick(self)
            self.world.step()
            if self._host.requests:
                self._serve_requests()
            for observer in self.observers:
                observer.after_tick(self)

    def change_scene(self, path: FileName) -> None:
        """Replace the world now, with that of a scene named from this one's folder. If it is faulty, nothing changes.

        Ticks and event counts run on, and `world.carried` and the held input are kept.
        """
        old, host = self.world, self._load(self.scene.folder / path, self.world.seed)
        world = host.world
        world.tick = world.paused_ticks = old.tick
        world.carried, world.events.counts = old.carried, old.events.counts
        world.input.take_over(old.input)
        self._enter(host)

    def reload(self) -> None:
        """Take in the edits to the scene's files and plugins, and play on. On `DataError`, nothing has changed."""
        edited = outdated(self.scene.versions)
        self._refused = dict(edited)
        if not self._patch(edited):
            with reimporting(self.scene.versions) as replaced:
                self._rebuild(edited)
            self._earlier_code = replaced or self._earlier_code
        self.reloads += 1

    def revert_code(self) -> bool:
        """Play on from here with the plugins as they were before their last reload. False if there was none."""
        earlier, self._earlier_code = self._earlier_code, {}
        if earlier:
            put_back(earlier)
            self._rebuild({})
            self.reloads += 1
        return bool(earlier)

    def versions(self) -> Versions:
        """Every file that the scene names, as it was last read."""
        return self.scene.versions | self._refused

    def edited_files(self) -> set[Path]:
        """Those that have been written, made or removed since they were last read."""
        return set(outdated(self.versions()))

    def save(self, slot: FileName = "quick") -> Path:
        """Write the game to a named slot in the player's folder, or to the file of a path object."""
        path = slot_path(self.scene.game, slot)
        write_save(self._host, path)
        return path

    def restore(self, slot: FileName = "quick") -> None:
        """Replace the world with a saved one. If that raises `DataError`, nothing has changed."""
        path = slot_path(self.scene.game, slot)
        self._enter(self._restored(read_save(path, self.first_scene.folder), path))

    def capture(self) -> dict[str, Any]:
        """What a save would hold, as data that `json` can write."""
        return capture(self._host)

    def resume(self, captured: Mapping[str, Any]) -> None:
        """Replace the world with one that `capture` gave. Settings that play has changed stay as they are."""
        old, host = self._host, self._restored(Save.model_validate(captured), self.scene.path or Path("<scene>"))
        if host.scene.path == old.scene.path:
            carry_settings(host, old.first_settings, old.world.settings)
        self._enter(host)

    @contextmanager
    def repeating(self) -> Iterator[None]:
        """The block's ticks have been played before, so a save that they ask for must not overwrite a later one."""
        self._is_repeating = True
        try:
            yield
        finally:
            self._is_repeating = False

    def check_spawns(self) -> None:
        """Loading parses the prefabs that wiring spawns; this builds them too, in a second world, or raises."""
        with closing(self._load(self.scene.path, self.world.seed).world) as world:
            try_spawns(world)

    def state_hash(self) -> str:
        """On one machine, the same scene, seed and input give the same hash."""
        return state_hash(self._host.ledger)

    def close(self) -> None:
        self.world.close()

    def _serve_requests(self) -> None:
        requests, self._host.requests = self._host.requests, []
        call_all(partial(self._serve, *request) for request in dict.fromkeys(requests))

    def _serve(self, request: Request, subject: FileName) -> None:
        if request == "change_scene":
            self.change_scene(subject)
            return
        if request == "save" and self._is_repeating:
            return
        try:
            (self.save if request == "save" else self.restore)(subject)
        except DataError as error:  # a full disk or a damaged file must not end the game
            problem = error.problems[0]
            self.events.emit(f"{request}_failed", message=problem.message, slot=subject)
            warn(f"the {request} failed: {problem.message}", problem.location, problem.hint)

    def _restored(self, save: Save, path: Path) -> SceneHost:
        if save.scene is None and self.first_scene.path:
            raise DataError("this save is of a scene that has no file", path)
        with located(Location(path)):
            host = self._load(None if save.scene is None else self.first_scene.folder / save.scene, save.seed)
        host.world.input.take_over(self.input)
        try:
            host.ledger.classes.learn(self._host.ledger.classes)
            Restore(host, save, path).run()
        except BaseException:
            host.world.close()
            raise
        return host

    def _rebuild(self, edited: Versions) -> None:
        old, before = self._host, self.scene.versions
        with noting(self._refused), ExitStack() as undo:
            host = self._load(old.scene.path, old.world.seed)
            undo.callback(host.world.close)
            host.world.input.take_over(self.input)
            Carryover(old, host, edited).run()
            for path, version in host.scene.versions.items():
                if version and before.get(path) != version:
                    check_if_picture(path)
            undo.pop_all()
        self._enter(host)

    def _patch(self, edited: Versions) -> bool:
        """False if it could not be done, and nothing has changed. A whole reload then finds what is wrong, if any."""
        host, versions = self._host, dict(self.scene.versions)
        read: Versions = {}
        try:
            with noting(read), host.documents.in_use(), reading_files_once():
                difference = Difference(host, set(edited), _copied(self.scene.overrides))
            with noting(read), reading_files_once():
                Patch(host, difference).run()
        except (DataError, TooWideError):
            self.scene.versions = versions
            return False
        self.scene.versions, self._refused = self.scene.versions | edited | read, {}
        return True

    def _load(self, path: Path | None, seed: int) -> SceneHost:
        """The first scene keeps all of its overrides, and the others those that concern the player's machine."""
        first = self.first_scene
        is_first = path is None or path.resolve() == first.path
        overrides = {key: value for key, value in first.overrides.items() if is_first or key.startswith(_LASTING)}
        versions: Versions = {}
        with noting(versions), (documents := Documents()).in_use():
            document = read_document(path) if path else nodes.copy_tree(self._document)
            host = build_host(document, seed, _copied(overrides), map(latest, self._plugins), documents, self._host)
        host.scene.overrides, host.scene.game, host.scene.versions = overrides, first.game, versions
        return host

    def _enter(self, host: SceneHost) -> None:
        self._finalizer.detach()
        self.world.close()
        self._host, self._refused = host, {}
        self._finalizer = weakref.finalize(self, self.world.store.abandon)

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


def _copied(overrides: Mapping[str, Any]) -> dict[str, Any]:
    """One override may write into the value of another, and they are needed again."""
    return {path: nodes.copy_tree(value) for path, value in overrides.items()}
