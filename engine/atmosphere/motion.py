"""One tick of the wind in fog, and of the waves on water."""

import math

from engine.core.arrays import Floats, Records
from engine.core.kernel import kernel


@kernel
def drift(volumes: Records, seconds: float, least_size: float, period: float) -> None:
    for row in range(len(volumes)):
        fog = volumes[row]
        for axis in range(3):
            step = fog.drift[axis] * seconds / max(fog.noise_size, least_size)
            fog.drifted[axis] = (fog.drifted[axis] + step) % period


@kernel
def roll(
    waters: Records, seconds: float, frequencies: Floats, stir_rate: float, least_size: float, period: float
) -> None:
    """`frequencies` are those of the trains at a length and a speed of 1."""
    for row in range(len(waters)):
        water = waters[row]
        pace = water.wave_speed * seconds
        for train in range(len(frequencies)):
            step = frequencies[train] * pace / math.sqrt(max(water.wave_length, least_size))
            water.phases[train] = (water.phases[train] + step) % 1.0
        water.stirred = (water.stirred + stir_rate * pace) % period
