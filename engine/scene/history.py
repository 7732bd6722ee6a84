"""Play's state on its way through reloads. Where play and an edit have both changed a value, the edit wins."""

from dataclasses import dataclass
from typing import Any

from engine.config.edits import edited_keys, is_same
from engine.config.schema import Config
from engine.ecs.phases import TICKS_PER_SECOND
from engine.ecs.world import Entity
from engine.scene.built import Ledger
from engine.scene.snapshot import edited_fields

REMEMBERED_TICKS = 10 * TICKS_PER_SECOND
"""What leaves the files and is back this soon goes on as it was: it was a slip, or a file read half written."""
UNDO_TICKS = 2 * TICKS_PER_SECOND
"""The same for a value that overruled play, and is put back."""


@dataclass(frozen=True)
class Past:
    """One component as it was: what it was built from, what that built, and what play changed."""

    config: Config | None
    baseline: dict[str, Any]
    state: Any
    tick: int


class History:
    """Each reload works on a new one, so that one that fails leaves the last as it was."""

    def __init__(self, tick: int = 0, earlier: "History | None" = None) -> None:
        self.tick = tick
        self.deleted: dict[str, int] = {}
        """What play had deleted when it left the files, and when that was."""
        self._waiting: dict[str, dict[str, Past]] = {}
        self._overruled: dict[str, dict[str, Past]] = {}
        if earlier:
            self.deleted = {name: then for name, then in earlier.deleted.items() if tick - then <= REMEMBERED_TICKS}
            self._waiting = _since(earlier._waiting, tick - REMEMBERED_TICKS)
            self._overruled = _since(earlier._overruled, tick - UNDO_TICKS)

    def note(self, ledger: Ledger, entity: Entity, changes: dict[str, Any]) -> None:
        """Before the entity is taken down."""
        built = ledger.built.get(entity.id)
        baselines = {ledger.key_of(kind): baseline for kind, baseline in built.baselines.items()} if built else {}
        for key, state in changes.items():
            past = Past(built.configs.get(key) if built else None, baselines.get(key, {}), state, self.tick)
            self._waiting.setdefault(entity.name, {})[key] = past

    def recall(self, ledger: Ledger, entity: Entity) -> dict[str, Any]:
        """What to lay over it, now that it is built anew. The state of a component that it has lost goes on waiting."""
        built, changes = ledger.built.get(entity.id), {}
        waiting, overruled = self._waiting.get(entity.name, {}), self._overruled.get(entity.name, {})
        for key in [*waiting, *sorted(overruled.keys() - waiting.keys())]:
            config, past = built.configs.get(key) if built else None, waiting.get(key)
            if config is None and past and past.config is not None:
                continue
            waiting.pop(key, None)
            if key in overruled and is_same(overruled[key].config, config):
                changes[key] = overruled.pop(key).state
            elif past and isinstance(past.state, dict) and past.config is not None and not is_same(past.config, config):
                self._overruled.setdefault(entity.name, overruled).setdefault(key, past)
                component = ledger.component(entity, key)
                baseline = built.baselines.get(type(component), {}) if built else {}
                changes[key] = _without_edits(past, component, config, baseline)
            elif past:
                changes[key] = past.state
        return changes


def _since(pasts: dict[str, dict[str, Past]], tick: int) -> dict[str, dict[str, Past]]:
    recent = {name: {key: past for key, past in own.items() if past.tick >= tick} for name, own in pasts.items()}
    return {name: own for name, own in recent.items() if own}


def _without_edits(past: Past, component: Any, config: Config | None, baseline: dict[str, Any]) -> dict[str, Any]:
    """A table, such as an animator's parameters, loses only the entries that were edited."""
    state, edited = dict(past.state), edited_keys(past.config, config) | edited_fields(past.baseline, baseline)
    for key in component.overruled_by(edited) if hasattr(component, "overruled_by") else edited:
        before, after = getattr(past.config, key, None), getattr(config, key, None)
        if all(isinstance(table, dict) for table in (before, after, state.get(key))):
            entries = edited_keys(before, after)
            state[key] = {entry: value for entry, value in state[key].items() if entry not in entries}
        else:
            state.pop(key, None)
    return state
