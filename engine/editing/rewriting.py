"""One value of a YAML text, set, removed, renamed or copied.

Each change is read back, and stands only if the whole document then means what was intended. So a value that an
anchor shares changes in this place alone, unless `shared` asks for every place.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import yaml

from engine.core.errors import DataError
from engine.editing import splices
from engine.editing.literals import MERGE, Verbatim, key_text, says
from engine.editing.literals import entry as entry_text
from engine.editing.outline import Entry, Part, Steps, outline

ABSENT: Any = type("Absent", (), {"__repr__": lambda _: "ABSENT", "__bool__": lambda _: False})()


def value_at(data: Any, steps: Steps) -> Any:
    for step in steps:
        if isinstance(data, list):
            data = data[step] if isinstance(step, int) and step < len(data) else ABSENT
        else:
            data = data.get(step, ABSENT) if isinstance(data, dict) else ABSENT
    return data


def changed(data: Any, steps: Steps, value: Any) -> Any:
    """A copy with `value` at that place; `ABSENT` takes out what is there."""
    if not steps:
        return value
    step, inner = steps[0], changed(value_at(data, steps[:1]), steps[1:], value)
    if isinstance(step, int):
        return [*data[:step], *([] if inner is ABSENT else [inner]), *data[step + 1 :]]
    copy = {**data, step: inner} if isinstance(data, dict) else {step: inner}
    return {key: item for key, item in copy.items() if item is not ABSENT}


def with_value(text: str, steps: Steps, value: Any, shared: bool = False) -> str:
    """A list's length as its last step appends. Of a collection, only the items that differ are written."""
    root = outline(text)
    if says(old := value_at(root.data, steps), value):
        return text
    trail = _trail(root, steps, shared)
    is_here = len(trail) == len(steps) and (shared or not trail or trail[-1].value.kind != "alias")
    if is_here and isinstance(value, dict) and isinstance(old, dict) and old and value:
        for key, item in value.items():
            text = with_value(text, (*steps, key), item, shared)
        for key in old.keys() - value.keys():
            text = without_value(text, (*steps, key), shared)
        return text
    if is_here and isinstance(value, list) and isinstance(old, list) and old and value and not _is_vector(trail, value):
        return _with_items(text, steps, old, value, shared)
    intended = changed(root.data, steps, value)
    return _first_right(text, steps, intended, shared, lambda each: _set(each, steps, value, shared), can_wrap=True)


def with_item(text: str, steps: Steps, index: int, value: Any, shared: bool = False) -> str:
    """Inserted into the list there."""
    old = value_at(outline(text).data, steps)
    whole = [*old[:index], value, *old[index:]]

    def insert(text: str) -> str:
        trail = _trail(outline(text), steps, shared)
        if len(trail) < len(steps) or not (holder := _followed(trail[-1].value, shared)).entries:
            return _set(text, steps, whole, shared)
        return splices.inserted(text, holder, index, None, value)

    return _first_right(text, steps, changed(outline(text).data, steps, whole), shared, insert, can_wrap=True)


def without_value(text: str, steps: Steps, shared: bool = False) -> str:
    intended = changed(outline(text).data, steps, ABSENT)
    return _first_right(text, steps, intended, shared, lambda each: _remove(each, steps, shared))


def with_key(text: str, steps: Steps, key: str, keep_old: bool = False) -> str:
    """The entry there under another key: in its place or, with `keep_old`, as a copy after it."""
    root, new_steps = outline(text), (*steps[:-1], key)
    value, trail = value_at(root.data, steps), _trail(root, steps, False)
    if len(trail) == len(steps) and (old := trail[-1].key):
        intended = changed(root.data if keep_old else changed(root.data, steps, ABSENT), new_steps, value)
        renamed = splices.spliced(text, (old.body, old.end, key_text(key, old.style)))
        if _means(new := splices.copied(text, trail[-1], key) if keep_old else renamed, (), intended):
            return new
    text = with_value(text, new_steps, value)
    return text if keep_old else without_value(text, steps)


def is_shared(text: str, steps: Steps) -> bool:
    """Whether an anchor may give the value there to other places too."""
    root = outline(text)
    trail = _trail(root, steps, True)
    return value_at(root.data, steps) is not ABSENT and any(
        e.value.aliases or e.value.target or e.holder.aliases for e in trail
    )


def _is_vector(trail: list[Entry], value: list[Any]) -> bool:
    """Then its items can be replaced all at once."""
    parts = [entry.value for entry in trail[-1].value.entries] if trail else []
    are_words = all(part.kind == "scalar" and part.body < part.end and part.style not in ("|", ">") for part in parts)
    return len(parts) == len(value) and are_words and not any(isinstance(item, dict | list) for item in value)


def _with_items(text: str, steps: Steps, old: list[Any], new: list[Any], shared: bool) -> str:
    tail = 0
    while tail < min(len(old), len(new)) and says(old[-1 - tail], new[-1 - tail]):
        tail += 1
    old, new, head = old[: len(old) - tail], new[: len(new) - tail], min(len(old), len(new)) - tail
    for index in range(head):
        text = with_value(text, (*steps, index), new[index], shared)
    for index in range(head, len(new)):
        text = with_item(text, steps, index, new[index], shared)
    for index in reversed(range(head, len(old))):
        text = without_value(text, (*steps, index), shared)
    return text


