"""Python values as YAML text that reads back as the same, and never as anything more."""

import math
import numbers
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from engine.config.reader import MAX_DEPTH
from engine.config.values import is_number, read_number
from engine.core.errors import DataError

WIDTH = 120
MERGE = "<<"

_PLAIN = re.compile(r"[\w./$(+-](?:[\w./$()+*<>=! -]*[\w./$()+*<>=!-])?")
_NOT_PLAIN = re.compile(r"-(?: |$)|---|\.\.\.")
_WORDS = {"true": True, "false": False}
_resolver = yaml.resolver.Resolver()


class Bare(str):
    """A scalar that was written with no quotes, and so may be a number or a boolean. A copy is written the same way."""


class Verbatim(str):
    """YAML that is written as it is, such as an alias."""


def plain_data(value: Any, depth: int = 0) -> Any:
    """As dicts, lists and scalars. Raises `DataError` for what a file cannot hold."""
    if depth > MAX_DEPTH:
        raise DataError(f"this value is nested deeper than the limit of {MAX_DEPTH} levels")
    match value:
        case np.floating():
            return plain_data(float(str(value)))  # or a float32's 0.1 would be written as 0.10000000149011612
        case np.ndarray() if value.dtype.kind == "f":
            return plain_data(list(value) if value.ndim else value[()], depth)
        case np.ndarray() | np.generic():
            return plain_data(value.tolist(), depth)
        case Mapping():
            if MERGE in value:
                raise DataError(f"`{MERGE}` cannot be a name: YAML merges what stands under it")
            return {str(key): plain_data(item, depth + 1) for key, item in value.items()}
        case list() | tuple():
            return [plain_data(item, depth + 1) for item in value]
        case None | str() | int() | Path():
            return value
        case numbers.Real() if math.isfinite(value):
            return float(value)
    raise DataError(f"{value!r} cannot be written in YAML", hint="give text, finite numbers, lists and dicts")


def typed(value: Any) -> Any:
    """With each bare number and boolean as one."""
    if isinstance(value, dict):
        return {key: typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [typed(item) for item in value]
    if not isinstance(value, Bare):
        return value
    if is_number(value) and not re.match(r"0\d", value):  # such as 007, which is more likely a name
        try:
            return int(value)
        except ValueError:
            return read_number(value)
    return _WORDS.get(value.lower(), str(value))


def says(written: Any, value: Any) -> bool:
    """Whether what was read from a file means `value`. The order of keys does not count."""
    if written is value:
        return True
    if isinstance(value, dict):
        same_keys = isinstance(written, dict) and written.keys() == value.keys()
        return same_keys and all(says(written[key], item) for key, item in value.items())
    if isinstance(value, list):
        return isinstance(written, list) and len(written) == len(value) and all(map(says, written, value))
    if not isinstance(written, str) or value is None:
        return False
    if isinstance(value, str):
        return written == value
    if isinstance(value, bool):
        return written.lower() in (("true", "yes", "on") if value else ("false", "no", "off"))
    return written == flow(value) or (is_number(written) and typed(Bare(written)) == value)


def flow(value: Any, quote: str = "") -> str:
    """On one line. Text gets the `quote` that is asked for, if that can hold it."""
    match value:
        case dict():
            return "{" + ", ".join(f"{key_text(key)}: {flow(item)}" for key, item in value.items()) + "}"
        case list():
            return "[" + ", ".join(map(flow, value)) + "]"
        case None:
            return "null"
        case bool():
            return str(value).lower()
        case int():
            return str(value)
        case float():
            return np.format_float_positional(value + 0.0, trim="-")
        case Verbatim():
            return value
    text = str(value)
    if not quote and _can_be_bare(text) and (isinstance(value, Bare) or _reads_as_text(text)):
        return text
    if quote == "'" and text.isprintable():
        return "'" + text.replace("'", "''") + "'"
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=math.inf).removesuffix("\n")


def key_text(key: str, quote: str = "") -> str:
    """Keys are always text to the engine; quotes are for other readers, but wiring's `on` and indices go without."""
    return key if not quote and (key in (MERGE, "on") or re.fullmatch("0|[1-9][0-9]*", key)) else flow(str(key), quote)


def entry(key: str | None, value: Any, column: int, spread: bool = False, step: int = 2) -> str:
    """`key: value`, or with no key `- value`, for a block at that column: on several lines if it needs them."""
    head = "-" if key is None else f"{key_text(key)}:"
    line = f"{head} {flow(value)}"
    is_table = isinstance(value, list) and any(isinstance(item, dict) for item in value)
    if not (isinstance(value, dict | list) and value and (spread or is_table or column + len(line) > WIDTH)):
        return line
    inner = column + (2 if key is None else step)
    pairs = value.items() if isinstance(value, dict) else [(None, item) for item in value]
    lines = f"\n{' ' * inner}".join(entry(name, item, inner, step=step) for name, item in pairs)
    return f"- {lines}" if key is None else f"{head}\n{' ' * inner}{lines}"


def _can_be_bare(text: str) -> bool:
    return bool(_PLAIN.fullmatch(text)) and not _NOT_PLAIN.match(text)


def _reads_as_text(text: str) -> bool:
    tag: str = _resolver.resolve(yaml.ScalarNode, text, (True, False))  # type: ignore[no-untyped-call]
    return tag.endswith(":str") and not is_number(text)
