"""The `follow` component: a camera that orbits its target and keeps clear of what is solid."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated, ClassVar, Self, TypeAlias

from pydantic import Field, model_validator

from engine.camera.camera import Camera
from engine.camera.clearance import find_clear_share
from engine.camera.follow_kernels import PROBES, follow_target, place_camera
from engine.config.schema import Config
from engine.config.values import Boolean, Name, Names, NonNegative, Number, Positive, Vector2, Vector3
from engine.core.arrays import Floats
from engine.core.errors import DataError, located, warn
from engine.ecs.fields import link, scratch, setting, state
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.row_component import RowComponent
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.physics.character import Character
from engine.physics.layers import CollisionLayers
from engine.physics.queries import Solids

SHOULDER_SHARE = 0.8
DEFAULT_HEIGHT = 1.0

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


class Follow(RowComponent):
    """If its target is deleted, the camera goes on orbiting the place where that was."""

    schema = FollowConfig

    target: Entity | None = link()
    """The entity that it follows."""
    yaw: float = setting(unit="°")
    """Degrees: the heading that it looks along, as a character's yaw."""
    pitch: float = setting(unit="°")
    """Degrees that it looks down."""
    distance: float = setting(unit="m")
    """Metres that it keeps when nothing is in the way."""
    height: float = setting(unit="m")
    min_distance: float = setting(unit="m")
    max_distance: float = setting(unit="m")
    min_pitch: float = setting(unit="°")
    max_pitch: float = setting(unit="°")
    smoothing: float = setting(unit="s")
    recenter: float = setting(unit="1/s")
    sensitivity: float = setting(unit="°/s")
    zoom_speed: float = setting(unit="1/s")
    invert_x: bool = setting()
    invert_y: bool = setting()
    ignore: tuple[str, ...] = setting()

    _placed: bool = state()
    _eased_distance: float = state()
    _share: float = state()
    _anchor: Vector3 = state()
    _focus: Vector3 = state()  # the anchor, smoothed

    # The lens, this tick's input, and what one of its kernels leaves for the next.
    _near: float = scratch()
    _half_height: float = scratch()  # of the near plane
    _turn: Vector2 = scratch()  # degrees of yaw and pitch
    _wanted: Vector3 = scratch()
    _rotation: Floats = scratch(dtype="4f8")
    _probes: Floats = scratch(dtype=(float, (PROBES, 3)))  # from the eye, what must be in sight of the anchor

    def __init__(self, entity: Entity, config: FollowConfig) -> None:
        entity.world.resource(CollisionLayers).check_spelling(config, "ignore")
        self._camera = entity.require(Camera, "camera")
        with located(config.where("target")):
            _check_target(entity, target := entity.world.find(config.target))
        height = SHOULDER_SHARE * target[Character].height if Character in target else DEFAULT_HEIGHT
        super().__init__(entity, config, target=target[Transform].row, height=height, **config.limits())
        self.record["yaw"] += target[Transform].rotation[1]
        self.transform._driver = _Orbit(entity)
        self.update(listening=False)

    def snap(self) -> None:
        """Cut to its place on the next tick, with no glide."""
        self.record["placed"] = False

    def update(self, listening: bool = True) -> None:
        """Advance one tick of real time, whatever the `time_scale`. Only the active camera takes input."""
        world, camera, rigs, transforms = self._world, self._camera, self.rows.data, self._transforms.data
        listening = listening and camera.active
        look, zoom = (world.input.vector("look"), world.input.axis("zoom")) if listening else ((0.0, 0.0), 0.0)
        solids = world.resource(Solids)
        caster = solids.caster(solids.filter(None, self.ignore, self.target), for_shapes=True)
        ground, lens = solids.terrains.view(), (float(camera.near), float(camera.fov))
        furthest = follow_target(rigs, self.row, transforms, ground, (*look, zoom), lens, TICK_SECONDS)
        find_clear_share(rigs, self.row, furthest, *caster)
        place_camera(rigs, self.row, transforms, ground)

    def changed(self, keys: Collection[str]) -> None:
        if "target" in keys:
            _check_target(self.entity, self.target)
        if self.min_distance > self.max_distance or self.min_pitch > self.max_pitch:
            raise DataError("`min_distance` and `min_pitch` cannot be past `max_distance` and `max_pitch`")

    def detach(self) -> None:
        self.transform._driver = None
        super().detach()


@dataclass(frozen=True)
class _Orbit:
    """Drives a follow camera's transform."""

    entity: Entity

    def moved(self, is_local: bool) -> None:
        hint = "assign its `yaw`, `pitch` and `distance`, or use a camera with no `follow`"
        warn(f"`follow` places `{self.entity.name}` on every tick, so moving it does not last", hint=hint)

    def reparenting(self) -> None:
        pass

    def offset(self) -> None:
        return None


def _check_target(camera: Entity, target: Entity | None) -> None:
    above = target[Transform] if target else None
    while above is not None:
        if above.entity == camera:
            raise DataError("a camera cannot follow itself, or something that hangs from it")
        above = above.parent


def follow_targets(world: World) -> None:
    for _, follow in world.query(Follow):
        follow.update()
