"""`quality: auto`: a preset for the machine, and a render scale that holds the frame rate."""

import math
import statistics
from dataclasses import replace

from engine.visuals.quality import Preset, Quality, RenderSettings, resolve_quality

SCALES = (0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.67, 0.75, 0.85, 1.0)
SOFTWARE_FRAME_RATE = 34
"""A little over 30, which is then a floor and not an average."""
JUDGED_FRAMES = 15
SLACK = 1.06
STRAINED_JUDGEMENTS = 3
"""A software driver that stays over budget this long at a scale of 0.35 gives up its shadows, and only then pixels."""
SHADOWS_RETURN_AT = 0.55
"""A scale whose extra pixels cost far more than shadows do, so that these do not come and go."""

_INTEGRATED = ("intel", "radeon graphics", "radeon(tm) graphics", "vega 8", "mali", "adreno", "v3d", "virgl", "svga3d")


def preset_for(driver_name: str, software: bool) -> Preset:
    if software:
        return "low"
    return "medium" if any(word in driver_name.lower() for word in _INTEGRATED) else "high"


class Governor:
    """Under vertical sync a frame never looks faster than the screen, so spare time is found by trying a larger scale.

    Each try that fails doubles the wait before the next.
    """

    def __init__(self, driver_name: str, software: bool, refresh_rate: int = 60) -> None:
        self.preset = preset_for(driver_name, software)
        self.budget = 1 / (SOFTWARE_FRAME_RATE if software else min(refresh_rate, 60))
        self._software = software
        self._step = SCALES.index(0.67 if software else 1.0)
        self.shadows, self._strained = True, 0
        self._seconds: list[float] = []
        self._patience, self._calm, self._trying = 8, 0, False
        self._resolved: tuple[RenderSettings, Quality] | None = None

    @property
    def scale(self) -> float:
        return SCALES[self._step]

    @property
    def _lowest(self) -> int:
        return SCALES.index((0.35 if self.shadows else 0.3) if self._software else 0.5)

    def quality(self, settings: RenderSettings) -> Quality:
        """Any preset but `auto` is left as it is."""
        if self._resolved is None or self._resolved[0] is not settings:
            self._resolved = settings, resolve_quality(settings, self.preset)
        quality = self._resolved[1]
        if settings.quality != "auto":
            return quality
        cascades = quality.shadow_cascades if self.shadows else 0
        return replace(quality, scale=quality.scale * self.scale, shadow_cascades=cascades)

    def record(self, seconds: float) -> None:
        """Take note of how long a frame took. The median is judged, so that one hitch changes nothing."""
        self._seconds.append(seconds)
        if len(self._seconds) >= JUDGED_FRAMES or (len(self._seconds) >= 5 and sum(self._seconds) > 1):
            self._judge(statistics.median(self._seconds) / self.budget)
            self._seconds.clear()

    def _judge(self, load: float) -> None:
        tried, self._trying = self._trying, False
        self._strained = self._strained + 1 if load > SLACK and self._software and self._step == self._lowest else 0
        self.shadows = self._strained < STRAINED_JUDGEMENTS if self.shadows else self.scale >= SHADOWS_RETURN_AT
        if load > SLACK:
            fitting = self._step - 1 if tried else sum(scale <= self.scale / math.sqrt(load) for scale in SCALES)
            self._step = max(min(fitting, self._step - 1), self._lowest)
            self._patience, self._calm = self._patience * (2 if tried else 1), 0
        elif self._step + 1 < len(SCALES):
            self._calm += 1
            surely_fits = load * (SCALES[self._step + 1] / self.scale) ** 2 < 1
            if surely_fits or self._calm >= self._patience:
                self._step, self._calm, self._trying = self._step + 1, 0, True
