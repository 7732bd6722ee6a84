"""What sets one person apart from another."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from engine.core.arrays import Floats
from tools.art import palette

_HEIGHT = 1.7
_LEG_SPAN = (0.28, 0.76)
"""The heights between which legs stretch: above the boots, below the fingertips."""


@dataclass(frozen=True)
class Colors:
    skin: Floats = field(default_factory=palette.FAIR.copy)
    hair: Floats = field(default_factory=palette.CHESTNUT.copy)
    eyes: Floats = field(default_factory=palette.HAZEL.copy)
    hat: Floats = field(default_factory=palette.TEAL.copy)
    scarf: Floats = field(default_factory=palette.ROWAN.copy)
    coat: Floats = field(default_factory=palette.GORSE.copy)
    trousers: Floats = field(default_factory=palette.INDIGO.copy)
    boots: Floats = field(default_factory=palette.LEATHER.copy)
    wool: Floats = field(default_factory=palette.FLEECE.copy)
    """Socks, cuffs and stripes."""


@dataclass(frozen=True)
class Build:
    """The defaults are the hero. Parts are modelled at the hero's size, and `fit` gives them this build's."""

    height: float = _HEIGHT
    legs: float = 1.0
    """Length of the legs against the rest."""
    girth: float = 1.0
    """Thickness of the trunk."""
    hem: float = 0.72
    """Height of the coat's hem on the hero's frame: 0.78 is a jacket, 0.5 a smock."""
    hair: Literal["tousled", "bun", "bald"] = "tousled"
    hat: Literal["bobble", "brimmed"] | None = "bobble"
    beard: bool = False
    old: bool = False
    """Heavy lids, bushy brows, and lines in place of freckles."""
    scarf: bool = True
    pack: bool = True
    colors: Colors = Colors()
    crowd: bool = False
    """About a ninth of the triangles, and a face that does not move."""

    def sides(self, full: int) -> int:
        """How many sides to give a ring that has `full` in close-up."""
        return max(full // 2, 4) if self.crowd else full

    def fit(self, points: Floats) -> Floats:
        low, high = _LEG_SPAN
        extra = (self.legs - 1) * 0.85
        stretched = points + np.multiply.outer(np.interp(points[..., 1], (low, high), (0, extra)), (0, 1, 0))
        return np.asarray(stretched * self.height / (_HEIGHT + extra))
