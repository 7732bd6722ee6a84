"""The `character` component: something that walks, runs, jumps and falls."""

import math
from collections.abc import Collection
from typing import Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from engine.config.schema import Config
from engine.config.values import Boolean, Fraction, Name, Names, NonNegative, Number, Vector3
from engine.core.arrays import Floats
from engine.core.errors import DataError
from engine.core.vec import Vec
from engine.ecs.fields import link, scratch, setting, state
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.row_component import RowComponent
from engine.ecs.rows import Rows, finite
from engine.ecs.transform import Transform, Transforms
from engine.ecs.world import Entity, World
from engine.physics.bodies import Bodies
from engine.physics.body_kernels import UPRIGHT
from engine.physics.character_kernels import move_characters
from engine.physics.collider import Collider
from engine.physics.contact import TOUCHING
from engine.physics.layers import CHARACTERS, SOLID, VOXELS, CollisionLayers
from engine.physics.queries import Solids
from engine.physics.scenery import Scenery
from engine.physics.separation import keep_apart
from engine.physics.steering import steer_characters
from engine.visuals.terrain_focus import TerrainFocus

MAX_SPEED = 1000.0
STEP_SHARE = 0.2
_DIG_HEIGHTS = np.geomspace(0.05, 2000, 400)

Speed: TypeAlias = Annotated[NonNegative, Field(le=MAX_SPEED)]
Length: TypeAlias = Annotated[Number, Field(ge=0.001, le=1000)]


class CharacterLayers(Config):
    """An upright body, with its position at its feet. It emits `jumped`, and `landed` with the `speed` of its fall."""

    layer: Name = "characters"
    """A layer that it is in as well as `characters`, so that a trigger or a query can single it out."""
    ignore: Names = ()
    """The layers that it passes through, such as `characters` or `trunks`. Terrain always holds it."""


