"""The one snapshot of a world. A save stores how it differs from the scene, and the hash is of all of it."""

import dataclasses
import hashlib
import marshal
from functools import lru_cache
from typing import Any

from engine.config.schema import Config
from engine.core.errors import DataError, warn
from engine.ecs.component import Declared
from engine.ecs.events import Event
from engine.ecs.fields import Role
from engine.ecs.handle import Handle
from engine.ecs.rows import RowHandle
from engine.ecs.saving import is_frozen
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World, is_built_in
from engine.scene.built import Built, Ledger
from engine.scene.encoding import Encoder, NotPlainError, canonical

_ADVICE = "keep plain data, entities or components there, or give the class `saved` and `restore` methods"


@dataclasses.dataclass(frozen=True, eq=False)
class Unplain:
    """A field's value that no save can hold, such as a config or a function. It is left to the builder that set it."""

    value: Any
    why: str
    contents: str
    """As much of what is in it as can be told."""


class Snapshot:
    """Encodes the parts of a world: for a save, or with `digests`, for hashing and comparing."""

    def __init__(self, ledger: Ledger, digests: bool = False) -> None:
        self.ledger, self.world = ledger, ledger.world
        self._digests, self._encode, self._digest = digests, Encoder(ledger, digests), Encoder(ledger, True)

    def clocks(self) -> dict[str, Any]:
        """With all else that belongs to no entity and no resource."""
        world, events = self.world, self.world.events
        return {
            "tick": world.tick,
            "paused_ticks": world.paused_ticks,
            "lost_ticks": world.lost_ticks,
            "time_scale": world.time_scale,
            "paused": bool(world.paused),
            "carried": self._each(world.carried, "`world.carried`"),
            "input": self._encode(world.input.command),
            "event_counts": dict(events.counts),
            "events_waiting": list(map(self._event, events.waiting)),
            "events_latest": list(map(self._event, events.latest)),
            "doomed": [entity.name for entity in world.doomed if entity.alive],
        }

    def resources(self, built_in_only: bool = False) -> dict[str, Any]:
        found = {}
        for kind, resource in list(self.world.resources.items()):
            if hasattr(resource, "saved") or (self._digests and hasattr(resource, "state")):
                if built_in_only and not is_built_in(kind):
                    continue
                state = self._by_methods(resource, f"the resource {kind.__name__}")
                if state or (isinstance(resource, Declared) and not self._digests):
                    found[self.ledger.classes.name(kind)] = state
        return found

    def entity(self, entity: Entity) -> dict[str, Any]:
        """Every component, whole."""
        built, key_of = self.ledger.built.get(entity.id), self.ledger.key_of
        return {
            key_of(type(part)): self.component(entity, part, built) for part in self.world.store.components(entity.id)
        }

    def changes(self, entity: Entity, whole: bool = False) -> dict[str, Any]:
        """What play has changed in each component; None for one that it removed, and under `+key` one that it added.

        A spawned entity, and with `whole` any other, has its unchanged fields too.
        """
        ledger, built = self.ledger, self.ledger.built.get(entity.id)
        baselines = built.baselines if built else {}
        found: dict[str, Any] = {ledger.key_of(kind): None for kind in baselines if kind not in entity}
        for component in self.world.store.components(entity.id):
            kind = type(component)
            if kind in baselines or kind is Transform:
                state = self.component(entity, component, built)
                if built and built.is_original and not whole and isinstance(state, dict):
                    state = self.without_unchanged(component, state, baselines.get(kind, {}))
                found |= {ledger.key_of(kind): state} if state else {}
            elif dataclasses.is_dataclass(kind):
                found[f"+{ledger.classes.name(kind)}"] = self._added(entity, component)
            else:
                hint = "spawn it from a prefab, or make it a dataclass at the top level of a plugin's package"
                warn(f"the {kind.__name__} that was added to `{entity.name}` cannot be saved", hint=hint)
        return found

    def component(self, entity: Entity, component: Any, built: Built | None) -> Any:
        owner = f"the {type(component).__name__} of `{entity.name}`"
        if _has_plain_fields(component):
            fields = self._fields(component, built.baselines.get(type(component), {}) if built else {}, owner)
            return [fields, self._by_methods(component, owner)] if self._digests else fields
        return self._by_methods(component, owner)

    def baseline(self, component: Any) -> dict[str, Any]:
        """Its fields, to tell later what has changed. Other state is always saved, and needs none."""
        if isinstance(component, Declared):
            kept = component._kept
            return {
                key: _shared(marshal.dumps(value, 2))
                if kept[key].in_row and kept[key].role is not Role.LINK
                else self._or_unplain(value)
                for key, value in component._values().items()
            }
        if _has_plain_fields(component):
            return {name: self._or_unplain(value) for name, value in _field_values(component).items()}
        return component.saved() if getattr(type(component), "saved", None) is RowHandle.saved else {}

    def without_unchanged(self, component: Any, state: dict[str, Any], baseline: dict[str, Any]) -> dict[str, Any]:
        now = self.baseline(component) if baseline else {}
        same = {key for key, first in baseline.items() if _is_same(first, now[key]) and not self._is_spawned(now[key])}
        return {key: value for key, value in state.items() if key not in same}

    def _is_spawned(self, encoded: Any) -> bool:
        """Then it only has the name of what the scene linked to."""
        entity = self.world.names.get(encoded.get("$entity", "")) if isinstance(encoded, dict) else None
        return entity is not None and not getattr(self.ledger.built.get(entity.id), "is_original", False)

    def _by_methods(self, holder: Any, owner: str) -> Any:
        kind = type(holder)
        saved, state = getattr(kind, "saved", None), getattr(kind, "state", None)
        if self._digests and callable(state) and state is not saved:
            if isinstance(holder, Declared):
                return self._each(holder.state(), owner)
            hashed = self._loosely(holder.state())
            both = [hashed, self._each(holder.saved(), owner) if saved else None]
            return None if _is_empty(both) else both
        return self._each(holder.saved(), owner) if saved else None

    def _each(self, values: Any, owner: str) -> Any:
        try:
            return self._encode(values)
        except NotPlainError as error:
            named = values.items() if isinstance(values, dict) else ()
            culprit = next((f"`{key}` of " for key, value in named if isinstance(self._or_unplain(value), Unplain)), "")
            self._refuse(f"{culprit}{owner}", str(error))
            return self._loosely(values)

    def _fields(self, component: Any, baseline: dict[str, Any], owner: str) -> dict[str, Any]:
        fields = {}
        for name, value in _field_values(component).items():
            try:
                fields[name] = self._encode(value)
            except NotPlainError as error:
                first = baseline.get(name)
                if not (isinstance(first, Unplain) and first.value is value):
                    self._refuse(f"`{name}` of {owner}", str(error))
                elif first.contents != self._contents(value):
                    is_data = isinstance(value, dict | list | set) or dataclasses.is_dataclass(value)
                    self._refuse(f"`{name}` of {owner}", str(error), fatal=is_data)
        return fields

    def _added(self, entity: Entity, component: Any) -> dict[str, Any]:
        owner = f"the {type(component).__name__} of `{entity.name}`"
        defaults = {field.name: self._or_unplain(field.default) for field in dataclasses.fields(component)}
        if hasattr(component, "saved"):  # then that says what matters, and the rest only serves to make one
            defaults = {name: self._or_unplain(value) for name, value in _field_values(component).items()}
        return {"fields": self._fields(component, defaults, owner), "saved": self._by_methods(component, owner) or {}}

    def _event(self, event: Event) -> Any:
        return [event.name, self._encode(event.entity), self._each(event.data, f"the event `{event.name}`")]

    def _refuse(self, what: str, why: str, fatal: bool = True) -> None:
        """The hash only warns: a game that never saves may still be recorded."""
        if fatal and not self._digests:
            raise DataError(f"{what} cannot be saved: {why}", hint=_ADVICE)
        warn(f"{what} has changed, and can be neither saved nor hashed: {why}", hint=_ADVICE)

    def _or_unplain(self, value: Any) -> Any:
        try:
            return self._digest(value)
        except NotPlainError as error:
            return Unplain(value, str(error), self._contents(value))

    def _contents(self, value: Any) -> str:
        is_shared = isinstance(value, Config | Handle | World) or is_built_in(type(value)) or callable(value)
        if is_shared or hasattr(value, "saved") or any(value is each for each in self.world.resources.values()):
            return ""
        return canonical(self._loosely(getattr(value, "__dict__", value)))

    def _loosely(self, value: Any, depth: int = 3) -> Any:
        """All of it that is plain, and the name of the class of what is not."""
        try:
            return self._digest(value)
        except NotPlainError:
            if depth and isinstance(value, dict):
                return [self._loosely(item, depth - 1) for pair in value.items() for item in pair]
            if depth and isinstance(value, list | tuple):
                return [self._loosely(item, depth - 1) for item in value]
            return type(value).__name__


