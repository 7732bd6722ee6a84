"""`SceneHost`: the host of one world. It spawns prefabs, and keeps what a save needs to know of them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from engine.config import nodes
from engine.config.documents import Documents
from engine.config.schema import Config, Outcomes, reading_files_once
from engine.config.values import read_path
from engine.config.versions import Versions, noting, outdated
from engine.core.errors import DataError, Problems
from engine.ecs.host import FileName, Prefab, Request, file_name
from engine.ecs.tracing import Trace
from engine.ecs.transform import Transform, TransformConfig
from engine.ecs.world import Entity, World
from engine.scene.blueprints import MAX_ENTITIES, Blueprint, Blueprints
from engine.scene.builder import Builder
from engine.scene.built import Built, Ledger
from engine.scene.expansion import Plan, expand, transform_of, varied
from engine.scene.history import History
from engine.scene.portable import as_nodes, portable
from engine.scene.scene import Scene
from engine.scene.snapshot import Snapshot
from engine.scene.userdata import is_there, slot_path

MAX_KEPT_RECIPES = 1024


@dataclass(eq=False)
class Recipe:
    """A prefab with overrides: as plain data, with paths from the scene's folder; as it was given; and parsed."""

    written: dict[str, Any]
    nodes: nodes.Mapping
    blueprint: Blueprint

    def every_config(self) -> Iterator[Config]:
        return self.blueprint.every_config()


@dataclass(frozen=True)
class Spawn:
    name: str
    recipe: Recipe
    placement: dict[str, Any]

    def unhung(self) -> "Spawn":
        """To build it again. Its parent may be gone by then; its transform's state says what it hangs from."""
        return replace(self, placement={key: value for key, value in self.placement.items() if key != "parent"})


@dataclass(frozen=True)
class Planned:
    """One of the scene's own entities, with its children and copies."""

    blueprint: Blueprint
    plans: list[Plan]


