"""The player's own files: versioned JSON in their data folder, replaced whole or not at all."""

import hashlib
import json
import os
import re
import tempfile
import unicodedata
from collections.abc import Iterator, MutableMapping
from pathlib import Path
from typing import Any

from engine.config.schema import FORMAT_VERSION, check_version
from engine.config.values import read_integer
from engine.core.errors import DataError, Location, located
from engine.core.files import MEGABYTE, read_text
from engine.ecs.host import file_name

FOLDER_VARIABLE = "FELLWALK_USER_DATA"
SAVE_SUFFIX = ".save.json"
MAX_BYTES = 256 * MEGABYTE

_LONGEST_STEM = 230
"""Bytes. File systems allow 255 with the suffix, and macOS counts accents apart."""
_NOT_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(?:com|lpt)[0-9¹²³]|.* ", re.IGNORECASE)

UNTOUCHED = "it has been left as it is; move it away to start afresh"


def game_name(written: Any, folder: Path) -> str:
    """The scene's `game`, or else the name of its project's folder."""
    if written is not None:
        return file_name(written, "a game")
    folder = folder.resolve()
    project = next((above.parent for above in (folder, *folder.parents[:2]) if above.name == "data"), folder)
    return re.sub(r"\W", "_", project.name)[:100] or "game"


def user_folder(game: str) -> Path:
    import platformdirs

    root = os.environ.get(FOLDER_VARIABLE) or platformdirs.user_data_dir("fellwalk", appauthor=False)
    return _entry(Path(root), file_name(game, "a game"))


def slot_path(game: str, slot: str | os.PathLike[str]) -> Path:
    """A name is a slot in the player's folder; a path object is that very file."""
    if not isinstance(slot, str):
        return Path(slot)
    return _entry(user_folder(game) / "saves", file_name(slot, "a save"), SAVE_SUFFIX)


def is_there(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110 - Path.exists raises on a long name, or in a folder that is shut


def _entry(folder: Path, name: str, suffix: str = "") -> Path:
    """The file for a name. One that some system could not hold is cut short, and told apart by a hash."""
    if is_there(as_given := folder / f"{name}{suffix}"):
        return as_given
    name = unicodedata.normalize("NFC", name)
    if len(unicodedata.normalize("NFD", name).encode()) > _LONGEST_STEM or _NOT_ON_WINDOWS.fullmatch(name):
        name = f"{name[:20].rstrip()}~{hashlib.blake2b(name.encode(), digest_size=8).hexdigest()}"
    return folder / f"{name}{suffix}"


def read_data(path: Path, newest: int = FORMAT_VERSION) -> tuple[int, dict[str, Any]]:
    """Its format, and what `write_data` was given. Raises `DataError` if it is damaged, or from a newer release."""
    try:
        data = json.loads(read_text(path, MAX_BYTES))
    except json.JSONDecodeError as error:
        place = Location(path, error.lineno, error.colno)
        raise DataError(f"this file is damaged: {error.msg.lower()}", place, UNTOUCHED) from None
    except RecursionError:
        raise DataError("this file is damaged: it is nested too deeply", path, UNTOUCHED) from None
    except DataError:
        raise
    except ValueError:
        raise DataError("this file is damaged: it holds a number that is too long", path, UNTOUCHED) from None
    if not isinstance(data, dict):
        raise DataError("this file is damaged: it holds no keys", path, UNTOUCHED)
    with located(Location(path)):
        check_version(version := str(data.pop("version", FORMAT_VERSION)), newest)
    if (checksum := data.pop("checksum", None)) is not None and checksum != _checksum(data):
        hint = f"{UNTOUCHED}; after an edit by hand, remove the `checksum` line"
        raise DataError("this file is damaged: it does not match its checksum", path, hint)
    return read_integer(version), data


def write_data(path: Path, data: dict[str, Any], checksum: bool = False, version: int = FORMAT_VERSION) -> None:
    """Never over a file that cannot be read, which may be all that a newer release has of someone's game."""
    if is_there(path):
        read_data(path, version)
    try:
        data = json.loads(json.dumps(data))  # as it will be read, with every key as text
    except (TypeError, ValueError, RecursionError) as error:
        raise DataError(f"this cannot be written as JSON: {error}", path) from None
    head = {"version": version} | ({"checksum": _checksum(data)} if checksum else {})
    text = _lines(head | data, levels=2) + "\n"
    if len(text) > MAX_BYTES:
        raise DataError(f"this would be past the limit of {MAX_BYTES // MEGABYTE} MB", path)
    try:
        _replace(path, text.encode())
    except OSError as error:
        raise DataError(f"cannot be written: {error.strerror}", path) from None


def _lines(value: Any, levels: int, indent: str = "") -> str:
    """JSON with a line to each key of its first levels."""
    if not (levels and isinstance(value, dict) and value):
        return json.dumps(value)
    rows = (f"{indent}  {json.dumps(key)}: {_lines(item, levels - 1, indent + '  ')}" for key, item in value.items())
    return "{\n" + ",\n".join(rows) + f"\n{indent}}}"


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(".part", f".{path.name[:40]}.", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _checksum(data: dict[str, Any]) -> str:
    return hashlib.blake2b(json.dumps(data).encode(), digest_size=16).hexdigest()


class UserSettings(MutableMapping[str, Any]):
    """A player's choices, as a dict of plain values that `save()` writes. Raises `DataError` for a damaged file."""

    def __init__(self, game: str, **defaults: Any) -> None:
        self.path = user_folder(game) / "settings.json"
        stored = read_data(self.path)[1].get("settings", {}) if is_there(self.path) else {}
        if not isinstance(stored, dict):
            raise DataError("this file is damaged: `settings` holds no keys", self.path, UNTOUCHED)
        self._values: dict[str, Any] = stored
        self._defaults = defaults

    def save(self) -> None:
        write_data(self.path, {"settings": self._values})

    def __getitem__(self, key: str) -> Any:
        return (self._values if key in self._values else self._defaults)[key]

    def __setitem__(self, key: str, value: Any) -> None:
        if not isinstance(key, str):
            raise TypeError(f"the key of a setting is text, not {key!r}")
        self._values[key] = json.loads(json.dumps(value))

    def __delitem__(self, key: str) -> None:
        del self._values[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._defaults | self._values)

    def __len__(self) -> int:
        return len(self._defaults | self._values)
