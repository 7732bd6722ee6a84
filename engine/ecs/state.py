"""One hash of everything that a tick can change."""

import dataclasses
import hashlib
from collections.abc import Iterator
from enum import Enum
from typing import Any

import numpy as np

from engine.ecs.world import Entity, World


def state_hash(world: World) -> str:
    """Covers what resources and components return from `state()`, and the fields of plain dataclass components."""
    resources = {
        kind.__name__: resource.state() for kind, resource in world.resources.items() if hasattr(resource, "state")
    }
    entities = [
        [
            entity.name,
            {type(component).__name__: _component_state(component) for component in world.store.components(number)},
        ]
        for number, entity in world.entities.items()
    ]
    digest = hashlib.blake2b(digest_size=16)
    for chunk in _chunks([world.tick, resources, entities, world.carried, world.paused or None]):
        digest.update(chunk)
    return digest.hexdigest()


def _component_state(component: Any) -> Any:
    if callable(getattr(type(component), "state", None)):
        return component.state()
    if dataclasses.is_dataclass(component):
        return {field.name: getattr(component, field.name) for field in dataclasses.fields(component)}
    return None


def _chunks(value: Any) -> Iterator[bytes]:
    if isinstance(value, np.ndarray):
        if "alive" in (value.dtype.names or ()):
            value = value[value["alive"]]
        # Field by field, since the padding between fields holds no state.
        yield from (value[name].tobytes() for name in value.dtype.names) if value.dtype.names else [value.tobytes()]
    elif isinstance(value, dict):
        for key in sorted(value, key=str):
            # An empty table is the same state as one that nothing has asked for yet.
            if content := b"".join(_chunks(value[key])):
                yield from (*_chunks(key), content)
    elif isinstance(value, list | tuple | set | frozenset):
        for item in value if isinstance(value, list | tuple) else sorted(value, key=str):
            yield from _chunks(item)
    elif isinstance(value, Entity | Enum):
        yield from _chunks(value.name)
    elif isinstance(value, bool | int | float | str | np.generic):
        yield f"{value};".encode()
