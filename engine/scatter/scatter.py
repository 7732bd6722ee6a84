"""The `Scatter` component: where its copies stand, as plain arrays."""

import math
from dataclasses import dataclass, replace

import numpy as np

from engine.assets.mesh import Primitive
from engine.assets.rig import Rig, load_rig
from engine.core import rotations
from engine.core.arrays import Floats
from engine.core.errors import DataError, located, warn
from engine.ecs.reuse import Reuse
from engine.ecs.transform import Transform
from engine.ecs.world import Entity
from engine.scatter.config import ScatterConfig
from engine.scatter.planting import Plot, plant
from engine.terrain.terrain import Terrain
from engine.visuals.mesh import Instances, Level
from engine.visuals.shape import unit_mesh
from engine.visuals.textures import picture


@dataclass(frozen=True, eq=False)
class Scatter:
    positions: Floats
    """[count, 3], on the ground, in the world's space."""
    scales: Floats
    trunk_radius: float
    """At a scale of 1; 0 for what can be walked through."""


def build_scatter(entity: Entity, config: ScatterConfig) -> Scatter:
    world, plot = entity.world, _plot(entity, config)
    with located(config.where("model")):
        files = [load_rig(model) for model in (config.model, *(level.model for level in config.levels)) if model]
    inputs = config, world.seed, plot.summary(), files, config.mask and picture(config.mask)
    levels, scatter, matrices, tints = world.resource(Reuse).get(
        ("scatter", entity.name), inputs, lambda: _sow(entity, config, plot)
    )
    is_decoration = config.distance is not None and not config.trunk_radius
    entity.add(Instances(levels, matrices, tints, sway=config.sway, is_decoration=is_decoration))
    return scatter


def _sow(entity: Entity, config: ScatterConfig, plot: Plot) -> tuple[list[Level], Scatter, Floats, Floats]:
    random = entity.world.random(f"scatter {entity.name} {config.seed}")
    planted = plant(config, plot, random)
    if len(planted) < config.count:
        hint = "lower `count` or `spacing`, or widen `area`, `slope`, `height` or `mask`"
        warn(f"there was room for only {len(planted):,} of {config.count:,}", config.where("count"), hint)
    positions, normals = planted[:, :3], planted[:, 3:]
    scales = random.uniform(*config.scale, len(planted))
    matrices = _matrices(positions, normals, scales, random.uniform(0, 2 * math.pi, len(planted)), config)
    shade, warmth = random.uniform(-1, 1, (2, len(planted), 1)) * config.variation
    tints = (1 + shade) * (1 + warmth * (0.7, 0, -0.7))
    return _levels(config), Scatter(positions, scales, config.trunk_radius), matrices, tints.astype(np.float32)


def _levels(config: ScatterConfig) -> list[Level]:
    sources = [_source(config), *(load_rig(level.model) for level in config.levels)]
    ends = [*(level.beyond for level in config.levels), config.distance or math.inf]
    return [Level(source, end) for source, end in zip(sources, ends, strict=True)]


def _source(config: ScatterConfig) -> Rig | tuple[Primitive, ...]:
    if config.model:
        return load_rig(config.model)
    assert config.shape is not None
    mesh, size = unit_mesh(config.shape)
    stretch = np.maximum(size, 1e-9)  # normals are divided by it
    positions = mesh.positions * np.array(stretch, np.float32)
    positions[:, 1] -= positions[:, 1].min()
    return (replace(mesh, positions=positions, normals=rotations.unit(mesh.normals / stretch).astype(np.float32)),)


def _plot(entity: Entity, config: ScatterConfig) -> Plot:
    world = entity.world
    if config.terrain:
        ground: Entity | None = world.find(config.terrain, config.where("terrain"))
    else:
        ground = entity if Terrain in entity else next((found for found, _ in world.query(Terrain)), None)
    terrain = ground.require(Terrain, "terrain") if ground else None
    whole = _rectangle(ground, terrain.size) if ground and terrain else None
    area = _rectangle(entity, config.area) if config.area else whole
    if area is None:
        raise DataError("with no terrain, a scatter needs an `area`", hint="write `area: [50, 50]`")
    return Plot(area, terrain, whole)


def _rectangle(entity: Entity, size: tuple[float, float]) -> Floats:
    return entity[Transform].matrix @ np.diag([size[0], 1, size[1], 1])


def _matrices(positions: Floats, normals: Floats, scales: Floats, yaws: Floats, config: ScatterConfig) -> Floats:
    up = rotations.unit(normals * config.align + (0, 1 - config.align, 0))
    right = rotations.unit(np.cross(up, np.column_stack([np.sin(yaws), np.zeros_like(yaws), np.cos(yaws)])))
    matrices = np.empty((len(positions), 3, 4), np.float32)
    for column, axis in enumerate((right, up, np.cross(right, up))):
        matrices[..., column] = axis * scales[:, None]
    matrices[..., 3] = positions - matrices[..., 1] * config.sink
    return matrices
