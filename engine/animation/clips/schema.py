"""An entry under a graph's `clips`."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import BeforeValidator, Field, model_validator

from engine.assets.rig import RigConfig
from engine.config.schema import Config
from engine.config.values import Boolean, Name, NonNegative, Vector2, listed

Times: TypeAlias = Annotated[
    tuple[NonNegative, ...],
    Field(min_length=1, max_length=1000),
    BeforeValidator(listed, json_schema_input_type=float | list[float]),
]


class ClipConfig(Config):
    """A clip under a name of the graph's own: from any file, cut, and annotated."""

    shorthand = "clip"

    file: RigConfig | None = None
    """The file that holds it, in the same form as `model`; by default the entity's. Other skeletons are retargeted."""
    clip: Name | None = None
    """Its name or index in that file; by default the file's only clip, or the one named like this entry."""
    range: Vector2 | None = None
    """The seconds to keep, as [start, end]."""
    cycle: Literal["auto", "none"] = "none"
    """`auto` cuts one seamless stride from raw capture, and plays it in place."""
    root_motion: Boolean = False
    """Whether the clip's travel and turning move the entity, in place of the skeleton."""
    events: dict[Name, Times] = Field(default_factory=dict)
    """Events to emit, each with its time or times in seconds from the start of what is kept."""
    markers: dict[Name, Times] | None = None
    """Moments that blends keep together, such as `{left: 0, right: 0.5}`. By default, the detected footfalls."""
    joints: dict[Name, Name] | None = None
    """To retarget a creature that is no humanoid: the model's joints, each with the file's joint that drives it."""

    @model_validator(mode="after")
    def _ordered_range(self) -> Self:
        if self.range and not 0 <= self.range[0] < self.range[1]:
            raise ValueError("`range` is [start, end] in seconds, from 0 up, with the end after the start")
        return self
