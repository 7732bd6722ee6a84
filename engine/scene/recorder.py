"""`Recorder`: writes a replay as it is played."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import yaml

from engine.config.schema import FORMAT_VERSION
from engine.core.errors import DataError, warn
from engine.core.files import MEGABYTE
from engine.ecs.host import FileName
from engine.ecs.input import ActionValue, Command
from engine.ecs.phases import TICKS_PER_SECOND
from engine.scene.portable import portable, relative
from engine.scene.provenance import build_id, machine_id
from engine.scene.replay import MAX_TICKS
from engine.scene.replay_file import MAX_BYTES
from engine.scene.simulation import Simulation

ROOM_TO_END = 1 << 16
"""Bytes, for the lines of one more tick."""


class Recorder:
    """Records every tick of a new simulation until `close()`, or the end of a `with` block.

    The file only grows, by whole lines, so it is a valid replay at all times and a crash costs less than a second.
    What a full disk will not take waits in memory. At a replay's limits the recording ends, with a warning.
    """

    def __init__(
        self, simulation: Simulation, path: FileName, hash_every: int = TICKS_PER_SECOND, save: FileName | None = None
    ) -> None:
        """With a `hash_every` of 0 there are no hashes. With `save`, it starts at any tick, and saves there first."""
        self._save = None if save is None else simulation.save(Path(save))
        if simulation.tick and save is None:
            raise ValueError(f"a recording starts at tick 0, and this simulation is at {simulation.tick}")
        self.path, self._simulation, self._hash_every = Path(path), simulation, hash_every
        self._command: Command = {}
        self._run = self._ticks = self._hashed = 0
        self._is_mid_tick = False
        self._waiting = bytearray(self._heading().encode(errors="backslashreplace"))
        self._size = self._ticks_written = 0
        self._failure: OSError | None = None
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._file = self.path.open("wb", buffering=0)
        except OSError as error:
            raise DataError(f"cannot be written: {error.strerror}", self.path) from None
        self._flush()
        if self._failure:
            self._file.close()
            raise DataError(f"cannot be written: {self._failure.strerror}", self.path)
        self._is_full = False
        simulation.observers.insert(0, self)

    def before_tick(self, simulation: Simulation) -> None:
        if self._is_full:
            return
        if (command := simulation.input.coming()) != self._command:
            self._write()
        self._command, self._is_mid_tick = command, True
        self._run += 1  # now, so that a tick that crashes is in the file
        self._ticks += 1

    def after_tick(self, simulation: Simulation) -> None:
        if self._is_full:
            return
        self._is_mid_tick = False
        if self._hash_every and self._ticks % self._hash_every == 0:
            self._write(simulation.state_hash())
        elif self._ticks % TICKS_PER_SECOND == 0:
            self._write()
        if self._ticks >= MAX_TICKS or self._size + len(self._waiting) > MAX_BYTES - ROOM_TO_END:
            self._write_ending()
            self._is_full = True
            limits = f"{MAX_TICKS:,} ticks or {MAX_BYTES // MEGABYTE:,} MB"
            warn(f"the recording ends at tick {self._ticks:,}: a replay's limit is {limits}", self.path)
        if self._waiting and (not self._failure or self._ticks % TICKS_PER_SECOND == 0):
            had_failed = self._failure
            self._flush()
            if self._failure and not had_failed:
                hint = "it waits in memory, and is written once that is put right"
                warn(f"the recording cannot be written: {self._failure.strerror}", self.path, hint)

    def close(self) -> None:
        """Raises `DataError` if the end could not be written. The file still plays, as far as it goes."""
        if self in self._simulation.observers:
            self._simulation.observers.remove(self)
            with self._file:
                try:
                    self._write_ending()
                finally:
                    self._flush()
            if self._failure:
                message = f"only {self._ticks_written:,} of {self._ticks:,} ticks were recorded"
                raise DataError(f"{message}: {self._failure.strerror}", self.path)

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
        if self._save:
            heading["save"] = relative(self._save, folder)
        if self._hash_every:
            heading |= {"build": build_id(), "machine": machine_id()}
        if first.overrides:
            heading["overrides"] = portable(first.overrides, first.folder, folder)
        return yaml.safe_dump(heading, sort_keys=False, allow_unicode=True, width=120) + "steps:\n"

    def _write_ending(self) -> None:
        can_hash = self._hash_every and self._hashed != self._ticks and not (self._is_mid_tick or self._is_full)
        self._write(self._simulation.state_hash() if can_hash and not self._simulation.closed else None)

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
            self._waiting += f"  - {{{', '.join(parts)}}}\n".encode()

    def _flush(self) -> None:
        """All that waits, or none of it."""
        try:
            written = 0
            while written < len(self._waiting):
                written += self._file.write(self._waiting[written : written + MEGABYTE])
        except OSError as error:
            self._failure = error
            with suppress(OSError):
                self._file.truncate(self._file.seek(self._size))
        else:
            self._size, self._ticks_written, self._failure = self._size + written, self._ticks - self._run, None
            self._waiting.clear()


def _name(name: str) -> str:
    return name if name.isidentifier() else json.dumps(name, ensure_ascii=False)


def _number(value: ActionValue) -> str:
    """`repr` gives the shortest text that reads back as the same float."""
    return f"[{_number(value[0])}, {_number(value[1])}]" if isinstance(value, tuple) else repr(value).removesuffix(".0")
