"""A world as the plain data of a save: how it differs from what its scene builds. See `engine.ecs.saving`."""

import dataclasses
from pathlib import Path
from typing import Any

from engine.core.errors import DataError, warn
from engine.ecs.events import Event
from engine.ecs.rows import RowHandle
from engine.ecs.transform import Transform
from engine.ecs.world import Entity
from engine.scene.host import SceneHost, has_plain_fields
from engine.scene.plain import NotPlainError, encode, encode_fields, known_classes, saved_name
from engine.scene.portable import relative

CLOCKS = ("tick", "paused_ticks", "created")


def capture(host: SceneHost, first_folder: Path) -> dict[str, Any]:
    world, scene, classes = host.world, host.scene, known_classes(host.registry.plugins)
    changes = {entity.name: _changes(host, entity, classes) for entity in world.entities.values()}
    resources = {
        saved_name(kind): _encoded(resource.saved(), kind.__name__)
        for kind, resource in list(world.resources.items())
        if hasattr(resource, "saved")
    }
    return {
        "scene": scene.path and relative(scene.path, first_folder),
        "seed": int(world.seed),
        **{clock: getattr(world, clock) for clock in CLOCKS},
        "paused": bool(world.paused),
        "spawned": host.spawned,
        "carried": _encoded(world.carried, "world.carried"),
        "input": encode(world.input.command),
        "event_counts": dict(world.events.counts),
        "events_waiting": _events(world.events.waiting),
        "events_latest": _events(world.events.latest),
        "deleted": [name for number, name in host.originals.items() if number not in world.entities],
        "doomed": [entity.name for entity in world.doomed if entity.alive],
        "spawns": _spawns(host),
        "entities": {name: change for name, change in changes.items() if change},
        "resources": {name: saved for name, saved in resources.items() if saved},
    }


def _changes(host: SceneHost, entity: Entity, classes: dict[str, type]) -> dict[str, Any]:
    """Each component's state under its key, None for one that was removed, and under `+key` one that was added."""
    built = host.built_with.get(entity.id, ())
    changes: dict[str, Any] = {host.key_of(kind): None for kind in built if kind not in entity}
    for component in host.world.store.components(entity.id):
        kind, state = type(component), _state(host, entity, component)
        if kind in built or kind is Transform:
            changes |= {host.key_of(kind): state} if state else {}
        elif dataclasses.is_dataclass(kind) and classes.get(saved_name(kind)) is kind:
            changes[f"+{saved_name(kind)}"] = {"fields": encode_fields(component), "saved": state}
        else:
            hint = "spawn it from a prefab, or make it a dataclass at the top level of a plugin's package"
            warn(f"the {kind.__name__} that was added to `{entity.name}` cannot be saved", hint=hint)
    return changes


def _state(host: SceneHost, entity: Entity, component: Any) -> dict[str, Any]:
    if hasattr(component, "saved"):
        return _encoded(component.saved(), f"`{entity.name}`'s {type(component).__name__}")  # type: ignore[no-any-return]
    if not has_plain_fields(component):
        return {}
    first = host.first_fields.get((entity.id, type(component)), {})
    return {name: value for name, value in encode_fields(component).items() if (name, value) not in first.items()}


def _spawns(host: SceneHost) -> list[dict[str, Any]]:
    """What play has made, oldest first. `order` holds the entities that live, with the rows that they had."""
    entries: list[dict[str, Any]] = []
    last = None
    for number, entity in host.world.entities.items():
        if number not in host.originals:
            spawn = host.spawns.get(number)
            if spawn is None or spawn is not last:
                made_from = {"from": spawn.recipe.written, "at": spawn.placement} if spawn else {}
                entries.append({"name": spawn.name if spawn else entity.name, **made_from, "order": {}})
            handles = [part for part in host.world.store.components(number) if isinstance(part, RowHandle)]
            entries[-1]["order"][entity.name] = {host.key_of(type(handle)): int(handle.row) for handle in handles}
            last = spawn
    return entries


def _events(events: list[Event]) -> list[Any]:
    return [_encoded([event.name, event.entity, event.data], f"the event `{event.name}`") for event in events]


def _encoded(value: Any, what: str) -> Any:
    try:
        return encode(value)
    except NotPlainError as error:
        raise DataError(f"{what} cannot be saved: {error}") from None