class Character(RowComponent):
    """Directions are in world space, as (x, z) or (x, y, z). Steering lasts until it is changed."""

    schema = CharacterLayers

    radius: Length = setting(0.3, unit="m")
    """Metres. Slopes are judged across this footprint."""
    height: Length = setting(1.8, unit="m")
    """Metres. Assign it to crouch."""
    walk_speed: Speed = setting(1.5, unit="m/s")
    """Metres a second, along the ground."""
    run_speed: Speed = setting(None, unit="m/s")
    """Metres a second; by default three times `walk_speed`."""
    acceleration_time: NonNegative = setting(0.15, unit="s")
    """Seconds from rest to walking or running speed."""
    air_control: Fraction = setting(0.35)
    """The share of its acceleration that it has in the air."""
    turn_speed: NonNegative = setting(720.0, unit="°/s")
    """Degrees a second, at most."""
    slope_limit: Annotated[Number, Field(ge=0, le=89)] = setting(45.0, unit="°")
    """Degrees. It cannot climb anything steeper, and slides down it."""
    step_height: Annotated[NonNegative, Field(le=1000)] = setting(None, unit="m")
    """Metres: the highest ledge that it walks up. By default a fifth of its `height`."""
    gravity: Annotated[NonNegative, Field(le=1000)] = setting(20.0, unit="m/s²")
    """Metres a second squared. Jumps feel floaty at the Earth's 9.8."""
    jump_height: Annotated[NonNegative, Field(le=1000)] = setting(1.1, unit="m")
    """Metres; 0 for a character that cannot jump."""
    jump_buffer: NonNegative = setting(0.15, unit="s")
    """Seconds before landing in which a jump is remembered."""
    coyote_time: NonNegative = setting(0.12, unit="s")
    """Seconds after leaving the ground in which it can still jump."""
    mass: Annotated[Number, Field(ge=0.01, le=1e6)] = setting(70.0, unit="kg")
    """Kilograms, as rigid bodies feel it when it stands on them, runs into them or is hit."""
    push_force: Annotated[NonNegative, Field(le=1e9)] = setting(400.0, unit="N")
    """Newtons with which it leans on a rigid body. The default slides one of 80 kg, at a friction of 0.5."""

    enabled: Boolean = state(True)
    """While false it neither moves nor falls, so that game code can place it. Triggers and others still notice it."""
    grounded: Boolean = state()
    """Whether it stands on something."""
    sliding: Boolean = state()
    """On ground that is too steep to stand on; `grounded` is then false."""
    platform: Entity | None = link(readonly=True)
    """The entity that it stands on; None on terrain and in the air."""

    # Steering, from a player or game code. Vectors are in world space.
    _wish: Vector3 = state()  # level, and at most 1 long: times `run_speed` if `running`, else `walk_speed`
    _running: bool = state()
    _facing: Vector3 = state()  # level; zero to face along `wish`
    _jump_asked: float = state()  # seconds for which a jump still waits for the ground
    # Root motion, from the animator. Each tick's movement uses the step and turn, then clears them.
    _root_driven: bool = state()
    _root_steers: bool = state()  # `root_turn` includes all the turning that the clips allow
    _root_step: Vector3 = state()
    _root_turn: float = state()
    # Carried from tick to tick.
    _motion: Vector3 = state()  # the velocity that it would have with nothing in its way
    _left_at: Vector3 = state()  # where movement last put it: if it is elsewhere, something else has moved it
    _coyote_left: float = state()
    _stalled: float = state()  # seconds spent off its feet without getting away from `stalled_at`
    _stalled_at: Vector3 = state()
    _wedged: bool = state()  # a slide that went nowhere: it stands there, however steep, so that no crevice is a trap
    _unsettled: bool = state(True)  # just made, put somewhere or let go: what it stands on is yet to be found
    # What it stands on.
    _floor_height: float = state()
    _floor_normal: Vector3 = state()
    _platform_position: Vector3 = state()  # these two are as they were on the last tick
    _platform_rotation: Floats = state(dtype="4f8")
    _drift: Vector3 = state()  # the platform's velocity, which it keeps in the air
    # Passed from one stage of a tick to the next.
    _feet: Vector3 = state()
    _shove: Vector3 = state()  # the level step that keeps it apart from other characters
    _displaced: bool = state()  # it was put somewhere, or pushed out of something
    # What the last tick did.
    _velocity: Vector3 = state(unit="m/s")  # what was really travelled
    _jumped: bool = state()
    _landed: bool = state()
    _landing_speed: float = state()

    _skipped: int = scratch()  # the layers that it passes through
    _max_rise: float = scratch()  # the tangent of the slope limit

    def __init__(self, entity: Entity, config: CharacterLayers) -> None:
        if Collider in entity:
            hint = "take its `collider` out, or put that on a child entity"
            raise DataError("a character is a capsule already", config.where(), hint)
        world, transform, layers = entity.world, entity[Transform], entity.world.resource(CollisionLayers)
        own_layers, skipped = CHARACTERS | layers.join(config.layer), layers.reserve(config.ignore)
        x, y, z = transform.position
        floor = world.resource(Solids).ground_height(x, z)
        if grounded := y - floor <= TOUCHING:
            transform.position = (x, y := floor, z)
        super().__init__(entity, config, skipped=skipped, left_at=(x, y, z), grounded=grounded)
        if self.rows not in (focus := world.resource(TerrainFocus)).tables:
            focus.tables.append(self.rows)
        self._bodies = world.resource(Bodies)
        self._body = self._bodies.add_body(entity, UPRIGHT, own_layers, link=self.row)
        record = self.record
        derived = {"run_speed": min(3 * self.walk_speed, MAX_SPEED), "step_height": self.height * STEP_SHARE}
        for key, value in derived.items():
            if getattr(config, key) is None:
                record[key] = value
        self.changed(self.fields)

    @property
    def velocity(self) -> Floats:
        """Its own travel in the last tick, without a platform's, in m/s. Assigning one that points up is a `launch`."""
        return self._velocity  # type: ignore[return-value]

    @velocity.setter
    def velocity(self, velocity: ArrayLike) -> None:
        self._velocity = self._motion = _within_top_speed(velocity)
        if self._motion[1] > 0:
            self.launch(velocity)

    def move(self, direction: ArrayLike, run: bool = False) -> None:
        """Head that way. A direction shorter than 1 asks for that share of the speed."""
        x, _, z = _level(direction)
        length = max(math.hypot(x, z), 1.0)
        columns, row = self.rows.columns, self.checked_row
        columns["wish"][row], columns["running"][row] = (x / length, 0.0, z / length), run

    def stop(self) -> None:
        self.move((0, 0))

    def face(self, direction: ArrayLike | None) -> None:
        """Turn that way whichever way it moves, to strafe; with None, face the way it moves again."""
        self.rows.columns["facing"][self.checked_row] = 0.0 if direction is None else _level(direction)

    def jump(self) -> None:
        """Jump on the next tick or, if in the air, on landing within `jump_buffer`."""
        record = self.record
        record["jump_asked"] = record["jump_buffer"] + TICK_SECONDS / 2

    def launch(self, velocity: ArrayLike) -> None:
        """Leave the ground at that (x, y, z) velocity, as from a spring or a blow."""
        self._motion, self._coyote_left, self.grounded = _within_top_speed(velocity), 0.0, False

    def changed(self, keys: Collection[str]) -> None:
        if "slope_limit" in keys:
            self._max_rise = math.tan(math.radians(self.slope_limit))
        if "radius" in keys or "height" in keys:
            body, half = self._bodies.data[self._body], max(self.height / 2 - self.radius, 0.0)
            body["radius"], body["placed"] = self.radius, False
            body["half"], body["offset"] = (0, half, 0), (0, half + self.radius, 0)

    def detach(self) -> None:
        self._bodies.remove(self._body)
        super().detach()


