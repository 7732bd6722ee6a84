"""Where play and an edit have both changed a value, the edit wins. This finds what to leave out of a saved state."""

from typing import Any

import numpy as np

from engine.config.schema import Config
from engine.ecs.saving import Saved

_ALSO_DECIDES = {
    ("transform", "look_at"): ("rotation",),
    ("transform", "parent"): ("position", "rotation", "scale"),
    ("sound", "sounds"): ("loops",),
}
"""For a component's key and a field of its config, the parts of its state that go by other names."""


def edited_fields(old: Any, new: Any) -> set[str]:
    """Of two configs, two dicts or two records: the names whose values differ."""
    if isinstance(old, np.void) and isinstance(new, np.void):
        return {name for name in old.dtype.names or () if old[name].tobytes() != new[name].tobytes()}
    old, new = dict(old or {}), dict(new or {})
    return {name for name in old.keys() | new.keys() if not np.all(old.get(name) == new.get(name))}


def without_edits(key: str, state: Saved, old: Config, new: Config, built_differently: set[str]) -> Saved:
    """`state`, saved by a component of the config `old`, less whatever `new` has something else to say about."""
    state = dict(state)
    for name in edited_fields(old, new):
        before, after = getattr(old, name, None), getattr(new, name, None)
        if all(isinstance(table, dict) for table in (before, after, state.get(name))):
            edited = edited_fields(before, after)
            state[name] = {entry: value for entry, value in state[name].items() if entry not in edited}
            continue
        for part in (name, *_ALSO_DECIDES.get((key, name), ())):
            state.pop(part, None)
    return {name: value for name, value in state.items() if name not in built_differently}
