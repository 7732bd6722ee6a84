"""A scene document to a populated world."""

from collections.abc import Iterable
from collections.abc import Mapping as AnyMapping
from pathlib import Path
from typing import Any

from engine.config.documents import Documents
from engine.config.nodes import Mapping, location_of
from engine.config.schema import reading_files_once, unknown_key
from engine.core.errors import DataError, Problems, located
from engine.ecs.plugins import Plugin, Registry
from engine.ecs.reuse import Reuse
from engine.ecs.tracing import Trace, traced
from engine.ecs.world import World, is_built_in
from engine.scene.amendments import read_sources
from engine.scene.blueprints import MAX_ENTITIES, Blueprints
from engine.scene.builtin import PLUGINS
from engine.scene.expansion import expand
from engine.scene.host import Planned, SceneHost
from engine.scene.imports import add_plugins
from engine.scene.includes import Sources
from engine.scene.scene import Scene
from engine.scene.userdata import game_name

SCENE_KEYS = ("version", "game", "plugins", "include", "prefabs", "entities")
"""The top-level keys that the loader reads itself. Plugins add the rest."""


@reading_files_once()
def build_host(
    document: Mapping,
    seed: int,
    overrides: AnyMapping[str, Any],
    plugins: Iterable[Plugin],
    documents: Documents,
    earlier: SceneHost | None = None,
) -> SceneHost:
    """Raises one `DataError` with every problem that was found. What is slow to build may be taken from `earlier`."""
    path, folder = document.source.name, document.source.folder
    sources, registry = read_sources(document, overrides), Registry([*PLUGINS, *plugins])
    add_plugins(registry, sources.document.get("plugins"), folder)
    with located(location_of(sources.document, "game")):
        game = game_name(sources.document.get("game"), folder)
    scene = Scene(path.resolve() if isinstance(path, Path) else None, folder, overrides, registry, game)
    world = World(seed)
    if earlier:
        world.resource(Reuse).take_over(earlier.world.resource(Reuse))
    try:
        world.host = host = SceneHost(world, scene, documents, earlier.ledger.root if earlier else folder)
        for phase, system in registry.ordered_systems():
            world.add_system(phase, system, system in registry.in_pause, registry.needs.get(system))
        for name, handler in registry.handlers:
            world.events.on(name, handler)
        _populate(host, sources)
    except BaseException:
        world.close()
        raise
    return host


def _populate(host: SceneHost, sources: Sources) -> None:
    host.blueprints = blueprints = Blueprints(host.registry, sources.layers("prefabs"), host.scene.folder)
    problems = blueprints.problems
    has_settings = _apply_settings(host, sources.document, problems)
    planned = plan_entities(host, blueprints, sources)
    # Without all of its settings and all of its names, building would only add false alarms.
    if has_settings and planned is not None:
        host.adopt(blueprints, planned, sources.document, sources.files)
        host.build([plan for each in planned.values() for plan in each.plans], problems)
        for finish in host.registry.finishers:
            trace = Trace() if is_built_in(finish) else host.finisher_trace
            with problems.collect(location_of(sources.document)), traced(trace):
                finish(host.world, not problems.found)
    problems.raise_if_any()
    host.mark_start()


def plan_entities(host: SceneHost, blueprints: Blueprints, sources: Sources) -> dict[str, Planned] | None:
    """None if it is not known which entities there are. What the host has planned already, and is the same, is kept."""
    problems, written = blueprints.problems, sources.layers("entities")
    for name, layers in blueprints.prefabs.items():
        with problems.collect(location_of(name)):
            blueprints.read(layers)
    if len(written) > MAX_ENTITIES:
        raise DataError(f"{len(written):,} entities are past the limit of {MAX_ENTITIES:,}", sources.document.location)
    read, size, planned = {}, 0, {}
    for name, layers in written.items():
        with problems.collect(location_of(name)):
            read[name] = blueprints.read(layers)
            size += read[name].size
        if size > MAX_ENTITIES:
            problems.add(f"with this, the scene is past the limit of {MAX_ENTITIES:,} entities", location_of(name))
            return None
    for name, blueprint in read.items():
        if (known := host.planned.get(name)) and known.blueprint.is_same(blueprint):
            planned[str(name)] = known
            continue
        with problems.collect(place := location_of(name)):
            planned[str(name)] = Planned(blueprint, list(expand(blueprint, str(name), host.world, place)))
    return planned if len(planned) == len(written) else None


def _apply_settings(host: SceneHost, document: Mapping, problems: Problems) -> bool:
    """False if a section that sets the world up has failed."""
    sections, waiting = host.registry.sections, set()
    for key in document:
        if key not in (*SCENE_KEYS, *sections):
            problems.found += unknown_key(key, [*SCENE_KEYS, *sections]).problems
    for key, section in sections.items():
        if section.apply:
            waiting.add(key)
        with problems.collect(location_of(document, key)):
            settings = section.schema.parse(document.get(key))
            host.world.settings[section.schema] = host.scene.settings[key] = settings
            if section.apply:
                section.apply(host.world, settings)
            waiting.discard(key)
    return not waiting
