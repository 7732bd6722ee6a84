"""The `character` component: something that walks, runs, jumps and falls."""

import math
from typing import Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from engine.config.schema import Config
from engine.config.values import Fraction, Name, Names, NonNegative, Number, Positive
from engine.core.arrays import Floats
from engine.core.errors import DataError
from engine.core.vec import Vec
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.rows import Column, RowHandle, Rows, finite
from engine.ecs.saving import Saved
from engine.ecs.transform import Transform, Transforms
from engine.ecs.world import Entity, World
from engine.physics.bodies import Bodies
from engine.physics.body_kernels import UPRIGHT
from engine.physics.character_kernels import move_characters
from engine.physics.character_record import CHARACTER, NO_PLATFORM
from engine.physics.collider import Collider
from engine.physics.contact import TOUCHING
from engine.physics.layers import CHARACTERS, SOLID, VOXELS, Layers
from engine.physics.queries import Solids
from engine.physics.scenery import Scenery
from engine.physics.separation import keep_apart
from engine.physics.steering import steer_characters
from engine.visuals.terrain_focus import TerrainFocus

MAX_SPEED = 1000.0
STEP_SHARE = 0.2
_DIG_HEIGHTS = np.geomspace(0.05, 2000, 400)
_LINKS = ("transform", "skipped", "platform", "platform_entity")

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
    step_height: Annotated[NonNegative, Field(le=1000)] | None = None
    """Metres: the highest ledge that it walks up. By default a fifth of its `height`."""
    gravity: Annotated[NonNegative, Field(le=1000)] = 20.0
    """Metres a second squared. Jumps feel floaty at the Earth's 9.8."""
    jump_height: Annotated[NonNegative, Field(le=1000)] = 1.1
    """Metres; 0 for a character that cannot jump."""
    jump_buffer: NonNegative = 0.15
    """Seconds before landing in which a jump is remembered."""
    coyote_time: NonNegative = 0.12
    """Seconds after leaving the ground in which it can still jump."""
    layer: Name = "characters"
    """A layer that it is in as well as `characters`, so that a trigger or a query can single it out."""
    ignore: Names = ()
    """The layers that it passes through, such as `characters` or `trunks`. Terrain always holds it."""


class Characters(Rows):
    """Every character of a world."""

    def __init__(self, world: World) -> None:
        super().__init__(CHARACTER)
        world.resource(TerrainFocus).tables.append(self)
        self.voxel_edits: object = None
        self._revision = 0

    def forget_deleted_platforms(self, world: World) -> None:
        if self._revision != world.revisions[Transform]:
            self._revision, rows = world.revisions[Transform], self.data
            for number in np.unique(rows["platform_entity"][rows["platform"] != NO_PLATFORM]).tolist():
                if number not in world.entities:
                    rows["platform"][rows["platform_entity"] == number] = NO_PLATFORM

    def state(self) -> dict[str, Any]:
        return {"rows": self.data[[name for name in CHARACTER.names or () if name not in _LINKS]]}


class Character(RowHandle):
    """Directions are in world space, as (x, z) or (x, y, z). Steering lasts until it is changed."""

    enabled = Column[bool]()
    """While false it neither moves nor falls, so that game code can place it. Triggers and others still notice it."""
    grounded = Column[bool]()
    sliding = Column[bool]()
    """On ground that is too steep to stand on; `grounded` is then false."""
    velocity = Column[Floats]()
    """Its own travel in the last tick, without a platform's, in metres a second. To throw it, use `launch`."""
    step_height = Column[float]()
    walk_speed = Column[float]()
    run_speed = Column[float]()
    jump_height = Column[float]()

    def __init__(self, entity: Entity, row: int, layers: int) -> None:
        super().__init__(entity.world.resource(Characters), row)
        self._world, self._bodies = entity.world, entity.world.resource(Bodies)
        self._body = self._bodies.add_body(entity, UPRIGHT, layers, link=row)
        self._resize(self.radius, self.height)

    @property
    def radius(self) -> float:
        return float(self.record["radius"])

    @radius.setter
    def radius(self, radius: float) -> None:
        self._resize(radius, self.height)

    @property
    def height(self) -> float:
        """Assign it to crouch."""
        return float(self.record["height"])

    @height.setter
    def height(self, height: float) -> None:
        self._resize(self.radius, height)

    @property
    def platform(self) -> Entity | None:
        """The entity that it stands on; None on terrain and in the air."""
        record = self.record
        return None if record["platform"] == NO_PLATFORM else self._world.entities.get(int(record["platform_entity"]))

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

    def saved(self) -> Saved:
        return super().saved() | ({"platform": self.platform} if self.platform else {})

    def restore(self, saved: Saved) -> None:
        self._resize(saved.get("radius", self.radius), saved.get("height", self.height))
        super().restore(saved)
        if isinstance(platform := saved.get("platform"), Entity) and platform.alive:
            self.record["platform"], self.record["platform_entity"] = platform[Transform].row, platform.id

    def detach(self) -> None:
        self._bodies.remove(self._body)
        super().detach()

    def _resize(self, radius: float, height: float) -> None:
        if not (0.001 <= radius <= 1000 and 0.001 <= height <= 1000):
            raise ValueError(f"radius and height are from 0.001 to 1000 m, not {radius} and {height}")
        record, body, half = self.record, self._bodies.data[self._body], max(height / 2 - radius, 0.0)
        record["radius"], record["height"] = radius, height
        body["radius"], body["placed"] = radius, False
        body["half"], body["offset"] = (0, half, 0), (0, half + radius, 0)


