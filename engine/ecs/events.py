"""An ordered event queue. esper's own holds handlers weakly and in no order."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from engine.config.values import read_name
from engine.ecs import tracing

if TYPE_CHECKING:
    from engine.ecs.world import Entity, World

EVERY_EVENT = "*"
MAX_NOTED_ERRORS = 10


@dataclass(frozen=True, slots=True)
class Event:
    name: str
    entity: "Entity | None"
    data: dict[str, Any]
    world: "World" = field(default=None, compare=False, repr=False)  # type: ignore[assignment]


class Events:
    """Events wait for the tick's EVENTS phase. One that a handler emits is delivered on the next tick."""

    def __init__(self, world: "World") -> None:
        self._world = world
        self.counts: Counter[str] = Counter()
        """How many of each have been delivered."""
        self.latest: list[Event] = []
        """Those of the last delivery."""
        self.waiting: list[Event] = []
        self.declared: set[str] = set()
        """Names that the scene's components may emit, by which wiring's spelling is checked."""
        self._handlers: defaultdict[str, list[Callable[[Event], object]]] = defaultdict(list)

    def emit(self, name: str, entity: "Entity | None" = None, /, **data: Any) -> None:
        if entity is not None:
            self._world.check_own(entity)
        self.waiting.append(Event(name if type(name) is str else read_name(name), entity, data, self._world))

    def on(self, name: str, handler: Callable[[Event], object]) -> None:
        """Call `handler` for each event of that name, or for all with "*"."""
        self._handlers[name].append(handler)
        if tracing.active:
            tracing.active[-1].handlers.append((name, handler))

    def off(self, name: str, handler: Callable[[Event], object]) -> None:
        self._handlers[name].remove(handler)

    def handles(self, name: str, handler: Callable[[Event], object]) -> bool:
        return handler in self._handlers[name]

    def deliver(self) -> None:
        """If a handler raises, the others still hear every event, and then its exception goes on."""
        self.latest, self.waiting = self.waiting, []
        if self.latest:
            call_all(self._calls())

    def _calls(self) -> Iterator[Callable[[], object]]:
        for event in self.latest:
            self.counts[event.name] += 1
            for handler in (*self._handlers[event.name], *self._handlers[EVERY_EVENT]):
                yield partial(handler, event)


def call_all(calls: Iterable[Callable[[], object] | None]) -> None:
    """One that raises does not cost the others their turn. The first exception is raised at the end."""
    first: Exception | None = None
    for call in filter(None, calls):
        try:
            call()
        except Exception as error:
            if first is None:
                first = error
            elif len(getattr(first, "__notes__", ())) < MAX_NOTED_ERRORS:
                first.add_note(f"and then: {type(error).__name__}: {error}")
    if first is not None:
        raise first
