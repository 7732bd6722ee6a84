"""Checks sound files and finds their length from their headers, with no decoder."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from engine.assets.cache import cached_by_file
from engine.core.errors import DataError
from engine.core.files import MEGABYTE, read_bytes

MAX_SOUND_BYTES = 256 * MEGABYTE
MAX_SECONDS = 20 * 60
"""A sound is decoded whole, at about 10 MB a minute."""
MAX_RATE = 768_000
MAX_CHANNELS = 8

_WAV_ENCODINGS = {1: "PCM", 2: "ADPCM", 3: "float", 6: "A-law", 7: "mu-law", 0x11: "IMA ADPCM", 0xFFFE: "extensible"}
_MAX_CHUNKS = 1000
_HINT = "save it as WAV or Ogg Vorbis"


@dataclass(frozen=True, eq=False)
class SoundFile:
    path: Path
    seconds: float


@cached_by_file
def load_sound(path: Path) -> SoundFile:
    """The same file gives the same object until it changes."""
    data = read_bytes(path, MAX_SOUND_BYTES)
    if data[:4] == b"RIFF" and data[8:12] == b"WAVE":
        measure = _measure_wav
    elif data[:4] == b"OggS":
        measure = _measure_ogg
    else:
        raise DataError(f"{path.name} is not a sound in a format that can be played", hint=_HINT)
    try:
        channels, rate, seconds = measure(data, path.name)
    except (struct.error, LookupError, ZeroDivisionError):
        channels, rate, seconds = 0, 0, 0.0
    if not (1 <= channels <= MAX_CHANNELS and 1 <= rate <= MAX_RATE and seconds > 0):
        raise DataError(f"{path.name} is empty, damaged or cut off", hint=_HINT)
    if seconds > MAX_SECONDS:
        raise DataError(f"{path.name} lasts {seconds / 60:.0f} minutes; the limit is {MAX_SECONDS // 60}")
    return SoundFile(path, seconds)


def _measure_wav(data: bytes, name: str) -> tuple[int, int, float]:
    chunks = dict(_chunks(memoryview(data)))
    encoding, channels, rate, bytes_per_second = struct.unpack_from("<HHII", chunks[b"fmt "])
    if encoding not in _WAV_ENCODINGS:
        raise DataError(f"{name} is a WAV in an encoding that cannot be played", hint="save it as 16-bit PCM")
    return channels, rate, len(chunks[b"data"]) / bytes_per_second


def _chunks(data: memoryview) -> Iterator[tuple[bytes, memoryview]]:
    at = 12
    for _ in range(_MAX_CHUNKS):
        if at + 8 > len(data):
            return
        name, size = struct.unpack_from("<4sI", data, at)
        yield name, data[at + 8 : at + 8 + size]
        at += 8 + size + size % 2


def _measure_ogg(data: bytes, name: str) -> tuple[int, int, float]:
    """The first packet describes the stream, and the last page counts its samples."""
    packet = 27 + data[26]
    if not data.startswith(b"\x01vorbis", packet):
        raise DataError(f"{name} is an Ogg file that holds no Vorbis sound", hint=_HINT)
    channels, rate = struct.unpack_from("<BI", data, packet + 11)
    (samples,) = struct.unpack_from("<q", data, data.rfind(b"OggS\0") + 6)
    return channels, rate, samples / rate
