"""`include`: several files as one scene."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from engine.config.nodes import Mapping, Sequence, location_of
from engine.config.schema import MAX_FILE_DEPTH, merge, read_document
from engine.config.values import expected, listed, read_path
from engine.core.errors import DataError, Problems

TABLES = ("entities", "prefabs")
JOINED_LISTS = ("plugins", "wiring")


class Sources:
    """A scene's document with all that it includes, each file once, and later files laid over earlier ones."""

    def __init__(self, document: Mapping) -> None:
        self.document = Mapping().placed_like(document)
        """Under `entities` and `prefabs` it holds the last thing written for each name."""
        self.beneath: dict[str, defaultdict[str, list[Any]]] = {table: defaultdict(list) for table in TABLES}
        """For each of those tables and names, what was written before that."""
        self.files: set[Path] = set()
        for table in TABLES:
            self.document[table] = Mapping().placed_like(document)
        self._problems = Problems()
        own = document.source.name
        self._add(document, (own.resolve(),) if isinstance(own, Path) else ())
        self._problems.raise_if_any()

    def layers(self, table: str) -> dict[str, list[Any]]:
        """Everything written for each name, earliest first."""
        written = self.document[table]
        _check_table(table, written)
        return {name: [*self.beneath[table].get(name, ()), last] for name, last in (written or {}).items()}

    def _add(self, document: Mapping, opened: tuple[Path, ...]) -> None:
        self.files.update(opened[-1:])
        for name in listed(document.get("include") or []):
            with self._problems.collect(location_of(name) or location_of(document, "include")):
                self._include(read_path(name), opened)
        for key, value in document.items():
            if key != "include":
                with self._problems.collect(location_of(document, key)):
                    self._lay_over(key, value, document)

    def _include(self, path: Path, opened: tuple[Path, ...]) -> None:
        if path in opened:
            chain = " -> ".join(file.name for file in (*opened[opened.index(path) :], path))
            raise DataError(f"these files include each other in a cycle: {chain}")
        if len(opened) > MAX_FILE_DEPTH:
            raise DataError(f"files include files deeper than the limit of {MAX_FILE_DEPTH}")
        if path not in self.files:
            self.files.add(path)
            self._add(read_document(path), (*opened, path))

    def _lay_over(self, key: str, value: Any, document: Mapping) -> None:
        before = self.document.get(key)
        if key in TABLES:
            _check_table(key, value)
            table = self.document[key]
            for name, written in (value or {}).items():
                if name in table:
                    self.beneath[key][name].append(table[name])
                table[name] = written
        elif before is None:
            self.document[key] = value
        elif key in JOINED_LISTS:
            self.document[key] = Sequence([*listed(before), *listed(value or [])]).placed_like(document)
        elif value is not None:
            self.document[key] = merge(before, value)


def _check_table(key: str, written: Any) -> None:
    if not isinstance(written, dict | None):
        raise expected(f"a mapping of names to {key}", written, "write `hero:` with its components indented below")
