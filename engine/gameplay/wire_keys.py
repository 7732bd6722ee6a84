"""A save knows a wire by what it says, so that a patch can add, remove and reorder wires, and mend their actions."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from engine.gameplay.schema import WireConfig


def wire_key(wire: WireConfig) -> str:
    """Its event, a digest of how it picks among those, and a digest of what it does."""
    return f"{_event_of(wire)} {_digest(wire.source, wire.tag, wire.data)} {_digest(wire.every, wire.once, wire.do)}"


def numbered(keys: Iterable[str]) -> list[str]:
    """Wires that say just the same are told apart by their order."""
    seen: Counter[str] = Counter()
    found = []
    for key in keys:
        seen[key] += 1
        found.append(f"{key}/{seen[key]}")
    return found


def matched(saved: Iterable[str], wires: Mapping[str, WireConfig]) -> dict[str, str]:
    """For each saved key, that of the wire which says the same or, failing that, which listens for the same."""
    found = {key: key for key in saved if key in wires}
    if lost := [key for key in saved if key not in wires]:
        spare: dict[str, list[str]] = {}
        for key in wires:
            spare.setdefault(key.rpartition(" ")[0], []).extend([] if key in found else [key])
        by_place = dict(zip(numbered(map(_event_of, wires.values())), wires, strict=True))
        for key in lost:
            listens_for, _, last = key.rpartition(" ")
            if last.isdigit() and f"{listens_for}/{last}" in by_place:  # as format 1 has it: the event, and a count
                found[key] = by_place[f"{listens_for}/{last}"]
            elif spare.get(listens_for):
                found[key] = spare[listens_for].pop(0)
    return found


def _event_of(wire: WireConfig) -> str:
    return wire.on or f"press {wire.on_press}"


def _digest(*parts: Any) -> str:
    return hashlib.blake2b(json.dumps(parts, sort_keys=True, default=str).encode(), digest_size=4).hexdigest()
