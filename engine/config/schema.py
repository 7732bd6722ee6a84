"""`Config`, the base of every YAML schema, and the translation of pydantic's errors into located ones."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Literal, Self, TypeAlias, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic.functional_validators import ModelWrapValidatorHandler
from pydantic_core import ErrorDetails

from engine.config import typos
from engine.config.documents import remembered
from engine.config.needs import warn_of_idle_keys
from engine.config.nodes import Mapping, Node, fingerprint, location_of
from engine.config.reader import read_yaml
from engine.config.values import expected, read_integer, read_keyword, read_path
from engine.core.errors import DataError, Location, Problems, located, suggest

FORMAT_VERSION = 1
MAX_FILE_DEPTH = 16

# By pydantic's type of error, which is stable, as its wording is not.
_EXPECTED = {
    **dict.fromkeys(("list_type", "tuple_type", "set_type", "frozen_set_type"), "a list"),
    **dict.fromkeys(("dict_type", "model_type", "dataclass_type"), "a mapping"),
    **dict.fromkeys(("float_type", "float_parsing", "finite_number"), "a number"),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "a whole number"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "true or false"),
    "string_type": "text",
}
_RULES = {
    "greater_than": "be greater than {gt}",
    "greater_than_equal": "be greater than or equal to {ge}",
    "less_than": "be less than {lt}",
    "less_than_equal": "be less than or equal to {le}",
    "multiple_of": "be a multiple of {multiple_of}",
    "too_short": "have at least {min_length} items",
    "too_long": "have at most {max_length} items",
    "string_too_short": "have at least {min_length} characters",
    "string_too_long": "have at most {max_length} characters",
    "string_pattern_mismatch": "match the pattern `{pattern}`",
    **dict.fromkeys(("literal_error", "enum"), "be {expected}"),
}
_SINGULAR = (" 1 items", " 1 characters")

Outcomes: TypeAlias = dict[tuple[type, Hashable], Any]
"""What each class made of a file, by its path, or of a mapping in place of one, by its fingerprint."""

classes_read: set[type] = set()
"""The configs and components that this process has read YAML for, which says what kernels it will need."""

_open_files: ContextVar[tuple[Path, ...]] = ContextVar("open_files", default=())
_outcomes: ContextVar[Outcomes | None] = ContextVar("outcomes", default=None)


class Config(BaseModel):
    """A mapping in YAML. A docstring under a field documents it; a `Literal` field takes any letter case.

    Validators may raise `DataError` or `ValueError`; one with no place of its own gets that of the value.
    """

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    shorthand: ClassVar[str | None] = None
    """The key that a bare value stands for: with "file", `model: hero.glb` means `model: {file: hero.glb}`."""
    has_own_files: ClassVar[bool] = False
    """Whether the path of a YAML file may stand in place of the mapping."""

    declared_in: ClassVar[type | None] = None
    """The component whose settings these keys are, and which has their docstrings."""

    # Slots stay out of pydantic's equality, so the same settings written in two places are equal.
    __slots__ = ("_written",)

    @classmethod
    def parse(cls, value: Any, fallback: Location | None = None) -> Self:
        """Validate parsed YAML or plain Python values, or raise a `DataError` with every problem."""
        with located(fallback), reading_files_once():
            try:
                return cls.model_validate(value)
            except ValidationError as error:
                raise _translate(error, value) from None
            except RecursionError:
                raise DataError("this is nested too deeply to read", location_of(value)) from None

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.parse(read_document(path), Location(path))

    @classmethod
    def variant(cls, written: dict[str, Any]) -> type[Self]:
        """The class that reads `written`. A family of configs overrides this to choose a member by its keys."""
        return cls

    def where(self, *path: str | int) -> Location | None:
        """Where this mapping, or the value at `path` inside it, was written."""
        return location_of(getattr(self, "_written", None), *path)

    @model_validator(mode="wrap")
    @classmethod
    def _read(cls, value: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        if isinstance(value, cls):
            return value
        short_form = value.short_form if isinstance(value, Mapping) else value
        if cls.has_own_files and isinstance(short_form, str | Path) and cls._is_file(short_form):
            return cls._read_file(short_form, value if isinstance(value, Mapping) else {})
        if cls.has_own_files and isinstance(value, Mapping) and (outcomes := _outcomes.get()) is not None:
            # A prefab or an alias puts one graph or material into many entities. The entry keeps its sources alive.
            if (known := outcomes.get(key := (cls, fingerprint(value)))) is None:
                known = outcomes[key] = cls._read_mapping(cls._expand(value), validate), value
            return known[0]
        return cls._read_mapping(cls._expand(value), validate)

    @classmethod
    def _read_mapping(cls, written: dict[str, Any], validate: ModelWrapValidatorHandler[Self]) -> Self:
        if (variant := cls.variant(written)) is not cls:
            return variant.parse(written)
        classes_read.add(cls.declared_in or cls)
        problems, config = Problems(), None
        with problems.collect(location_of(written)):
            try:
                config = validate(cls._known_items(written, problems))
            except ValidationError as error:
                raise _translate(error, written, report_missing=not problems.found) from None
        problems.raise_if_any()
        assert config is not None
        object.__setattr__(config, "_written", written)
        warn_of_idle_keys(config, written)
        return config

    @classmethod
    def _is_file(cls, short_form: str | Path) -> bool:
        return cls.shorthand is None or str(short_form).lower().endswith((".yaml", ".yml"))

    @classmethod
    def _read_file(cls, name: str | Path, overrides: dict[str, Any]) -> Self:
        path, opened = read_path(name), _open_files.get()
        if path in opened:
            chain = " -> ".join(file.name for file in (*opened[opened.index(path) :], path))
            raise DataError(f"these files refer to each other in a cycle: {chain}", location_of(name))
        if len(opened) >= MAX_FILE_DEPTH:
            raise DataError(f"files refer to files deeper than the limit of {MAX_FILE_DEPTH}", location_of(name))
        outcomes = _outcomes.get()
        if overrides or outcomes is None:
            outcomes = {}
        if (cls, path) not in outcomes:
            token = _open_files.set((*opened, path))
            try:
                outcomes[cls, path] = cls.parse(merge(read_document(path), overrides), Location(path))
            except DataError as error:
                outcomes[cls, path] = error
            finally:
                _open_files.reset(token)
        if isinstance(outcome := outcomes[cls, path], DataError):
            raise DataError.of(outcome.problems)
        return outcome  # type: ignore[no-any-return]

    @classmethod
    def _expand(cls, value: Any) -> dict[str, Any]:
        """The full mapping that `value` stands for."""
        if value is None:
            return {}
        is_mapping = isinstance(value, dict)
        short_form = getattr(value, "short_form", None) if is_mapping else value
        if short_form is None:
            return value  # type: ignore[no-any-return]
        if cls.shorthand is None:
            raise expected("a mapping of keys to values", short_form, f"its keys: {', '.join(_keys(cls)) or 'none'}")
        expanded = {cls.shorthand: short_form} | (value if is_mapping else {})
        return Mapping(expanded).placed_like(value) if isinstance(value, Node) else expanded

    @classmethod
    def _known_items(cls, written: dict[str, Any], problems: Problems) -> dict[str, Any]:
        keys, items = _keys(cls), {}
        for key, value in written.items():
            with problems.collect(location_of(key)):
                if key in keys:
                    items[key] = read_keyword(value, keys[key]) if keys[key] else value
                elif key == "version" and cls.has_own_files:
                    check_version(value)
                else:
                    raise unknown_key(key, list(keys))
        return items


@contextmanager
def reading_files_once(kept: Outcomes | None = None) -> Iterator[None]:
    """Within the block, a file that is named many times is read once, and gives the same object each time.

    So does a mapping that stands in place of a file, however often it is copied. `kept` carries them from one
    outermost block to the next.
    """
    outer = _outcomes.get()
    token = _outcomes.set(outer if outer is not None else {} if kept is None else kept)
    try:
        yield
    finally:
        _outcomes.reset(token)


def unknown_key(key: object, known: list[str]) -> DataError:
    name = str(key)
    decimal_comma = "decimals take a point, as in `0.5`; a comma starts a new key" if name.isdigit() else None
    return DataError(
        f"unknown key `{name}`", location_of(key), typos.spelling_hint(name) or decimal_comma or suggest(name, known)
    )


def read_document(path: Path) -> Mapping:
    return remembered(path, lambda: as_document(read_yaml(path), Location(path)))


def as_document(document: Any, place: Location) -> Mapping:
    """A file's top-level mapping, with its `version` checked and taken out."""
    if not isinstance(document, Mapping):
        with located(place):
            raise DataError("the file is empty") if document is None else expected("keys at the top", document)
    with located(location_of(document, "version")):
        check_version(document.pop("version", FORMAT_VERSION))
    return document


