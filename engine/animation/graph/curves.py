"""Fade curves. Every kind becomes a polyline from (0, 0) to (1, 1), so the evaluator knows only one."""

from typing import TypeAlias

import numpy as np

from engine.core.arrays import Floats

Curve: TypeAlias = tuple[tuple[float, float], ...]

_T = np.linspace(0, 1, 257)  # keeps the named curves within 2e-5 of their formulas


def _polyline(times: Floats, weights: Floats) -> Curve:
    return tuple(zip(times.tolist(), weights.clip(0, 1).tolist(), strict=True))


def bezier_curve(x1: float, y1: float, x2: float, y2: float) -> Curve:
    """The cubic with these two inner control points, as in CSS."""
    first, second, last = 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3
    return _polyline(first * x1 + second * x2 + last, first * y1 + second * y2 + last)


NAMED_CURVES: dict[str, Curve] = {
    "linear": ((0.0, 0.0), (1.0, 1.0)),
    "smoothstep": _polyline(_T, _T**2 * (3 - 2 * _T)),
    "ease_in": _polyline(_T, _T**2),
    "ease_out": _polyline(_T, 1 - (1 - _T) ** 2),
    "ease_in_out": _polyline(_T, np.where(_T < 0.5, 2 * _T**2, 1 - 2 * (1 - _T) ** 2)),
}
