"""A mapping of the YAML as the rows of a form: what is written, what its schema allows, and the widget for each."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args, get_origin

from pydantic.fields import FieldInfo

from engine.config.reader import parse_yaml
from engine.config.schema import Config
from engine.config.values import read_color
from engine.core.errors import DataError
from engine.ecs.transform import Place
from engine.editing.layers import SceneLayers, Stack, config_in
from engine.editing.literals import flow, typed
from engine.editing.outline import Steps, outline
from engine.editing.rewriting import ABSENT
from engine.inspector.declarations import Declaration, declaration

Widget: TypeAlias = Literal["switch", "whole", "number", "vector", "place", "color", "choice", "text", "yaml", "group"]

MAX_ITEMS = 100
"""A longer list or table is shown as one line."""
LARGEST_DRAGGED = 2**30
LARGE = 120
"""Characters, from which a group starts closed."""


class Entry:
    """One value. It is of the files as they were when it was made."""

    def __init__(
        self, layers: SceneLayers, stack: Stack, about: Declaration | None = None, field: FieldInfo | None = None
    ):
        self.key: Steps = stack.key
        self.name, self.about = str(stack.key[-1]), about or Declaration()
        written = layers.merged(stack)
        self.is_written = written is not ABSENT
        self.is_inherited = self.is_written and stack.written[-1].is_shared
        self.is_required = bool(field and field.is_required())
        default = None if field is None or self.is_required else field.get_default(call_default_factory=True)
        self.is_optional = field is not None and field.default is None
        if stack.key[-2:] == ("transform", "rotation") and stack.above and "look_at" not in layers.keys(stack.above):
            default = 0, 0, 0
        if self.about.is_scale and isinstance(default, tuple) and len(set(default)) == 1:
            default = default[0]
        self.value: Any = typed(written) if self.is_written else _plain(default)
        """What is written or, failing that, the default."""
        self._layers, self._stack = layers, stack

    @cached_property
    def schema(self) -> type[Config] | None:
        return self._layers.schema(self._stack)

    @cached_property
    def widget(self) -> Widget:
        about, value, base = self.about, self.value, self.about.base
        if about.is_color and self.color:
            return "color"
        if base is Place and isinstance(value, list) and len(value) == 3 and self._is_place:
            return "place"
        if about.choices and str(value).lower() in about.choices:
            return "choice"
        if base in (str, Path) or base == Path | str:
            return "text" if not isinstance(value, dict | list) else "yaml"
        if isinstance(value, bool):
            return "switch"
        if _is_number(value):
            return "number" if base is not int else "whole" if abs(value) <= LARGEST_DRAGGED else "yaml"
        if isinstance(value, list) and 1 < len(value) <= 4 and all(map(_is_number, value)) and not self.schema:
            return "vector"
        is_table = isinstance(value, dict) or (isinstance(value, list) and any(isinstance(v, dict) for v in value))
        has_keys = self.schema is not None and self._stack.level != "joined" and not isinstance(value, list)
        return "group" if has_keys or (is_table and value and len(value) <= MAX_ITEMS) else "yaml"

    @cached_property
    def color(self) -> tuple[float, ...] | None:
        try:
            return read_color(self.value)
        except DataError:
            return None

    @property
    def text(self) -> str:
        """For a field to type in."""
        if self.value is None or (not self.is_written and self.value in ([], {})):
            return ""
        return self.value if self.widget == "text" and isinstance(self.value, str) else self.yaml

    @cached_property
    def yaml(self) -> str:
        return flow(self.value)

    @property
    def is_file(self) -> bool:
        base = self.about.base
        return Path in (base, *get_args(base)) or self.name in ("file", "texture")

    @property
    def starts_open(self) -> bool:
        """Not if it is long, or a file of its own."""
        is_file = isinstance(self.value, str) and self.schema is not None and self.schema.has_own_files
        return self.is_written and len(self.yaml) <= LARGE and not is_file

    @cached_property
    def children(self) -> list["Entry"]:
        """Those that have a value or are text, with the key that gives its kind first."""
        shown = [each for each in self._all if each.is_written or each._is_always_shown]
        return sorted(shown, key=lambda each: each.name != getattr(self.schema, "kind", None))

    @cached_property
    def unset(self) -> list["Entry"]:
        """The optional keys that are not among `children`."""
        return [each for each in self._all if each not in self.children]

    @property
    def starters(self) -> list[Any]:
        """Values to try when it is first set."""
        about = self.about
        one = min(max(1, about.limits[0]), about.limits[1])
        if about.is_color or about.choices:
            return list(about.choices[:1]) or ["#ffffff"]
        if about.base is Place or self.name in ("rotation", "offset"):
            return [[0, 0, 0]]
        if get_origin(about.base) is tuple and Ellipsis not in get_args(about.base):
            return [[one] * len(get_args(about.base))]
        if about.base in (bool, int, float):
            return [True if about.base is bool else one]
        return [{}] if config_in(about.base) else []

    @property
    def _is_place(self) -> bool:
        try:
            return bool(Place.read(self.value))
        except DataError:
            return False

    @property
    def _is_always_shown(self) -> bool:
        has_default = self.value not in (None, [], {}) or bool(self.schema and self.value == {})
        return has_default or self.is_required or self.about.base is str

    @cached_property
    def _all(self) -> list["Entry"]:
        return list(self._entries())

    def _entries(self) -> Iterator["Entry"]:
        layers, stack, schema = self._layers, self._stack, self.schema
        try:
            if isinstance(self.value, list):
                yield from (Entry(layers, layers.step(stack, index)) for index in range(len(self.value)))
                return
            fields = {field.alias or name: field for name, field in schema.model_fields.items()} if schema else {}
            for name in dict.fromkeys([*fields, *(key for key in layers.keys(stack) if key != "version")]):
                about = declaration(schema.declared_in, schema, name) if schema and name in fields else None
                yield Entry(layers, layers.step(stack, name), about, fields.get(name))
        except DataError:  # a form that the schema reads in a way of its own
            self.__dict__["widget"] = "yaml"


def read_value(text: str) -> Any:
    """One value that was typed as YAML. It is written back by the editor's own writer, never as it was typed."""
    if text.lstrip().startswith("#"):
        return text.strip()
    parse_yaml(text, "this field", Path())
    return typed(outline(text).data)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _plain(default: Any) -> Any:
    """As it would be written; None if there is no short way to."""
    match default:
        case Place():
            return default.written()
        case Config() | dict():
            return {}
        case tuple() | list():
            return list(default) if all(isinstance(each, str | int | float) for each in default) else None
        case str() | int() | float():
            return default
    return None
