"""The `follow` component: a camera that orbits its target and keeps clear of what is solid."""

import math
from typing import Annotated, Any, ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, model_validator

from engine.camera.camera import Camera
from engine.camera.follow_kernels import FOLLOW, follow_target, place_camera
from engine.config.schema import Config
from engine.config.values import Boolean, Name, Names, NonNegative, Number, Positive
from engine.core.arrays import Bools
from engine.core.errors import DataError, located
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.rows import NO_ROW, Column, RowHandle, Rows
from engine.ecs.saving import Saved
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.physics.character import Character
from engine.physics.layers import Layers
from engine.physics.queries import Solids

SHOULDER_SHARE = 0.8
DEFAULT_HEIGHT = 1.0
SEARCH_ROUNDS, SEARCH_PARTS = 3, 16
_SETTINGS = ("sensitivity", "zoom_speed", "invert_x", "invert_y", "ignore")

Pitch: TypeAlias = Annotated[Number, Field(ge=-90, le=90)]
Distance: TypeAlias = Annotated[Positive, Field(le=1e6)]


class FollowConfig(Config):
    """Keeps this entity's `camera` on a target. The `look` action orbits it, and `zoom` moves it in and out."""

    shorthand: ClassVar[str] = "target"

    target: Name
    """The entity to follow."""
    distance: Distance = 4.5
    """Metres from the point that it looks at, at the start."""
    min_distance: Distance | None = None
    """The nearest that zooming goes; by default a third of `distance`."""
    max_distance: Distance | None = None
    """The furthest that zooming goes; by default three times `distance`."""
    height: Number | None = None
    """Metres over the target's position to look at; by default 80% of a character's height, or else 1."""
    yaw: Number = 0.0
    """Degrees round from behind the target, at the start."""
    pitch: Pitch = 15.0
    """Degrees that it looks down, at the start."""
    min_pitch: Pitch | None = None
    """How far it can look up, in negative degrees; by default -35, or `pitch` if that is lower."""
    max_pitch: Pitch | None = None
    """How far it can look down, in degrees; by default 75, or `pitch` if that is higher."""
    smoothing: Annotated[NonNegative, Field(le=60)] = 0.1
    """Seconds by which it trails a moving target."""
    recenter: NonNegative = 0.0
    """How fast it swings behind a moving target by itself, per second: about 1 is gentle, and 0 is never."""
    sensitivity: NonNegative = 180.0
    """Degrees a second at full `look` input."""
    invert_x: Boolean = False
    """Looking right turns the view left."""
    invert_y: Boolean = False
    """Looking up turns the view down."""
    zoom_speed: NonNegative = 2.0
    """Halvings of the distance a second at full `zoom` input."""
    ignore: Names = ("trunks",)
    """The layers that may come between it and its target. It always ignores the target, characters and triggers."""

    def limits(self) -> dict[str, float]:
        return {
            "min_distance": self.min_distance or self.distance / 3,
            "max_distance": self.max_distance or self.distance * 3,
            "min_pitch": min(-35.0, self.pitch) if self.min_pitch is None else self.min_pitch,
            "max_pitch": max(75.0, self.pitch) if self.max_pitch is None else self.max_pitch,
        }

    @model_validator(mode="after")
    def _starts_within_limits(self) -> Self:
        limits = self.limits()
        for key in ("distance", "pitch"):
            low, start, high = limits[f"min_{key}"], getattr(self, key), limits[f"max_{key}"]
            if low > high or (key in self.model_fields_set and not low <= start <= high):
                raise ValueError(f"`{key}` ({start:g}) must be from `min_{key}` ({low:g}) to `max_{key}` ({high:g})")
        return self


class Follows(Rows):
    """Every follow camera of a world."""

    def __init__(self, world: World) -> None:
        super().__init__(FOLLOW)
        self.handles: dict[int, Follow] = {}

    def remove(self, row: int) -> None:
        super().remove(row)
        del self.handles[row]

    def state(self) -> dict[str, Any]:
        return {"rows": self.data[[name for name in FOLLOW.names or () if name not in ("transform", "target")]]}


