"""The takes of a `match` node, and the weights of its features."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from engine.animation.clips.schema import Stretch
from engine.assets.rig import RigConfig
from engine.config.schema import Config
from engine.config.values import Boolean, FilePath, Names, NonNegative

Weight = Annotated[NonNegative, Field(le=1000)]


class TakesConfig(RigConfig):
    """Takes of any humanoid, to match against."""

    shorthand = "file"

    file: FilePath
    """A file, or a folder: every model and capture in it and below it."""
    clips: Names = ()
    """The clips to use, by name or index; by default all."""
    range: Stretch | None = None
    """The seconds of each to keep, as [start, end]; by default all but a T pose at either end."""
    mirror: Boolean = True
    """Whether each also plays with left and right exchanged."""
    tags: Names = ()
    """Names by which the node's `tags` choose these takes."""


class FeatureWeights(Config):
    """How much each group of features counts in a search. Each is first divided by its spread over the takes."""

    feet: Weight = 0.75
    """Where the feet are."""
    foot_velocity: Weight = 1.0
    """How they move."""
    hip_velocity: Weight = 1.0
    """How the hips move."""
    path: Weight = 1.0
    """Where it will be. More of this and of `facing` follows the steering more closely, with more jumps."""
    facing: Weight = 1.5
    """Which way it will face."""

    @model_validator(mode="after")
    def _something_counts(self) -> Self:
        if not any(vars(self).values()):
            raise ValueError("at least one feature needs a weight")
        return self
