"""An entry under a graph's `clips`."""

import itertools
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from engine.animation.graph.curves import NAMED_CURVES
from engine.animation.graph.values import FadeCurve
from engine.assets.rig import RigConfig
from engine.config.schema import Config
from engine.config.values import Boolean, Name, NonNegative, Vector2, Vector3, listed

Times: TypeAlias = Annotated[
    tuple[NonNegative, ...],
    Field(min_length=1, max_length=1000),
    BeforeValidator(listed, json_schema_input_type=float | list[float]),
]


def _forwards(stretch: tuple[float, float]) -> tuple[float, float]:
    if not 0 <= stretch[0] < stretch[1]:
        raise ValueError("write [start, end] in seconds, from 0 up, with the end after the start")
    return stretch


def _one_or_more(value: Any) -> Any:
    return value if isinstance(value, list | tuple) and value and isinstance(value[0], list | tuple) else [value]


def _apart(stretches: tuple[tuple[float, float], ...]) -> tuple[tuple[float, float], ...]:
    if any(later[0] < earlier[1] for earlier, later in itertools.pairwise(stretches)):
        raise ValueError("a window's stretches go in order of time, and must not overlap")
    return stretches


Stretch: TypeAlias = Annotated[Vector2, AfterValidator(_forwards)]
Stretches: TypeAlias = Annotated[
    tuple[Stretch, ...],
    Field(max_length=1000),
    BeforeValidator(_one_or_more, json_schema_input_type=list[float] | list[list[float]]),
    AfterValidator(_apart),
]


class TravelConfig(Config):
    """Root motion for a clip that was made in place."""

    shorthand = "by"

    by: Vector3
    """Metres, in the entity's space, over one pass of the clip."""
    during: Stretch | None = None
    """The seconds of the clip in which it moves, as [start, end]; by default all."""
    curve: FadeCurve = NAMED_CURVES["linear"]
    """How the distance is spread over them: any of a transition's curves."""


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
    travel: TravelConfig | None = None
    """Moves the entity by so much, as in `[0, 0, 3]`, in place of any travel of the clip's own."""
    mirror: Boolean = False
    """Whether left and right change places. The other keys describe the mirrored clip."""
    windows: dict[Name, Stretches] = Field(default_factory=dict)
    """Named stretches, such as `{hit: [0.2, 0.3]}`: each is [start, end] in seconds, or a list of those."""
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
