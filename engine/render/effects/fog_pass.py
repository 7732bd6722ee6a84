"""Fog and water over the opaque scene."""

import math
from functools import cached_property
from typing import TypeAlias

from engine.render.effects.depth_range import DepthRange
from engine.render.effects.media import Media
from engine.render.effects.variants import Defines, fog_defines, grid_defines, without_volumes, without_water
from engine.render.frame import Frame
from engine.render.gl import GL, set_state
from engine.render.gpu import Gpu
from engine.render.objects import Buffer, Surface
from engine.render.passes import Pass
from engine.render.targets import Targets
from engine.render.view import View

GRID = (24, 28, 20)
"""Columns, rows and slices, as in grid.glsl."""
SAFE_SHARE = 0.98
"""Of the distance to the nearest volume or water, which leaves room for the depth buffer's rounding."""

Rectangle: TypeAlias = tuple[int, int, int, int]
"""Left, bottom, right and top, in pixels."""


class FogPass(Pass):
    """Also fills the `Media` block for every later pass that includes `effects/fog.glsl`.

    The whole shader runs only in the rectangle that volumes and water may change, and there only behind the nearest
    of them. A shorter one takes the rest.
    """

    name = "fog"

    media: Media
    defines: Defines

    def __init__(self, gpu: Gpu, depth: DepthRange) -> None:
        super().__init__(gpu)
        self.regions: list[tuple[Defines, Rectangle]] = []
        self._plain: Defines | None = None
        self._nearest = 0.0
        """Metres ahead, of what needs the whole shader."""
        self._depth = depth
        self._block = Buffer(self)

    def prepare(self, frame: Frame) -> bool:
        self.media, self.defines = Media(frame), fog_defines(frame)
        self._block.write(self.media.block)
        self._block.bind_block("Media")
        bounds = self.media.water_bounds
        if "FOG_GRID" not in self.defines:
            bounds = bounds + self.media.volume_bounds
        inner = _pixels(bounds, frame)
        regions, self._plain = [(self.defines, inner)], None
        self._nearest = min((each[4] for each in bounds), default=0.0)
        if any(self.defines.get(part) for part in ("FOG_AIR", "FOG_AERIAL", "FOG_GRID")):
            plain = self._plain = without_volumes(without_water(self.defines))
            regions += [(plain, part) for part in _around(inner, frame.size)]
        self.regions = [(defines, box) for defines, box in regions if box[0] < box[2] and box[1] < box[3]]
        return bool(self.regions)

    def draw(self, frame: Frame, targets: Targets) -> None:
        if "FOG_GRID" in self.defines:
            self._fill_grid(frame)
        self._depth.capture(targets)
        multisampled = targets.samples > 1
        set_state(depth_test=True, blend="add")
        GL.glBlendFunc(GL.GL_ONE, GL.GL_SRC1_COLOR)
        for near in (False, True) if multisampled else (False,):
            for defines, rectangle in self.regions:
                if multisampled:
                    layers = [(defines, GL.GL_GEQUAL if near else GL.GL_LESS, 1.0)]
                else:
                    layers = self._layers(defines, frame.view)
                region = tuple([at / side * 2 - 1 for at, side in zip(rectangle, frame.size * 2, strict=True)])
                for chosen, test, depth in layers:
                    GL.glDepthFunc(test)
                    # Quads, not scissors: llvmpipe scissors between a pixel's samples, which leaves seams under MSAA.
                    self.gpu.program(
                        "effects/fog_pass.glsl", MULTISAMPLED=multisampled, NEAR_SAMPLES=near, **chosen
                    ).use(region=region, region_depth=depth)
                    self.gpu.draw_quad()
        # Some drivers refuse to draw while the blend function names an output that the shader lacks.
        set_state()

    def _layers(self, defines: Defines, view: View) -> list[tuple[Defines, int, float]]:
        """The shaders that share a region, each with the depth test that picks its pixels, and that depth."""
        if defines is not self.defines or not 2 * view.near < self._nearest < view.far:
            return [(defines, GL.GL_ALWAYS, 0.0)]
        depth = float(view.projection[2, 3] / (self._nearest * SAFE_SHARE) - view.projection[2, 2])
        return [(defines, GL.GL_LEQUAL, depth), *([(self._plain, GL.GL_GREATER, depth)] if self._plain else [])]

    @cached_property
    def _grid(self) -> Surface:
        return Surface(self, (GRID[0] * GRID[2], GRID[1]), "rgba32f")

    def _fill_grid(self, frame: Frame) -> None:
        self._grid.framebuffer.bind()
        set_state()
        self.gpu.program("effects/grid_pass.glsl", **grid_defines(frame)).use()
        self.gpu.draw_screen()
        self._grid.texture.bind("fog_grid")


def _pixels(bounds: list[list[float]], frame: Frame) -> Rectangle:
    """The rectangle around all of `bounds`, which are on the plane one metre ahead."""
    if not bounds:
        return 0, 0, 0, 0
    lefts, bottoms, rights, tops, _ = zip(*bounds, strict=True)
    ends = zip(
        (min(lefts), min(bottoms), max(rights), max(tops)), frame.view.half_extents * 2, frame.size * 2, strict=True
    )
    left, bottom, right, top = [(min(max(at / half, -1), 1) + 1) / 2 * side for at, half, side in ends]
    return math.floor(left), math.floor(bottom), math.ceil(right), math.ceil(top)


def _around(inner: Rectangle, size: tuple[int, int]) -> list[Rectangle]:
    (left, bottom, right, top), (width, height) = inner, size
    return [(0, 0, width, bottom), (0, top, width, height), (0, bottom, left, top), (right, bottom, width, top)]
