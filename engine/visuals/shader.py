"""A game's own surface shader: a GLSL file, the uniforms that it declares, and the values that a material gives them.

Nothing here needs OpenGL, so a scene's uniforms are checked wherever it is loaded.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from pydantic import PlainValidator, ValidationInfo, WithJsonSchema

from engine.assets.cache import cached_by_file
from engine.config.nodes import location_of
from engine.config.values import (
    expected,
    is_number,
    read_boolean,
    read_color,
    read_integer,
    read_number,
    read_path,
    read_vector,
)
from engine.config.versions import note
from engine.core.color import linear_rgba
from engine.core.errors import DataError, Location, Problems, located, unknown
from engine.core.files import MEGABYTE, read_text
from engine.visuals.textures import TextureConfig

MAX_UNIFORMS = 32
MAX_TEXTURES = 4
MAX_INCLUDE_DEPTH = 16
MAX_INTEGER = 1 << 24
"""Values reach the GPU as float32."""
WIDTHS = {"bool": 1, "int": 1, "float": 1, "vec2": 2, "vec3": 3, "vec4": 4, "sampler2D": 0}

_INCLUDE = re.compile(r'[ \t]*#include "(.+)"[ \t]*(?://.*)?')
_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_STATEMENT = re.compile(r"\buniform\b[^;]*;?")
_UNIFORM = re.compile(r"uniform\s+(?:(?:low|medium|high)p\s+)?(\w+)\s+([A-Za-z_]\w*)\s*(?:=([^;]*))?;", re.ASCII)
_GLOBAL = re.compile(r"#\s*define\s+(\w+)|#[^\n]*|\b\w+\s+([A-Za-z_]\w*)(?=\s*[(=;\[{])|([{(])|([})])")


@dataclass(frozen=True)
class Uniform:
    type: str
    default: Any
    """None for a texture."""
    is_srgb: bool = False

    def read(self, value: Any) -> Any:
        """A colour written as "#rrggbb" comes out in linear light."""
        if self.type == "sampler2D":
            return TextureConfig.parse(value)
        if self.type == "int" and abs(read_integer(value)) > MAX_INTEGER:
            raise expected(f"a whole number within the limit of ±{MAX_INTEGER:,}", value)
        if (width := WIDTHS[self.type]) == 1:
            return {"bool": read_boolean, "int": read_integer, "float": read_number}[self.type](value)
        if width > 2 and isinstance(value, str) and value.startswith("#"):
            return tuple(map(float, linear_rgba(read_color(value))[:width]))
        return read_vector(width)([value] * width if is_number(value) else value)


@dataclass(frozen=True, eq=False)
class Shader:
    path: Path
    lines: tuple[Location, ...]
    """With its includes pasted in."""
    code: str
    """Those lines, without comments and the declarations of uniforms."""
    uniforms: dict[str, Uniform]

    @cached_property
    def names(self) -> frozenset[str]:
        """All that it defines outside its functions."""
        found, depth = set(self.uniforms), 0
        for macro, name, opening, closing in _GLOBAL.findall(self.code):
            found.add(macro or ("" if depth else name))
            depth += len(opening) - len(closing)
        return frozenset(found - {""})

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(re.findall(r"\w+", self.code))

    def has_function(self, returns: str, name: str) -> bool:
        return bool(re.search(rf"\b{returns}\s+{name}\s*\(", self.code))

    def read_uniform(self, name: str, value: Any) -> Any:
        """None is the file's default."""
        if name not in self.uniforms:
            raise unknown(f"uniform of {self.path.name}", name, self.uniforms, location_of(name))
        if value is None and self.uniforms[name].default is None:
            raise DataError(f"{self.path.name} needs a texture for `{name}`", hint=f"add `uniforms: {{{name}: a.png}}`")
        with located(location_of(value)):
            return self.uniforms[name].default if value is None else self.uniforms[name].read(value)


