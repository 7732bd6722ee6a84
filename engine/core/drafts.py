"""Files as an editor has them, not yet saved. Within `drafting`, the engine reads these in place of the disk's."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_drafts: ContextVar[Mapping[Path, bytes] | None] = ContextVar("drafts", default=None)


@contextmanager
def drafting(drafts: Mapping[Path, bytes]) -> Iterator[None]:
    """By resolved path. The mapping may change meanwhile."""
    token = _drafts.set(drafts)
    try:
        yield
    finally:
        _drafts.reset(token)


def draft_of(path: Path) -> bytes | None:
    drafts = _drafts.get()
    return drafts.get(path.resolve()) if drafts and "\0" not in str(path) else None
