"""Changing single values of a document from outside it: `overrides=` in Python, `--set` on the command line."""

from collections.abc import Mapping as AnyMapping
from functools import cache
from pathlib import Path
from typing import Any

from engine.config.nodes import Mapping, Node, Sequence, Source, Text, location_of
from engine.config.reader import parse_yaml
from engine.config.schema import merge
from engine.core.errors import DataError, Location


def parse_assignment(assignment: str) -> tuple[str, Any]:
    """`key.path=value` from the command line, the value being YAML. Its paths are relative to the working folder."""
    key, equals, text = assignment.partition("=")
    if not equals:
        raise DataError(f"`{assignment}` has no value", Location("--set"), "write it as render.antialias=none")
    quoted = f"'{text}'" if text.startswith("#") else text  # no one passes a comment: this is a colour
    return key.strip(), parse_yaml(quoted, f"--set {key}", Path.cwd())


def apply_overrides(document: Mapping, overrides: AnyMapping[str, Any], is_final: bool = False) -> None:
    """Replace the value at each dotted path; a step may be a list index. Missing mappings on the way are made.

    `is_final` promises that nothing will write into these values.
    """
    for path, value in overrides.items():
        place = Node().at(Source(f"override {path}", document.source.folder, []), 0, 0)
        _assign(document, path, as_node(value, place, shares=is_final), place)


def _assign(holder: Mapping | Sequence, path: str, value: Any, place: Node) -> None:
    key: Any
    if isinstance(holder, Sequence):
        step, _, rest = path.partition(".")
        if not (step.isdecimal() and int(step) < len(holder)):
            raise DataError(
                f"`{step}` is not an index into the list of {len(holder)} at {location_of(holder)}", place.location
            )
        key, inner = int(step), holder[int(step)]
    else:
        # A name may hold dots of its own, as "lamp.001" does.
        starts = [path[:end] for end, letter in enumerate(f"{path}.") if letter == "."]
        step = next((start for start in reversed(starts) if start in holder), starts[0])
        key, rest, inner = Text(step).placed_like(place), path[len(step) + 1 :], holder.get(step)
    if not rest:
        holder[key] = value
        return
    if not isinstance(inner, Mapping | Sequence):
        inner = holder[key] = merge(inner, Mapping().placed_like(place))
    _assign(inner, rest, value, place)


def as_node(value: Any, place: Node, shares: bool = False) -> Any:
    """A Python value as though it had been written at `place`. If it `shares`, a dict that repeats is one node."""
    made: dict[int, tuple[Mapping, object]] = {}  # with what it was made of, so that its id stays its own

    @cache  # all of it is at one place, so a word that repeats needs only one node
    def text(word: str) -> Text:
        return Text(word).placed_like(place)

    def convert(part: Any) -> Any:
        if isinstance(part, Node):
            return part
        if isinstance(part, AnyMapping):
            if not (shares and id(part) in made):
                items = ((text(str(key)), convert(item)) for key, item in part.items())
                made[id(part)] = Mapping(items).placed_like(place), part
            return made[id(part)][0]
        if isinstance(part, list | tuple):
            return Sequence(map(convert, part)).placed_like(place)
        return text(part) if isinstance(part, str) else part

    return convert(value)
