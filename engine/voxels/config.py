"""The `voxels` key."""

from typing import Annotated, ClassVar, Literal, Self, TypeAlias

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from engine.assets.rig import ModelConfig
from engine.config.needs import Needs
from engine.config.schema import Config
from engine.config.values import (
    Boolean,
    FilePath,
    Fraction,
    Name,
    Number,
    OpaqueColor,
    Positive,
    Scale,
    Vector3,
    listed,
)
from engine.core.errors import DataError
from engine.terrain.config import TerrainConfig
from engine.visuals.material_config import WHITE, Brightness
from engine.visuals.shape import RoundSize

MAX_MATERIALS = 254
MAX_STEPS = 4096
SOURCES = ("vox", "box", "sphere", "cylinder", "cone", "capsule", "terrain", "model")


def _not_vanishing(sizes: tuple[float, ...]) -> tuple[float, ...]:
    if min(sizes) < 1e-6:
        raise ValueError("every size must be at least 0.000001")
    return sizes


Size: TypeAlias = Annotated[Scale, AfterValidator(_not_vanishing)]


class VoxelMaterialConfig(Config):
    """What cells are made of."""

    shorthand: ClassVar[str] = "color"

    color: OpaqueColor = WHITE
    """Of new cells, unless their step or file gives another."""
    speckle: Fraction = 0.0
    """The share by which each new cell may be darker, at random. Cells of different colours cost more triangles."""
    roughness: Annotated[Fraction, Needs("no model")] = 1.0
    """From 0, a mirror, to 1, matte."""
    metallic: Annotated[Fraction, Needs("no model")] = 0.0
    """1 for bare metal."""
    glow: Annotated[Brightness, Needs("no model")] = 0.0
    """How strongly it gives off its own `color`. Above 1 it blooms."""
    model: ModelConfig | None = None
    """A detail, such as a tuft of grass, that stands in each cell in place of a block. Such cells are not solid."""
    random_yaw: Annotated[Boolean, Needs("model")] = True
    """Turns each copy of `model` its own way."""


class VoxelStepConfig(Config):
    """One thing to add to the grid, or to take from it. It has one of `vox`, a shape, `terrain` and `model`."""

    shorthand: ClassVar[str] = "vox"

    vox: FilePath | None = None
    """A MagicaVoxel file, a voxel to a cell, standing on `at`."""
    box: Size | None = None
    """Its full size in metres. Shapes are centred on `at`."""
    sphere: Positive | None = None
    """Its radius."""
    cylinder: RoundSize | None = None
    """Upright."""
    cone: RoundSize | None = None
    """Pointing up."""
    capsule: RoundSize | None = None
    """Upright. Its height includes the round ends."""
    terrain: TerrainConfig | None = None
    """What lies under a heightmap, down to a cell below `at` or below its lowest point."""
    model: ModelConfig | None = None
    """A mesh to voxelise, in its rest pose and its own colours, with its origin at `at`."""
    solid: Boolean = True
    """For `model`: the cells inside it, or else those that its surface passes through."""
    at: Vector3 = (0.0, 0.0, 0.0)
    """Metres from the entity."""
    rotation: Vector3 = (0.0, 0.0, 0.0)
    """Degrees of [pitch, yaw, roll]."""
    scale: Size = (1.0, 1.0, 1.0)
    """One factor, or one for each axis."""
    mode: Literal["fill", "carve", "paint", "cover"] = "fill"
    """`paint` changes only cells that are solid already; `cover` fills only empty cells on top of solid ones."""
    material: Annotated[Name | None, Needs("no mode: carve")] = None
    """One of `materials`; by default the first."""
    color: Annotated[OpaqueColor | None, Needs("no mode: carve")] = None
    """In place of the material's or the file's."""
    share: Fraction = 1.0
    """The chance that each cell is affected."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if sum(getattr(self, source) is not None for source in SOURCES) != 1:
            raise ValueError(f"a step has exactly one of {', '.join(SOURCES)}")
        if self.capsule and self.capsule.height < 2 * self.capsule.radius:
            raise ValueError("a capsule's `height` includes its ends, so it is at least twice the `radius`")
        if self.terrain and not (self.terrain.heightmap or self.terrain.heights):
            raise DataError("a flat terrain has nothing under it to fill", self.where("terrain"), "use a `box`")
        if "solid" in self.model_fields_set and self.model is None:
            raise DataError("`solid` applies only to a `model`", self.where("solid"))
        return self


class VoxelsConfig(Config):
    """A sparse grid of cells, drawn as blocks or as a smooth surface, which game code can carve and fill."""

    shorthand: ClassVar[str] = "steps"

    cell: Annotated[Number, Field(ge=0.001, le=1000)] = 0.25
    """Metres along the side of a cell."""
    smooth: Boolean = False
    """Draws the surface where the density is one half, in place of blocks."""
    materials: Annotated[dict[Name, VoxelMaterialConfig], Field(max_length=MAX_MATERIALS)] = Field(default_factory=dict)
    """By name. `plain`, matte white, always exists."""
    steps: Annotated[
        tuple[VoxelStepConfig, ...],
        Field(max_length=MAX_STEPS),
        BeforeValidator(listed, json_schema_input_type=VoxelStepConfig | list[VoxelStepConfig]),
    ] = ()
    """What the grid starts with, in order."""