def state_hash(ledger: Ledger) -> str:
    snapshot, digest = Snapshot(ledger, digests=True), hashlib.blake2b(digest_size=16)
    digest.update(canonical([snapshot.clocks(), snapshot.resources()]).encode())
    for name, entity in sorted(ledger.world.names.items()):
        digest.update(canonical([name, snapshot.entity(entity)]).encode())
    return digest.hexdigest()


def _has_plain_fields(component: Any) -> bool:
    """Whether it is saved field by field. The engine's frozen components are large, and follow from the scene."""
    if not dataclasses.is_dataclass(component) or hasattr(component, "saved"):
        return False
    return not (is_built_in(type(component)) and is_frozen(component))


def _field_values(component: Any) -> dict[str, Any]:
    return {field.name: getattr(component, field.name, None) for field in dataclasses.fields(component)}


def _is_empty(encoded: Any) -> bool:
    """An empty table is the same state as one that nothing has asked for yet."""
    if isinstance(encoded, list | dict):
        return all(map(_is_empty, encoded.values() if isinstance(encoded, dict) else encoded))
    return encoded is None


@lru_cache(4096)
def _shared(numbers: bytes) -> Any:
    """One object for equal values: a crowd's baselines are mostly alike. Unlike `==`, the bytes tell -0.0 from 0."""
    return marshal.loads(numbers)


def _is_same(first: Any, now: Any) -> bool:
    return bool(first == now) and (isinstance(first, Unplain) or repr(first) == repr(now))


def edited_fields(old: dict[str, Any], new: dict[str, Any]) -> set[str]:
    """Of two baselines."""
    return {key for key in old.keys() & new.keys() if not isinstance(old[key], Unplain) and old[key] != new[key]}
