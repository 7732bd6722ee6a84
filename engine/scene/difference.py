"""What an edit to a scene's YAML has changed, and which entities that reaches."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any

from engine.config.edits import is_same
from engine.config.nodes import is_same_tree
from engine.config.schema import Config, read_document
from engine.ecs.tags import Tags
from engine.ecs.world import Entity, is_built_in
from engine.scene.amendments import read_sources
from engine.scene.blueprints import Blueprint, Blueprints
from engine.scene.built import Built
from engine.scene.expansion import Plan
from engine.scene.host import Recipe, SceneHost
from engine.scene.loader import SCENE_KEYS, plan_entities
from engine.scene.scene import paths_in


class TooWideError(Exception):
    """The edit cannot be taken in without building the whole world again."""


class Difference:
    """Reads the files again, parsing only what has changed, and touches neither the world nor its host."""

    def __init__(self, host: SceneHost, edited: set[Path], overrides: Mapping[str, Any]) -> None:
        self.host, scene = host, host.scene
        if scene.path is None or not all(map(host.documents.holds, edited)) or edited & host.read_by_builders.keys():
            raise TooWideError
        sources = read_sources(read_document(scene.path), overrides)
        self.written, self.files = sources.document, sources.files
        self._own_files = {path.resolve() for path in edited} - scene.documents
        """Those that a config was read from: graphs, materials."""
        self.blueprints = Blueprints(host.registry, sources.layers("prefabs"), scene.folder)
        self.blueprints.take_over(host.blueprints, lambda config: not self._names_edited_file(config))
        self.settings = self._settings()
        """The sections that differ, by key."""
        self.planned = plan_entities(host, self.blueprints, sources)
        self.blueprints.problems.raise_if_any()
        self.recipes = self._recipes()
        """What each that differs now stands for."""
        self.added: list[Plan] = []
        self.removed: list[Entity] = []
        self.changed: dict[Entity, Plan] = {}
        self.deleted: dict[Built, Plan] = {}
        """Changed too, but play has deleted them."""
        self._compare_scene()
        self._compare_spawns()

    @property
    def reshapes(self) -> bool:
        return bool(self.added or self.removed or self.settings or self.recipes)

    def reach(self, rebuilt: Iterable[Entity], fields: set[Hashable]) -> list[Entity]:
        """`rebuilt`, and each entity whose builders looked at one of them, at those fields, or at what else differs."""
        host, world = self.host, self.host.world
        subjects = fields | {host.registry.sections[key].schema for key in self.settings}
        subjects |= {entity.name for entity in self.removed} | {plan.name for plan in self.added}
        reached = dict.fromkeys(rebuilt)
        for configs in (*(plan.components for plan in self.added), *(self._configs(gone) for gone in self.removed)):
            if self._is_read(self._kinds(configs)):
                raise TooWideError
        readers: defaultdict[Hashable, list[Entity]] = defaultdict(list)
        for number, entity in world.entities.items():
            for subject in built.trace.read if (built := host.ledger.built.get(number)) else ():
                readers[subject].append(entity)
        waiting, removed = (
            [*subjects, *(each for entity in reached for each in self._subjects(entity))],
            {*self.removed},
        )
        for subject in waiting:
            if subject in world.resource_trace.read or subject in host.finisher_trace.read:
                raise TooWideError
            for reader in readers.pop(subject, ()):
                if reader not in reached and reader not in removed:
                    reached[reader] = None
                    waiting += self._subjects(reader)
        self._check(reached, removed)
        return sorted(reached, key=lambda entity: entity.id)

    def _check(self, reached: Iterable[Entity], removed: set[Entity]) -> None:
        """That each can be taken down, and built again as it was if the edit turns out to be faulty."""
        host, ledger, living = self.host, self.host.ledger, self.host.world.entities
        keys = [key for plan in self.added for key in plan.components]
        for entity in (*reached, *removed):
            built = ledger.built[entity.id]
            keys += [*built.configs, *(self.changed[entity].components if entity in self.changed else ())]
            if built.trace.opaque or not built.trace.found <= living.keys():
                raise TooWideError
            for number in built.trace.found & ledger.built.keys():
                if any(kind not in living[number] for kind in ledger.built[number].baselines):
                    raise TooWideError
        has_own_finishers = not all(map(is_built_in, host.registry.finishers))
        if host.registry.foundations.intersection(keys) or (keys and has_own_finishers):
            raise TooWideError

    def _subjects(self, entity: Entity) -> list[Hashable]:
        planned = self.changed[entity].components if entity in self.changed else {}
        return [entity.name, *self._kinds({**self._configs(entity), **planned})]

    def _configs(self, entity: Entity) -> dict[str, Config]:
        return self.host.ledger.built[entity.id].configs

    def _kinds(self, configs: Mapping[str, Config]) -> list[Hashable]:
        """What a query for those components notes. Looking entities up by tag notes `Entity`."""
        kinds: list[Hashable] = [kind for kind, key in self.host.ledger.keys.items() if key in configs]
        return [*kinds, Entity] if Tags in kinds else kinds

    def _is_read(self, kinds: list[Hashable]) -> bool:
        traces = (self.host.world.resource_trace, *(built.trace for built in self.host.ledger.built.values()))
        return any(not trace.read.isdisjoint(kinds) for trace in traces)

    def _names_edited_file(self, config: Config) -> bool:
        return bool(self._own_files) and not self._own_files.isdisjoint(path.resolve() for path in paths_in(config))

    def _settings(self) -> dict[str, Config]:
        host, sections, changed = self.host, self.host.registry.sections, {}
        is_known = self.written.keys() <= {*SCENE_KEYS, *sections}
        if not (
            is_known and all(is_same_tree(host.written.get(key), self.written.get(key)) for key in ("plugins", "game"))
        ):
            raise TooWideError
        for key, section in sections.items():
            old, written = host.scene.settings[key], self.written.get(key)
            if is_same_tree(host.written.get(key), written) and not self._names_edited_file(old):
                continue
            if not is_same(old, new := section.schema.parse(written)):
                if section.apply and not section.repeatable:
                    raise TooWideError
                changed[key] = new
        return changed

    def _recipes(self) -> dict[Recipe, Blueprint]:
        spawns = (built.spawn for built in self.host.ledger.built.values() if built.spawn)
        recipes = dict.fromkeys([*self.host.recipes.values(), *(spawn.recipe for spawn in spawns)])
        parsed = {recipe: self.blueprints.read_alone(recipe.nodes) for recipe in recipes}
        return {recipe: blueprint for recipe, blueprint in parsed.items() if not blueprint.is_same(recipe.blueprint)}

    def _compare_scene(self) -> None:
        host, old, new = self.host, self.host.planned or {}, self.planned or {}
        names = [name for name in {**old, **new} if old.get(name) is not new.get(name)]
        before = {plan.name: plan for name in names if name in old for plan in old[name].plans}
        after = {plan.name: plan for name in names if name in new for plan in new[name].plans}
        for one, other in ((old, new), (before, after)):
            if [name for name in one if name in other] != [name for name in other if name in one]:
                raise TooWideError  # the order of entities decides who is first in queries
        originals = {built.name: (number, built) for number, built in host.ledger.built.items() if built.is_original}
        for name in {**before, **after}:
            number, built = originals.get(name, (-1, None))
            entity = host.world.entities.get(number)
            if name not in before and name not in host.history.deleted and name not in host.world.names and not built:
                self.added.append(after[name])
            elif name not in after and entity:
                self.removed.append(entity)
            elif name not in before or name not in after or built is None:
                raise TooWideError
            elif not _are_same(built.configs, after[name].components):
                if entity:
                    self.changed[entity] = after[name]
                else:
                    self.deleted[built] = after[name]

    def _compare_spawns(self) -> None:
        host, plans = self.host, {}
        for number, built in host.ledger.built.items() if self.recipes else ():
            if (spawn := built.spawn) and spawn.recipe in self.recipes and number in host.world.entities:
                if id(spawn) not in plans:
                    before = [plan.name for plan in host.plans(spawn.unhung())]
                    plans[id(spawn)] = {
                        plan.name: plan for plan in host.plans(spawn.unhung(), self.recipes[spawn.recipe])
                    }
                    if before != list(plans[id(spawn)]):
                        raise TooWideError
                if not _are_same(built.configs, (plan := plans[id(spawn)][built.name]).components):
                    self.changed[host.world.entities[number]] = plan


def _are_same(old: Mapping[str, Config], new: Mapping[str, Config]) -> bool:
    return old.keys() == new.keys() and all(is_same(config, new[key]) for key, config in old.items())
