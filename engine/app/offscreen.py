"""Pictures of a simulation, drawn with no window."""

from functools import cache

from engine.core.arrays import Pixels
from engine.core.errors import DataError, warn
from engine.platform.context import Context
from engine.scene.simulation import Simulation
from engine.visuals.quality import RenderSettings, resolve_quality

MAX_SIDE = 8192


class OffscreenRenderer:
    """A hidden context and its renderer."""

    def __init__(self) -> None:
        self.context = Context("Fellwalk", (16, 16), hidden=True)
        # Only now, so that a machine with no GL hears what to install rather than how an import failed.
        from engine.render.objects import Surface
        from engine.render.renderer import Renderer

        self.renderer = Renderer()
        self._target: Surface | None = None

    def take(self, sim: Simulation, size: tuple[int, int], blend: float = 1.0) -> Pixels:
        from engine.render.objects import Surface

        if len(size) != 2 or not all(side == int(side) and 1 <= side <= MAX_SIDE for side in size):
            raise DataError(f"a picture's size is a width and a height from 1 to the limit of {MAX_SIDE}, not {size}")
        size = int(size[0]), int(size[1])
        self.context.make_current()
        if self._target is None or self._target.texture.size != size:
            if self._target:
                self._target.release()
            self._target = Surface(self.renderer.gpu, size, "rgba8")
        quality = resolve_quality(sim.world.setting(RenderSettings))
        self.renderer.draw(sim.world, quality, self._target.framebuffer, blend)
        for error, has_fallback in self.renderer.gpu.shader_faults:
            if not has_fallback:
                raise DataError.of(error.problems)
            for problem in error.problems:
                warn(problem.message, problem.location, "its last good version is drawn")
        return self._target.framebuffer.read()


@cache
def studio() -> OffscreenRenderer:
    """The one that every picture in this process shares, so that shaders compile once. Raises `GraphicsError`."""
    return OffscreenRenderer()


def screenshot(sim: Simulation, size: tuple[int, int] = (640, 360)) -> Pixels:
    """uint8 [height, width, 3], top row first, at the latest tick and the scene's own settings."""
    return studio().take(sim, size)