def check_version(value: Any, newest: int = FORMAT_VERSION) -> None:
    if not 1 <= (version := read_integer(value)) <= newest:
        hint = "a newer Fellwalk wrote this file; upgrade to open it" if version > newest else None
        raise DataError(f"format version {version} is unknown: this release reads {newest}", location_of(value), hint)


def merge(base: Any, changes: Any) -> Any:
    """`base` with `changes` laid over it: mappings merge key by key, and anything else is replaced."""
    if not isinstance(changes, dict) or base is None:
        return changes
    if isinstance(base, list) and changes and all(str(key).isdigit() and int(key) < len(base) for key in changes):
        return [merge(item, changes[str(i)]) if str(i) in changes else item for i, item in enumerate(base)]
    if not isinstance(base, Node):
        return base | changes if isinstance(base, dict) else changes
    merged = Mapping(base if isinstance(base, Mapping) else {}).placed_like(base)
    merged.short_form = base.short_form if isinstance(base, Mapping) else base
    merged.update({key: merge(merged.get(key), value) for key, value in changes.items()})
    return merged


@cache
def _keys(config: type[Config]) -> dict[str, tuple[str, ...]]:
    """Each YAML key, with its keywords if it is a `Literal` of words."""
    keys = {}
    for name, field in config.model_fields.items():
        words = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
        keys[field.alias or name] = words if all(isinstance(word, str) for word in words) else ()
    return keys


