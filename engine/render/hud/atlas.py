"""One texture that keeps the lines of text that have been drawn."""

from typing import NamedTuple

import numpy as np

from engine.core.arrays import Pixels
from engine.platform.fonts import Line, Typeface
from engine.render.gl import GL
from engine.render.objects import Owner, Texture, address

SHADOW_BLUR = 0.09
"""Of the font's size."""


class Patch(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    left: int
    """Pixels from its left side to where the line starts."""
    above: int
    """Pixels from its top to the baseline."""


class Atlas(Owner):
    """Filled shelf by shelf. When it is full its user draws what is pending, and clears it."""

    def __init__(self, owner: Owner, side: int) -> None:
        super().__init__(owner)
        self.side, self.texture = side, Texture(self, (side, side), "r8", smooth=False)
        self.uploads = self.clears = 0
        self._patches: dict[object, Patch] = {}
        self._x = self._y = self._shelf = 0

    def clear(self) -> None:
        self._patches.clear()
        self.clears += 1
        self._x = self._y = self._shelf = 0

    def patch(self, face: Typeface, line: Line, blurred: bool) -> Patch | None:
        """None if there is no room, which is never so just after `clear`."""
        key = face.paths, face.size, line.text, line.right_to_left, blurred
        if key not in self._patches:
            (pixels, above), border = face.coverage(line), 0
            if blurred:
                pixels, border = _blur(pixels, max(face.size * SHADOW_BLUR, 0.8))
            pixels = np.ascontiguousarray(pixels[: self.side, : self.side])
            if (corner := self._store(pixels)) is None:
                return None
            self._patches[key] = Patch(*corner, pixels.shape[1], pixels.shape[0], border, above + border)
        return self._patches[key]

    def _store(self, pixels: Pixels) -> tuple[int, int] | None:
        height, width = pixels.shape
        if self._x + width > self.side:
            self._x, self._y, self._shelf = 0, self._y + self._shelf, 0
        if self._y + height > self.side:
            return None
        corner = self._x, self._y
        self._x, self._shelf = self._x + width, max(self._shelf, height)
        self.texture.edit()
        GL.glPixelStorei(GL.GL_UNPACK_ALIGNMENT, 1)
        GL.glTexSubImage2D(GL.GL_TEXTURE_2D, 0, *corner, width, height, GL.GL_RED, GL.GL_UNSIGNED_BYTE, address(pixels))
        self.uploads += 1
        return corner


def _blur(pixels: Pixels, radius: float) -> tuple[Pixels, int]:
    from PIL import Image, ImageFilter

    border = int(2.5 * radius) + 1
    soft = Image.fromarray(np.pad(pixels, border)).filter(ImageFilter.GaussianBlur(radius))
    return np.minimum(np.asarray(soft) * 1.6, 255).astype(np.uint8), border
