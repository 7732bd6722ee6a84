"""One value of a YAML text at a time."""

import random

import pytest
import yaml

from engine import DataError
from engine.config.reader import parse_yaml
from engine.editing.literals import plain_data
from engine.editing.rewriting import ABSENT, with_item, with_key, with_value, without_value
from tests.editing.edits import ODD_TEXTS, check_random_edits
from tests.support import DATA, ROOT

SET = [
    (
        "é: 😀  # é\nb: [1.50, ground, 3]  # here\n",
        "b",
        [1.5, "ground", 4],
        "é: 😀  # é\nb: [1.50, ground, 4]  # here\n",
    ),
    ("a: 'x'\nb: \"y\"\n", "a", "it's", "a: 'it''s'\nb: \"y\"\n"),
    ("a:  # soon\nb: 1", "a", 2, "a: 2  # soon\nb: 1"),
    ("a: {b, c: }", "a", {"b": 1, "c": 2}, "a: {b: 1, c: 2}"),
    ("a:\n    b: 1  # one\n\n# next\nc: 2", "a.d", True, "a:\n    b: 1  # one\n    d: true\n\n# next\nc: 2"),
    ("a:  # all\n  - 1\n  - 2\nb: 3\n", "a", 5, "a: 5  # all\nb: 3\n"),
    ("a:\n- x: 1\n  y: 2\n", "a.1", {"x": 3, "y": 4}, "a:\n- x: 1\n  y: 2\n- x: 3\n  y: 4\n"),
    ("a: [\n  1,  # one\n  2  # two\n]\n", "a.2", 3, "a: [\n  1,  # one\n  2,  # two\n  3\n]\n"),
    ("a: [1, 2, 3]", "a", [1, 9, 9, 2, 3], "a: [1, 9, 9, 2, 3]"),
    ("a: |  # verse\n    one\n    two\n\nb: 1\n", "a", "x\n y\n", "a: |  # verse\n    x\n     y\n\nb: 1\n"),
    ("entities:\n", "entities.a", {"light": {}}, "entities:\n  a: {light: {}}\n"),
    ("a: 1\n", "b", 1e-7, "a: 1\nb: 0.0000001\n"),
    ("a: &x {b: 1, c: 2}\nd: *x\n", "d.b", 5, "a: &x {b: 1, c: 2}\nd: {<<: *x, b: 5}\n"),
    ("a: &x {b: 1}\nd: *x\n", "a.b", 5, "a: {<<: &x {b: 1}, b: 5}\nd: *x\n"),
    ("a: &x\n  b: 1  # one\nd: *x\n", "a.b", 5, "a:\n  <<: &x\n    b: 1  # one\n  b: 5\nd: *x\n"),
    ("a: &x {b: 1}\nd: {<<: *x, b: 2}\n", "a.b", 5, "a: &x {b: 5}\nd: {<<: *x, b: 2}\n"),
    ("a: &x [1, 2]\nd: *x\ne: *x\n", "a.0", 5, "a: [5, 2]\nd: &x [1, 2]\ne: *x\n"),
]
REMOVE = [
    ("a: 1\n# about b\nb:\n  c: 1  # one\nd: 2", "b", "a: 1\n# about b\nd: 2"),
    ("a: 1\nb: 2", "b", "a: 1"),
    ("a:  # all\n  b: 1\nc: 2\n", "a.b", "a: {}  # all\nc: 2\n"),
    ("a: {b: 1, c: 2, d: 3}", "a.c", "a: {b: 1, d: 3}"),
    ("a: {b: 1, c: 2}", "a.c", "a: {b: 1}"),
    ("a:\n  - b: 1\n    c: 2\n", "a.0.b", "a:\n  - c: 2\n"),
    ("a: {m: &x {b: '1'}}\nd: *x\n", "a", 'd: &x {b: "1"}\n'),
    ("a: &x {b: 1, c: 2}\nd: {<<: *x, e: 3}\n", "d.b", "a: &x {b: 1, c: 2}\nd: {e: 3, c: 2}\n"),
]
AWKWARD = """\
%YAML 1.2
---
# top
a:   &a
     - [ 1,2 , "three" ]   # spaced
     - - x
       - &y y
     -
     - k: >-
          folded
          text
       l: !!str 5
"b c": {
  d: *a,   # first
  e: &e { f: ~, 'g': [] , h: {} },
  i: plain
    over lines,
}
j:
 <<: [*e, {z: *y}]
 f: 1
...
"""


def steps(key):
    return tuple(int(step) if step.isdigit() else step for step in key.split("."))


@pytest.mark.parametrize(("before", "key", "value", "after"), SET)
def test_a_value_is_set_with_the_least_change(before, key, value, after):
    assert with_value(before, steps(key), value) == after


@pytest.mark.parametrize(("before", "key", "after"), REMOVE)
def test_a_value_is_removed_with_the_least_change(before, key, after):
    assert without_value(before, steps(key)) == after


def test_a_shared_value_changes_at_its_anchor_when_that_is_asked_for():
    text = "a: &x {b: 1}\nd: {<<: *x}\n"
    assert with_value(text, ("d", "b"), 2, shared=True) == "a: &x {b: 2}\nd: {<<: *x}\n"


def test_entries_are_inserted_renamed_and_copied_with_their_comments():
    assert with_item("a:\n  - 1  # one\n", ("a",), 0, 0) == "a:\n  - 0\n  - 1  # one\n"
    text = "a:\n  m: &x {b: 1}  # mine\nz: *x\n"
    assert with_key(text, ("a",), "no") == '"no":\n  m: &x {b: 1}  # mine\nz: *x\n'
    assert with_key(text, ("a",), "c", keep_old=True) == "a:\n  m: &x {b: 1}  # mine\nc:\n  m: {b: 1}  # mine\nz: *x\n"


@pytest.mark.parametrize("start", ["a: x\n", "a: {b: x}\n", "a: 'x'\n", "a: |\n  x\n"])
def test_typed_text_stays_text_as_a_value_and_as_a_key(start):
    at = ("a", "b") if "b" in start else ("a",)
    for typed in ODD_TEXTS:
        text = with_value(with_value(start, at, typed), (*at[:-1], f"{typed}"), 1)
        for read in (yaml.safe_load(text), parse_yaml(text, "text", ROOT)):
            read = read["a"] if len(at) > 1 else read
            assert read[at[-1]] == typed and list(read) == [at[-1], typed]


@pytest.mark.parametrize("value", [float("nan"), object(), {"<<": {}}, {1, 2}])
def test_what_yaml_cannot_hold_is_refused(value):
    with pytest.raises(DataError):
        plain_data(value)


@pytest.mark.parametrize(
    "path", [None, *sorted(DATA.rglob("*.yaml"))], ids=lambda path: path.name if path else "awkward"
)
def test_any_edit_of_any_text_means_what_was_intended_and_leaves_other_lines(path):
    def edit(text, at, value):
        return without_value(text, at) if value is ABSENT else with_value(text, at, value)

    for seed in range(1 if path else 40):
        check_random_edits(path.read_text() if path else AWKWARD, edit, random.Random(seed), 8)
