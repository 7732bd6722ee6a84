import itertools
from pathlib import Path

import numpy as np
import pytest

from engine import DataError, Simulation, Transform
from engine.audio.files import load_sound
from engine.audio.sounds import MAX_ONE_SHOTS, Sounds
from engine.audio.source import SoundSource
from engine.platform.sdl import pygame
from tests.audio.tones import tone
from tests.support import DATA, refusal
from tests.ui.screens import load

OGG = Path(pygame.__file__).parent / "examples" / "data" / "house_lo.ogg"


def listening(entities=None, **sections):
    sim = load({"camera": {"camera": {}}} | (entities or {}), **sections)
    return sim, sim.world.resource(Sounds)


def test_a_one_shot_lasts_its_length_at_its_pitch_even_in_a_pause(tmp_path):
    sim, sounds = listening()
    plain, high = sounds.play(tone(tmp_path)), sounds.play(tmp_path / "tone.wav", pitch=12)
    sim.world.paused = True
    for ticks, left in ((29, [plain, high]), (1, [plain]), (30, [])):
        sim.step(ticks)
        assert sounds.voices == left


def test_gain_and_pan_follow_the_camera_and_the_source(tmp_path):
    loop = {"file": tone(tmp_path), "loop": True, "near": 2, "far": 20}
    sim, sounds = listening({"brook": {"sound": loop}})

    def heard(place):
        sim["brook"][Transform].position = place
        return [value for heard in sounds.mix() for value in (heard.gain, heard.pan)]

    assert heard((0, 0, 0)) == [1, 0]
    assert heard((0, 0, -2)) == [1, 0]
    assert heard((4, 0, 0)) == pytest.approx([(0.5 - 0.1) / 0.9, 0.85])
    assert heard((-1, 0, 0)) == pytest.approx([1, -0.425])
    assert heard((0, 25, 0)) == pytest.approx([0, 0])
    sim["camera"][Transform].rotation = 0, 180, 0
    assert heard((4, 0, 0))[1] == pytest.approx(-0.85)


def test_volume_group_and_master_multiply_and_stay_out_of_the_hash(tmp_path):
    sim, sounds = listening(audio={"volumes": {"master": 0.5, "birds": 0.4}})
    sounds.play(tone(tmp_path), (99, 0, 0), volume=0.5, group="birds", positional=False)
    before = sim.state_hash()
    assert sounds.mix()[0].gain == pytest.approx(0.1)
    sounds.set_volume("birds", 2)
    assert sounds.mix()[0].gain == 0.25 and sim.state_hash() == before
    with pytest.raises(DataError, match="did you mean `music`"):
        sounds.set_volume("musik", 1)


def test_music_cross_fades_at_constant_power_and_an_interrupted_fade_does_not_jump(tmp_path):
    day, night = tone(tmp_path, "day.wav"), tone(tmp_path, "night.wav")
    sim, sounds = listening(audio={"music": day})
    sim.step(200)
    assert sounds.play_music(day) is sounds.voices[0]
    sounds.play_music(night, fade=1)
    for _ in range(45):
        sim.step()
        assert sum(heard.gain**2 for heard in sounds.mix()) == pytest.approx(1)
    before = [heard.gain for heard in sounds.mix()]
    sounds.voices[0].stop(0.1)
    sounds.play_music(None, fade=0.5)
    assert [heard.gain for heard in sounds.mix()] == pytest.approx(before)
    sim.step(30)
    assert not sounds.voices


def test_an_entitys_events_play_its_sounds_with_seeded_variety(tmp_path):
    steps = {"file": [tone(tmp_path, f"{n}.wav") for n in range(3)], "on": "footstep", "vary": 2}

    def walk(seed):
        sim = Simulation.from_yaml("entities:", seed, {"entities": {"hero": {"sound": steps}, "fox": {}}})
        for walker in ["hero", "fox"] * 40:
            sim.events.emit("footstep", sim[walker])
        sim.step()
        return [(voice.path.name, voice.pitch, voice.volume) for voice in sim.world.resource(Sounds).voices]

    files, pitches, volumes = zip(*walk(1), strict=True)
    assert walk(1) == walk(1) != walk(2)
    assert len(files) == 40 and len(set(files)) == 3 and all(a != b for a, b in itertools.pairwise(files))
    assert (min(pitches), max(pitches)) == (-2, 2) and 10 ** (-2 / 20) <= min(volumes) < max(volumes) <= 1


def test_loops_stop_with_their_entity_and_one_shots_ring_out(tmp_path):
    file = tone(tmp_path)
    sim, sounds = listening({"fire": {"sound": [{"file": file, "loop": True}, file]}})
    sounds.play(file, sim["fire"], loop=True)
    sim["fire"][SoundSource].volume = 0.5
    assert [heard.gain for heard in sounds.mix()] == [0.5, 1, 1]
    sim.world.delete(sim["fire"])
    sim.step(2)
    assert [heard.voice.config.loop for heard in sounds.mix()] == [False]


def test_a_flood_of_one_shots_is_bounded_and_spares_loops(tmp_path):
    _, sounds = listening()
    loop, shot = sounds.play(tone(tmp_path), loop=True), sounds.play(tmp_path / "tone.wav")
    for _ in range(MAX_ONE_SHOTS + 5):
        sounds.play(shot.config)
    assert len(sounds.voices) == MAX_ONE_SHOTS and loop.playing and not shot.playing


@pytest.mark.skipif(not OGG.exists(), reason="pygame's examples are not installed")
def test_an_oggs_length_is_what_a_decoder_finds(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    pygame.mixer.init()
    decoded = pygame.mixer.Sound(OGG).get_length()
    pygame.mixer.quit()
    assert load_sound(OGG).seconds == pytest.approx(decoded, abs=0.01)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("text.wav", "not a sound"),
        ("cut.wav", "cut off"),
        ("cut.ogg", "cut off"),
        ("none.wav", "no such file"),
        ("{file: []}", "at least one"),
        ("{file: tone.wav, group: musak}", "unknown volume group"),
        ("[tone.wav, {file: tone.wav, near: 60}]", "greater than `near`"),
    ],
)
def test_a_bad_sound_is_refused_at_its_line(tmp_path, written, message):
    (tmp_path / "text.wav").write_text("hello")
    (tmp_path / "cut.ogg").write_text("OggS")
    (tmp_path / "cut.wav").write_bytes(Path(tone(tmp_path)).read_bytes()[:30])
    problem = refusal(f"entities:\n  e:\n    sound: {written}", folder=tmp_path)
    assert message in problem.message and problem.location.line == 3


def test_a_damaged_header_gives_a_length_or_a_data_error(tmp_path):
    whole, random, refused = Path(tone(tmp_path, seconds=0.01)).read_bytes(), np.random.default_rng(0), 0
    for number in range(300):
        data = bytearray(whole)
        for place in random.integers(12, 44, 3):
            data[place] = random.choice([0, 1, 255])
        (path := tmp_path / f"{number}.wav").write_bytes(data)
        try:
            assert 0 < load_sound(path).seconds <= 1200
        except DataError:
            refused += 1
    assert 0 < refused < 300


def test_the_example_has_footsteps_over_its_loops():
    sim = Simulation.load(DATA / "examples" / "sound.scene.yaml")
    sounds = sim.world.resource(Sounds)
    sim.input.hold(move=(0, 1))
    sim.step(120)
    assert sounds.music.playing and sounds.played >= 2 + sim.events.counts["footstep"] > 4
