"""What is slow to derive from assets, kept in the user's cache folder under a hash of what went into it.

The cache is never needed: a missing, damaged or unwritable entry is made again.
"""

import dataclasses
import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
import platformdirs
import scipy

from engine.core.files import MEGABYTE
from engine.core.kernel_cache import read_checked, source_digest, write_checked

MAX_CACHED_BYTES = 2048 * MEGABYTE
_MOST_ENTRIES = 20_000
_PRUNINGS = 32
"""How often the folder is listed while a process fills it once."""

Made = TypeVar("Made")

_room: dict[Path, int] = {}
"""The bytes that this process may still write to a folder before it lists it again."""


def cached_on_disk(inputs: Iterable[object], make: Callable[..., Made], *arguments: object) -> Made:
    """What `make(*arguments)` returned for equal `inputs`, in any process. It returns plain data, and does not warn.

    `inputs` are contents, never paths or times: see `content_key`. The source of `make`'s module, and of all that it
    imports, is in the key too, so an edit to the code needs no version number.
    """
    code = sys.version, np.__version__, scipy.__version__, source_digest(make.__module__), make.__qualname__
    path = derived_folder() / content_key([code, *inputs])
    if (stored := read_checked(path)) is None:
        _store(path, stored := pickle.dumps(make(*arguments), pickle.HIGHEST_PROTOCOL))
    else:
        with suppress(OSError):
            os.utime(path)
    return cast(Made, pickle.loads(stored))  # even when fresh: how an array is laid out can change a sum's last bit


def content_key(inputs: Iterable[object], ignoring: tuple[type, ...] = ()) -> str:
    """Of bytes, arrays, values whose `repr` tells all of them, and tuples, lists, mappings and dataclasses of those."""
    digest, seen = hashlib.sha256(), dict[int, tuple[int, object]]()

    def add(value: Any) -> None:
        kind = type(value)
        if isinstance(value, ignoring):
            digest.update(b"ignored;")
        elif isinstance(value, np.ndarray):
            digest.update(f"{value.dtype.descr if value.dtype.names else value.dtype.str}{value.shape};".encode())
            digest.update(value.tobytes())
        elif kind is bytes:
            digest.update(b"bytes%d;" % len(value))
            digest.update(value)
        elif isinstance(value, (tuple, list, dict)) or (kind not in (str, int, float) and isinstance(value, Mapping)):
            digest.update(f"{kind.__name__}{len(value)};".encode())
            for item in value if isinstance(value, (tuple, list)) else value.items():
                add(item)
        elif not dataclasses.is_dataclass(kind):
            digest.update(f"{kind.__name__} {value!a};".encode())
        elif id(value) in seen:  # a mesh that many nodes show is read once
            digest.update(b"again%d;" % seen[id(value)][0])
        else:
            seen[id(value)] = len(seen), value
            digest.update(f"{kind.__name__};".encode())
            for name in value.__dataclass_fields__:
                add(getattr(value, name))

    add(list(inputs))
    return digest.hexdigest()[:32]


def derived_folder() -> Path:
    return Path(os.environ.get("FELLWALK_CACHE") or platformdirs.user_cache_dir("fellwalk")) / "derived"


def _store(path: Path, data: bytes) -> None:
    if len(data) > MAX_CACHED_BYTES:
        return
    with suppress(OSError):
        (folder := path.parent).mkdir(parents=True, exist_ok=True)
        write_checked(path, data)
        _room[folder] = _room.get(folder, 0) - _charged(len(data))
        if _room[folder] < 0:
            _room[folder] = min(MAX_CACHED_BYTES - _drop_least_used(folder), MAX_CACHED_BYTES // _PRUNINGS)


def _charged(size: int) -> int:
    """Small entries count for more, so that the folder stays quick to list."""
    return max(size, MAX_CACHED_BYTES // _MOST_ENTRIES)


def _drop_least_used(folder: Path) -> int:
    """Returns the size of what is left. Once past the limit, it makes room for a while."""
    entries = []
    for entry in os.scandir(folder):
        with suppress(FileNotFoundError):  # another process is at work here too
            entries.append((entry.stat().st_mtime_ns, _charged(entry.stat().st_size), entry.path))
    total = sum(size for _, size, _ in entries)
    for _, size, name in sorted(entries) if total > MAX_CACHED_BYTES else ():
        if total <= MAX_CACHED_BYTES - MAX_CACHED_BYTES // _PRUNINGS:
            break
        Path(name).unlink(missing_ok=True)
        total -= size
    return total