class UniformTable(dict[str, Any]):
    """A value for every uniform of a shader. It is never changed, so that a config which holds it can be hashed."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self.items()))


@cached_by_file
def load_shader(path: Path) -> Shader:
    lines = tuple(lines_of(path))
    text = _COMMENT.sub(lambda comment: " " + "\n" * comment[0].count("\n"), "\n".join(line.text for line in lines))
    uniforms: dict[str, Uniform] = {}
    number = position = 0
    for statement in _STATEMENT.finditer(text):
        number, position = number + text.count("\n", position, statement.start()), statement.start()
        with located(lines[number]):
            _declare(uniforms, statement[0], is_srgb=bool(re.search(r"//\s*srgb\b", lines[number].text, re.IGNORECASE)))
    shader = Shader(path, lines, _STATEMENT.sub(lambda found: "\n" * found[0].count("\n"), text), uniforms)
    if not (shader.has_function("void", "surface") or shader.has_function("vec3", "light")):
        hint = "write `void surface(inout Surface s)`, or `vec3 light(Surface s, vec3 to_light)`, or both"
        raise DataError("this shader has no function that a material can use", path, hint)
    return shader


def lines_of(path: Path, library: Path | None = None) -> Iterator[Location]:
    """A GLSL file. `#include "name.glsl"` pastes in a file beside it, or else in `library`, the first time only."""
    seen: set[Path] = set()

    def read(file: Path, depth: int) -> Iterator[Location]:
        seen.add(file)
        note(file)
        for number, text in enumerate(read_text(file, MEGABYTE).splitlines(), 1):
            if not (match := _INCLUDE.fullmatch(text)):
                yield Location(file, number, 0, text)
                continue
            note(included := file.parent / match[1])
            if library and not included.is_file():
                included = library / match[1]
            if not included.is_file():
                raise DataError(f"there is no `{match[1]}` to include", Location(file, number, 0, text))
            if depth == MAX_INCLUDE_DEPTH:
                raise DataError(f"includes go deeper than the limit of {depth}", Location(file, number, 0, text))
            if included.resolve() not in seen:
                yield from read(included.resolve(), depth + 1)

    return read(path.resolve(), 0)


def _declare(uniforms: dict[str, Uniform], statement: str, is_srgb: bool) -> None:
    if not (match := _UNIFORM.fullmatch(statement)):
        raise DataError("this uniform cannot be read", hint="declare one at a time: `uniform float amount = 0.5;`")
    kind, name, written = match.groups()
    if kind not in WIDTHS:
        raise DataError(f"a uniform cannot be a `{kind}`", hint=f"the types are {', '.join(WIDTHS)}")
    if name == "time":
        raise DataError("`time` is the engine's own", hint="use it without declaring it")
    if name in uniforms:
        raise DataError(f"the uniform `{name}` is declared twice")
    uniforms[name] = Uniform(kind, _default(kind, written) if WIDTHS[kind] else None, is_srgb)
    if len(uniforms) > MAX_UNIFORMS or sum(each.default is None for each in uniforms.values()) > MAX_TEXTURES:
        raise DataError(f"this is past the limit of {MAX_UNIFORMS} uniforms, of which {MAX_TEXTURES} may be textures")


def _default(kind: str, written: str | None) -> Any:
    blank = Uniform(kind, None)
    if written is None:
        return blank.read(False if kind == "bool" else 0)
    inner = "".join(written.split()).removeprefix(f"{kind}(").removesuffix(")")
    parts = [re.sub(r"(?<=[\d.])[fF]$", "", part) for part in inner.split(",")]
    try:
        return blank.read(parts if len(parts) > 1 else parts[0])
    except DataError:
        hint = "write plain numbers, as in `0.5` or `vec3(1.0, 0.5, 0.0)`"
        raise DataError(f"`{written.strip()}` cannot be read as the default of a {kind}", hint=hint) from None


def _read_file(value: Any) -> Path:
    return load_shader(read_path(value)).path


def _read_table(value: Any, context: ValidationInfo) -> UniformTable:
    """It follows `shader` in its config. Without that it is a field by itself, or `shader` has been refused."""
    if not isinstance(value, Mapping):
        raise expected("a mapping of names to values", value)
    if "shader" not in (context.data or {}):
        return UniformTable(value)
    if (path := context.data["shader"]) is None:
        if value:
            raise DataError("`uniforms` needs a `shader` that declares them", location_of(value))
        return UniformTable()
    shader, table, problems = load_shader(path), {}, Problems()
    for name in {**value, **shader.uniforms}:
        with problems.collect():
            table[name] = shader.read_uniform(name, value.get(name))
    problems.raise_if_any()
    return UniformTable({name: table[name] for name in shader.uniforms})


ShaderFile: TypeAlias = Annotated[Path, PlainValidator(_read_file), WithJsonSchema({"type": "string"})]
UniformValues: TypeAlias = Annotated[dict[str, Any], PlainValidator(_read_table), WithJsonSchema({"type": "object"})]
