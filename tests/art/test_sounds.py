"""The committed sounds, by measurement."""

import io

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.io import wavfile

from tests.support import DATA
from tools.art.sound.catalog import SOUNDS, sound

RATE = 22050
LOOPS = ["fire", "wind", "water", "wisp", "music_dusk", "music_dance"]


def read(name):
    rate, samples = wavfile.read(DATA / f"sounds/{name}.wav")
    assert (rate, samples.dtype, samples.ndim) == (RATE, np.int16, 1)
    return samples / 32768


@pytest.mark.parametrize("name", SOUNDS)
def test_a_sound_is_what_its_generator_makes(name):
    assert_allclose(wavfile.read(io.BytesIO(sound(name)))[1] / 32768, read(name), atol=1e-4)


@pytest.mark.parametrize("name", SOUNDS)
def test_a_sound_is_audible_and_never_clips(name):
    samples = read(name)
    assert 0.15 < np.abs(samples).max() < 0.81
    assert -30 < 20 * np.log10(samples.std()) < -15
    assert abs(samples.mean()) < 0.002


@pytest.mark.parametrize("name", [name for name in SOUNDS if name not in LOOPS])
def test_an_effect_starts_and_ends_in_silence(name):
    assert np.abs(read(name)[[0, 1, -2, -1]]).max() < 0.003


@pytest.mark.parametrize("name", LOOPS)
def test_a_loop_has_no_click_and_no_gap_at_its_seam(name):
    samples = read(name)
    seam = np.concatenate([samples[-500:], samples[:500]])
    assert np.abs(np.diff(seam[497:503], 3)).max() < 4 * np.diff(seam, 3).std()
    assert seam.std() > 0.2 * samples.std()


def test_the_air_opens_on_a_and_d_at_concert_pitch():
    for start, hertz in (0, 440), (4 / 3, 587.33):
        note = read("music_dusk")[round((start + 0.05) * RATE) :][: RATE // 4]
        assert np.abs(np.fft.rfft(note * np.hanning(len(note)), RATE)).argmax() == pytest.approx(hertz, abs=2)


def test_the_jig_beats_twice_a_second_from_its_start():
    samples = read("music_dance")
    bass = np.fft.irfft(np.fft.rfft(samples) * (np.fft.rfftfreq(len(samples), 1 / RATE) < 160))
    through_a_beat = (bass**2).reshape(32, 15, -1).mean(axis=(0, 2))
    assert through_a_beat.argmax() <= 1
    assert through_a_beat.max() > 4 * np.median(through_a_beat)
