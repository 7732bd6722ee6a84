"""Single changes to YAML text, which touch no more of it than they must. `rewriting` chooses and checks them."""

import re
from typing import Any

from engine.editing.literals import MERGE, WIDTH, Verbatim, flow, key_text
from engine.editing.literals import entry as entry_text
from engine.editing.outline import GAP, Entry, Part, after, line_end, line_start

_COMMA = re.compile(r"[ \t]*,")
_COLON = re.compile(r"\s*:")
_REST_OF_LINE = re.compile(r"[ \t]*,?[ \t]*(?:#.*)?(?:\n|\Z)")


def spliced(text: str, *splices: tuple[int, int, str]) -> str:
    pieces, at = list[str](), 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        pieces += text[at:start], new
        at = end
    return "".join([*pieces, text[at:]])


def inline(part: Part, value: Any) -> tuple[int, int, str]:
    """The splice that puts `value` in place of one that is not a block, in the same quotes."""
    return part.body, part.end, flow(value, part.style if part.style in ("'", '"') else "")


def replaced(text: str, entry: Entry, value: Any, spread: bool = False) -> str:
    """With `spread`, a collection gets a line for each item, where the layout allows."""
    part, column = entry.value, _column(text, entry.start)
    head = after(_COLON, text, entry.key.end) if entry.key else entry.start + entry.holder.is_block
    anchor = f" &{part.anchor}" if part.anchor else ""
    if entry.holder.is_block and entry.key and (part.is_block or not part.data):
        lines = entry_text(entry.name, value, column, spread or part.is_block, _step(text, entry.holder))
        if "\n" in lines:
            return _under_head(text, head, part, anchor, lines[lines.index("\n") :])
    if part.style in ("|", ">") and isinstance(value, str) and value.replace("\n", "").isprintable():
        return _block_scalar(text, part, value, column)
    if part.is_block:
        return _under_head(text, head, part, f"{anchor} {flow(value)}", "")
    if part.body == part.end:
        colon = ":" if entry.key and head == entry.key.end else ""
        return spliced(text, (head, max(head, part.end), f"{colon}{anchor} {flow(value)}"))
    return spliced(text, inline(part, value))


def inserted(text: str, holder: Part, index: int, key: str | None, value: Any) -> str:
    """Laid out as its neighbours are. A `Verbatim` value is the whole entry."""
    entries = holder.entries
    if holder.is_block:
        column = _column(text, entries[0].start)
        spread = isinstance(value, dict) and len(value) > 1 and entries[max(index - 1, 0)].value.is_block
        is_table = column == 0 and isinstance(value, dict) and any(isinstance(item, dict) for item in value.values())
        new = (
            value
            if isinstance(value, Verbatim)
            else entry_text(key, value, column, spread or is_table, _step(text, holder))
        )
        if not index:
            return spliced(text, (entries[0].start, entries[0].start, f"{new}\n{' ' * column}"))
        at = line_end(text, entries[index - 1].end)
        return spliced(text, (at, at, f"\n{' ' * column}{new}"))
    new = flow(value) if key is None or isinstance(value, Verbatim) else f"{key_text(key)}: {flow(value)}"
    if not entries:
        return spliced(text, (holder.body + 1, holder.body + 1, new))
    beside = entries[max(index - 1, 0)]
    gap = f"\n{' ' * _column(text, beside.start)}" if _has_own_lines(text, beside) else " "
    if not index:
        return spliced(text, (beside.start, beside.start, f"{new},{gap}"))
    if gap == " ":
        return spliced(text, (beside.end, beside.end, f", {new}"))
    at = line_end(text, beside.end)
    if _COMMA.match(text, beside.end):
        return spliced(text, (at, at, f"{gap}{new},"))
    return spliced(text, (beside.end, at, f",{text[beside.end : at]}{gap}{new}"))


def removed(text: str, entry: Entry, above: Entry | None) -> str:
    """`above` is the entry of its holder. Comments on lines of their own stay."""
    holder = entry.holder
    index, count = holder.entries.index(entry), len(holder.entries)
    if count == 1 and holder.is_block:
        empty: Any = [] if holder.kind == "list" else {}
        return replaced(text, above, empty) if above else spliced(text, (entry.start, entry.end, flow(empty)))
    if _has_own_lines(text, entry):
        start, end = line_start(text, entry.start), after(_REST_OF_LINE, text, entry.end)
        return spliced(text, (start - (start > 0 and text[end - 1] != "\n"), end, ""))
    if holder.is_block:  # the first key after a dash
        return spliced(text, (entry.start, after(re.compile(r"\s*"), text, line_end(text, entry.end)), ""))
    if index + 1 < count and "#" not in text[entry.end : (following := holder.entries[index + 1].start)]:
        return spliced(text, (entry.start, following, ""))
    if index and "#" not in text[(last := holder.entries[index - 1].end) : entry.start]:
        return spliced(text, (last, entry.end, ""))
    comma = after(GAP, text, entry.end)
    return spliced(text, (entry.start, entry.end, ""), (comma, comma + (text[comma] == ","), ""))


