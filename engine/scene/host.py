"""`SceneHost`: the host of one world. It spawns prefabs, and keeps what a save needs to know of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import Any

from engine.config import nodes
from engine.config.schema import Config, reading_files_once
from engine.config.values import read_path
from engine.config.versions import noting
from engine.core.errors import DataError, Problems, located
from engine.ecs.host import FileName, Prefab, Request, file_name
from engine.ecs.rows import RowHandle
from engine.ecs.saving import is_frozen
from engine.ecs.transform import Transform, TransformConfig
from engine.ecs.world import Entity, World
from engine.scene.blueprints import MAX_ENTITIES, Blueprint, Blueprints
from engine.scene.builder import Builder
from engine.scene.expansion import Plan, expand, transform_of, varied
from engine.scene.plain import encode_fields, is_built_in, saved_name
from engine.scene.portable import as_nodes, portable
from engine.scene.scene import Scene
from engine.scene.userdata import is_there, slot_path

MAX_KEPT_RECIPES = 1024


@dataclass(frozen=True, eq=False)
class Recipe:
    """A prefab with overrides: as plain data, with paths from the scene's folder, and parsed."""

    written: dict[str, Any]
    blueprint: Blueprint

    def every_config(self) -> Iterator[Config]:
        return self.blueprint.every_config()


@dataclass(frozen=True)
class Spawn:
    name: str
    recipe: Recipe
    placement: dict[str, Any]


def has_plain_fields(component: Any) -> bool:
    """Whether it is saved field by field. The engine's frozen components are large, and follow from the scene."""
    if not is_dataclass(component) or hasattr(component, "saved"):
        return False
    return not (is_built_in(type(component)) and is_frozen(component))


def _snapshot(component: Any) -> Any:
    if isinstance(component, RowHandle):
        return component.record.copy()
    return encode_fields(component) if has_plain_fields(component) else None