def _level(direction: Any) -> Vec:
    if len(direction) not in (2, 3) or not all(map(math.isfinite, direction)):
        raise ValueError(f"a direction is (x, z) or (x, y, z), all finite, not {direction!r}")
    return float(direction[0]), 0.0, float(direction[-1])


def build_character(entity: Entity, config: CharacterConfig) -> Character:
    if Collider in entity:
        hint = "take its `collider` out, or put that on a child entity"
        raise DataError("a character is a capsule already", config.where(), hint)
    world, transform = entity.world, entity[Transform]
    characters, layers = world.resource(Characters), world.resource(Layers)
    own_layers, skipped = CHARACTERS | layers.join(config.layer), layers.reserve(config.ignore)
    x, y, z = transform.position
    floor = world.resource(Solids).ground_height(x, z)
    if grounded := y - floor <= TOUCHING:
        transform.position = (x, y := floor, z)
    settings = {name: value for name, value in config if name in (CHARACTER.names or ())} | {
        "run_speed": config.run_speed or 3 * config.walk_speed,
        "turn_speed": math.radians(config.turn_speed),
        "max_rise": math.tan(math.radians(config.slope_limit)),
        "step_height": config.height * STEP_SHARE if config.step_height is None else config.step_height,
    }
    start = {"left_at": (x, y, z), "grounded": grounded, "unsettled": True, "platform": NO_PLATFORM}
    row = characters.add(transform=transform.row, enabled=True, skipped=skipped, **start, **settings)
    return Character(entity, row, own_layers)


def step_characters(world: World) -> None:
    characters = world.resource(Characters)
    if not characters.live:
        return
    rows, transforms, solids = characters.data, world.resource(Transforms), world.resource(Solids)
    characters.forget_deleted_platforms(world)
    ground = solids.terrains.view()
    steer_characters(rows, transforms.data, ground, TICK_SECONDS)
    view = solids.view(SOLID)
    if characters.live > 1:
        crowd = view or solids.bodies.view()
        keep_apart(rows, crowd.bodies, crowd.tree, TICK_SECONDS)
    if move_characters(rows, transforms.data, ground, view, TICK_SECONDS):
        for body in rows[rows["jumped"] | rows["landed"]]:
            entity = transforms.entities[body["transform"]]
            if body["jumped"]:
                world.events.emit("jumped", entity)
            if body["landed"]:
                world.events.emit("landed", entity, speed=float(body["landing_speed"]))
    if solids.volumes.live:
        _dig_out(world, characters, solids)


def _dig_out(world: World, characters: Characters, solids: Solids) -> None:
    """Characters feel only the surface of voxels, so one that is put inside them, or filled over, is lifted out."""
    rows, edits = characters.data, world.resource(Scenery).mesh_revisions
    suspects = (
        rows["enabled"] & (rows["displaced"] | (edits != characters.voxel_edits)) & (rows["skipped"] & VOXELS == 0)
    )
    characters.voxel_edits = edits
    if suspects.any():
        rows = rows[suspects]
        middles = rows["left_at"] + rows["height"][:, None] * (0, 0.5, 0)
        buried = solids.raycast(middles, (0, 1, 0), 0.0, layers="voxels").hit
        for row, middle in zip(rows["transform"][buried].tolist(), middles[buried], strict=True):
            column = middle + _DIG_HEIGHTS[:, None] * (0, 1, 0)
            free = solids.raycast(column, (0, 1, 0), 0.0, layers="voxels").hit.argmin()
            world.resource(Transforms).entities[row][Transform].teleport(column[free])
