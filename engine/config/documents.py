"""The YAML files of one scene, kept so that a reload parses only those that have changed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from engine.config.nodes import Mapping, graft
from engine.config.versions import Stamp, absolute, note, stamp

_in_use: ContextVar["Documents | None"] = ContextVar("documents", default=None)


class Documents:
    """What is the same in a file's new version stays the same object, so what was parsed from it is found again."""

    def __init__(self) -> None:
        self._kept: dict[Path, tuple[Stamp, Mapping]] = {}

    def holds(self, path: Path) -> bool:
        return path.resolve() in self._kept

    @contextmanager
    def in_use(self) -> Iterator[None]:
        token = _in_use.set(self)
        try:
            yield
        finally:
            _in_use.reset(token)

    def read(self, path: Path, parse: Callable[[], Mapping]) -> Mapping:
        version, (then, old) = stamp(path), self._kept.get(key := path.resolve(), ((), None))
        if old is None or version != then:
            self._kept[key] = version, graft(old, parse())
        note(absolute(path), version)
        return self._kept[key][1]


def remembered(path: Path, parse: Callable[[], Mapping]) -> Mapping:
    documents = _in_use.get()
    return documents.read(path, parse) if documents else parse()
