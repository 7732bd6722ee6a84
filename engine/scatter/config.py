"""The `scatter` component as scenes write it."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from engine.assets.rig import ModelConfig
from engine.config.needs import Needs
from engine.config.schema import Config
from engine.config.values import Fraction, Integer, Name, NonNegative, Number, Positive
from engine.core.errors import DataError
from engine.visuals.material_config import Range
from engine.visuals.shape import ShapeConfig, Size2
from engine.visuals.textures import PictureFile

MAX_COUNT = 2_000_000


class LevelConfig(Config):
    """A simpler model for copies that are far away."""

    model: ModelConfig
    """The same size as the scatter's own."""
    beyond: Positive
    """Metres from the camera at which it takes over."""


class ScatterConfig(Config):
    """Copies of a model or shape, planted once when the scene loads. The entity's `material` applies to them."""

    model: ModelConfig | None = None
    """What to plant, with its origin on the ground."""
    shape: ShapeConfig | None = None
    """In place of `model`. It stands on its lowest point."""
    count: Annotated[Integer, Field(ge=0, le=MAX_COUNT)]
    """How many to plant."""
    area: Size2 | None = None
    """Metres along x and z, centred on the entity. By default, the whole terrain."""
    terrain: Name | None = None
    """What to plant on: by default the entity's own, or the scene's first. With none, the ground is level."""
    slope: Range | None = None
    """The least and greatest slope to plant on, in degrees."""
    height: Range | None = None
    """The lowest and highest y to plant at."""
    mask: PictureFile | None = None
    """A picture over the area, with its top row at -z: dense where it is white, and bare where it is black."""
    mask_channel: Annotated[Literal["red", "green", "blue", "alpha"], Needs("mask")] = "red"
    """The channel of `mask` that counts."""
    spacing: NonNegative = 0.0
    """The least distance between two copies, in metres."""
    scale: Range = (0.8, 1.2)
    """The smallest and largest size, as factors."""
    align: Fraction = 0.0
    """How far each leans with the ground: 0 stays upright, as a tree does, and 1 lies flush, as a stone does."""
    sink: Number = 0.0
    """Metres to push each into the ground, at a scale of 1."""
    variation: Fraction = 0.15
    """How much their colours differ."""
    sway: Annotated[NonNegative, Field(le=2)] = 0.0
    """How far a top leans in a wind of 10 m/s, as a share of its height: 0.05 for trees and 0.5 for grass."""
    distance: Positive | None = None
    """Metres from the camera at which copies have shrunk away. By default they never do."""
    levels: Annotated[tuple[LevelConfig, ...], Field(max_length=8)] = ()
    """Models for the distance, the nearest first. Each is also simplified by itself as it gets small."""
    trunk_radius: NonNegative = 0.0
    """Metres around each copy that are solid, at a scale of 1. Copies with a trunk are drawn at every quality."""
    seed: Integer = 0
    """Picks another arrangement. So do the world's seed and the entity's name."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.model is None) == (self.shape is None):
            raise ValueError("give a `model` or a `shape` to scatter, and not both")
        if self.scale[0] <= 0:
            raise DataError("a `scale` must be greater than 0", self.where("scale"))
        starts = [level.beyond for level in self.levels]
        if any(near >= far for near, far in pairwise([*starts, *([self.distance] if self.distance else [])])):
            raise DataError(
                "each level's `beyond` must be less than the next, and than `distance`", self.where("levels")
            )
        return self