class SceneHost:
    def __init__(self, world: World, scene: Scene, blueprints: Blueprints) -> None:
        self.world, self.scene, self.blueprints, self.registry = world, scene, blueprints, scene.registry
        self.keys: dict[type, str] = {}
        """The YAML key of each type of component that has been built."""
        # What follows is by entity id, and some of it is of entities that have been deleted.
        self.originals: dict[int, str] = {}
        """The names of the scene's own entities."""
        self.spawns: dict[int, Spawn] = {}
        """What made each spawned entity, or child of one."""
        self.built_with: dict[int, tuple[type, ...]] = {}
        self.first_fields: dict[tuple[int, type], dict[str, Any]] = {}
        """Those of the scene's dataclass components, before play."""
        self.configs: dict[int, dict[str, Config]] = {}
        """What each entity's components were built from, by key."""
        self._spawned_as: dict[int, dict[type, Any]] = {}
        self.first_settings: dict[type, Config] = {}
        self.absent: dict[tuple[str, str], Any] = {}
        """By entity and key, what recent reloads have taken away."""
        self.overruled: dict[tuple[str, str], Any] = {}
        """The same for what they have replaced."""
        self.spawned = 0
        self.requests: list[tuple[Request, FileName]] = []
        self._recipes: dict[str, Recipe] = {}

    def prefab(self, name: FileName | None, components: Mapping[str, Any]) -> Recipe:
        named = {} if name is None else {"prefab": name if isinstance(name, str) else Path(name)}
        written = portable(named | dict(components), self.scene.folder, self.scene.folder)
        if (key := repr(written)) not in self._recipes:
            if len(self._recipes) >= MAX_KEPT_RECIPES:
                self._recipes.clear()
                self.blueprints.forget()
            self._recipes[key] = Recipe(written, self._parse(named | dict(components)))
        return self._recipes[key]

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
        if len(self.built_with) > 2 * len(living := self.world.entities):
            for table in (self.spawns, self.built_with, self.configs, self._spawned_as):
                for number in table.keys() - living.keys():
                    del table[number]
        self.spawns.update({entity.id: spawn for entity in entities})
        return entities[0]

    def mark_start(self) -> None:
        """Remember the world as the scene made it, so that a save can hold only what play changes."""
        tables, self.first_settings = set(), dict(self.world.settings)
        for number, entity in self.world.entities.items():
            components = self.world.store.components(number)
            self.originals[number], self.built_with[number] = entity.name, tuple(map(type, components))
            for component in components:
                if isinstance(component, RowHandle):
                    tables.add(component.rows)
                elif has_plain_fields(component):
                    self.first_fields[number, type(component)] = encode_fields(component)
        for rows in tables:
            rows.as_built = rows.data.copy()

    def as_built(self, entity: Entity, key: str) -> Any:
        """A component before play: its record, or its plain fields. None if it has neither."""
        component = self.component(entity, key)
        if entity.id in self._spawned_as:
            return self._spawned_as[entity.id].get(type(component))
        if isinstance(component, RowHandle):
            return next(iter(component.rows.as_built[component.row : component.row + 1].copy()), None)
        return self.first_fields.get((entity.id, type(component)))

    def key_of(self, kind: type) -> str:
        return self.keys.get(kind) or ("transform" if kind is Transform else saved_name(kind))

    def component(self, entity: Entity, key: str) -> Any:
        found = (entity.get(kind) for kind, built_from in self.keys.items() if built_from == key)
        return next((component for component in found if component is not None), None)

    @property
    def folder(self) -> Path:
        return self.scene.folder

    def has_save(self, slot: str) -> bool:
        return is_there(slot_path(self.scene.game, slot))

    def ask(self, request: Request, subject: FileName) -> None:
        checked = read_path(self.scene.folder / subject) if request == "change_scene" else file_name(subject, "a save")
        self.requests.append((request, checked))

    def plans(self, spawn: Spawn) -> Iterator[Plan]:
        blueprint, placed = spawn.recipe.blueprint, TransformConfig.parse(spawn.placement)
        changes = {key: getattr(placed, key) for key in placed.model_fields_set}
        if "rotation" in changes:
            changes["look_at"] = None
        return expand(blueprint, spawn.name, self.world, transform=varied(transform_of(blueprint), **changes))

    @reading_files_once()
    def build(
        self, plans: list[Plan], problems: Problems, rows: Mapping[tuple[str, str], int] | None = None
    ) -> list[Entity]:
        builder = Builder(self.world, self.registry, problems, self.keys, rows)
        try:
            with noting(self.scene.versions):
                builder.build(plans)
        finally:
            self.scene.documents.update(self.blueprints.documents)
        configs = {plan.name: plan.components for plan in plans}
        for entity in builder.entities:
            components = self.world.store.components(entity.id)
            self.built_with[entity.id], self.configs[entity.id] = tuple(map(type, components)), configs[entity.name]
            if self.first_settings:  # play has begun
                self._spawned_as[entity.id] = {type(part): _snapshot(part) for part in components}
        return builder.entities

    @reading_files_once()
    def _parse(self, components: dict[str, Any]) -> Blueprint:
        written = as_nodes(components, nodes.Source("spawn", self.scene.folder, []))
        outer = self.blueprints.problems
        problems = self.blueprints.problems = Problems()
        try:
            with located(written.location), noting(self.scene.versions):
                blueprint = self.blueprints.read([written])
            problems.raise_if_any()
        except DataError:
            self.blueprints.forget()  # or the next to ask would be given the faulty parts in silence
            raise
        finally:
            self.blueprints.problems = outer
        return blueprint

    def _new_name(self, recipe: Recipe) -> str:
        stem = Path(recipe.written.get("prefab", "entity")).name.partition(".")[0]
        while True:
            self.spawned += 1
            if (name := f"{stem}#{self.spawned}") not in self.world.names:
                return name
