"""How two readings of the same YAML differ."""

from typing import Any

import numpy as np


def is_same(old: Any, new: Any) -> bool:
    """Equal, and in the same order: a state machine starts in the state that is written first."""
    if old is new:
        return True
    if type(old) is not type(new) or not np.all(old == new):
        return False
    written = getattr(old, "_written", None)
    return (written is not None and written is getattr(new, "_written", None)) or repr(old) == repr(new)


def edited_keys(old: Any, new: Any) -> set[str]:
    """Of two configs or two dicts, either of which may be None: the keys whose values differ."""
    old, new = dict(old or {}), dict(new or {})
    return {key for key in old.keys() | new.keys() if not is_same(old.get(key), new.get(key))}
