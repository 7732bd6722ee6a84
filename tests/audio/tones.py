"""Sound files to test with."""

import wave

import numpy as np


def tone(folder, name="tone.wav", seconds=1.0, hertz=441, rate=22050):
    """A mono sine at half of full scale."""
    samples = 16384 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)
    with wave.open(str(folder / name), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())
    return str(folder / name)