class Follow(RowHandle):
    """If its target is deleted, the camera goes on orbiting the place where that was."""

    rows: Follows
    yaw = Column[float]()
    """Degrees: the heading that it looks along, as a character's yaw."""
    pitch = Column[float]()
    """Degrees that it looks down."""
    distance = Column[float]()
    """Metres that it keeps when nothing is in the way."""
    height = Column[float]()

    def __init__(self, entity: Entity, config: FollowConfig) -> None:
        self.entity = entity
        self.sensitivity, self.zoom_speed = config.sensitivity, config.zoom_speed
        self.invert_x, self.invert_y = config.invert_x, config.invert_y
        self.ignore = config.ignore
        entity.world.resource(Layers).check_spelling(config, "ignore")
        entity.require(Camera, "camera")
        with located(config.where("target")):
            self.target = target = entity.world.find(config.target)
        height = SHOULDER_SHARE * target[Character].height if Character in target else DEFAULT_HEIGHT
        follows = entity.world.resource(Follows)
        row = follows.add(
            transform=entity[Transform].row,
            height=height if config.height is None else config.height,
            yaw=target[Transform].rotation[1] + config.yaw,
            pitch=config.pitch,
            distance=config.distance,
            smoothing=config.smoothing,
            recenter=config.recenter,
            **config.limits(),
        )
        super().__init__(follows, row)
        follows.handles[row] = self
        self._as_built = self.state()
        self.update(listening=False)

    @property
    def target(self) -> Entity | None:
        return self._target.entity if self._target and self._target.row != NO_ROW else None

    @target.setter
    def target(self, target: Entity | None) -> None:
        above = transform = target[Transform] if target else None
        while above is not None:
            if above.entity == self.entity:
                raise DataError("a camera cannot follow itself, or something that hangs from it")
            above = above.parent
        self._target = transform

    def snap(self) -> None:
        """Cut to its place on the next tick, with no glide."""
        self.record["placed"] = False

    def update(self, listening: bool = True) -> None:
        """Advance one tick. Only the active camera takes input."""
        world, rig, camera = self.entity.world, self.record, self.entity.get(Camera)
        if camera is None:
            return
        listening = listening and camera.active
        right, up = world.input.vector("look") if listening else (0.0, 0.0)
        halvings = world.input.axis("zoom") * self.zoom_speed * TICK_SECONDS if listening else 0.0
        degrees = self.sensitivity * TICK_SECONDS
        rig["turn"] = (right if self.invert_x else -right) * degrees, (up if self.invert_y else -up) * degrees
        rig["zoom"] = 0.5 ** max(-32.0, min(halvings, 32.0))
        rig["near"], rig["half_height"] = camera.near, camera.near * math.tan(math.radians(camera.fov) / 2)
        rig["target"] = self._target.row if self._target else NO_ROW
        solids, transforms = world.resource(Solids), camera.transform.rows.data
        ground = solids.terrains.view()
        furthest = follow_target(self.rows.data, self.row, transforms, ground, TICK_SECONDS)
        with solids.standing_still():
            rig["share"] = self._clear_share(solids, furthest)
        place_camera(self.rows.data, self.row, transforms, ground)

    def state(self) -> dict[str, Any]:
        settings = {name: getattr(self, name) for name in _SETTINGS}
        speeds = {"sensitivity": float(self.sensitivity), "zoom_speed": float(self.zoom_speed)}
        return settings | speeds | {"target": self.target}

    def saved(self) -> Saved:
        changed = {name: value for name, value in self.state().items() if value != self._as_built[name]}
        return super().saved() | changed

    def restore(self, saved: Saved) -> None:
        super().restore(saved)
        for name in saved.keys() & _SETTINGS:
            setattr(self, name, getattr(FollowConfig.parse({"target": "any", name: saved[name]}), name))
        if "target" in saved:
            self.target = target if isinstance(target := saved["target"], Entity) and target.alive else None

    def _clear_share(self, solids: Solids, furthest: float) -> float:
        """The furthest clear place. The last tick's is tried too, so that a camera at rest stays still."""
        last = min(float(self.record["share"]), furthest)
        blocked = self._are_blocked(solids, [furthest, last])
        if not blocked[0]:
            return furthest
        low, high = (0.0, last) if blocked[1] else (last, furthest)
        for _ in range(SEARCH_ROUNDS):
            shares = low + (high - low) * np.arange(SEARCH_PARTS + 1) / SEARCH_PARTS
            first_blocked = 1 + np.append(self._are_blocked(solids, shares[1:-1]), True).argmax()
            low, high = shares[first_blocked - 1], shares[first_blocked]
        return low

    def _are_blocked(self, solids: Solids, places: ArrayLike) -> Bools:
        rig = self.record
        lines = np.reshape(places, (-1, 1, 1)) * (rig["wanted"] - rig["anchor"]) + rig["probes"]
        lengths = np.sqrt((lines * lines).sum(axis=-1))
        hits = solids.raycast(rig["anchor"], lines, lengths, ignore=self.ignore, exclude=self.target)
        return np.asarray(hits.hit.any(axis=1))


def follow_targets(world: World) -> None:
    for follow in world.resource(Follows).handles.values():
        follow.update()
