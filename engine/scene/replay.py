"""Replays: the input of every tick, and hashes to tell whether it still leads to the same game."""

import math
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Self, TypeAlias

from pydantic import BeforeValidator, Field, PlainValidator, WithJsonSchema

from engine.config.schema import Config
from engine.config.values import Integer, Name, expected, is_boolean, is_number, read_boolean, read_list, read_path
from engine.core.errors import DataError, Location, located, unknown, warn
from engine.ecs.host import FileName
from engine.ecs.input import ActionValue, Command
from engine.ecs.plugins import Plugin
from engine.scene.provenance import build_id, machine_id
from engine.scene.replay_file import StepLines, read_replay
from engine.scene.simulation import Simulation

MAX_TICKS = 60 * 60 * 60 * 24


def _read_level(value: Any) -> float:
    if is_boolean(value):
        return float(read_boolean(value))
    if not is_number(value) or str(value).startswith(("0x", "0o")) or not math.isfinite(float(value)):
        raise expected("a number, true or false", value)
    return float(value)


def _read_action(value: Any) -> ActionValue:
    if not isinstance(value, list | tuple):
        return _read_level(value)
    x, y = read_list(value, 2, "a number, or [x, y]")
    return _read_level(x), _read_level(y)


def _read_seed(value: Any) -> int:
    if not str(value).removeprefix("-").isdecimal() or len(str(value)) > 40:
        raise expected("a whole number", value)
    return int(value)


Level: TypeAlias = Annotated[
    ActionValue, PlainValidator(_read_action), WithJsonSchema({"type": ["number", "boolean", "array"]})
]


class StepConfig(Config):
    """A run of ticks with the same input."""

    ticks: Annotated[Integer, Field(ge=0, le=MAX_TICKS)] = 1
    """How many."""
    input: dict[Name, Level] = Field(default_factory=dict)
    """Every action that is not at rest. For a button, 2 is a new press on the tick after it was down."""
    hash: Name | None = None
    """The state hash after the last of them."""


class _LongSteps:
    """Stands for the tuple of a long recording's steps. Each is checked when it is reached."""

    def __init__(self, lines: StepLines) -> None:
        self.lines = lines

    def __iter__(self) -> Iterator[StepConfig]:
        return map(StepConfig.parse, self.lines)


class DivergedError(DataError):
    """A replay no longer leads where it did. `tick` has the first hash that differs."""

    tick: int


class Replay(Config):
    """A recording of play. `Replay.load(path).play()` gives the simulation as it ended."""

    scene: Name | None = None
    """The path of the scene."""
    seed: Annotated[int, BeforeValidator(_read_seed)] = 0
    """For all randomness."""
    save: Name | None = None
    """The path of a save to start from, in place of tick 0."""
    overrides: dict[Name, Any] = Field(default_factory=dict)
    """As `--set` gave them."""
    build: Name | None = None
    """Tells the build of the engine that took the hashes. On another, a hash that differs is only a notice."""
    machine: Name | None = None
    """The same for the kind of processor and the system."""
    steps: Annotated[tuple[StepConfig, ...], BeforeValidator(lambda steps: steps or ())] = ()
    """The input, in order."""

    @classmethod
    def load(cls, path: FileName) -> Self:
        document, lines = read_replay(Path(path))
        replay = cls.parse(document, Location(Path(path)))
        if lines:
            vars(replay)["steps"] = _LongSteps(lines)
        if replay.ticks > MAX_TICKS:
            raise DataError(f"this is longer than the limit of {MAX_TICKS:,} ticks", replay.where("steps"))
        return replay

    @property
    def ticks(self) -> int:
        steps: Iterable[StepConfig] = self.steps
        return steps.lines.ticks if isinstance(steps, _LongSteps) else sum(step.ticks for step in steps)

    def start(
        self,
        scene: FileName | None = None,
        seed: int | None = None,
        overrides: Mapping[str, Any] | None = None,
        plugins: Iterable[Plugin] = (),
    ) -> Simulation:
        """Its scene, or another, at tick 0 or at its `save`, with this replay driving it."""
        overrides = overrides or {}
        for path in self.overrides.keys() - overrides.keys():
            if path.partition(".")[0] == "plugins":
                hint = "name them in the scene, or with --set"
                raise DataError(
                    "a replay may not choose `plugins`, which run code", self.where("overrides", path), hint
                )
        seed = self.seed if seed is None else seed
        simulation = Simulation.load(scene or self._scene_path(), seed, self.overrides | dict(overrides), plugins)
        if self.save:
            simulation.restore(self._file("save", self.save))
        self.drive(simulation)
        return simulation

    def play(self, scene: FileName | None = None, plugins: Iterable[Plugin] = ()) -> Simulation:
        """To the end, or raise `DivergedError`."""
        simulation = self.start(scene, plugins=plugins)
        simulation.step(self.ticks)
        return simulation

    def drive(self, simulation: Simulation) -> None:
        """Give the simulation's coming ticks their input, in place of any other, and check each hash."""
        playback = _Playback(self, simulation.tick if self.save else 0)
        playback.after_tick(simulation)
        simulation.observers.append(playback)

    def _scene_path(self) -> Path:
        if self.scene is None:
            raise DataError("this replay names no scene", self.where("scene"), "give the scene too")
        return self._file("scene", self.scene)

    def _file(self, key: str, name: str) -> Path:
        place = self.where(key)
        with located(place):
            return read_path((Path(place.path).parent if place else Path()) / name)


class _Playback:
    def __init__(self, replay: Replay, first_tick: int) -> None:
        self._replay, self._is_checking = replay, True
        self._steps: Iterator[StepConfig] = iter(replay.steps)
        self._step: StepConfig | None = StepConfig.parse({})
        self._left, self._played, self._agreed = 1, first_tick - 1, 0

    def before_tick(self, simulation: Simulation) -> None:
        if self._step:
            simulation.input.forced = _command(self._step, simulation.input.is_vector)

    def after_tick(self, simulation: Simulation) -> None:
        self._left, self._played = self._left - 1, self._played + 1
        while self._step and self._left <= 0:
            ended, self._step = self._step, next(self._steps, None)
            self._left = self._step.ticks if self._step else 0
            if ended.hash and self._is_checking:
                self._compare(ended.hash, simulation.state_hash(), ended.where("hash"))

    def _compare(self, recorded: str, found: str, place: Location | None) -> None:
        since = f"it last agreed at tick {self._agreed}" if self._agreed else "no earlier tick is known to agree"
        if recorded.lower() == found:
            self._agreed = self._played
        elif (self._replay.build, self._replay.machine) != (build_id(), machine_id()):
            other = "machine" if self._replay.build == build_id() else "release"
            message = f"this replay's hashes come from another {other}, so it plays on unchecked"
            warn(message, place, f"they differ at tick {self._played}, and {since}")
            self._is_checking = False
        else:
            hint = f"{since}; after a change to the game, record it again or remove the hashes"
            error = DivergedError(f"the replay diverges at tick {self._played}", place, hint)
            error.tick = self._played
            raise error


def _command(step: StepConfig, is_vector: Mapping[str, bool]) -> Command:
    for name, value in step.input.items():
        if name not in is_vector:
            raise unknown("input action", name, is_vector, step.where("input", name))
        if isinstance(value, tuple) != is_vector[name]:
            raise DataError(f"`{name}` takes {'[x, y]' if is_vector[name] else 'one value'}", step.where("input", name))
    return {name: value for name, value in step.input.items() if value not in (0.0, (0.0, 0.0))}
