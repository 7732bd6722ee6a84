"""The `shape` component: simple solids, centred on their entity."""

from functools import lru_cache
from typing import Annotated, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from pydantic import AfterValidator, model_validator

from engine.assets.mesh import Primitive
from engine.config.schema import Config
from engine.config.values import Positive, Scale, Vector2
from engine.core.arrays import Floats, Ints, record
from engine.ecs.rows import RowBacked, Rows
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.visuals.numbering import Numbering

SEGMENTS = 48


def _all_positive(sizes: tuple[float, ...]) -> tuple[float, ...]:
    if min(sizes) <= 0:
        raise ValueError("every size must be greater than 0")
    return sizes


Size2: TypeAlias = Annotated[Vector2, AfterValidator(_all_positive)]


class RoundSize(Config):
    """The size of an upright shape with a round cross-section."""

    radius: Positive = 0.5
    """Metres."""
    height: Positive = 1.0
    """Metres from end to end."""


class ShapeConfig(Config):
    """Exactly one of these, centred on the entity."""

    box: Annotated[Scale, AfterValidator(_all_positive)] | None = None
    """Its full size in metres. A texture covers each face once."""
    plane: Size2 | None = None
    """Its size along x and z. It faces up."""
    sphere: Positive | None = None
    """Its radius."""
    cylinder: RoundSize | None = None
    """Upright, with both ends closed."""
    cone: RoundSize | None = None
    """Pointing up."""
    capsule: RoundSize | None = None
    """Upright. Its height includes the round ends."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        kinds = list(type(self).model_fields)
        if sum(getattr(self, kind) is not None for kind in kinds) != 1:
            raise ValueError(f"a shape is exactly one of {', '.join(kinds)}")
        if self.capsule and self.capsule.height < 2 * self.capsule.radius:
            raise ValueError("a capsule's `height` includes its ends, so it is at least twice the `radius`")
        return self


class Shapes(Rows):
    """Each is a shared unit mesh and the factors that stretch it, so that all boxes of one material make one draw."""

    def __init__(self, world: World) -> None:
        super().__init__(record(alive=bool, transform="i8", mesh="i8", stretch="3f4"))
        self.meshes: Numbering[Primitive] = Numbering()


class Shape(RowBacked):
    """Play changes nothing but its transform."""

    schema = ShapeConfig

    def __init__(self, entity: Entity, config: ShapeConfig) -> None:
        self.rows = rows = entity.world.resource(Shapes)
        mesh, stretch = unit_mesh(config)
        self.row = rows.add(transform=entity[Transform].row, mesh=rows.meshes.number(mesh), stretch=stretch)
        super().__init__(entity, config)
        self.config = config


def unit_mesh(config: ShapeConfig) -> tuple[Primitive, tuple[float, float, float]]:
    if config.box:
        return _box(), config.box
    if config.plane:
        return _plane(), (config.plane[0], 1.0, config.plane[1])
    if config.sphere:
        return _capsule(0.0), (config.sphere,) * 3
    if size := config.capsule:
        return _capsule(size.height / size.radius / 2 - 1), (size.radius,) * 3
    size = config.cylinder or config.cone
    assert size is not None
    return _tapered(1.0 if config.cylinder else 0.0), (size.radius, size.height, size.radius)


_CORNERS = np.array([[0, 0], [0, 1], [1, 1], [1, 0]])  # as (u, v), anticlockwise from the top left
_QUAD = np.array([[0, 1, 2], [0, 2, 3]])


def _faces(normals: ArrayLike, ups: ArrayLike, reach: float) -> Primitive:
    """Unit squares, `reach` from the origin."""
    normal, up = np.asarray(normals, float)[:, None], np.asarray(ups, float)[:, None]
    u, v = (_CORNERS - 0.5).T[..., None]
    positions = normal * reach + np.cross(up, normal) * u - up * v
    indices = _QUAD + 4 * np.arange(len(normal))[:, None, None]
    return _primitive(positions, np.broadcast_to(normal, positions.shape), np.tile(_CORNERS, (len(normal), 1)), indices)


@lru_cache
def _plane() -> Primitive:
    return _faces([(0, 1, 0)], [(0, 0, -1)], 0.0)


@lru_cache
def _box() -> Primitive:
    normals = [(1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1), (0, 1, 0), (0, -1, 0)]
    return _faces(normals, [(0, 1, 0)] * 4 + [(0, 0, -1), (0, 0, 1)], 0.5)


@lru_cache(256)
def _capsule(half_barrel: float) -> Primitive:
    """Of radius 1."""
    quarter = np.linspace(0, np.pi / 2, SEGMENTS // 4 + 1)
    angles = np.concatenate([quarter, quarter + np.pi / 2])
    normals = np.stack([np.sin(angles).round(9), np.cos(angles).round(9)], axis=-1)
    return _lathe(normals + np.repeat([(0, half_barrel), (0, -half_barrel)], len(quarter), axis=0), normals)


@lru_cache
def _tapered(top: float) -> Primitive:
    """Of height 1, from a radius of `top` down to 1."""
    side = np.array([1, 1 - top]) / np.hypot(1, 1 - top)
    outline = np.array([(0, 0.5), (top, 0.5), (top, 0.5), (1, -0.5), (1, -0.5), (0, -0.5)])
    return _lathe(outline, np.array([(0, 1), (0, 1), side, side, (0, -1), (0, -1)]))


def _lathe(outline: Floats, normals: Floats) -> Primitive:
    """Spin (radius, y) points, from the top down, around the y axis."""
    u = np.linspace(0, 1, SEGMENTS + 1)
    sin, cos = np.sin(2 * np.pi * (u % 1)), np.cos(2 * np.pi * (u % 1))

    def spun(points: Floats) -> Floats:
        radius, y = points.T[..., None]
        return np.stack([-radius * sin, y + 0 * u, -radius * cos], axis=-1).reshape(-1, 3)

    travelled = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(outline, axis=0), axis=1))])
    uvs = np.stack(np.meshgrid(u, travelled / travelled[-1]), axis=-1)
    grid = np.arange(len(outline) * len(u)).reshape(len(outline), len(u))
    quads = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=-1)
    triangles, positions = quads[..., _QUAD].reshape(-1, 3), spun(outline)
    a, b, c = positions[triangles.T]
    return _primitive(positions, spun(normals), uvs, triangles[np.cross(b - a, c - a).any(axis=1)])


def _primitive(positions: Floats, normals: Floats, uvs: Floats | Ints, indices: Ints) -> Primitive:
    return Primitive(
        positions.reshape(-1, 3).astype(np.float32),
        normals.reshape(-1, 3).astype(np.float32),
        indices.reshape(-1, 3).astype(np.uint32),
        uvs=(uvs.reshape(-1, 2).astype(np.float32),),
    )
