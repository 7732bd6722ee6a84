"""GLSL files to programs.

One file holds both stages, under `#ifdef VERTEX` and `#ifdef FRAGMENT`. `#include "name.glsl"` takes a path from
`engine/render/`, or from the including file's folder, and includes each file once.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from engine.core.errors import DataError, Location, Problem
from engine.render.gl import GL
from engine.render.objects import GlObject, Owner, block_binding, texture_unit
from engine.visuals.shader import lines_of

Define: TypeAlias = float | tuple[tuple[float, ...], ...]
"""A number, or rows that become a list of `vec4`."""

ROOT = Path(__file__).parent
OWN_PREFIX = "own_"
"""Before each name that a game's surface shader defines."""

_NAMED_LINE = re.compile(r"\b0[:(](\d+)(?:\(\d+\)|\))? ?: ?")
_WARNING = re.compile(r"^WARNING|: warning\b")
_SAMPLER = re.compile(r"\buniform\s+[iu]?sampler\w+\s+(\w+)")
_BLOCK = re.compile(r"\buniform\s+(\w+)\s*\{")
_COMPARABLE, _WHOLE, _FRACTIONAL = (int, float, tuple), (int, np.integer), (float, np.floating)
_VECTOR_SETTERS = {1: GL.glUniform1fv, 2: GL.glUniform2fv, 3: GL.glUniform3fv, 4: GL.glUniform4fv}
_SCALAR_SETTERS = {1: GL.glUniform1f, 2: GL.glUniform2f, 3: GL.glUniform3f, 4: GL.glUniform4f}


@dataclass(frozen=True)
class Source:
    """A file with its includes pasted in, as lines that know where they were written."""

    path: Path
    lines: tuple[Location, ...] = field(hash=False)
    text: str
    """What the driver is given for those lines."""


def read_source(path: Path) -> Source:
    if not (lines := tuple(lines_of(path, ROOT))):
        raise DataError("the file is empty", path)
    return Source(path, lines, "".join(f"{line.text}\n" for line in lines))


class Program(GlObject):
    plural = "Programs"

    def __init__(
        self, owner: Owner, source: Source, defines: Mapping[str, Define], shader: Source | None = None
    ) -> None:
        """Raises `DataError`, with the file and line, if it does not compile. `shader` follows `source`."""
        super().__init__(owner)
        self.source, self.defines, self.shader = source, defines, shader
        self._locations: dict[str, int] = {}
        self._values: dict[str, object] = {}
        try:
            self._build()
        except DataError:
            self.release()
            raise
        self._assign_bindings(source.text)

    def trade_places(self, other: "Program") -> None:
        """Whoever holds this program draws with the other's code from now on."""
        self.id, other.id, self.source, other.source = other.id, self.id, other.source, self.source
        for program in (self, other):
            program._locations, program._values = {}, {}

    def use(self, **uniforms: Any) -> None:
        """Draw with this program, after setting any uniforms. One that the compiler dropped is ignored.

        An int or bool sets an `int`; a float a `float`; a tuple a vector; an array [n, 1 to 4] an array of vectors.
        """
        GL.glUseProgram(self.id)
        for name, value in uniforms.items():
            if isinstance(value, _COMPARABLE):
                if self._values.get(name) == value:
                    continue
                self._values[name] = value
            else:
                self._values.pop(name, None)
            location = self.location(name)
            if isinstance(value, _WHOLE):
                GL.glUniform1i(location, int(value))
            elif isinstance(value, _FRACTIONAL):
                GL.glUniform1f(location, float(value))
            elif isinstance(value, np.ndarray) and value.ndim == 2:
                _VECTOR_SETTERS[value.shape[1]](location, len(value), np.ascontiguousarray(value, np.float32))
            else:
                _SCALAR_SETTERS[len(value)](location, *map(float, value))

    def location(self, name: str) -> int:
        if name not in self._locations:
            self._locations[name] = GL.glGetUniformLocation(self.id, name)
        return self._locations[name]

    def _build(self) -> None:
        defines = (f"#define {name} {_literal(value)}\n" for name, value in self.defines.items() if value is not False)
        header = "".join(defines)
        for stage, kind in (("VERTEX", GL.GL_VERTEX_SHADER), ("FRAGMENT", GL.GL_FRAGMENT_SHADER)):
            self._attach(kind, f"#version 330 core\n#define {stage}\n{header}")
        GL.glLinkProgram(self.id)
        if not GL.glGetProgramiv(self.id, GL.GL_LINK_STATUS):
            log = GL.glGetProgramInfoLog(self.id).decode(errors="replace").strip()
            raise DataError(f"this shader does not link: {_as_written(log)}", (self.shader or self.source).path)

    def _attach(self, kind: int, header: str) -> None:
        shader = GL.glCreateShader(kind)
        GL.glShaderSource(shader, header + self.source.text + (self.shader.text if self.shader else ""))
        GL.glCompileShader(shader)
        GL.glAttachShader(self.id, shader)
        log = None if GL.glGetShaderiv(shader, GL.GL_COMPILE_STATUS) else GL.glGetShaderInfoLog(shader)
        GL.glDeleteShader(shader)  # it lasts as long as the program does
        if log is not None:
            lines = self.source.lines + (self.shader.lines if self.shader else ())
            whole = Source((self.shader or self.source).path, lines, "")
            raise _compile_error(log.decode(errors="replace"), whole, header.count("\n"))

    def _assign_bindings(self, source: str) -> None:
        GL.glUseProgram(self.id)
        for name in _SAMPLER.findall(source):
            if self.location(name) >= 0:
                GL.glUniform1i(self.location(name), texture_unit(name))
        for name in _BLOCK.findall(source):
            if (index := GL.glGetUniformBlockIndex(self.id, name)) != GL.GL_INVALID_INDEX:
                GL.glUniformBlockBinding(self.id, index, block_binding(name))

    def _create(self) -> int:
        return int(GL.glCreateProgram())

    def _delete(self) -> None:
        GL.glDeleteProgram(self.id)


def _literal(value: Define) -> str:
    if isinstance(value, tuple):
        return ", ".join("vec4({:e}, {:e}, {:e}, {:e})".format(*row) for row in value)
    return str(value * 1)


def _compile_error(log: str, source: Source, header_lines: int) -> DataError:
    """The driver counts the lines that it was given, with the header and the includes."""
    problems = []
    messages = [each for each in log.strip().splitlines() if not _WARNING.search(each)]
    for message in messages or ["the driver gives no reason"]:
        named = _NAMED_LINE.search(message)
        index = int(named[1]) - header_lines - 1 if named else -1
        place = source.lines[index] if 0 <= index < len(source.lines) else Location(source.path)
        problems.append(
            Problem(f"this shader does not compile: {_as_written(message[named.end() if named else 0 :])}", place)
        )
    return DataError.of(problems)


def _as_written(message: str) -> str:
    return re.sub(rf"\b{OWN_PREFIX}", "", " ".join(message.split()))
