"""Reading users' files: a size limit, the usual text encodings, and errors that name the cause."""

import json
import stat
from collections.abc import Iterator
from pathlib import Path

from engine.core.drafts import draft_of
from engine.core.errors import DataError, Location, suggest

MEGABYTE = 1 << 20


def missing_file(path: Path, location: Location | None = None) -> DataError:
    """The error for a file that is not there, suggesting its nearest neighbour."""

    def neighbours() -> Iterator[str]:
        yield from sorted(entry.name for entry in path.parent.iterdir())

    try:
        hint = suggest(path.name, neighbours())
    except (OSError, ValueError):
        hint = f"there is no folder {path.parent}"
    return DataError(f"no such file: {path}" if location else "no such file", location or path, hint)


def read_bytes(path: Path, limit: int) -> bytes:
    """The whole of an ordinary file of at most `limit` bytes."""
    if (draft := draft_of(path)) is not None:
        return draft
    try:
        status = path.stat()
        if status.st_size <= limit and stat.S_ISREG(status.st_mode):
            return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise missing_file(path) from None
    except OSError as error:
        raise DataError(f"cannot be read: {error.strerror}", path) from None
    if not stat.S_ISREG(status.st_mode):
        raise DataError("this is a folder or a device, not a file", path)
    raise DataError(f"the file is {status.st_size / MEGABYTE:.1f} MB; the limit is {limit // MEGABYTE} MB", path)


def decode_text(data: bytes, path: Path) -> str:
    """UTF-8, -16 or -32, with or without a byte order mark; every line end becomes a line feed."""
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        lines = error.object[: error.start].decode(error.encoding, "replace").split("\n")
        place = Location(path, len(lines), len(lines[-1]) + 1, lines[-1])
        raise DataError(f"this is not valid {error.encoding.upper()} text", place, "save the file as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int) -> str:
    return decode_text(read_bytes(path, limit), path)
