"""The `face` component's YAML."""

from typing import Annotated

from pydantic import Field

from engine.config.schema import Config
from engine.config.values import Fraction, Name, Names, NonNegative, Number


class FaceConfig(Config):
    """Action units over the model's morphs. ARKit's names and VRM's presets need nothing written."""

    units: dict[Name, dict[Name, Number]] = Field(default_factory=dict)
    """Action units or their halves (`AU12`, `AU12L`, `AU12R`), each with the morph weights that it gives at 1."""
    expressions: dict[Name, dict[Name, Fraction]] = Field(default_factory=dict)
    """Sets of action units or morphs, beside neutral, smile, frown, surprise, anger, fear and disgust."""
    expression: Name = "neutral"
    """The expression that it starts with."""
    visemes: dict[Name, dict[Name, Fraction]] = Field(default_factory=dict)
    """Mouth shapes as sets of action units or morphs, beside or in place of the built-in fifteen."""
    correctives: dict[Name, Annotated[Names, Field(min_length=2, max_length=4)]] = Field(default_factory=dict)
    """Morphs that mend a combination, each with its action units. Its weight is the product of their levels."""
    blink: NonNegative = 0.0
    """Mean seconds between blinks; 0 for none."""
