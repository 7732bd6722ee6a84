"""Boxes, lines, text and pictures, given in points and gathered into as few draws as can be."""

import math
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import TypeAlias

import numpy as np

from engine.assets.images import Image
from engine.platform.fonts import Line, Typeface, typeface
from engine.render.blocks import packed
from engine.render.gl import GL, set_state
from engine.render.gpu import Gpu
from engine.render.hud.atlas import Atlas
from engine.render.objects import Buffer, Owner, Texture, VertexArray
from engine.ui.layout import STAGE, Pair, Rect, pixels_per_point, screen_rect

Rgba: TypeAlias = tuple[float, ...]

CLEAR = (0.0, 0.0, 0.0, 0.0)
SHADOW = (0.0, 0.0, 0.02, 0.7)
ATLAS_SIDE = 2048
MAX_FONT_PIXELS = 1024
CAP_HEIGHT = 0.72
"""Of the font's size: capitals are what look centred."""

_QUAD = np.dtype([("place", "f4", 4), ("box", "f4", 4), ("fill", "f4", 4), ("rim", "f4", 4), ("source", "f4", 3)])
_BOX, _TEXT, _PICTURE = range(3)


def faded(color: Rgba, alpha: float) -> Rgba:
    return (*color[:3], color[3] * alpha)


