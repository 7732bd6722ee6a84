from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.platform.fonts import typeface
from engine.platform.writing import is_right_to_left, levels_of, visual_order, wrap

DEJAVU = next(Path("/usr/share/fonts").rglob("DejaVuSans.ttf"), None)
needs_dejavu = pytest.mark.skipif(DEJAVU is None, reason="DejaVu Sans is not installed")


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("one two three", ["one ", "two ", "three"]),
        ("a b c unbreakable", ["a b c ", "unbre", "akabl", "e"]),
        ("山の霧が深。灯を", ["山の霧が", "深。灯を"]),
        ("abcde\u0301f", ["abcd", "e\u0301f"]),
    ],
)
def test_lines_break_where_a_reader_expects(text, lines):
    assert wrap(text, 5, len) == lines


@given(st.text("aW  \u0301\u200b山。א", max_size=300), st.integers(0, 40))
def test_wrapping_loses_nothing_and_fits(text, width):
    lines = wrap(text, width, len)
    assert "".join(lines) == text and all(len(line.rstrip()) <= max(width, 1) for line in lines)


@pytest.mark.parametrize(
    ("logical", "visual"),
    [
        ("ab אבג דה cd", "ab הד גבא cd"),
        ("אב 12.5 גד!", "!דג 12.5 בא"),
        ("אב ab cd גד", "דג ab cd בא"),
        ("a אב 12", "a 12 בא"),
    ],
)
def test_mixed_directions_are_ordered_as_unicode_says(logical, visual):
    order = visual_order(levels_of(logical, is_right_to_left(logical)))
    assert "".join(logical[i] for i in order) == visual


def ink(face, text):
    return face.coverage(face.lines(text, 9999)[0])[0].astype(float)


@needs_dejavu
def test_arabic_is_joined_and_hebrew_runs_from_the_right():
    face = typeface((DEJAVU,), 64)
    # The presentation forms spell out the shapes that joining should choose.
    assert np.array_equal(ink(face, "\u0628\u064a\u062a"), ink(face, "\ufe91\ufef4\ufe96"))
    yod_then_shin = ink(face, "\u05d9 \u05e9").sum(axis=0)
    left, right = np.array_split(yod_then_shin, 2)
    assert left.sum() > 2 * right.sum()


@needs_dejavu
def test_a_letter_that_one_font_lacks_comes_from_the_next():
    built_in = typeface((), 32).paths[0]
    assert np.array_equal(ink(typeface((built_in, DEJAVU), 32), "بيت"), ink(typeface((DEJAVU,), 32), "بيت"))
    assert np.array_equal(ink(typeface((built_in, DEJAVU), 32), "hut"), ink(typeface((), 32), "hut"))
