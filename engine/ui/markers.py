"""What is drawn over places in the world: markers, and lines."""

import numpy as np
from numpy.typing import ArrayLike

from engine.assets.images import load_image
from engine.config.values import Boolean, Color, NonNegative, Positive, Vector3
from engine.core.arrays import Floats
from engine.ecs.fields import setting
from engine.ecs.transform import Transform
from engine.ecs.world import Entity
from engine.ui.attributes import caption, rgba
from engine.ui.element import Element, ElementConfig
from engine.ui.theme import Theme
from engine.ui.values import PicturePath, Words

FADE_SHARE = 0.25
"""A marker fades over this share of `near` and of `far`."""


class MarkerConfig(ElementConfig):
    """A sign over the entity, seen through everything: a name, or an objective."""

    shorthand = "text"

    text: Words = ""
    """Its caption."""
    offset: Vector3 = (0.0, 2.0, 0.0)
    """Metres from the entity, along the world's axes."""
    objective: Boolean = False
    """Whether it has an icon and the distance to go, and waits at the screen's edge while out of sight."""
    image: PicturePath | None = None
    """An icon, in place of an objective's diamond."""
    color: Color | None = None
    """In place of the theme's colour."""
    near: NonNegative = 0.0
    """Metres from the player, or else the camera, within which it has faded away."""
    far: Positive | None = None
    """Metres beyond which it has faded away. By default it is seen from anywhere."""


class Marker(Element):
    """A sign over its entity."""

    schema, rank = MarkerConfig, 0
    text: str = setting(tidy=caption)
    color: tuple[float, ...] = setting(tidy=rgba)

    def __init__(self, entity: Entity, config: MarkerConfig) -> None:
        super().__init__(entity, config)
        self.config, self.transform = config, entity[Transform]
        theme = self.world.setting(Theme)
        plain = theme.accent if config.objective else theme.text
        self.color = config.color or ((1, 1, 1) if config.image else plain)
        self.picture = load_image(config.image) if config.image else None

    def strength_at(self, distance: float) -> float:
        """From 0 to 1, by `near` and `far`."""
        near, far = self.config.near, self.config.far
        leaving = (distance - near) / (near * FADE_SHARE) if near else 1.0
        nearing = (far - distance) / (far * FADE_SHARE) if far else 1.0
        return max(min(leaving, nearing, 1.0), 0.0)


class Strokes(Element):
    """Lines between points of the world, seen through everything. For code only: `entity.add(Strokes(entity))`."""

    schema, rank = ElementConfig, 0

    def __init__(self, entity: Entity, color: tuple[float, ...] | None = None, width: float = 2.5) -> None:
        super().__init__(entity, ElementConfig.parse({"fade": 0}))
        self.color, self.width = color, width
        self.segments: Floats = np.zeros((0, 2, 3))
        self.previous: Floats = self.segments

    def set(self, segments: ArrayLike) -> None:
        """[count, 2, 3], on every tick. They are drawn between this tick's and the last, as entities are."""
        latest = np.array(segments, float).reshape(-1, 2, 3)
        self.previous = self.segments if self.segments.shape == latest.shape else latest
        self.segments = latest
