"""Making a simulation, and moving it on."""

import inspect
import textwrap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from engine.ecs.plugins import Plugin
from engine.ecs.world import System
from engine.scene.simulation import Simulation


def scene(
    text: str,
    seed: int = 0,
    overrides: Mapping[str, Any] | None = None,
    plugins: Iterable[Plugin] = (),
    folder: str | PathLike[str] | None = None,
) -> Simulation:
    """A scene from YAML text, at any indentation. Its paths start at `folder`, by default that of the calling file."""
    if folder is None:
        folder = Path(inspect.stack(context=0)[1].filename).parent
    return Simulation.from_yaml(textwrap.dedent(text), seed, overrides, plugins, folder)


def run_system(sim: Simulation, system: System, ticks: int = 1) -> None:
    """Ticks in which only `system` runs. It sees input, its events are delivered, and its deletes are carried out."""
    for _ in range(ticks):
        for observer in reversed(sim.observers):
            observer.before_tick(sim)
        sim.input.latch()
        system(sim.world)
        sim.events.deliver()
        sim.world.run_commands()
        sim.world.tick += 1
        for observer in sim.observers:
            observer.after_tick(sim)


@dataclass(frozen=True)
class Script:
    """Input over time. Each method gives a longer script, so one can be the start of several."""

    steps: tuple[Callable[[Simulation], object], ...] = ()

    def wait(self, ticks: int) -> "Script":
        return self.call(lambda sim: sim.step(ticks))

    def hold(self, ticks: int, /, **actions: Any) -> "Script":
        """Hold actions for so many ticks, and let them go."""
        held = self.call(lambda sim: sim.input.hold(**actions)).wait(ticks)
        return held.call(lambda sim: sim.input.hold(**{name: _rest(sim, name) for name in actions}))

    def press(self, action: str) -> "Script":
        """Tap a button on the first tick of whatever follows."""
        return self.call(lambda sim: sim.input.press(action))

    def until(self, condition: Callable[[Simulation], object], ticks: int = 600) -> "Script":
        """Step until `condition(sim)` holds. It is a failure if that takes more than `ticks`."""

        def wait(sim: Simulation) -> None:
            last = sim.tick + ticks
            while not condition(sim):
                if sim.tick >= last:
                    waited = f"{ticks} tick{'s' * (ticks != 1)}"
                    raise AssertionError(f"tick {sim.tick}: the script has waited {waited} in vain")
                sim.step()

        return self.call(wait)

    def call(self, function: Callable[[Simulation], object]) -> "Script":
        return Script((*self.steps, function))

    def play(self, sim: Simulation) -> None:
        for step in self.steps:
            step(sim)


def _rest(sim: Simulation, action: str) -> Any:
    return (0, 0) if sim.input.is_vector[action] else 0
