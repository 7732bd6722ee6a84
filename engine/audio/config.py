"""How sounds are written."""

from pathlib import Path
from typing import Annotated, Any, Self, TypeAlias

from pydantic import BeforeValidator, Field, model_validator

from engine.audio.files import load_sound
from engine.config.needs import Needs
from engine.config.nodes import location_of
from engine.config.schema import Config
from engine.config.values import Boolean, Fraction, Name, NonNegative, Number, Positive, expected, listed, read_path
from engine.core.errors import located

MASTER = "master"
GROUPS = (MASTER, "music", "ambience", "effects", "voice", "interface")
MAX_CHOICES = 64


def _read_sound_path(value: Any) -> Path:
    with located(location_of(value)):
        return load_sound(read_path(value)).path


def _some(value: Any) -> Any:
    if not (files := listed(value)):
        raise expected("at least one file", value)
    return files


SoundFiles: TypeAlias = Annotated[
    tuple[Annotated[Path, BeforeValidator(_read_sound_path)], ...],
    Field(max_length=MAX_CHOICES),
    BeforeValidator(_some, json_schema_input_type=str | list[str]),
]


class SoundConfig(Config):
    """A sound, and how to play it."""

    shorthand = "file"

    file: SoundFiles
    """A WAV or Ogg Vorbis file, or a list to choose from. The same one is never chosen twice running."""
    volume: Fraction = 1.0
    """A factor on its amplitude."""
    group: Name = "effects"
    """The volume group: `effects`, `ambience`, `music`, `voice`, `interface`, or one under `audio.volumes`."""
    loop: Boolean = False
    """Whether it repeats until it is stopped."""
    fade: NonNegative = 0.0
    """Seconds over which it comes in, and goes out when it is stopped."""
    pitch: Annotated[Number, Field(ge=-24, le=24)] = 0.0
    """Semitones up or down. It changes the length too."""
    vary: Annotated[Number, Field(ge=0, le=12)] = 0.0
    """Each playing is up to this many semitones higher or lower, and up to this many decibels quieter."""
    positional: Boolean = True
    """Whether its place sets its loudness and side. If false, or with no place, it sounds the same everywhere."""
    near: Annotated[Positive, Needs("no positional: false")] = 4.0
    """Metres within which it is at full volume. Further off, it halves with each doubling of the distance."""
    far: Annotated[Positive, Needs("no positional: false")] = 50.0
    """Metres at which it has faded to silence."""

    @model_validator(mode="after")
    def _has_range(self) -> Self:
        if self.far <= self.near:
            raise ValueError("`far` must be greater than `near`")
        return self


class MusicConfig(SoundConfig):
    """A piece of music."""

    positional: Annotated[Boolean, Needs()] = False
    """Music has no place."""
    near: Annotated[Positive, Needs()] = 4.0
    """Music has no place."""
    far: Annotated[Positive, Needs()] = 50.0
    """Music has no place."""
    group: Name = "music"
    """The volume group."""
    loop: Boolean = True
    """Whether it repeats until other music replaces it."""
    fade: NonNegative = 2.0
    """Seconds over which it comes in, while the music before it goes out."""


class AudioSettings(Config):
    """The scene's music and volume groups."""

    music: MusicConfig | None = None
    """What plays from the start."""
    volumes: dict[Name, Fraction] = Field(default_factory=dict)
    """Each group's first volume, by default 1. `master` scales them all, and a new name makes a new group."""