class Brush(Owner):
    """Call `begin`, draw from back to front, and call `finish`."""

    def __init__(self, gpu: Gpu) -> None:
        super().__init__(gpu)
        self.gpu, self.atlas = gpu, Atlas(self, ATLAS_SIDE)
        self.size: tuple[int, ...] = (1, 1)
        self.scale, self.screen = 1.0, STAGE
        self.alpha = 1.0
        """Multiplies whatever is drawn."""
        self._quads: list[bytes] = []
        self._flushes = 0
        self._kept_for: object = None
        self._kept: dict[object, list[bytes]] = {}
        self._kept_before: dict[object, list[bytes]] = {}
        """The quads of what `repeat` drew in this frame, and in the last."""
        self._buffer, self._vertices = Buffer(self), VertexArray(self)
        self._vertices.attach(self._buffer, _QUAD, range(5), instanced=True)
        self._pictures: dict[Image, Texture] = {}
        self._pictures_used: set[Image] = set()

    def begin(self, size: tuple[int, ...]) -> None:
        self.size, self.scale, self.screen = size, pixels_per_point(size), screen_rect(size)
        self._quads.clear()
        if (side := min(size[0], self.gpu.driver.max_texture_size)) > self.atlas.side:
            self.atlas.release()
            self.atlas = Atlas(self, side)
        kept_for, self._kept_for = self._kept_for, (size, self.atlas, self.atlas.clears)
        self._kept, self._kept_before = {}, self._kept if kept_for == self._kept_for else {}
        set_state(blend="premultiplied")

    def finish(self) -> None:
        self._draw()
        for unused in self._pictures.keys() - self._pictures_used:
            self._pictures.pop(unused).release()
        self._pictures_used.clear()

    def repeat(self, draw: Callable[..., None], painter: object, *arguments: Hashable) -> None:
        """Call `draw(painter, *arguments)`, unless the last frame had equal `arguments`: its quads are used again.

        So what it draws must follow from those and the theme alone, and it may draw no picture.
        """
        key = draw, self.alpha, *arguments
        if (quads := self._kept_before.get(key)) is None:
            first, flushes = len(self._quads), self._flushes
            draw(painter, *arguments)
            if flushes == self._flushes:
                self._kept[key] = self._quads[first:]
        else:
            self._kept[key] = quads
            self._quads += quads

    def forget(self) -> None:
        """Have `repeat` draw everything afresh."""
        self._kept, self._kept_before = {}, {}

    def box(self, rect: Rect, fill: Rgba, radius: float = 0.0, rim: Rgba = CLEAR, rim_width: float = 1.0) -> None:
        """Its sides lie on whole pixels, so they are sharp."""
        (x, y), width, height = self._pixel(rect[:2]), *(max(round(side * self.scale), 1) for side in rect[2:])
        shape = width / 2, height / 2, min(radius * self.scale, width / 2, height / 2), max(rim_width * self.scale, 1)
        self._add((round(x) + width / 2, round(y) + height / 2, 1, 0), shape, fill, rim)

    def spot(self, center: Pair, radius: float, fill: Rgba, rim: Rgba = CLEAR, diamond: bool = False) -> None:
        size = radius * self.scale
        axis, corner = ((math.sqrt(0.5),) * 2, size / 4) if diamond else ((1, 0), size)
        self._add((*self._pixel(center), *axis), (size, size, corner, max(1.5 * self.scale, 1)), fill, rim)

    def stroke(self, start: Pair, end: Pair, width: float, fill: Rgba) -> None:
        """With round ends."""
        (x, y), (to_x, to_y), half = self._pixel(start), self._pixel(end), max(width * self.scale, 1) / 2
        length = math.hypot(to_x - x, to_y - y)
        axis = ((to_x - x) / length, (to_y - y) / length) if length else (1, 0)
        self._add(((x + to_x) / 2, (y + to_y) / 2, *axis), (length / 2 + half, half, half, 0), fill)

    def chevron(self, center: Pair, way: Pair, size: float, fill: Rgba) -> None:
        """An arrowhead that points along the unit vector `way`."""
        x, y = way[0] * size / 2, way[1] * size / 2
        for side in (-2, 2):
            tail = center[0] - x - side * y, center[1] - y + side * x
            self.stroke((center[0] + x, center[1] + y), tail, size * 0.42, fill)

    def picture(self, rect: Rect, image: Image, tint: Rgba) -> None:
        self._draw()
        self._pictures_used.add(image)
        if image not in self._pictures:
            self._pictures[image] = self._upload(image)
        shape = rect.width * self.scale / 2, rect.height * self.scale / 2, 0, 0
        self._add((*self._pixel(rect.center), 1, 0), shape, tint, source=(0, 0, _PICTURE))
        self._draw(self._pictures[image])

    def face(self, fonts: tuple[Path, ...], size: float) -> Typeface:
        return typeface(fonts, min(max(round(size * self.scale), 1), MAX_FONT_PIXELS))

    def line(
        self, face: Typeface, line: Line, at: Pair, fill: Rgba, shadow: bool = False, letters: int | None = None
    ) -> None:
        """`at` is its left end, half way up its capitals. Only the first `letters` show, shaped as in the whole."""
        x, y = self._pixel(at)
        if not line.text or (letters is not None and letters <= 0) or not -face.size < y < self.size[1] + face.size:
            return
        shown = face.width(line.text[:letters]) if letters is not None and letters < len(line.text) else None
        baseline = y + face.size * CAP_HEIGHT / 2
        if shadow:
            self._glyphs(face, line, (x, baseline + max(face.size / 18, 1)), faded(SHADOW, fill[3]), shown, True)
        self._glyphs(face, line, (x, baseline), fill, shown, False)

    def _glyphs(self, face: Typeface, line: Line, at: Pair, fill: Rgba, shown: int | None, blurred: bool) -> None:
        if (patch := self.atlas.patch(face, line, blurred)) is None:
            self._draw()
            self.atlas.clear()
            self.forget()
            patch = self.atlas.patch(face, line, blurred)
        assert patch is not None
        width = patch.width if shown is None else min(shown + patch.left, patch.width)
        skipped = patch.width - width if line.right_to_left else 0
        x, y = round(at[0]) - patch.left + skipped, round(at[1]) - patch.above
        place, source = (x + width / 2, y + patch.height / 2, 1, 0), (patch.x + skipped, patch.y, _TEXT)
        self._add(place, (width / 2, patch.height / 2, 0, 0), fill, source=source)

    def _pixel(self, point: tuple[float, ...]) -> Pair:
        return (point[0] - self.screen.x) * self.scale, (point[1] - self.screen.y) * self.scale

    def _add(
        self, place: Rgba, shape: Rgba, fill: Rgba, rim: Rgba = CLEAR, source: tuple[int, ...] = (0, 0, _BOX)
    ) -> None:
        self._quads.append(packed(*place, *shape, *faded(fill, self.alpha), *faded(rim, self.alpha), *source))

    def _draw(self, picture: Texture | None = None) -> None:
        self._flushes += 1
        if self._quads:
            self._buffer.write(b"".join(self._quads))
            (picture or self.atlas.texture).bind("source_image")
            self.gpu.program("hud/quads.glsl", PICTURE=picture is not None).use(size=self.size)
            self._vertices.bind()
            GL.glDrawArraysInstanced(GL.GL_TRIANGLE_STRIP, 0, 4, len(self._quads))
            self.gpu.count_draw(2 * len(self._quads))
            self._quads.clear()

    def _upload(self, image: Image) -> Texture:
        import PIL.Image

        premultiplied = PIL.Image.fromarray(image.pixels).convert("RGBa")
        if (largest := self.gpu.driver.max_texture_size) < max(premultiplied.size):
            premultiplied.thumbnail((largest, largest))
        texture = Texture(self, premultiplied.size, "rgba8", [np.frombuffer(premultiplied.tobytes(), np.uint8)])
        texture.generate_mips()
        return texture
