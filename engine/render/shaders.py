"""GLSL files to programs.

One file holds both stages, under `#ifdef VERTEX` and `#ifdef FRAGMENT`. `#include "name.glsl"` takes a path from
`engine/render/`, or from the including file's folder, and includes each file once.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from engine.render.gl import GL
from engine.render.objects import GlObject, Owner, block_binding, texture_unit

Define: TypeAlias = float | tuple[tuple[float, ...], ...]
"""A number, or rows that become a list of `vec4`."""

ROOT = Path(__file__).parent

_INCLUDE = re.compile(r'^[ \t]*#include "(.+)"[ \t]*$', re.MULTILINE)
_SAMPLER = re.compile(r"\buniform\s+[iu]?sampler\w+\s+(\w+)")
_BLOCK = re.compile(r"\buniform\s+(\w+)\s*\{")
_VECTOR_SETTERS = {1: GL.glUniform1fv, 2: GL.glUniform2fv, 3: GL.glUniform3fv, 4: GL.glUniform4fv}
_SCALAR_SETTERS = {1: GL.glUniform1f, 2: GL.glUniform2f, 3: GL.glUniform3f, 4: GL.glUniform4f}


def read_source(path: Path, seen: set[Path] | None = None) -> str:
    seen = set() if seen is None else seen
    if (path := path.resolve()) in seen:
        return ""
    seen.add(path)

    def included(match: re.Match[str]) -> str:
        beside = path.parent / match[1]
        return read_source(beside if beside.is_file() else ROOT / match[1], seen)

    return _INCLUDE.sub(included, path.read_text(encoding="utf-8"))


class Program(GlObject):
    plural = "Programs"

    def __init__(self, owner: Owner, path: Path, defines: Mapping[str, Define]) -> None:
        super().__init__(owner)
        self._locations: dict[str, int] = {}
        self._values: dict[str, object] = {}
        header = "".join(f"#define {name} {_literal(value)}\n" for name, value in defines.items() if value is not False)
        source = read_source(path)
        for stage, kind in (("VERTEX", GL.GL_VERTEX_SHADER), ("FRAGMENT", GL.GL_FRAGMENT_SHADER)):
            self._attach(kind, f"#version 330 core\n#define {stage}\n{header}{source}", path)
        GL.glLinkProgram(self.id)
        if not GL.glGetProgramiv(self.id, GL.GL_LINK_STATUS):
            raise RuntimeError(f"{path.name} does not link: {GL.glGetProgramInfoLog(self.id)!r}")
        self._assign_bindings(source)

    def use(self, **uniforms: Any) -> None:
        """Draw with this program, after setting any uniforms. One that the compiler dropped is ignored.

        An int or bool sets an `int`; a float a `float`; a tuple a vector; an array [n, 1 to 4] an array of vectors.
        """
        GL.glUseProgram(self.id)
        for name, value in uniforms.items():
            if isinstance(value, int | float | tuple):
                if self._values.get(name) == value:
                    continue
                self._values[name] = value
            else:
                self._values.pop(name, None)
            location = self.location(name)
            if isinstance(value, int | np.integer):
                GL.glUniform1i(location, int(value))
            elif isinstance(value, float | np.floating):
                GL.glUniform1f(location, float(value))
            elif isinstance(value, np.ndarray) and value.ndim == 2:
                _VECTOR_SETTERS[value.shape[1]](location, len(value), np.ascontiguousarray(value, np.float32))
            else:
                _SCALAR_SETTERS[len(value)](location, *map(float, value))

    def location(self, name: str) -> int:
        if name not in self._locations:
            self._locations[name] = GL.glGetUniformLocation(self.id, name)
        return self._locations[name]

    def _attach(self, kind: int, source: str, path: Path) -> None:
        shader = GL.glCreateShader(kind)
        GL.glShaderSource(shader, source)
        GL.glCompileShader(shader)
        GL.glAttachShader(self.id, shader)
        log = None if GL.glGetShaderiv(shader, GL.GL_COMPILE_STATUS) else GL.glGetShaderInfoLog(shader)
        GL.glDeleteShader(shader)  # it lasts as long as the program does
        if log is not None:
            raise RuntimeError(f"{path.name} does not compile:\n{_with_lines(log.decode(), source)}")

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


def _with_lines(log: str, source: str) -> str:
    """The driver counts lines of the source with its includes pasted in, so quote those that it names."""
    lines = source.splitlines()
    named = sorted({int(number) for number in re.findall(r"\b0[:(](\d+)", log)})
    return log + "".join(f"\n{number}: {lines[number - 1]}" for number in named if 0 < number <= len(lines))
