"""The slips that people make in YAML, each with the right spelling."""

import re
from dataclasses import replace

import yaml

from engine.config.nodes import Node, Source
from engine.core.errors import DataError, Location

BANG_HINT = "write `not grounded` for a negation, or put the text in quotes"

_FULL_WIDTH = str.maketrans("\uff0c\uff1a\uff3b\uff3d\uff5b\uff5d\u3001\u3000\u00a0", ",:[]{},  ")
_UNQUOTED_COLOR = re.compile(r"\s+(#(?:[0-9a-fA-F]{8}|[0-9a-fA-F]{6}))\s*(?:$|[,}\]#])")
_NUMBER = r"[-+]?[\d.]+"
_LINE_HINTS = [
    (re.compile(r"^\s*```"), "this is Markdown's fence round a snippet: remove it, and the one at the end"),
    (re.compile(r"^ *\t"), "indent with spaces, not tabs"),
    (re.compile(r"[:,\[]\s*\*\s*(?:$|[,}\]#])"), "YAML reads `*` as an alias; for every state, write `from: any`"),
    (re.compile(r":\s+!"), BANG_HINT),
    (re.compile(r"[:,\[]\s*#[0-9a-fA-F]{6}"), 'a colour needs quotes, as in `"#ff8800"`: a bare `#` starts a comment'),
    (re.compile(r'"[^"]*\\[^"]*"'), "inside double quotes `\\` starts an escape; write the path with `/`"),
    (re.compile(r"[{,]\s*\w+:[^\s,]"), "put a space after the colon, as in `{x: 1}`"),
]


def spelling_hint(text: str) -> str | None:
    """The right way to write a key or value that shows a known slip."""
    text = text[:200]
    if (narrow := text.translate(_FULL_WIDTH)) != text:
        spaced = re.sub(r"([,:]) *", r"\1 ", narrow).strip()
        return f"use plain ASCII punctuation and spaces: `{spaced}`"
    if re.fullmatch(r"[-+]?\d+,\d+", text):
        return f"write decimals with a point: `{text.replace(',', '.')}`"
    if re.fullmatch(rf"{_NUMBER}(?:[ ,;]+{_NUMBER})+", text):
        return f"write a list with brackets and commas: `[{', '.join(re.split('[ ,;]+', text))}]`"
    if pair := re.fullmatch(r"(\w+)(?::|\s*=\s*)(\S.*)", text):
        return f"put a colon and a space after the key: `{pair[1]}: {pair[2]}`"
    return None


def refuse_unquoted_color(empty_value: Location) -> None:
    if color := _UNQUOTED_COLOR.match(empty_value.text, empty_value.column - 1):
        place = replace(empty_value, column=color.start(1) + 1)
        raise DataError("a bare `#` starts a comment, so this value is empty", place, f'quote it: "{color[1]}"')


def explain_syntax_error(error: yaml.YAMLError, source: Source) -> DataError:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        return _control_character(source)
    place = _location(error.problem_mark, source)
    opened = _location(error.context_mark or error.problem_mark, source)
    message = f"this is not valid YAML: {error.problem}"
    line = place.line - source.skipped
    written = [number for number in range(min(line, len(source.lines))) if source.lines[number].strip()]
    last_written = Node().at(source, written[-1] + 1, 1).location if written else place
    for suspect in (opened, place, last_written):
        if hint := _line_hint(suspect.text):
            return DataError(message, place if suspect.line == place.line else suspect, hint)
    above = Node().at(source, line - 1, 1).location
    if (colon := above.text.find(":\u00a0")) >= 0:  # it makes its line plain text, so the parser trips on the next
        return DataError(message, replace(above, column=colon + 2), "this is a no-break space: type a plain one")
    hint = f"check the indentation, brackets and quotes from line {opened.line} on"
    return DataError(message, next((at for at in (place, opened) if at.text.strip()), last_written), hint)


def _line_hint(line: str) -> str | None:
    line = line[:1000]
    for pattern, hint in _LINE_HINTS:
        if pattern.search(line):
            return hint
    return spelling_hint(line.strip())


def _control_character(source: Source) -> DataError:
    for number, line in enumerate(source.lines, 1):
        if found := yaml.reader.Reader.NON_PRINTABLE.search(line):
            place = Node().at(source, number, found.start() + 1).location
            return DataError(f"YAML does not allow the character U+{ord(found[0]):04X}", place, "is this a text file?")
    return DataError("this is not valid YAML", Location(source.name))


def _location(mark: yaml.Mark, source: Source) -> Location:
    return Node().at(source, mark.line + 1, mark.column + 1).location
