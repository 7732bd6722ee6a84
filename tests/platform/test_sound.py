"""What is really played, as SDL's `disk` driver writes it."""

import time
from pathlib import Path

import numpy as np
import pytest

from engine.audio.sounds import Sounds
from engine.platform.sdl import pygame
from engine.platform.sound import CHANNELS, RATE, Speaker
from tests.audio.tones import tone
from tests.ui.screens import load


@pytest.fixture
def stage(tmp_path, monkeypatch):
    pygame.mixer.quit()
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "out.raw"))
    sim, speaker = load({"camera": {"camera": {}}}), Speaker()
    yield sim, sim.world.resource(Sounds), speaker
    speaker.close()


def recording(speaker, folder):
    """[samples, 2] of what was not silence, once every channel has finished."""
    for _ in range(3000):
        if not pygame.mixer.get_busy():
            break
        time.sleep(0.01)
    speaker.close()
    samples = np.fromfile(folder / "out.raw", np.int16).reshape(-1, 2) / 32768
    loud = np.flatnonzero(samples.any(axis=1))
    return samples[loud[0] : loud[-1]]


def test_a_sound_comes_out_at_its_pitch_loudness_and_side(stage, tmp_path):
    _, sounds, speaker = stage
    sounds.play(tone(tmp_path, seconds=0.6), (2, 0, 0), pitch=12, volume=0.5, near=4)
    speaker.update(sounds)
    samples = recording(speaker, tmp_path)
    assert len(samples) / RATE == pytest.approx(0.3, abs=0.01)
    assert np.argmax(np.abs(np.fft.rfft(samples[:, 1], RATE))) == pytest.approx(882, abs=2)
    amplitudes = samples[len(samples) // 2 :].std(axis=0) * np.sqrt(2)
    assert amplitudes == pytest.approx([0.25 * np.cos(0.425 * np.pi / 2), 0.25], abs=0.01)


def test_a_click_that_is_over_between_two_frames_is_heard_once(stage, tmp_path):
    sim, sounds, speaker = stage
    sounds.play(tone(tmp_path, seconds=0.03))
    for _ in range(3):
        sim.step(5)
        speaker.update(sounds)
        time.sleep(0.05)
    assert len(recording(speaker, tmp_path)) / RATE == pytest.approx(0.03, abs=0.003)


def test_the_loudest_get_the_channels_and_a_new_world_takes_over(stage, tmp_path):
    _, sounds, speaker = stage
    file = tone(tmp_path)
    voices = [sounds.play(file, (metres, 0, 0), loop=True) for metres in range(60, 4, -1)]
    speaker.update(sounds)
    assert set(speaker.playing) == set(voices[-CHANNELS:])
    sounds.set_volume("music", 0.2)
    speaker.update(later := load({}).world.resource(Sounds))
    assert not speaker.playing and later.volume("music") == 0.2


def test_no_device_is_one_notice(stage, tmp_path, monkeypatch, caplog):
    _, sounds, speaker = stage
    monkeypatch.setenv("SDL_AUDIODRIVER", "none_such")
    speaker.update(sounds)
    assert not caplog.records  # a silent scene never asks for one
    sounds.play(tone(tmp_path))
    for _ in range(2):
        speaker.update(sounds)
    assert ["no audio device" in record.message for record in caplog.records] == [True]


def test_a_file_that_goes_after_loading_is_skipped(stage, tmp_path):
    _, sounds, speaker = stage
    sounds.play(file := tone(tmp_path), loop=True)
    Path(file).unlink()
    speaker.update(sounds)
    assert speaker.available and not speaker.playing
