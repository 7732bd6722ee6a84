"""The read-only description of one frame, which every pass draws from."""

from dataclasses import dataclass
from functools import cached_property

from engine.core.arrays import Floats
from engine.ecs.world import World
from engine.render.extraction import Extraction
from engine.render.light.daylight import Daylight, daylight
from engine.render.view import View
from engine.visuals.environment import Environment
from engine.visuals.quality import Quality


@dataclass(frozen=True)
class Frame:
    world: World
    """To read, never to change: for the HUD, the inspector and a plugin's own components."""
    blend: float
    """How far from the previous tick to the latest this frame is drawn."""
    matrices: Floats
    """[rows, 3, 4]: every entity's world matrix at that moment, by `Transform.row`."""
    view: View
    size: tuple[int, int]
    """The width and height that the scene is drawn at, after the render scale."""
    quality: Quality
    environment: Environment
    extraction: Extraction

    @cached_property
    def daylight(self) -> Daylight:
        return daylight(self.environment)

    @property
    def time(self) -> float:
        """Seconds of play."""
        return max(self.extraction.time - self.seconds_early, 0.0)

    @property
    def seconds_early(self) -> float:
        """The seconds of play from this frame to the latest tick."""
        return (1 - self.blend) * self.extraction.delta_time

    @property
    def pixels_per_metre(self) -> float:
        """At one metre from the camera."""
        return self.size[1] / (2 * self.view.half_extents[1])
