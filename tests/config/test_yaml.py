"""YAML as people type it."""

from typing import Annotated, Literal

import pytest
from pydantic import Field, create_model

from engine import Config, DataError
from engine.config import schema
from engine.config.overrides import apply_overrides, parse_assignment
from engine.config.schema import read_document
from engine.config.values import Boolean, Color, FilePath, Integer, Name, Number, Positive, Vector3


class Inner(Config):
    has_own_files = True

    size: Positive = 1.0
    picture: FilePath | None = None


class Sample(Config):
    number: Number = 0.0
    count: Integer = 0
    flag: Boolean = False
    name: Name = "none"
    point: Vector3 = (0, 0, 0)
    color: Color = (0, 0, 0, 1)
    filter: Literal["nearest", "trilinear"] = "nearest"
    inner: Inner | None = None
    named: dict[Name, Inner] = Field(default_factory=dict)


@pytest.fixture
def read(tmp_path):
    (tmp_path / "art").mkdir()
    (tmp_path / "art/grüß.png").touch()
    (tmp_path / "art/inner.yaml").write_text("version: 1\nsize: 3\npicture: grüß.png", "utf-8")

    def load(text, encoding="utf-8", overrides=()):
        (tmp_path / "sample.yaml").write_bytes(text.encode(encoding))
        document = read_document(tmp_path / "sample.yaml")
        apply_overrides(document, dict(overrides))
        return Sample.parse(document)

    return load


def problems(read, text, **options):
    with pytest.raises(DataError) as caught:
        read(text, **options)
    return caught.value.problems


@pytest.mark.parametrize(
    ("key", "typed", "meant"),
    [
        ("number", "1e-3", 0.001),
        ("number", "-.5", -0.5),
        ("number", "08", 8),
        ("number", "010", 10),
        ("count", "1e3", 1000),
        ("count", "0x10", 16),
        ("flag", "Yes", True),
        ("flag", "off", False),
        ("name", "no", "no"),
        ("name", "010", "010"),
        ("name", "2024-01-02", "2024-01-02"),
        ("filter", "Trilinear", "trilinear"),
        ("color", '"#FF000080"', (1, 0, 0, 128 / 255)),
        ("color", "[1, .5, 0]", (1, 0.5, 0, 1)),
    ],
)
def test_scalars_are_what_was_meant(read, key, typed, meant):
    assert getattr(read(f"{key}: {typed}"), key) == meant


def test_keys_are_names(read):
    assert list(read("named: {on: {}, 1: {}, null: {}}").named) == ["on", "1", "null"]


@pytest.mark.parametrize(
    ("text", "column", "said"),
    [
        ("color: #ff8800", 8, '"#ff8800"'),
        ("inner: {size: #ff8800}", None, "needs quotes"),
        ("count: 1", 1, "first on line 1"),
        ("name: !grounded", 7, "not grounded"),
        ("name: *", None, "from: any"),
        ("\tname: a", 1, "spaces, not tabs"),
        ("inner: {size:1}", 9, "`size: 1`"),
        ("point: [1 2 3]", 8, "`[1, 2, 3]`"),
        ("point: 1, 2, 3", 8, "`[1, 2, 3]`"),
        ("point: [1\uff0c2\uff0c3]", 8, "`1, 2, 3`"),
        ("number: 0,5", 9, "`0.5`"),
        ("point: [0,5, 1, 2]", 8, "decimals take a point"),
        ("inner: {size: 0,5}", None, "decimals take a point"),
        ('name: "art\\grüß"', None, "write the path with `/`"),
        ("nmber: 1", 1, "did you mean `number`"),
        ("filter: trilinaer", 9, "did you mean `trilinear`"),
        ("inner: {picture: art/gruss.png}", 18, "no such file"),
        ("inner: {size: -1}", 15, "`size` should be greater than 0"),
        ("number: .nan", 9, "expected a number"),
        ("number: 1e999", 9, "within the limit"),
        ("number: true", 9, "expected a number"),
        ("color: [255, 0, 0]", 8, "divide by 255"),
        ("point: [1, 2", None, "brackets"),
        ("name: \x07", 7, "U+0007"),
        ("version: 2", 10, "newer Fellwalk"),
        ("--- {name: a}", 1, "second document"),
    ],
)
def test_a_slip_is_located_and_the_right_spelling_shown(read, text, column, said):
    problem = next(problem for problem in problems(read, f"count: 0\n{text}\n") if said in str(problem))
    assert problem.location.line == 2 and column in (None, problem.location.column)
    assert f"sample.yaml:2:{problem.location.column}: " in str(problem)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end_reads_like_the_clean_file(read, encoding, newline):
    clean = "name: été\n\ninner:\n  picture: art/grüß.png\n"
    assert read(clean.replace("\n", newline).replace("/", "\\"), encoding) == read(clean)


