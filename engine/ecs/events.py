"""An ordered event queue. esper's own holds handlers weakly and in no order."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine.ecs.world import Entity

EVERY_EVENT = "*"


@dataclass(frozen=True, slots=True)
class Event:
    name: str
    entity: "Entity | None"
    data: dict[str, Any]


class Events:
    """Events wait for the tick's EVENTS phase. One that a handler emits is delivered on the next tick."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        """How many of each have been delivered."""
        self.latest: list[Event] = []
        """Those of the last delivery."""
        self.waiting: list[Event] = []
        self._handlers: defaultdict[str, list[Callable[[Event], object]]] = defaultdict(list)

    def emit(self, name: str, entity: "Entity | None" = None, /, **data: Any) -> None:
        self.waiting.append(Event(name, entity, data))

    def on(self, name: str, handler: Callable[[Event], object]) -> None:
        """Call `handler` for each event of that name, or for all with "*"."""
        self._handlers[name].append(handler)

    def off(self, name: str, handler: Callable[[Event], object]) -> None:
        self._handlers[name].remove(handler)

    def deliver(self) -> None:
        self.latest, self.waiting = self.waiting, []
        for event in self.latest:
            self.counts[event.name] += 1
            for handler in (*self._handlers[event.name], *self._handlers[EVERY_EVENT]):
                handler(event)