def _first_right(
    text: str, steps: Steps, intended: Any, shared: bool, change: Callable[[str], str], can_wrap: bool = False
) -> str:
    judged = steps[:-1] if shared else ()
    for start in _starts(text, steps, shared, can_wrap):
        with suppress(yaml.YAMLError, KeyError):
            if _means(new := change(start), judged, intended):
                return new
    place = ".".join(map(str, steps))
    raise DataError(f"`{place}` cannot be changed without changing more", hint="edit this part of the file as text")


def _starts(text: str, steps: Steps, shared: bool, can_wrap: bool) -> Iterator[str]:
    """The text, and then texts that mean the same and share less."""
    yield text
    trail = _trail(outline(text), steps, shared)
    target = trail[-1].value if len(trail) == len(steps) and trail else None
    anchored = [entry for entry in trail if entry.value.aliases and not shared]
    if can_wrap and anchored and anchored[0].value.kind == "mapping" and anchored[0].value is not target:
        yield splices.wrapped(text, anchored[0])
    yield splices.with_anchors_moved(text, [entry.value for entry in anchored], target)


def _means(text: str, steps: Steps, intended: Any) -> bool:
    with suppress(yaml.YAMLError, KeyError):
        return says(value_at(outline(text).data, steps), value_at(intended, steps))
    return False


def _followed(part: Part, shared: bool) -> Part:
    return part.target if shared and part.target else part


def _trail(root: Part, steps: Steps, shared: bool) -> list[Entry]:
    """The entries on the way, as far as they are written there; with `shared`, through aliases and merges too."""
    trail: list[Entry] = []
    for step in steps:
        if not (entry := _find(_followed(trail[-1].value if trail else root, shared), step, shared)):
            break
        trail.append(entry)
    return trail


def _find(holder: Part, step: str | int, shared: bool) -> Entry | None:
    if (own := holder.entry(step)) or not shared:
        return own
    merges = [entry.value for entry in holder.entries if entry.name == MERGE]
    sources = [part for each in merges for part in ([e.value for e in each.entries] if each.kind == "list" else [each])]
    return next((found for part in sources if (found := _find(_followed(part, True), step, True))), None)


def _set(text: str, steps: Steps, value: Any, shared: bool) -> str:
    root = outline(text)
    trail = _trail(root, steps, shared)
    rest, part = steps[len(trail) :], _followed(trail[-1].value if trail else root, shared)
    if not rest and isinstance(value, list) and part.kind == "list" and value and _is_vector(trail, value):
        pairs = zip(part.entries, value, strict=True)
        return splices.spliced(text, *(splices.inline(e.value, new) for e, new in pairs if not says(e.value.data, new)))
    if not rest and trail and part is not trail[-1].value and not part.is_block:
        return splices.spliced(text, splices.inline(part, value))
    new = changed(part.data, rest, value)
    if rest and part.kind == "alias" and isinstance(part.data, dict):
        new = {MERGE: Verbatim(f"*{part.text}"), rest[0]: new[rest[0]]}
    elif rest and part.kind in ("mapping", "list") and (part.entries or not trail or part is not trail[-1].value):
        key = None if part.kind == "list" else str(rest[0])
        return splices.inserted(text, part, len(part.entries), key, new[rest[0]])
    if not trail and root.data is None:  # a file with nothing in it yet, or only comments
        return text + "\n" * (text[-1:] not in ("", "\n")) + entry_text(str(steps[0]), new[steps[0]], 0, True) + "\n"
    is_table = len(trail) == 1 and isinstance(new, dict) and any(isinstance(item, dict) for item in new.values())
    return splices.replaced(text, trail[-1], new, spread=is_table) if trail else text


def _remove(text: str, steps: Steps, shared: bool) -> str:
    root = outline(text)
    trail = _trail(root, steps[:-1], shared)
    holder = _followed(trail[-1].value if trail else root, shared)
    if len(trail) < len(steps) - 1 or holder.kind == "alias":
        return _set(text, steps[:-1], value_at(changed(root.data, steps, ABSENT), steps[:-1]), shared)
    if steps[-1] in holder.merged and not shared:  # a merge cannot leave a key out, so the others are written out
        for key in [key for key in holder.merged if key != steps[-1] and not holder.entry(key)]:
            text = _set(text, (*steps[:-1], key), holder.merged[key], False)
        merge = _trail(outline(text), (*steps[:-1], MERGE), False)[-1]
        text = _remove(splices.with_anchors_moved(text, [], merge.value), (*steps[:-1], MERGE), False)
        return _remove(text, steps, False) if holder.entry(steps[-1]) else text
    entry = _trail(root, steps, shared)[-1]
    above = (each for _, part in root.walk() for each in part.entries if each.value is entry.holder)
    return splices.removed(text, entry, next(above, None) if len(entry.holder.entries) == 1 else None)