def test_an_old_code_page_is_refused_with_the_cure(read):
    (problem,) = problems(read, "count: 1\nname: été", encoding="cp1252")
    assert (problem.location.line, problem.hint) == (2, "save the file as UTF-8")


@pytest.mark.parametrize("text", ['"{}": 1', 'count: "{}"', 'inner: {{picture: "{}"}}', 'filter: "{}"'])
def test_a_message_escapes_the_control_characters_that_it_quotes(read, text):
    (problem,) = problems(read, text.format(r"a\e[2J\nb\u202eé"))
    assert r"a\x1b[2J\nb\u202eé" in problem.message
    assert str(problem).replace("\n", "").isprintable()


def test_a_path_is_relative_to_the_file_that_holds_it(read, tmp_path):
    assert read("inner: art/inner.yaml").inner == Inner(size=3, picture=tmp_path / "art/grüß.png")


def test_anchors_and_merges_work_and_are_not_shared(read):
    named = read(
        "named:\n  a: &a {size: 2}\n  b: *a\n  c: {<<: *a}\n  d: {<<: *a, size: 4}", overrides={"named.b.size": 9}
    ).named
    assert [inner.size for inner in named.values()] == [2, 9, 2, 4]


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
TOWER = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} {'[' * 50}*a{n}{']' * 50}\n" for n in range(50))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a: &a [*a]", "cycles are not allowed"),
        (BOMB, "limit of 500,000 values"),
        (TOWER, "limit of 100 levels"),
        ("a: " + "[" * 100_000, "limit of 100 levels"),
        ("a:\n" + "- " * 100_000, "limit of 100 levels"),
        ("", "the file is empty"),
        ("- a list", "expected keys at the top"),
    ],
    ids=["cycle", "bomb", "tower", "flow", "block", "empty", "list"],
)
def test_what_cannot_be_walked_is_refused(read, text, said):
    assert said in str(problems(read, text)[0])


def test_every_problem_is_reported_at_once(read):
    found = problems(read, "nmber: 1\npoint: [1]\nnamed:\n  a: {size: 0}\n  b: {sise: 1}")
    assert sorted(problem.location.line for problem in found) == [1, 2, 4, 5]


def test_overrides_reach_into_lists_other_files_and_dotted_names(read):
    changes = dict(map(parse_assignment, ["point.1=7", "inner.size=5", "named.lamp.001.size=2", "color=#ffffff"]))
    sample = read("point: [1, 2, 3]\ninner: art/inner.yaml\nnamed: {lamp.001: {}}", overrides=changes)
    assert (sample.point, sample.inner.size, sample.inner.picture.name) == ((1, 7, 3), 5, "grüß.png")
    assert sample.named["lamp.001"].size == 2 and sample.color == (1, 1, 1, 1)


def test_a_bad_override_names_itself(read):
    assert str(problems(read, "count: 1", overrides={"inner.sise": 2})[0]).startswith(
        "override inner.sise: unknown key"
    )
    assert "not an index" in problems(read, "point: [1, 2, 3]", overrides={"point.3": 2})[0].message


def test_copies_of_one_mapping_share_a_config_and_all_others_keep_their_own_place(read):
    text = "named:\n  a: &a {size: 2}\n  b: *a\n  c: *a\n  d: {size: 2}"
    named = read(text, overrides={"named.c.size": 3}).named
    assert named["a"] is named["b"] and [named[name].size for name in "abcd"] == [2, 2, 3, 2]
    assert named["d"].where("size").line == 5


def test_values_that_python_holds_equal_are_not_taken_for_copies(read):
    (problem,) = problems(read, "count: 1", overrides={"named": {"a": {"size": 1}, "b": {"size": True}}})
    assert "expected a number" in problem.message


@pytest.mark.parametrize(
    ("kind", "value", "said"),
    [
        (Annotated[float, Field(le=1e6)], 2e6, "`key` should be less than or equal to 1000000"),
        (Annotated[float, Field(gt=0.25)], 0, "`key` should be greater than 0.25"),
        (Annotated[list[int], Field(min_length=1)], [], "`key` should have at least 1 item"),
        (tuple[int, int], [1, 2, 3], "`key` should have at most 2 items"),
        (Annotated[str, Field(max_length=2)], "abc", "`key` should have at most 2 characters"),
        (Literal[1, 2], 3, "`key` should be 1 or 2"),
        (int, "many", "expected a whole number, found `many`"),
        (float, float("nan"), "expected a number, found `nan`"),
        (str, [1], "expected text, found a list of 1"),
    ],
)
def test_messages_do_not_depend_on_pydantics_wording(kind, value, said, monkeypatch):
    explain = schema._explain
    monkeypatch.setattr(schema, "_explain", lambda details: explain(details | {"msg": "reworded"}))
    with pytest.raises(DataError) as caught:
        create_model("Own", __base__=Config, key=(kind, ...)).parse({"key": value})
    assert caught.value.problems[0].message == said
