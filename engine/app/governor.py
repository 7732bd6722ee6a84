"""`quality: auto`: a preset for the machine, and a render scale that holds the frame rate."""

import math
import re
import statistics
from dataclasses import replace
from typing import NamedTuple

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
WORTHWHILE = 1.04
"""A larger scale whose frames take no more than this times as long is as good as free."""
HELD_JUDGEMENTS = 120
"""How long the scale is left alone after lowering it has run out of gains. Each time in a row doubles it."""
MUCH_SLOWER = 1.3
"""Frames that grow this much longer meanwhile have a new cause, which fewer pixels may cure."""

_INTEGRATED = re.compile(
    r"intel(?!.* arc (?:pro )?[ab]\d)"  # Arc A770 and B580 are cards
    r"|radeon (?:graphics|\d{3}m\b|\d{4}s\b|r\d graphics|(?:rx )?vega (?:\d|1[01])\b)"
    r"|\b(?:raven2?|picasso|renoir|cezanne|vangogh|yellow_carp|rembrandt|raphael_mendocino|phoenix2?)\b"  # Mesa's names
    r"|mali|adreno|v3d|virgl|svga3d"
)


def preset_for(driver_name: str, software: bool) -> Preset:
    if software:
        return "low"
    return "medium" if _INTEGRATED.search(re.sub(r" ?\((?:tm|r)\)", "", driver_name.lower())) else "high"


class _Trial(NamedTuple):
    load: float
    step: int
    shadows: bool


class Governor:
    """Under vertical sync a frame never looks faster than the screen, so spare time is found by trying a larger scale.

    Each try that fails doubles the wait before the next.

    Nor does a frame's time say what it waited for. So the scale falls until frames fit or it can fall no further, and
    then takes back the steps that gained nothing, as happens when the CPU or a capped frame rate is the limit.
    """

    def __init__(self, driver_name: str, software: bool, refresh_rate: int = 60) -> None:
        self.preset = preset_for(driver_name, software)
        self.budget = 1 / (SOFTWARE_FRAME_RATE if software else min(refresh_rate, 60))
        self._software = software
        self._step = SCALES.index(0.67 if software else 1.0)
        self.shadows, self._strained = True, 0
        self._seconds: list[float] = []
        self._patience, self._calm, self._trying = 8, 0, False
        self._descent: list[_Trial] = []
        self._best_load, self._held_for, self._next_hold = 1.0, 0, HELD_JUDGEMENTS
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
        """`load` is a frame's time as a share of the budget."""
        tried, self._trying = self._trying, False
        if load <= SLACK:
            self._descent, self._held_for, self._next_hold = [], 0, HELD_JUDGEMENTS
        elif self._held_for and (tried or load < self._best_load * MUCH_SLOWER):
            self._held_for -= 1
            if load <= self._best_load * WORTHWHILE:
                self._rise(load)
            elif tried:
                self._fall(load, tried)
            return
        else:
            self._held_for = 0
            self._descent.append(_Trial(load, self._step, self.shadows))
            if self._step == self._lowest and not (self._software and self.shadows):
                self._undo_fruitless_steps(load)
                return
        self._strained = self._strained + 1 if load > SLACK and self._software and self._step == self._lowest else 0
        self.shadows = self._strained < STRAINED_JUDGEMENTS if self.shadows else self.scale >= SHADOWS_RETURN_AT
        if load > SLACK:
            self._fall(load, tried)
        else:
            self._rise(load)

    def _fall(self, load: float, tried: bool) -> None:
        fitting = self._step - 1 if tried else sum(scale <= self.scale / math.sqrt(load) for scale in SCALES)
        self._step = max(min(fitting, self._step - 1), self._lowest)
        self._patience, self._calm = self._patience * (2 if tried else 1), 0

    def _rise(self, load: float) -> None:
        if self._step + 1 < len(SCALES):
            self._calm += 1
            surely_fits = load * (SCALES[self._step + 1] / self.scale) ** 2 < 1
            if surely_fits or self._calm >= self._patience:
                self._step, self._calm, self._trying = self._step + 1, 0, True

    def _undo_fruitless_steps(self, best_load: float) -> None:
        _, self._step, self.shadows = next(trial for trial in self._descent if trial.load <= best_load * WORTHWHILE)
        self._descent, self._strained, self._best_load = [], 0, best_load
        self._held_for, self._next_hold = self._next_hold, 2 * self._next_hold
