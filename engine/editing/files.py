"""The files that an editor has open: their unsaved contents, undo and redo, and saving that loses no one's edit."""

import codecs
import difflib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Hashable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.config.reader import MAX_BYTES, parse_yaml
from engine.config.versions import Stamp, stamp
from engine.core.drafts import drafting
from engine.core.errors import DataError
from engine.core.files import MEGABYTE, decode_text, read_bytes
from engine.editing.outline import outline

MAX_FILE_BYTES = 512 * MEGABYTE
MAX_HISTORY_BYTES = 256 * MEGABYTE
"""Past this, the oldest steps can no longer be undone."""

_LINE_END = re.compile(r"\r\n|\r|\n")
_MARKS = {codecs.BOM_UTF32_LE: "utf-32-le", codecs.BOM_UTF32_BE: "utf-32-be", codecs.BOM_UTF8: "utf-8"}
_MARKS |= {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@dataclass
class Step:
    changes: dict[Path, tuple[bytes | None, bytes | None]]
    """Each file before and after; None where there is none."""
    gesture: Hashable = None


class Files:
    """By resolved path. Each is read once, when it is first asked for; `refresh` takes in later changes."""

    def __init__(self) -> None:
        self.drafts: dict[Path, bytes] = {}
        """Those that differ from the disk's."""
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self.revision = 0
        """Counts changes."""
        self._stored: dict[Path, tuple[bytes | None, Stamp]] = {}
        self._texts: dict[Path, tuple[bytes, str]] = {}

    @property
    def known(self) -> list[Path]:
        return list(self._stored)

    def content(self, path: Path) -> bytes | None:
        if path not in self._stored:
            self._stored[path] = _on_disk(path)
        return self.drafts.get(path, self._stored[path][0])

    def put(self, path: Path, content: bytes | None) -> None:
        self.content(path)
        self.revision += 1
        if content is None or content == self._stored[path][0]:
            self.drafts.pop(path, None)
        else:
            self.drafts[path] = content

    def text(self, path: Path) -> str:
        """Of a YAML file, with line feeds. Raises `DataError` if it is not YAML."""
        content = self.content(path)
        if content is None or len(content) > MAX_BYTES:
            content = read_bytes(path, MAX_BYTES)
        if self._texts.get(path, (None,))[0] is not content:
            parse_yaml(text := decode_text(content, path), path, path.parent)
            self._texts[path] = content, text
        return self._texts[path][1]

    def data(self, path: Path) -> Any:
        return outline(self.text(path)).data

    def put_text(self, path: Path, text: str) -> None:
        if text != self.text(path):
            self.put(path, _encoded_like(self.content(path) or b"", text))
            self._texts[path] = self.content(path) or b"", text

    def roll_back(self, drafts: dict[Path, bytes]) -> None:
        for path in {*drafts, *self.drafts}:
            self.put(path, drafts.get(path))

    def record(self, drafts: dict[Path, bytes], gesture: Hashable = None) -> None:
        """One step, from those drafts to these. It joins the last step if that has the same `gesture`."""
        pairs = {
            path: (drafts.get(path, self._stored[path][0]), self.content(path)) for path in {*drafts, *self.drafts}
        }
        if not (changes := {path: pair for path, pair in pairs.items() if pair[0] != pair[1]}):
            return
        if gesture is not None and self.done and not self.undone and self.done[-1].gesture == gesture:
            earlier = self.done.pop().changes
            changes = earlier | {path: (earlier.get(path, pair)[0], pair[1]) for path, pair in changes.items()}
        self.done.append(Step(changes, gesture))
        self.undone.clear()
        sizes = [sum(len(after or b"") for _, after in step.changes.values()) for step in self.done]
        while len(sizes) > 1 and sum(sizes) > MAX_HISTORY_BYTES:
            del sizes[0], self.done[0]

    def travel(self, back: bool) -> bool:
        """Undo or redo a step, and keep what others have written since. False if there is none."""
        source, target = (self.done, self.undone) if back else (self.undone, self.done)
        if not source:
            return False
        results = {}
        for path, pair in source[-1].changes.items():
            goal, start = pair if back else pair[::-1]
            results[path] = (
                goal if self.content(path) == start or None in pair else _merged(start, self.content(path), goal, path)
            )
        for path, content in results.items():
            self.put(path, content)
        target.append(source.pop())
        return True

    def refresh(self) -> list[Path]:
        """Take in what has changed on disk. Returns the files in which that touches lines with unsaved edits."""
        conflicts = []
        for path, (stored, then) in list(self._stored.items()):
            with drafting({}):
                if stamp(path) == then:
                    continue
            try:
                now = _on_disk(path)
                draft = _merged(stored, self.drafts[path], now[0], path) if path in self.drafts else None
            except DataError:
                conflicts.append(path)
            else:
                self._stored[path] = now
                self.put(path, draft)
        return conflicts

    def discard(self, path: Path) -> None:
        """Give up the unsaved edits of a file, and the steps that made them."""
        self._stored[path] = _on_disk(path)
        self.put(path, None)
        self.done, self.undone = ([s for s in steps if path not in s.changes] for steps in (self.done, self.undone))

    def save(self) -> list[Path]:
        """Every file is written in full beside its place before the first is moved into it."""
        with ExitStack() as cleanup:
            written = {path: _write_beside(path, content, cleanup) for path, content in self.drafts.items()}
            for path in written:
                if _on_disk(path)[0] not in (self._stored[path][0], self.drafts[path]):
                    hint = "nothing was saved; `refresh()` merges the two, and `discard()` gives up the editor's"
                    raise DataError("this file has changed on disk since the editor read it", path, hint)
            for path in sorted(written, key=lambda path: self._stored[path][0] is not None):  # before what names them
                try:
                    written[path].replace(path)
                except OSError as error:
                    raise DataError(f"cannot be written: {error.strerror}", path) from None
                self._stored[path] = self.drafts.pop(path), ()
                self.revision += 1
        return list(written)


def _on_disk(path: Path) -> tuple[bytes | None, Stamp]:
    with drafting({}):
        version = stamp(path)
        return read_bytes(path, MAX_FILE_BYTES) if version else None, version


def _write_beside(path: Path, content: bytes, cleanup: ExitStack) -> Path:
    try:
        if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
            raise DataError("cannot be written: the file is read-only", path)
        folder = Path(tempfile.mkdtemp(".part", ".", path.parent))  # so that a new file gets the usual permissions
        cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        with (draft := folder / "draft").open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
    except OSError as error:
        raise DataError(f"cannot be written: {error.strerror}", path) from None
    return draft


def _encoded_like(content: bytes, text: str) -> bytes:
    """In its encoding, with its byte order mark, and with the end that each line had."""
    mark = next((mark for mark in _MARKS if content.startswith(mark)), b"")
    codec = _MARKS.get(mark) or json.detect_encoding(content)
    old = content[len(mark) :].decode(codec)
    ends = _LINE_END.findall(old) or ["\n"]
    if len(set(ends)) == 1:
        return mark + text.replace("\n", ends[0]).encode(codec)
    lines, new_ends = text.split("\n"), []
    for _, start, stop, new_start, new_stop in _opcodes(_LINE_END.split(old), lines):
        last = min(max(stop - 1, 0), len(ends) - 1)
        new_ends += [ends[min(start + offset, last)] for offset in range(new_stop - new_start)]
    return mark + "".join(map(str.__add__, lines, [*new_ends[:-1], ""])).encode(codec)


def _merged(base: bytes | None, ours: bytes | None, theirs: bytes | None, path: Path) -> bytes | None:
    """Both sets of changes to a YAML file, if they are to different lines."""
    if theirs in (base, ours):
        return ours
    conflict = DataError("these lines were changed both in the editor and on disk", path)
    if base is None or ours is None or theirs is None or path.suffix.lower() not in (".yaml", ".yml"):
        raise conflict
    lines, *others = (decode_text(content, path).split("\n") for content in (base, ours, theirs))
    hunks = {(a, b, tuple(new[c:d])) for new in others for tag, a, b, c, d in _opcodes(lines, new) if tag != "equal"}
    limit = len(lines)
    for start, stop, replacement in sorted(hunks, reverse=True):
        if stop > limit:
            raise conflict
        lines[start:stop], limit = replacement, start
    parse_yaml(text := "\n".join(lines), path, path.parent)
    return _encoded_like(theirs, text)


def _opcodes(old: list[str], new: list[str]) -> Any:
    return difflib.SequenceMatcher(None, old, new).get_opcodes()
