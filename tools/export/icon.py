"""A game's icon."""

import colorsys
import zlib
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

from engine.assets.images import load_image
from tools.cli.project import Project

SIDE = 256


def write_icon(project: Project, path: Path) -> None:
    """The project's own, made square, or else its initial on a tile whose colour follows from its name."""
    if project.icon:
        picture = Image.fromarray(load_image(project.icon).decoded()).convert("RGBA")
        ImageOps.pad(picture, (SIDE, SIDE)).save(path)
        return
    colour = colorsys.hsv_to_rgb(zlib.crc32(project.name.encode()) / 2**32, 0.55, 0.55)
    pen = ImageDraw.Draw(tile := Image.new("RGBA", (SIDE, SIDE)))
    pen.rounded_rectangle((8, 8, SIDE - 8, SIDE - 8), SIDE // 5, tuple(round(255 * part) for part in colour))
    pen.text((SIDE / 2, SIDE / 2), project.title[:1].upper(), "#fff3dc", ImageFont.load_default(0.7 * SIDE), "mm")
    tile.save(path)
