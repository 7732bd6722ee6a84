"""Smooth noise that tiles, for clouds and for the ragged edges of terrain layers."""

import numpy as np

from engine.core.arrays import Floats


def tiling_noise(side: int, longest: float, falloff: float) -> Floats:
    """[side, side], with a mean of 0 and a deviation of 1.

    Waves of up to `longest` texels, whose strength falls with their frequency to the power of `falloff`.
    """
    frequency = np.hypot(np.fft.fftfreq(side)[:, None], np.fft.rfftfreq(side)) * longest
    spectrum = np.fft.rfft2(np.random.default_rng(1).standard_normal((side, side)))
    noise = np.fft.irfft2(spectrum * np.minimum(frequency, 1) * np.maximum(frequency, 1) ** -falloff)
    return np.asarray(noise / noise.std(), np.float32)
