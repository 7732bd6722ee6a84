"""The `collider` component: a shape that stops characters, cameras and queries."""

from collections.abc import Collection
from functools import partial
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from engine.assets.rig import ModelConfig, Rig, load_rig
from engine.config.schema import Config
from engine.config.values import Boolean, Name, Positive, Scale, Vector3
from engine.core.arrays import Floats
from engine.core.errors import DataError, located
from engine.ecs.fields import setting
from engine.ecs.rows import NO_ROW, RowBacked
from engine.ecs.transform import Transform
from engine.ecs.world import Entity
from engine.physics.bodies import Bodies
from engine.physics.body_kernels import CONVEX, MESH
from engine.physics.geometry import triangles_of
from engine.physics.layers import CollisionLayers
from engine.visuals.model import Model
from engine.visuals.shape import RoundSize, Shape, ShapeConfig, unit_mesh


class VolumeConfig(Config):
    """What colliders and triggers share. They move, turn and scale with their entity."""

    box: Scale | None = None
    """Its full size in metres."""
    sphere: Positive | None = None
    """Its radius."""
    capsule: RoundSize | None = None
    """Along the entity's y. Its height includes the round ends."""
    offset: Vector3 = (0.0, 0.0, 0.0)
    """Metres from the entity to the centre, in the entity's space."""
    enabled: Boolean = True
    """While false, it is as if it were not there."""

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        kinds = [kind for kind in ("box", "sphere", "capsule", "mesh") if getattr(self, kind, None) is not None]
        if len(kinds) > 1:
            raise ValueError(f"give `{kinds[0]}` or `{kinds[1]}`, not both: for more shapes, add child entities")
        if self.box and min(self.box) <= 0:
            raise DataError("every size must be greater than 0", self.where("box"))
        if self.capsule and self.capsule.height < 2 * self.capsule.radius:
            raise ValueError("a capsule's `height` includes its ends, so it is at least twice the `radius`")
        return self


class ColliderConfig(VolumeConfig):
    """Makes the entity solid. With no shape given, it takes the entity's `shape`, or the triangles of its `model`."""

    mesh: ModelConfig | None = None
    """A model whose triangles to use, in its rest pose: usually a simpler one than is drawn."""
    layer: Annotated[Name, Field(max_length=100)] = "default"
    """Any name. Characters, cameras, triggers and queries choose by it."""


class Volume(RowBacked):
    """A component that is a body. A disabled one is in no layer."""

    schema: ClassVar[type[Config]] = VolumeConfig
    edits_in_place = True
    rows: Bodies

    enabled: bool = setting()

    def __init__(self, entity: Entity, config: VolumeConfig, row: int) -> None:
        self.rows, self.row = entity.world.resource(Bodies), row
        self._layers = int(self.record["layers"])
        super().__init__(entity, config)
        self.changed(self.fields)

    def changed(self, keys: Collection[str]) -> None:
        self.rows.set_layers(self.row, self._layers if self.enabled else 0)


class Collider(Volume):
    """Move it through its `Transform`."""

    schema = ColliderConfig

    def __init__(self, entity: Entity, config: ColliderConfig) -> None:
        bodies, layer = entity.world.resource(Bodies), entity.world.resource(CollisionLayers).join(config.layer)
        source, self._offset = _source(entity, config), config.offset
        if isinstance(source, dict):
            row = bodies.add_body(entity, CONVEX, layer, offset=config.offset, **source)
        else:
            row = bodies.add_pieces(
                entity, MESH, layer, (source, config.offset), partial(_triangles, source, config.offset)
            )
        super().__init__(entity, config, row)
        self._takes_model = isinstance(source, Rig) and not config.mesh
        if self._takes_model:
            entity[Model].followers.append(self._follow_model)

    def _follow_model(self, shown: Rig) -> None:
        if self.row != NO_ROW:
            self.rows.replace_pieces(self.row, (shown, self._offset), partial(_triangles, shown, self._offset))


def rounded_box(config: VolumeConfig | ShapeConfig) -> dict[str, Any] | None:
    """The fields of a convex body, if that is what `config` describes."""
    if config.box:
        return {"half": np.divide(config.box, 2)}
    if config.sphere:
        return {"radius": config.sphere}
    if size := config.capsule:
        return {"half": (0, size.height / 2 - size.radius, 0), "radius": size.radius}
    if isinstance(config, ShapeConfig) and config.plane:
        return {"half": (config.plane[0] / 2, 0, config.plane[1] / 2)}
    return None


def _source(entity: Entity, config: ColliderConfig) -> dict[str, Any] | Rig | ShapeConfig:
    if fields := rounded_box(config):
        return fields
    if config.mesh:
        with located(config.where("mesh")):
            return load_rig(config.mesh)
    if shape := entity.get(Shape):
        fields, scale = rounded_box(shape.config), np.linalg.norm(entity[Transform].matrix[:3, :3], axis=0)
        is_squashed = fields and "radius" in fields and np.ptp(scale) > 1e-6
        return shape.config if fields is None or is_squashed else fields
    if instance := entity.get(Model):
        return instance.shown
    hint = "write `collider: {box: [1, 1, 1]}`, or give the entity a `shape` or a `model`"
    raise DataError("this collider has no shape", config.where(), hint)


def _triangles(source: Rig | ShapeConfig, offset: tuple[float, float, float]) -> Floats:
    if isinstance(source, ShapeConfig):
        mesh, stretch = unit_mesh(source)
        return np.asarray(triangles_of([mesh]) * stretch + offset)
    if not len(corners := triangles_of(source)):
        raise DataError(
            f"{source.model.path.name} has no triangles to collide with", hint="use a box, sphere or capsule"
        )
    return np.asarray(corners + offset)