Characters = Character.table


def _within_top_speed(velocity: ArrayLike) -> Any:
    if np.shape(velocity) != (3,):
        raise ValueError(f"a velocity is (x, y, z), not {velocity!r}")
    return np.clip(finite(velocity, "velocity"), -MAX_SPEED, MAX_SPEED)


def _level(direction: Any) -> Vec:
    if len(direction) not in (2, 3) or not all(map(math.isfinite, direction)):
        raise ValueError(f"a direction is (x, z) or (x, y, z), all finite, not {direction!r}")
    return float(direction[0]), 0.0, float(direction[-1])


def step_characters(world: World) -> None:
    characters = world.resource(Characters)
    if not characters.live:
        return
    rows, transforms, solids = characters.data, world.resource(Transforms), world.resource(Solids)
    ground = solids.terrains.view()
    steer_characters(rows, transforms.data, ground, world.delta_time)
    view = solids.view(SOLID)
    if characters.live > 1:
        crowd = view or solids.bodies.view()
        keep_apart(rows, crowd.bodies, crowd.tree, world.delta_time)
    if move_characters(rows, transforms.data, ground, view, world.delta_time):
        for body in rows[rows["jumped"] | rows["landed"]]:
            entity = transforms.entities[body["transform"]]
            if body["jumped"]:
                world.events.emit("jumped", entity)
            if body["landed"]:
                world.events.emit("landed", entity, speed=float(body["landing_speed"]))
    if solids.volumes.live:
        _dig_out(world, characters, solids)


def _dig_out(world: World, characters: Rows, solids: Solids) -> None:
    """Characters feel only the surface of voxels, so one that is put inside them, or filled over, is lifted out."""
    rows, scenery = characters.data, world.resource(Scenery)
    edits = scenery.mesh_revisions
    if edits == scenery.dug_out_at and not np.count_nonzero(characters.columns["displaced"]):
        return
    suspects = rows["enabled"] & (rows["displaced"] | (edits != scenery.dug_out_at)) & (rows["skipped"] & VOXELS == 0)
    scenery.dug_out_at = edits
    if suspects.any():
        rows = rows[suspects]
        middles = rows["left_at"] + rows["height"][:, None] * (0, 0.5, 0)
        buried = solids.raycast(middles, (0, 1, 0), 0.0, layers="voxels").hit
        for row, middle in zip(rows["transform"][buried].tolist(), middles[buried], strict=True):
            column = middle + _DIG_HEIGHTS[:, None] * (0, 1, 0)
            free = solids.raycast(column, (0, 1, 0), 0.0, layers="voxels").hit.argmin()
            world.resource(Transforms).entities[row][Transform].teleport(column[free])
