"""`EventsOnce`."""

from engine.core.errors import suggest
from engine.scene.simulation import Simulation
from engine.testing.watch import Watch


class EventsOnce(Watch):
    """Each of the named events, of `entity` or of any, comes exactly once: in the block, or once in `every` ticks.

    With `every`, one that comes within half that time of the last is doubled, and a gap of one and a half has lost one.
    """

    def __init__(self, sim: Simulation, *names: str, entity: str | None = None, every: float | None = None) -> None:
        if not names:
            raise ValueError("name the events to watch")
        super().__init__(sim, entity and sim[entity].name)
        self._every = every
        self.ticks: dict[str, list[int]] = {name: [] for name in names}
        """When each came."""

    def observe(self) -> None:
        now = self.sim.tick
        for event in self.sim.events.latest:
            if event.name in self.ticks and self.entity in (None, event.entity and event.entity.name):
                earlier = self.ticks[event.name]
                if earlier and (self._every is None or now - earlier[-1] < self._every / 2):
                    self.fail(f"{self._label(event.name)} is doubled: it came at tick {earlier[-1]} too")
                earlier.append(now)
        for name, ticks in self.ticks.items():
            last = ticks[-1] if ticks else self.first_tick
            if self._every is not None and now - last > 1.5 * self._every:
                self.fail(f"{self._label(name)} is lost: there has been none since tick {last}")

    def finish(self) -> None:
        for name, ticks in self.ticks.items():
            if not ticks:
                counts = self.sim.events.counts
                hint = "" if counts[name] or not counts else f"; {suggest(name, counts)}"
                self.fail(f"{self._label(name)} is lost: there has been none since tick {self.first_tick}{hint}")

    def _label(self, name: str) -> str:
        return f"the event `{name}`" + (f" of `{self.entity}`" if self.entity else "")
