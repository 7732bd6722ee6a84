"""`Recorder`: writes a replay as it is played."""

import json
from pathlib import Path
from typing import Any, Self

import yaml

from engine.config.schema import FORMAT_VERSION
from engine.core.errors import DataError
from engine.ecs.host import FileName
from engine.ecs.input import ActionValue, Command
from engine.ecs.phases import TICKS_PER_SECOND
from engine.scene.portable import portable, relative
from engine.scene.simulation import Simulation


class Recorder:
    """Records every tick of a new simulation until `close()`, or the end of a `with` block.

    The file only grows, by whole lines, so it is a valid replay at all times and a crash costs less than a second.
    """

    def __init__(self, simulation: Simulation, path: FileName, hash_every: int = TICKS_PER_SECOND) -> None:
        """With a `hash_every` of 0 there are no hashes."""
        if simulation.tick:
            raise ValueError(f"a recording starts at tick 0, and this simulation is at {simulation.tick}")
        self.path, self._simulation, self._hash_every = Path(path), simulation, hash_every
        self._command: Command = {}
        self._run = self._ticks = self._hashed = 0
        self._is_mid_tick = False
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._file = self.path.open("w", encoding="utf-8", newline="\n", buffering=1)
        except OSError as error:
            raise DataError(f"cannot be written: {error.strerror}", self.path) from None
        self._file.write(self._heading())
        simulation.observers.insert(0, self)

    def before_tick(self, simulation: Simulation) -> None:
        if (command := simulation.input.coming()) != self._command:
            self._write()
        self._command, self._is_mid_tick = command, True
        self._run += 1  # now, so that a tick that crashes is in the file
        self._ticks += 1

    def after_tick(self, simulation: Simulation) -> None:
        self._is_mid_tick = False
        if self._hash_every and self._ticks % self._hash_every == 0:
            self._write(simulation.state_hash())
        elif self._ticks % TICKS_PER_SECOND == 0:
            self._write()

    def close(self) -> None:
        if self in self._simulation.observers:
            self._simulation.observers.remove(self)
            with self._file:
                can_hash = self._hash_every and self._hashed != self._ticks and not self._is_mid_tick
                self._write(self._simulation.state_hash() if can_hash and not self._simulation.closed else None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _heading(self) -> str:
        first, folder = self._simulation.first_scene, self.path.parent
        heading: dict[str, Any] = {"version": FORMAT_VERSION}
        if first.path:
            heading["scene"] = relative(first.path, folder)
        heading["seed"] = int(self._simulation.world.seed)
        if first.overrides:
            heading["overrides"] = portable(first.overrides, first.folder, folder)
        return yaml.safe_dump(heading, sort_keys=False, allow_unicode=True, width=120) + "steps:\n"

    def _write(self, state_hash: str | None = None) -> None:
        parts = [f"ticks: {self._run}"]
        if self._run and self._command:
            actions = (f"{_name(name)}: {_number(value)}" for name, value in sorted(self._command.items()))
            parts.append(f"input: {{{', '.join(actions)}}}")
        if state_hash:
            parts.append(f'hash: "{state_hash}"')
            self._hashed = self._ticks
        if self._run or state_hash:
            self._run = 0
            self._file.write(f"  - {{{', '.join(parts)}}}\n")


def _name(name: str) -> str:
    return name if name.isidentifier() else json.dumps(name, ensure_ascii=False)


def _number(value: ActionValue) -> str:
    """`repr` gives the shortest text that reads back as the same float."""
    return f"[{_number(value[0])}, {_number(value[1])}]" if isinstance(value, tuple) else repr(value).removesuffix(".0")
