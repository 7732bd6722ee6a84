"""Bursts on events."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from engine.config.values import read_vector
from engine.ecs.events import Event
from engine.ecs.world import World
from engine.particles.pool import Particles

_NO_ENTITY = -1


class EventBursts:
    """Which emitters each event sets off. An event with a `position` bursts there."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._counts: defaultdict[tuple[str, int], dict[int, int]] = defaultdict(dict)
        """For an event's name and entity, the rows that listen, each with its number of particles."""
        self._keys: dict[int, list[tuple[str, int]]] = {}
        self._handled: set[str] = set()

    def listen(self, row: int, counts: Mapping[str, int], entities: Sequence[int]) -> None:
        self._keys[row] = [(name, entity) for name in counts for entity in (*entities, _NO_ENTITY)]
        for key in self._keys[row]:
            self._counts[key][row] = counts[key[0]]
        for name in sorted(counts.keys() - self._handled):
            self._handled.add(name)
            self._world.events.on(name, self._burst)

    def forget(self, row: int) -> None:
        for key in self._keys.pop(row, ()):
            del self._counts[key][row]
            if not self._counts[key]:
                del self._counts[key]

    def _burst(self, event: Event) -> None:
        particles, position = self._world.resource(Particles), event.data.get("position")
        for row, count in self._counts.get((event.name, event.entity.id if event.entity else _NO_ENTITY), {}).items():
            if particles.data[row].emitting:
                at: Any = None if position is None else read_vector(3)(position)
                particles.burst(row, count, at)