def wrapped(text: str, entry: Entry) -> str:
    """An anchored mapping becomes one that merges the anchor in, so that it can have keys that its aliases do not."""
    part = entry.value
    if not part.is_block:
        return spliced(text, (part.start, part.start, f"{{{MERGE}: "), (part.end, part.end, "}"))
    first, indent = line_start(text, part.body), " " * _column(text, part.body)
    lines = re.sub(r"(?m)^(?=.)", " " * _step(text, entry.holder), text[first : part.end])
    return spliced(text, _unanchored(text, part), (first, part.end, f"{indent}{MERGE}: &{part.anchor}\n{lines}"))


def with_anchors_moved(text: str, kept: list[Part], doomed: Part | None) -> str:
    """Each anchor of those parts, and each within `doomed`, goes with its value to the first alias that needs it."""
    splices = [_unanchored(text, part) for part in kept if part.aliases]
    for part in {*kept, *(inner for _, inner in (doomed.walk() if doomed else ()))}:
        outside = (alias for alias in part.aliases if not (doomed and doomed.start <= alias.start < doomed.end))
        if heir := next(outside, None):
            splices.append((heir.start, heir.end, f"&{part.anchor} {flow(part.data)}"))
    return spliced(text, *splices)


def copied(text: str, entry: Entry, key: str) -> str:
    """The entry again, under another key, with its comments but not its anchors."""
    assert entry.key
    end = line_end(text, entry.end) if entry.holder.is_block and entry.value.is_block else entry.end
    anchors = [_unanchored(text, part) for _, part in entry.value.walk() if part.anchor]
    copy = spliced(text[:end], (0, entry.key.end, key_text(key)), *anchors)
    return inserted(text, entry.holder, entry.holder.entries.index(entry) + 1, key, Verbatim(copy))


def _unanchored(text: str, part: Part) -> tuple[int, int, str]:
    start = text.index(f"&{part.anchor}", part.start)
    end = start + len(f"&{part.anchor}")
    return (start - 1, end, "") if text[start - 1] == " " else (start, end + (text[end : end + 1] == " "), "")


def _under_head(text: str, head: int, part: Part, on_line: str, below: str) -> str:
    """What follows a key's colon is replaced, but for a comment on that line."""
    end_of_line = line_end(text, head)
    comment_from = part.end if part.end <= end_of_line else head if part.is_block and part.body > end_of_line else None
    comment = comment_from is not None and re.search(r"\s+#.*", text[max(comment_from, head) : end_of_line])
    return spliced(text, (head, line_end(text, max(head, part.end)), on_line + (comment[0] if comment else "") + below))


def _block_scalar(text: str, part: Part, value: str, column: int) -> str:
    lines = value.removesuffix("\n").split("\n")
    if not (lines[0].strip() and lines[-1].strip()) or value != value.lstrip() or lines[-1] != lines[-1].rstrip():
        return spliced(text, inline(part, value))
    header_end = line_end(text, part.body)
    old = re.compile(r"\s*\n( *)\S").match(text, header_end, part.end)
    indent, comment = old[1] if old else " " * (column + 2), re.search(r"\s+#.*", text[part.body : header_end])
    style = part.style if len(lines) == 1 and len(lines[0]) < WIDTH else "|"
    header = style + ("" if value.endswith("\n") else "-") + (comment[0] if comment else "")
    return spliced(text, (part.body, part.end, "\n".join([header, *(indent + line if line else "" for line in lines)])))


def _column(text: str, at: int) -> int:
    return at - line_start(text, at)


def _has_own_lines(text: str, entry: Entry) -> bool:
    before = text[line_start(text, entry.start) : entry.start]
    return not before.strip() and bool(_REST_OF_LINE.match(text, entry.end))


def _step(text: str, holder: Part) -> int:
    """How far this file indents."""
    nested = (entry for entry in holder.entries if entry.key and entry.value.is_block and entry.value.kind == "mapping")
    if entry := next(nested, None):
        return _column(text, entry.value.body) - _column(text, entry.start)
    return 4 if holder.entries and re.search(r"(?m)\A(?:(?! ).*\n)* {4}\w", text) else 2