def _translate(error: ValidationError, written: Any, report_missing: bool = True) -> DataError:
    """A misspelt key is also a missing one; `report_missing` is then off, so that one slip gives one message."""
    problems = Problems()
    for details in error.errors(include_url=False):
        with problems.collect(location_of(written, *details["loc"])):
            if report_missing or details["type"] != "missing":
                raise _explain(details)
    return DataError.of(problems.found)


def _explain(details: ErrorDetails) -> DataError:
    kind, value = details["type"], details["input"]
    cause = details.get("ctx", {}).get("error")
    if isinstance(cause, ValueError):
        return cause if isinstance(cause, DataError) else DataError(str(cause))
    if kind == "missing":
        return DataError(f"the key `{details['loc'][-1]}` is required here")
    if kind in _EXPECTED:
        return expected(_EXPECTED[kind], value)
    subject = next((f"`{step}`" for step in reversed(details["loc"]) if isinstance(step, str)), "the value")
    if kind not in _RULES:  # only a game's own schema gets here
        return DataError(f"{subject} is not valid: {details['msg']}")
    limits = {name: f"{limit:.15g}" if isinstance(limit, float) else limit for name, limit in details["ctx"].items()}
    rule = _RULES[kind].format(**limits)
    return DataError(f"{subject} should {rule.removesuffix('s') if rule.endswith(_SINGULAR) else rule}")
