"""What every pass shares: the driver's limits, compiled programs and a count of draw calls."""

from collections import Counter
from pathlib import Path

from engine.render.gl import GL, Driver, direct
from engine.render.objects import Owner, VertexArray
from engine.render.shaders import ROOT, Define, Program


class Gpu(Owner):
    """Owns everything that a renderer makes in one context."""

    def __init__(self) -> None:
        super().__init__()
        self.driver = Driver.current()
        self.draw_calls: Counter[str] = Counter()
        """By pass, in the latest frame."""
        self.triangles: Counter[str] = Counter()
        self.current_pass = ""
        self._programs: dict[object, Program] = {}
        self._no_vertices = VertexArray(self)

    def program(self, path: str | Path, **defines: Define) -> Program:
        """A GLSL file, absolute or from `engine/render/`, compiled once for each set of defines. False omits one."""
        key = (path, frozenset((name, value) for name, value in defines.items() if value is not False))
        if key not in self._programs:
            self._programs[key] = Program(self, ROOT / path, dict(sorted(defines.items())))
        return self._programs[key]

    def count_draw(self, triangles: int = 0) -> None:
        self.draw_calls[self.current_pass] += 1
        self.triangles[self.current_pass] += triangles

    def draw_instances(self, index_count: int, instances: int) -> None:
        """Triangles from the bound vertex array, whose indices are uint32."""
        direct.draw(GL.GL_TRIANGLES, index_count, GL.GL_UNSIGNED_INT, 0, instances)
        self.count_draw(index_count // 3 * instances)

    def draw_screen(self) -> None:
        """Cover the viewport, with a program that includes `glsl/screen.glsl`."""
        self._no_vertices.bind()
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)
        self.count_draw()
