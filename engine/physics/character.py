"""The `character` component: something that walks, runs, jumps and falls."""

import math
from typing import Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from engine.config.schema import Config
from engine.config.values import Fraction, NonNegative, Number, Positive
from engine.core.arrays import Floats
from engine.core.vec import Vec
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.rows import Column, RowHandle, Rows, finite
from engine.ecs.transform import Transform, Transforms
from engine.ecs.world import Entity, World
from engine.physics.character_kernels import TOUCHING, move_characters
from engine.physics.character_record import CHARACTER
from engine.physics.queries import Solids

MAX_SPEED = 1000.0

Speed: TypeAlias = Annotated[Positive, Field(le=MAX_SPEED)]
Length: TypeAlias = Annotated[Number, Field(ge=0.001, le=1000)]


class CharacterConfig(Config):
    """An upright body, with its position at its feet. It emits `jumped`, and `landed` with the `speed` of its fall."""

    radius: Length = 0.3
    """Metres. Slopes are judged across this footprint."""
    height: Length = 1.8
    """Metres."""
    walk_speed: Speed = 1.5
    """Metres a second, along the ground."""
    run_speed: Speed | None = None
    """Metres a second; by default three times `walk_speed`."""
    acceleration_time: NonNegative = 0.15
    """Seconds from rest to walking or running speed."""
    air_control: Fraction = 0.35
    """The share of its acceleration that it has in the air."""
    turn_speed: NonNegative = 720.0
    """Degrees a second, at most."""
    slope_limit: Annotated[Number, Field(ge=0, le=89)] = 45.0
    """Degrees. It cannot climb anything steeper, and slides down it."""
    gravity: Annotated[NonNegative, Field(le=1000)] = 20.0
    """Metres a second squared. Jumps feel floaty at the Earth's 9.8."""
    jump_height: Annotated[NonNegative, Field(le=1000)] = 1.1
    """Metres; 0 for a character that cannot jump."""
    jump_buffer: NonNegative = 0.15
    """Seconds before landing in which a jump is remembered."""
    coyote_time: NonNegative = 0.12
    """Seconds after leaving the ground in which it can still jump."""


class Characters(Rows):
    """Every character of a world."""

    def __init__(self, world: World) -> None:
        super().__init__(CHARACTER)

    def state(self) -> dict[str, Any]:
        return {"rows": self.data}


class Character(RowHandle):
    """Directions are in world space, as (x, z) or (x, y, z). Steering lasts until it is changed."""

    grounded = Column[bool]()
    sliding = Column[bool]()
    """On ground that is too steep to stand on; `grounded` is then false."""
    velocity = Column[Floats]()
    """What it really travelled in the last tick, in metres a second. To throw it, use `launch`."""
    radius = Column[float]()
    height = Column[float]()
    walk_speed = Column[float]()
    run_speed = Column[float]()
    jump_height = Column[float]()

    def move(self, direction: ArrayLike, run: bool = False) -> None:
        """Head that way. A direction shorter than 1 asks for that share of the speed."""
        x, _, z = _level(direction)
        length = max(math.hypot(x, z), 1.0)
        record = self.record
        record["wish"], record["running"] = (x / length, 0.0, z / length), run

    def stop(self) -> None:
        self.move((0, 0))

    def face(self, direction: ArrayLike | None) -> None:
        """Turn that way whichever way it moves, to strafe; with None, face the way it moves again."""
        self.record["facing"] = 0.0 if direction is None else _level(direction)

    def jump(self) -> None:
        """Jump on the next tick or, if in the air, on landing within `jump_buffer`."""
        record = self.record
        record["jump_asked"] = record["jump_buffer"] + TICK_SECONDS / 2

    def launch(self, velocity: ArrayLike) -> None:
        """Leave the ground at that (x, y, z) velocity, as from a spring or a blow."""
        record = self.record
        record["motion"] = np.clip(finite(velocity, "velocity"), -MAX_SPEED, MAX_SPEED)
        record["grounded"], record["coyote_left"] = False, 0.0


def _level(direction: Any) -> Vec:
    if len(direction) not in (2, 3) or not all(map(math.isfinite, direction)):
        raise ValueError(f"a direction is (x, z) or (x, y, z), all finite, not {direction!r}")
    return float(direction[0]), 0.0, float(direction[-1])


def build_character(entity: Entity, config: CharacterConfig) -> Character:
    transform, characters = entity[Transform], entity.world.resource(Characters)
    x, y, z = transform.position
    floor = entity.world.resource(Solids).ground_height(x, z)
    if grounded := y - floor <= TOUCHING:
        transform.position = (x, y := floor, z)
    settings = dict(config) | {
        "run_speed": config.run_speed or 3 * config.walk_speed,
        "turn_speed": math.radians(config.turn_speed),
    }
    max_rise = math.tan(math.radians(settings.pop("slope_limit")))
    row = characters.add(transform=transform.row, left_at=(x, y, z), grounded=grounded, max_rise=max_rise, **settings)
    return Character(characters, row)


def step_characters(world: World) -> None:
    characters = world.resource(Characters)
    if not characters.live:
        return
    rows, transforms = characters.data, world.resource(Transforms)
    if move_characters(rows, transforms.data, world.resource(Solids).view(), TICK_SECONDS):
        for body in rows[rows["jumped"] | rows["landed"]]:
            entity = transforms.entities[body["transform"]]
            if body["jumped"]:
                world.events.emit("jumped", entity)
            if body["landed"]:
                world.events.emit("landed", entity, speed=float(body["landing_speed"]))
