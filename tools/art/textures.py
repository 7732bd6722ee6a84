"""Ground textures that tile, in linear light. They keep broad contrast low, so that repeats do not show."""

import numpy as np

from engine.core.arrays import Floats
from tools.art import palette
from tools.art.noise import cells, clouds, fractal
from tools.art.shapes import mix, ramp

SIZE = 512


def grass(seed: int = 1) -> Floats:
    """Soft patches of moss and dry grass under dabs of blades."""
    rng = np.random.default_rng(seed)
    color = mix(palette.MOSS, palette.GRASS, 0.3 + 0.7 * ramp(fractal(rng, SIZE, 80, 3, gain=0.8), -2.2, 1.4))
    color = mix(color, palette.STRAW, 0.16 * ramp(fractal(rng, SIZE, 60, 3, gain=0.8), 0.2, 2.2))
    for tint, amount in (palette.MOSS * 0.75, 0.45), (palette.GRASS * 1.3, 0.5), (palette.STRAW, 0.2):
        color = mix(color, tint, amount * _blades(rng, tufts=520))
    return color


def rock(seed: int = 2) -> Floats:
    """Tilted plates of slate, split by cracks and spotted with lichen."""
    rng = np.random.default_rng(seed)
    tone = 0.05 * fractal(rng, SIZE, 40, 4, gain=0.75) + 0.5
    cracks = np.zeros((SIZE, SIZE))
    for across, rows, strength in (4, 7, 1.0), (9, 19, 0.5):
        cell, border, offset = cells(rng, SIZE, across, rows, wobble=0.03)
        tilt = rng.normal((-0.3, 0), 0.16, (across * rows, 2))
        tone += strength * (rng.normal(0, 0.11, across * rows)[cell] + np.vecdot(offset, tilt[cell]))
        cracks += strength * ramp(border, 0.022, -0.005) * ramp(clouds(rng, SIZE, 90), -0.8, 0.9)
    color = mix(mix(palette.SLATE, palette.STONE, tone.clip(0, 1)), palette.SLATE * 0.45, 0.65 * cracks.clip(0, 1))
    return mix(color, palette.LICHEN, 0.4 * ramp(fractal(rng, SIZE, 50, 4, gain=0.8), 1.5, 1.9))


def path(seed: int = 3) -> Floats:
    """Worn cobbles bedded in earth and moss."""
    rng = np.random.default_rng(seed)
    cell, border, offset = cells(rng, SIZE, 8, 8, wobble=0.022)
    grain = 1 + 0.045 * fractal(rng, SIZE, 24, 4, gain=0.8)
    stones = mix(palette.STONE, palette.SAND, rng.uniform(0.2, 1, 64)) * rng.uniform(0.72, 1.05, (64, 1))
    domed = 0.72 + 0.28 * ramp(border, 0.01, 0.13) + np.vecdot(offset, rng.normal(0, 0.1, (64, 2))[cell])
    bed = mix(palette.EARTH * 0.8, palette.MOSS, ramp(fractal(rng, SIZE, 90, 3), 0, 1.2))
    color = mix(bed, stones[cell] * domed[..., None], ramp(border - rng.uniform(0, 0.03, 64)[cell], 0.005, 0.025))
    return np.asarray(color * grain[..., None])


def paving(seed: int = 4) -> Floats:
    """Courses of dressed setts. Their long, straight joints are what tells one texture filter from another."""
    rng = np.random.default_rng(seed)
    courses, across = 10, 7
    v, u = (np.indices((SIZE, SIZE)) + 1.1 * np.array([clouds(rng, SIZE, 36) for _ in "vu"])) / SIZE % 1
    course = (v * courses).astype(int)
    along = (u * across + 0.5 * course + rng.uniform(-0.15, 0.15, courses)[course]) % across
    along += 0.16 * np.sin(2 * np.pi * (along * 2 / across + rng.uniform(0, 1, courses)[course]))
    sett = course * across + np.floor(along).astype(int) % across
    gaps = np.array([(0.5 - np.abs(along % 1 - 0.5)) * courses / across, 0.5 - np.abs(v * courses % 1 - 0.5)])
    border = -np.log(np.exp(-16 * gaps).sum(axis=0)) / 16  # a soft minimum rounds the corners
    count = courses * across
    stones = mix(palette.STONE, palette.SAND, rng.uniform(0, 1, count)) * rng.uniform(0.68, 1.12, (count, 1))
    worn = (0.74 + 0.26 * ramp(border, 0.02, 0.2)) * (1 + 0.04 * fractal(rng, SIZE, 24, 3, gain=0.8))
    bed = mix(palette.EARTH * 0.6, palette.MOSS * 0.9, ramp(fractal(rng, SIZE, 90, 3), -0.3, 1))
    return mix(bed, stones[sett] * worn[..., None], ramp(border, 0.015, 0.05))


def earth(seed: int = 5) -> Floats:
    """Trodden soil with pebbles in it."""
    rng = np.random.default_rng(seed)
    cell, _, offset = cells(rng, SIZE, 22, 22, wobble=0.05)
    soil = mix(palette.EARTH, palette.SAND, 0.15 + 0.4 * ramp(fractal(rng, SIZE, 60, 4, gain=0.75), -2, 2))
    rim = np.linalg.norm(offset, axis=-1) - rng.uniform(-0.35, 0.26, 22 * 22)[cell]
    pebbles = palette.STONE * rng.uniform(0.7, 1.2, (22 * 22, 1))[cell]
    return mix(soil * (1 - 0.25 * ramp(rim, 0.09, 0))[..., None], pebbles, ramp(rim, 0.01, -0.03))


def sail(seed: int = 6, size: int = 128) -> Floats:
    """Seven cloths, red and undyed by turns, with dark seams and a hem. It does not tile."""
    y, x = (np.indices((size, size)) + 0.5) / size
    cloth = mix(palette.ROWAN * 0.8, palette.FLEECE * 0.7, np.floor(7 * x) % 2)
    seams = np.maximum(ramp(np.abs(7 * x % 1 - 0.5), 0.42, 0.5), ramp(np.abs(y - 0.5), 0.45, 0.47))
    wear = 1 + 0.07 * fractal(np.random.default_rng(seed), size, 30, 3)
    return np.asarray(cloth * ((1 - 0.35 * seams) * wear)[..., None])


def contact(size: int = 32) -> Floats:
    """Black, with an alpha that falls away from the middle."""
    alpha = ramp(np.hypot(*(np.indices((size, size)) / (size - 1) * 2 - 1)), 1, 0.15)
    return np.asarray(alpha[..., None] * (0, 0, 0, 1))


def _blades(rng: np.random.Generator, tufts: int) -> Floats:
    """Coverage by small fans of pointed blades, drawn at twice the size and wrapped round the edges."""
    from PIL import Image, ImageDraw

    span = 2 * SIZE
    canvas = Image.new("L", (2 * span, 2 * span))
    pen = ImageDraw.Draw(canvas)
    for root, heading in zip(rng.uniform(0.5, 1.5, (tufts, 2)) * span, rng.uniform(0, 7, tufts), strict=True):
        for angle in heading + np.array([-0.55, 0, 0.5]):
            along = np.array([np.cos(angle), np.sin(angle)]) * rng.uniform(20, 42)
            across = along[::-1] * (0.09, -0.09)
            corners = root + np.array([0.1 * along, 0.45 * along + across, along, 0.45 * along - across])
            pen.polygon(corners.ravel().tolist(), fill=255)
    return np.asarray(np.asarray(canvas.reduce(2)).reshape(2, SIZE, 2, SIZE).max(axis=(0, 2)) / 255)