class SceneHost:
    def __init__(self, world: World, scene: Scene, documents: Documents, root: Path) -> None:
        self.world, self.scene, self.documents, self.registry = world, scene, documents, scene.registry
        self.ledger, self.history = Ledger(world, scene.registry, root), History()
        self.blueprints = Blueprints(scene.registry, {}, scene.folder)
        self.planned: dict[str, Planned] = {}
        self.written = nodes.Mapping()
        """The scene's document, with its includes and overrides."""
        self.first_settings: dict[type, Config] = {}
        self.finisher_trace = Trace()
        """What a game's own finishers looked at."""
        self.read_by_builders: Versions = {}
        self.recipes: dict[str, Recipe] = {}
        self._parsed: Outcomes = {}
        """The files that recipes name, such as a graph that many of them share."""
        self._parsed_from: Versions = {}
        self.is_loading = True
        self.spawned = 0
        self.requests: list[tuple[Request, FileName]] = []

    @property
    def folder(self) -> Path:
        return self.scene.folder

    def adopt(
        self, blueprints: Blueprints, planned: dict[str, Planned], written: nodes.Mapping, files: set[Path]
    ) -> None:
        """Take that reading of the scene's files as the present one."""
        self.blueprints, self.planned, self.written = blueprints, planned, written
        self._parsed, self._parsed_from = {}, {}
        self.scene.entities = {plan.name: plan.components for each in planned.values() for plan in each.plans}
        self.scene.documents |= {*files, *blueprints.documents}

    @contextmanager
    def reading(self, blueprints: Blueprints) -> Iterator[None]:
        """Within the block, what is built is the scene's own, and prefabs are those of `blueprints`."""
        before, self.blueprints, self.is_loading = (self.blueprints, self.is_loading), blueprints, True
        try:
            yield
        finally:
            self.blueprints, self.is_loading = before

    def prefab(self, name: FileName | None, components: Mapping[str, Any]) -> Recipe:
        named = {} if name is None else {"prefab": name if isinstance(name, str) else Path(name)}
        written = portable(named | dict(components), self.scene.folder, self.scene.folder)
        if (key := repr(written)) not in self.recipes:
            if len(self.recipes) >= MAX_KEPT_RECIPES:
                self.recipes.clear()
                self.blueprints.forget()
                self._parsed.clear()
            given = as_nodes(named | dict(components), nodes.Source("spawn", self.scene.folder, []))
            if outdated(self._parsed_from):
                self._parsed, self._parsed_from = {}, {}
            with (
                reading_files_once(self._parsed),
                noting(self._parsed_from),
                noting(self.scene.versions),
                self.documents.in_use(),
            ):
                self.recipes[key] = Recipe(written, given, self.blueprints.read_alone(given))
        return self.recipes[key]

    def spawn(self, prefab: Prefab, name: str | None, placement: Mapping[str, Any]) -> Entity:
        assert isinstance(prefab, Recipe)
        if len(self.world.entities) + prefab.blueprint.size > MAX_ENTITIES:
            raise DataError(f"this spawn would pass the limit of {MAX_ENTITIES:,} entities")
        spawn = Spawn(name or self._new_name(prefab), prefab, portable(placement, self.scene.folder, self.scene.folder))
        plans, problems = list(self.plans(spawn)), Problems()
        entities = self.build(plans, problems)
        if problems.found:
            for entity in entities:
                self.world.delete_now(entity)
        problems.raise_if_any()
        self.ledger.sweep()
        for entity in entities:
            self.ledger.built[entity.id].spawn = spawn
        if "parent" in placement and not self.is_loading:  # as it would be built again
            built = self.ledger.built[entities[0].id]
            built.configs = next(self.plans(spawn.unhung())).components
            built.baselines[Transform]["parent"] = None
        return entities[0]

    def mark_start(self) -> None:
        """Remember the world as the scene made it, so that a save can hold only what play changes."""
        self.first_settings, self.is_loading = dict(self.world.settings), False
        for number, entity in self.world.entities.items():
            built = self.ledger.built.setdefault(number, Built(entity.name, {}, is_original=True))
            built.baselines = {type(part): {} for part in self.world.store.components(number)}
        self.record_baselines(self.world.entities.values())

    def record_baselines(self, entities: Iterable[Entity]) -> None:
        snapshot = Snapshot(self.ledger)
        for entity in entities:
            built, parts = self.ledger.built[entity.id], self.world.store.components(entity.id) if entity.alive else ()
            built.baselines = {type(part): snapshot.baseline(part) for part in parts if type(part) in built.baselines}

    def component(self, entity: Entity, key: str) -> Any:
        return self.ledger.component(entity, key)

    def is_original(self, entity: Entity) -> bool:
        built = self.ledger.built.get(entity.id)
        return built is not None and built.is_original

    def has_save(self, slot: str) -> bool:
        return is_there(slot_path(self.scene.game, slot))

    def ask(self, request: Request, subject: FileName) -> None:
        checked = read_path(self.scene.folder / subject) if request == "change_scene" else file_name(subject, "a save")
        self.requests.append((request, checked))

    def plans(self, spawn: Spawn, blueprint: Blueprint | None = None) -> Iterator[Plan]:
        blueprint, placed = blueprint or spawn.recipe.blueprint, TransformConfig.parse(spawn.placement)
        changes = {key: getattr(placed, key) for key in placed.model_fields_set}
        if "rotation" in changes:
            changes["look_at"] = None
        return expand(blueprint, spawn.name, self.world, transform=varied(transform_of(blueprint), **changes))

    def build(
        self, plans: list[Plan], problems: Problems, rows: Mapping[tuple[str, str], int] | None = None
    ) -> list[Entity]:
        builder = Builder(self.world, self.ledger, self.registry, problems, rows)
        self.run_builder(builder, plans)
        if builder.entities and not self.is_loading:
            newer = takewhile(
                lambda entity: entity.id > builder.entities[-1].id, reversed(self.world.entities.values())
            )
            byproducts = list(newer)
            for entity in byproducts:
                built = self.ledger.built.setdefault(entity.id, Built(entity.name, {}))
                built.is_byproduct = True
                built.baselines = {type(part): {} for part in self.world.store.components(entity.id)}
            self.record_baselines([*builder.entities, *byproducts])
        return builder.entities

    @reading_files_once()
    def run_builder(self, builder: Builder, plans: list[Plan]) -> None:
        try:
            with noting(self.scene.versions), noting(self.read_by_builders):
                builder.build(plans, is_original=self.is_loading)
        finally:
            self.scene.documents.update(self.blueprints.documents)

    def _new_name(self, recipe: Recipe) -> str:
        stem = Path(recipe.written.get("prefab", "entity")).name.partition(".")[0]
        while True:
            self.spawned += 1
            if (name := f"{stem}#{self.spawned}") not in self.world.names:
                return name
