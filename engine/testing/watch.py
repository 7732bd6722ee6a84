"""`Watch`: an assertion that judges every tick of a `with` block."""

from pathlib import Path
from typing import NoReturn, Self

from engine.scene.simulation import Simulation
from engine.testing.footage import Footage


class MotionError(AssertionError):
    def __init__(self, message: str, tick: int, joint: str | None, filmstrip: Path | None) -> None:
        super().__init__(f"tick {tick}: {message}" + (f"\nfilmstrip: {filmstrip}" if filmstrip else ""))
        self.tick, self.joint, self.filmstrip = tick, joint, filmstrip


class Watch:
    """Subclass it for an assertion of your own: write `observe`, and call `fail`."""

    def __init__(self, sim: Simulation, entity: str | None = None) -> None:
        """A filmstrip shows `entity` from its side or, with none, the view of the scene's camera."""
        self.sim, self.entity = sim, entity
        self._footage = Footage(sim)
        self.first_tick = sim.tick

    def begin(self) -> None:
        """As the block is entered."""

    def observe(self) -> None:
        """After each tick."""
        raise NotImplementedError

    def finish(self) -> None:
        """As the block is left."""

    def fail(self, message: str, joint: str | None = None, tick: int | None = None) -> NoReturn:
        tick = self.sim.tick if tick is None else tick
        filmstrip = self._footage.develop(self.entity, f"{type(self).__name__}-tick{tick}")
        raise MotionError(message, tick, joint, filmstrip)

    def before_tick(self, simulation: Simulation) -> None:
        pass

    def after_tick(self, simulation: Simulation) -> None:
        self._footage.record()
        self.observe()

    def __enter__(self) -> Self:
        self.first_tick = self.sim.tick
        self._footage.record()
        self.begin()
        self.sim.observers.append(self)
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self.sim.observers.remove(self)
        if error is None:
            if self.sim.tick == self.first_tick:
                raise AssertionError(f"{type(self).__name__} saw no tick: step the simulation inside its block")
            self.finish()
