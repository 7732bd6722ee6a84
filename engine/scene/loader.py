"""A scene document to a populated world."""

from typing import Any

from engine.config.nodes import Mapping, location_of
from engine.config.schema import Config, reading_files_once, unknown_key
from engine.config.values import expected
from engine.core.errors import DataError, Problems
from engine.ecs.plugins import Registry
from engine.ecs.world import Entity, World

MAX_ENTITIES = 200_000


def build_world(document: Mapping, registry: Registry, seed: int) -> World:
    """Raises one `DataError` with every problem that was found."""
    world, problems = World(seed), Problems()
    for phase, system in registry.systems:
        world.add_system(phase, system, system in registry.in_pause)
    _apply_settings(world, document, registry, problems)
    with problems.collect(location_of(document, "entities")):
        build_entities(world, document.get("entities") or {}, registry)
    if problems.found:
        world.close()
    problems.raise_if_any()
    return world


@reading_files_once()
def build_entities(world: World, written: Any, registry: Registry) -> list[Entity]:
    """Create an entity for each name in `written`, with the components under it."""
    if not isinstance(written, dict):
        raise expected("a mapping of names to entities", written, "write `hero:` with its components indented below")
    if len(written) > MAX_ENTITIES:
        raise DataError(f"{len(written):,} entities are past the limit of {MAX_ENTITIES:,}")
    problems = Problems()
    configs: dict[Entity, dict[str, Config]] = {}
    for name, components in written.items():
        with problems.collect(location_of(name)):
            entity = world.create(str(name))
            configs[entity] = _read_components(components, registry)
    # One fault should give one message, so building stops at the first step that has any.
    for step in registry.build_steps:
        problems.raise_if_any()
        for entity, components in configs.items():
            if config := components.get(step.key):
                with problems.collect(config.where() or location_of(written, entity.name, step.key)):
                    if (component := step.build(entity, config)) is not None:
                        entity.add(component)
    problems.raise_if_any()
    return list(configs)


def _read_components(written: Any, registry: Registry) -> dict[str, Config]:
    if not isinstance(written, dict | None):
        raise expected("a mapping of components", written, "write one such as `transform: {position: [0, 0, 0]}`")
    problems, configs = Problems(), {}
    for key, value in ({"transform": None} | (written or {})).items():
        with problems.collect(location_of(written, key)):
            if key not in registry.components:
                raise unknown_key(key, list(registry.components))
            configs[key] = registry.components[key].parse(value)
    problems.raise_if_any()
    return configs


def _apply_settings(world: World, document: Mapping, registry: Registry, problems: Problems) -> None:
    known = ["version", "entities", *registry.sections]
    for key in document:
        if key not in known:
            problems.found += unknown_key(key, known).problems
    for key, section in registry.sections.items():
        with problems.collect(location_of(document, key)):
            world.settings[section.schema] = settings = section.schema.parse(document.get(key))
            if section.apply:
                section.apply(world, settings)
