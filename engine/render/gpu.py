"""What every pass shares: the driver's limits, compiled programs and a count of draw calls."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from engine.config.versions import Versions, noting, stamp
from engine.core.errors import DataError
from engine.render.gl import GL, Driver, direct
from engine.render.objects import Owner, VertexArray
from engine.render.shaders import ROOT, Define, Program, Source, read_source
from engine.visuals.quality import Quality

FLUSHED_TRIANGLES = 8000
"""A software driver shades vertices on this thread, and its other threads idle until they are handed a batch."""
KEPT_SPECIALISED_PROGRAMS = 8


class ShaderFault(NamedTuple):
    error: DataError
    has_fallback: bool
    """Whether an earlier version of the file is drawn in its place. If not, the plain material is."""


class Gpu(Owner):
    """Owns everything that a renderer makes in one context."""

    def __init__(self) -> None:
        super().__init__()
        self.driver = Driver.current()
        self.drawn: list[tuple[str, int]] = []
        """The pass and the triangles of each draw call in the latest frame."""
        self.current_pass = ""
        self.shader_files: Versions = {}
        self.shader_faults: list[ShaderFault] = []
        """Of the surface shaders in the latest frame."""
        self._sources: dict[Path, Source] = {}
        self._programs: dict[object, Program] = {}
        self._as_asked: dict[object, Program] = {}
        """The same, by the very arguments that they were asked for with, which is quicker."""
        self._unflushed = 0
        self._no_vertices = VertexArray(self)

    def is_frugal(self, quality: Quality) -> bool:
        """Whether far things get shaders of their own. That spares pixels, but takes more draws and more compiling."""
        return self.driver.software and not quality.highlights

    def program(self, path: str | Path, **defines: Define) -> Program:
        """A GLSL file, absolute or from `engine/render/`, compiled once for each set of defines. False omits one."""
        key = path, *defines, *defines.values(), *map(type, defines.values())  # False is not 0
        if (program := self._as_asked.get(key)) is None or not program.id:
            program = self._as_asked[key] = self.surface_program(path, None, **defines)
        return program

    def surface_program(self, path: str | Path, shader: Source | None, /, **defines: Define) -> Program:
        """The same, followed by a material's own shader."""
        key = (path, shader, frozenset((name, value) for name, value in defines.items() if value is not False))
        if key not in self._programs:
            if (file := ROOT / path) not in self._sources:
                with noting(self.shader_files):
                    self._sources[file] = read_source(file)
            self._programs[key] = Program(self, self._sources[file], dict(sorted(defines.items())), shader)
        return self._programs[key]

    def reload_programs(self) -> None:
        """Compile again those whose files have been edited. If that raises `DataError`, all stay as they were."""
        self.shader_files, trial = {path: stamp(path) for path in self.shader_files}, Owner(self)
        try:
            with noting(self.shader_files):
                sources = {path: read_source(path) for path in self._sources}
            edited = [old for old in self._programs.values() if old.source != sources[old.source.path]]
            fresh = [Program(trial, sources[old.source.path], old.defines, old.shader) for old in edited]
            for old, new in zip(edited, fresh, strict=True):
                old.trade_places(new)
            self._sources = sources
        finally:
            trial.release()

    def trim_programs(self) -> None:
        """Some have a material's numbers compiled in, and so every edit to those makes another. Keep the newest."""
        self._as_asked.clear()
        specialised = [key for key, each in self._programs.items() if tuple in map(type, each.defines.values())]
        for key in specialised[:-KEPT_SPECIALISED_PROGRAMS]:
            self._programs.pop(key).release()

    def keep_shaders(self, shaders: Collection[Source]) -> None:
        """Release the programs that have any other surface shader in them."""
        for key in [key for key, each in self._programs.items() if each.shader and each.shader not in shaders]:
            self._programs.pop(key).release()

    @property
    def draw_calls(self) -> Counter[str]:
        """By pass, in the latest frame."""
        return Counter(name for name, _ in self.drawn)

    @property
    def triangles(self) -> Counter[str]:
        totals: Counter[str] = Counter()
        for name, triangles in self.drawn:
            totals[name] += triangles
        return totals

    def count_draw(self, triangles: int = 0) -> None:
        self.drawn.append((self.current_pass, triangles))

    def draw_instances(self, triangles: int, instances: int, first_triangle: int = 0) -> None:
        """Triangles from the bound vertex array, whose indices are uint32."""
        direct.draw(GL.GL_TRIANGLES, 3 * triangles, GL.GL_UNSIGNED_INT, 12 * first_triangle, instances)
        self.count_draw(drawn := triangles * instances)
        self._unflushed += drawn
        if self._unflushed > FLUSHED_TRIANGLES and self.driver.software:
            self.flush()

    def flush(self) -> None:
        """Have the driver start on all that it has been given."""
        GL.glFlush()
        self._unflushed = 0

    def finish(self) -> None:
        """Wait until it has drawn that."""
        GL.glFinish()

    def draw_screen(self) -> None:
        """Cover the viewport, with a program that includes `glsl/screen.glsl`."""
        self._no_vertices.bind()
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)
        self.count_draw()

    def draw_quad(self) -> None:
        """Four vertices with no attributes, which the program places by `gl_VertexID`."""
        self._no_vertices.bind()
        GL.glDrawArrays(GL.GL_TRIANGLE_STRIP, 0, 4)
        self.count_draw()
