"""A game's own shaders on the GPU: their code, the last good version of each, and every entity's uniforms."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from engine.core.arrays import Floats
from engine.core.errors import DataError
from engine.render.gpu import Gpu
from engine.render.objects import DataTexture, Owner
from engine.render.shaders import OWN_PREFIX, Source
from engine.visuals.material import Materials
from engine.visuals.shader import WIDTHS, Shader

_WORD = re.compile(r"(?<![\w.])[A-Za-z_]\w*")


class SurfaceShaders(Owner):
    def __init__(self, owner: Owner, gpu: Gpu) -> None:
        super().__init__(owner)
        self._gpu = gpu
        self._good: dict[Path, Shader] = {}
        self._failed: dict[Path, tuple[Shader, DataError]] = {}
        self._values: DataTexture | None = None
        self._written_for: object = None
        self._packed: dict[int, tuple[dict[str, Any], Shader, Floats]] = {}

    def usable(self, shader: Shader) -> tuple[Shader | None, DataError | None]:
        """`shader` if it compiles. If not, the last version of its file that did, if any, and what is wrong."""
        path = shader.path
        if shader is not self._good.get(path) and not (path in self._failed and self._failed[path][0] is shader):
            try:
                self._gpu.surface_program("meshes/mesh.glsl", source_of(shader), **defines_of(shader))
            except DataError as error:
                self._failed[path] = shader, error
            else:
                self._good[path] = shader
        good = self._good.get(path)
        return good, None if good is shader else self._failed[path][1]

    def trim(self) -> None:
        """Release the programs of versions that have been superseded. The values are written again."""
        self._written_for = None
        self._gpu.keep_shaders([source_of(shader) for shader in self._good.values()])

    def upload(self, materials: Materials) -> None:
        """Fill `shader_values` of surface.glsl, if any value has changed."""
        if not materials.shaded:
            return
        self._values = self._values or DataTexture(self)
        if (key := (materials, materials.uniform_revision, [*self._good.values()])) != self._written_for:
            self._written_for, known, self._packed = key, self._packed, {}
            for row, config in materials.shaded.items():
                if config.shader and (shader := self._good.get(config.shader)):
                    table, old = config.uniforms, known.get(row)
                    is_same = old is not None and old[0] is table and old[1] is shader
                    self._packed[row] = old if old and is_same else (table, shader, _packed(shader, table))
            blocks = [block for _, _, block in self._packed.values()]
            starts = np.zeros((max(materials.shaded) + 1, 4), np.float32)
            starts[list(self._packed), 0] = np.cumsum([len(starts), *map(len, blocks)])[:-1]
            self._values.write(np.concatenate([starts, *blocks]))
        self._values.bind("shader_values")


def defines_of(shader: Shader) -> dict[str, float]:
    return {"SHADER": True, "SHADER_LIGHT": shader.has_function("vec3", "light")}


def texture_names(shader: Shader) -> dict[str, str]:
    """What surface.glsl calls each of its textures."""
    names = [name for name, uniform in shader.uniforms.items() if not WIDTHS[uniform.type]]
    return {name: f"shader_map{number}" for number, name in enumerate(names)}


@lru_cache(256)
def source_of(shader: Shader) -> Source:
    """Its names get a prefix, so that it may use any, and its uniforms become variables filled for each entity."""
    renamed = {name: OWN_PREFIX + name for name in shader.names} | texture_names(shader)
    numbers = [(renamed[name], each.type) for name, each in shader.uniforms.items() if WIDTHS[each.type]]
    variables = "".join(f"{kind} {name}; " for name, kind in numbers)
    loads = "".join(
        f"{name} = {kind}(texelFetch(shader_values, shader_first_value + {slot})); "
        for slot, (name, kind) in enumerate(numbers)
    )
    surface = f"{OWN_PREFIX}surface(s);" if shader.has_function("void", "surface") else ""
    light = f"{OWN_PREFIX}light(s, to_light)" if shader.has_function("vec3", "light") else "vec3(0.0)"
    head = ["#ifdef FRAGMENT", variables]
    tail = [
        f"void shader_surface(inout Surface s) {{ s.local = shader_local; s.uv = shader_uv; {loads}{surface} }}",
        f"vec3 shader_light(Surface s, vec3 to_light) {{ return {light}; }}",
        "#endif",
    ]
    code = _WORD.sub(lambda word: renamed.get(word[0], word[0]), shader.code)
    lines = (*shader.lines[:1] * len(head), *shader.lines, *shader.lines[-1:] * len(tail))
    return Source(shader.path, lines, "\n".join([*head, code, *tail, ""]))


def _packed(shader: Shader, table: dict[str, Any]) -> Floats:
    """The table may be for a newer version of the file, which does not compile."""
    numbers = {name: uniform for name, uniform in shader.uniforms.items() if WIDTHS[uniform.type]}
    block = np.zeros((len(numbers), 4), np.float32)
    for row, (name, uniform) in zip(block, numbers.items(), strict=True):
        value = table.get(name)
        fits = isinstance(value, int | float | tuple) and np.size(value) == WIDTHS[uniform.type]
        row[: WIDTHS[uniform.type]] = value if fits else uniform.default
    return block
