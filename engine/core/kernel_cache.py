"""Where compiled kernels are kept: in the user's cache folder, under a hash of the sources that went into them.

Numba's own cache notices only edits to a kernel's own file, though it bakes in what the kernel takes from others. It
is also tied to that file's path, so that every checkout and every install would compile afresh.
"""

import hashlib
import os
import re
import sys
import tempfile
import uuid
import zlib
from functools import cache
from pathlib import Path

import platformdirs

# A literal newline is found many times faster than `^`.
_FROM_IMPORT = re.compile(r"\nfrom (\.*)([\w.]*) import (\([^)]*\)|.*)")
_IMPORT = re.compile(r"\nimport ([\w.]+)")
_CHECKSUM_BYTES = 4
_ENGINE_ROOT = str(Path(__file__).resolve().parents[2])


@cache
def cache_folder() -> Path:
    """Under `FELLWALK_CACHE` if that is set. Where it cannot be written, kernels are kept for this run only."""
    folder = Path(os.environ.get("FELLWALK_CACHE") or platformdirs.user_cache_dir("fellwalk")) / "kernels"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return Path(_temporary_folder().name)
    return folder


def read_checked(path: Path) -> bytes | None:
    """What `write_checked` wrote, or None if the file is missing or damaged. One wrong bit of code could crash us."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    data = stored[_CHECKSUM_BYTES:]
    return data if stored[:_CHECKSUM_BYTES] == _checksum(path, data) else None


def write_checked(path: Path, data: bytes) -> None:
    """Under another name first, so that no other process reads half of it."""
    partial = path.with_name(f"{uuid.uuid4().hex[:16]}.tmp")
    try:
        partial.write_bytes(_checksum(path, data) + data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@cache
def source_digest(module: str) -> str:
    """A hash of `module` and of every module of its project that it reaches through imports at the top level."""
    file = sys.modules[module].__file__ if module in sys.modules else _find(module, (_ENGINE_ROOT,))
    path = Path(file or "").resolve()
    roots = str(path.parents[module.count(".")]), _ENGINE_ROOT
    reached, waiting = {module: str(path)}, [module]
    while waiting:
        importer = waiting.pop()
        for name in _scan(importer, reached[importer])[1]:
            if name not in reached and (found := _find(name, roots)):
                reached[name] = found
                waiting.append(name)
    return hashlib.sha256(b"".join(_scan(*each)[0] for each in sorted(reached.items()))).hexdigest()[:16]


def _checksum(path: Path, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(os.fsencode(path.name))).to_bytes(_CHECKSUM_BYTES)


@cache
def _temporary_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="fellwalk-")


@cache
def _find(module: str, roots: tuple[str, ...]) -> str | None:
    """As text, since a start asks this a thousand times."""
    paths = (f"{root}/{module.replace('.', '/')}.py" for root in roots)
    return next(filter(os.path.isfile, paths), None)


@cache
def _scan(module: str, path: str) -> tuple[bytes, list[str]]:
    """A file's hash, and the modules that it may import. Parsing every file properly would slow each start."""
    source = Path(path).read_bytes()
    text = "\n" + source.decode("utf-8-sig", errors="replace")
    imported = _IMPORT.findall(text)
    for dots, named, names in _FROM_IMPORT.findall(text):
        package = [*module.split(".")[: -len(dots)], *filter(None, [named])]
        members = [[*package, name] for name in re.findall(r"\w+", names) if name.islower()]
        imported += [".".join(parts) for parts in (package, *members) if parts]
    return hashlib.sha256(source).digest(), imported
