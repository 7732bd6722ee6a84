"""Arrays that are slow to derive from assets, kept in the user's cache folder under a hash of what went into them.

The cache is never needed: a missing, damaged or unwritable entry is made again.
"""

import hashlib
import io
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import platformdirs
from numpy.typing import NDArray

from engine.core.files import MEGABYTE
from engine.core.kernel_cache import read_checked, source_digest, write_checked

MAX_CACHED_BYTES = 2048 * MEGABYTE

Arrays: TypeAlias = dict[str, NDArray[Any]]


def cached_arrays(inputs: Iterable[object], make: Callable[[], Arrays]) -> Arrays:
    """What `make()` returned for equal `inputs`, in any process. It must return no arrays of objects.

    `inputs` are bytes, arrays, and values whose `repr` tells all of them: contents, never paths or times. The source of
    `make`'s module, and of all that it imports, is in the key too, so an edit to the code needs no version number.
    """
    path = derived_folder() / f"{content_key([source_digest(make.__module__), make.__qualname__, *inputs])}.npz"
    if (stored := read_checked(path)) is not None:
        with suppress(OSError):
            path.touch()
        return dict(np.load(io.BytesIO(stored)))
    arrays, packed = make(), io.BytesIO()
    np.savez(packed, **arrays)  # type: ignore[arg-type]
    if packed.tell() <= MAX_CACHED_BYTES:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_checked(path, packed.getvalue())
            _drop_least_used(path.parent)
    return arrays


def content_key(inputs: Iterable[object]) -> str:
    digest = hashlib.blake2b(digest_size=16)
    for value in inputs:
        if isinstance(value, np.ndarray):
            head, content = f"{value.dtype.descr}{value.shape}", value.tobytes()
        else:
            head, content = type(value).__name__, value if isinstance(value, bytes) else ascii(value).encode()
        digest.update(f"{head}{len(content)}:".encode() + content)
    return digest.hexdigest()


def derived_folder() -> Path:
    return Path(os.environ.get("FELLWALK_CACHE") or platformdirs.user_cache_dir("fellwalk")) / "derived"


def _drop_least_used(folder: Path) -> None:
    entries = sorted(((entry.stat(), entry) for entry in folder.iterdir()), key=lambda pair: -pair[0].st_mtime_ns)
    total = 0
    for status, entry in entries:
        total += status.st_size
        if total > MAX_CACHED_BYTES:
            entry.unlink(missing_ok=True)
