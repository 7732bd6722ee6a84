"""Large text files of numbers. They are scanned as bytes: a name in an old code page must not spoil the rest."""

import codecs
import json
import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from engine.assets import limits
from engine.core.errors import Location
from engine.core.files import decode_text

_WINDOWS_NAN = re.compile(rb"1\.#[A-Z]+\d*|nan\(\w*\)")


def as_utf8(data: bytes, path: Path) -> bytes:
    """With no byte order mark, and with every line end a line feed."""
    limits.check_limit("bytes of text", len(data), limits.MAX_TEXT_BYTES, path)
    if not json.detect_encoding(data).startswith("utf-8"):
        data = decode_text(data, path).encode()
    return data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n").rstrip(b"\0\x1a")


def as_text(value: object) -> str:
    """UTF-8 or, failing that, the code page of a western Windows. What is not bytes is empty."""
    if not isinstance(value, bytes):
        return ""
    try:
        return value.decode()
    except UnicodeDecodeError:
        return value.decode("cp1252", "replace")


def numbers_in(text: bytes, dtype: DTypeLike) -> NDArray[Any]:
    """Those between white space. Raises `ValueError` for anything else."""
    if not (text := text.strip()):
        return np.zeros(0, dtype)
    if b"#" in text or b"(" in text:
        text = _WINDOWS_NAN.sub(b"nan", text)
    with np.errstate(all="ignore"):
        return np.fromstring(text, np.int64 if np.dtype(dtype).kind in "iu" else np.float64, sep=" ").astype(dtype)


def place_in(text: bytes, at: int, path: Path) -> Location:
    start = text.rfind(b"\n", 0, at) + 1
    line = text[start : at + 200].partition(b"\n")[0]
    return Location(path, text.count(b"\n", 0, at) + 1, len(as_text(text[start:at])) + 1, as_text(line))
