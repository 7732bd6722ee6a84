"""What a builder looks at and leaves behind, so that a reload knows what an edit reaches."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

active: list["Trace"] = []
"""Innermost last. Entities, fields, settings and events report to it."""


@dataclass(eq=False, slots=True)
class Trace:
    read: set[Hashable] = field(default_factory=set)
    """Names of entities, found or not; (name, key) for a field of one; types that were queried, or read as settings."""
    found: set[int] = field(default_factory=set)
    """The ids of the entities whose components it got."""
    handlers: list[tuple[str, Any]] = field(default_factory=list)
    opaque: bool = False
    """It did what cannot be undone: it made entities, or used a resource of the game's own."""
    on_use: Callable[[Any], None] | None = None
    """Told of each component, just before the builder gets it."""
    on_opaque: Callable[[], None] | None = None

    def use(self, component: Any, key: str | None = None) -> None:
        if component.__dict__.get("_attached") and (entity := component.__dict__.get("entity")):
            self.read.add((entity.name, key) if key else entity.name)
            if self.on_use:
                self.on_use(component)

    def turn_opaque(self) -> None:
        self.opaque = True
        if self.on_opaque:
            self.on_opaque()


@contextmanager
def traced(trace: Trace) -> Iterator[None]:
    active.append(trace)
    try:
        yield
    finally:
        active.pop()


def note(subject: Hashable) -> None:
    if active:
        active[-1].read.add(subject)
