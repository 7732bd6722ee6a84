"""What text needs before SDL_ttf shapes it: line breaks, and runs of one direction and script."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator

COMMON_SCRIPT = "Zyyy"

# The first word of a letter's Unicode name, and the ISO 15924 code of those scripts whose shaping has rules of its own.
_SCRIPTS = {
    "ARABIC": "Arab",
    "HEBREW": "Hebr",
    "SYRIAC": "Syrc",
    "THAANA": "Thaa",
    "NKO": "Nkoo",
    "ADLAM": "Adlm",
    "DEVANAGARI": "Deva",
    "BENGALI": "Beng",
    "GURMUKHI": "Guru",
    "GUJARATI": "Gujr",
    "ORIYA": "Orya",
    "TAMIL": "Taml",
    "TELUGU": "Telu",
    "KANNADA": "Knda",
    "MALAYALAM": "Mlym",
    "SINHALA": "Sinh",
    "THAI": "Thai",
    "LAO": "Laoo",
    "KHMER": "Khmr",
    "MYANMAR": "Mymr",
    "TIBETAN": "Tibt",
    "MONGOLIAN": "Mong",
    "HANGUL": "Hang",
    "LATIN": "Latn",
    "CYRILLIC": "Cyrl",
    "GREEK": "Grek",
}
_IDEOGRAPHS = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_CLOSERS = "\u3001\u3002\uff0c\uff0e\uff01\uff1f\uff09\u300d\u300f\u30fc"
_WORD = re.compile(rf"(?:[{_IDEOGRAPHS}]|[^ \u200b{_IDEOGRAPHS}]+)[{_CLOSERS}]*[ \u200b]*|[ \u200b]+")
_NUMBER = re.compile(r"\d+(?:[.,:/]\d+)*%?")


def wrap(paragraph: str, width: float, measure: Callable[[str], float]) -> list[str]:
    """Lines that join up to `paragraph`. They break after spaces and ideographs, or else wherever they must."""
    lines = [""]
    for word in _WORD.findall(paragraph):
        if lines[-1] and measure((lines[-1] + word).rstrip()) > width:
            lines.append("")
        lines[-1] += word
        while (kept := fitting(lines[-1].rstrip(), width, measure)) < len(lines[-1].rstrip()):
            lines[-1:] = lines[-1][:kept], lines[-1][kept:]
    return lines


def fitting(text: str, width: float, measure: Callable[[str], float]) -> int:
    """How many of the first letters fit: at least one, and never a letter without its accents."""
    enough = 64
    while enough < len(text) and measure(text[:enough]) <= width:
        enough *= 2
    if enough >= len(text) and measure(text) <= width:
        return len(text)
    count = max(bisect_right(range(min(enough, len(text)) + 1), width, key=lambda n: measure(text[:n])) - 1, 1)
    while count > 1 and count < len(text) and is_mark(text[count]):
        count -= 1
    return count


def is_mark(letter: str) -> bool:
    """Whether it belongs with the letter before it."""
    return unicodedata.category(letter) in ("Mn", "Mc", "Me", "Cf")


def is_right_to_left(text: str) -> bool:
    """By its first letter that has a direction."""
    return next((way for way in map(_direction, text) if way is not None), False)


def scripts_of(text: str) -> Iterator[str]:
    """For each letter. Spaces and signs take the script of the letter before."""
    script = COMMON_SCRIPT
    for letter in text:
        if letter.isalpha():
            script = _SCRIPTS.get(unicodedata.name(letter, "?").split()[0], COMMON_SCRIPT)
        yield script


def levels_of(line: str, right_to_left: bool) -> list[int]:
    """Each letter's depth, odd for right to left: Unicode's bidirectional rules, less those for embedding codes."""
    ways = [_direction(letter) for letter in line]
    numbers = {i for number in _NUMBER.finditer(line) for i in range(*number.span())}
    before, last = [], right_to_left
    for i, way in enumerate(ways):
        if i in numbers or is_mark(line[i]):
            ways[i] = way = last if way is None else way
        before.append(last := last if way is None else way)
    levels, after = [], right_to_left
    for i in reversed(range(len(line))):
        after = after if (way := ways[i]) is None else way
        backward = after if before[i] == after else right_to_left
        levels.append(2 if backward and i in numbers else 1 if backward else 2 * right_to_left)
    return levels[::-1]


def visual_order(levels: list[int]) -> list[int]:
    """The indices of runs of these levels, from left to right."""
    order = list(range(len(levels)))
    for depth in (2, 1):
        start = 0
        for end in range(len(order) + 1):
            if end == len(order) or levels[order[end]] < depth:
                order[start:end], start = order[start:end][::-1], end + 1
    return order


def _direction(letter: str) -> bool | None:
    return {"L": False, "R": True, "AL": True}.get(unicodedata.bidirectional(letter))
