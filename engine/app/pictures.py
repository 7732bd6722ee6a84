"""Picture files: stills and animated GIFs."""

from collections.abc import Callable, Iterator, Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from engine.app.offscreen import screenshot
from engine.core.arrays import Pixels
from engine.core.errors import DataError, unknown
from engine.ecs.phases import TICKS_PER_SECOND
from engine.scene.simulation import Simulation

SUFFIXES = (".png", ".gif", ".jpg", ".jpeg", ".webp", ".bmp")
GIF_TICKS = 3
"""Ticks to a frame. A GIF counts in hundredths of a second, which 20 frames a second fits."""
MAX_GIF_PIXELS = 300_000_000


def write_shot(
    sim: Simulation,
    path: str | PathLike[str],
    ticks: int = 0,
    size: tuple[int, int] = (1280, 720),
    step: Callable[[int], object] | None = None,
) -> None:
    """Advance by `ticks` and save the last, or for a `.gif` all of them. `step(ticks)` stands in for `sim.step`."""
    path, step = _checked(path), step or sim.step
    if path.suffix.lower() == ".gif":
        if (ticks // GIF_TICKS + 1) * size[0] * size[1] > MAX_GIF_PIXELS:
            hint = "ask for fewer ticks or a smaller size"
            raise DataError(f"this GIF would be past the limit of {MAX_GIF_PIXELS:,} pixels in all", path, hint)
        save_gif(list(film(sim, ticks, GIF_TICKS, size, step)), path)
    else:
        step(ticks)
        save_picture(screenshot(sim, size), path)


def film(
    sim: Simulation, ticks: int, every: int, size: tuple[int, int], step: Callable[[int], object] | None = None
) -> Iterator[Pixels]:
    """A picture now, and one after each `every` ticks until `ticks` have passed."""
    yield screenshot(sim, size)
    for done in range(0, ticks, every):
        (step or sim.step)(min(every, ticks - done))
        yield screenshot(sim, size)


def save_picture(pixels: Pixels, path: str | PathLike[str]) -> None:
    """In the format that the name's ending asks for."""
    _save([pixels], _checked(path))


def save_gif(frames: Sequence[Pixels], path: str | PathLike[str], ticks_per_frame: int = GIF_TICKS) -> None:
    """It loops, with one palette for all frames so that what stands still does not flicker."""
    _save(frames, _checked(path), ticks_per_frame)


def _checked(name: str | PathLike[str]) -> Path:
    path = Path(name)
    if path.suffix.lower() not in SUFFIXES:
        raise unknown("kind of picture", path.suffix, SUFFIXES, path)
    return path


def _save(frames: Sequence[Pixels], path: Path, ticks_per_frame: int = GIF_TICKS) -> None:
    from PIL import Image

    first, *rest = (Image.fromarray(frame) for frame in frames)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not rest:
            first.save(path)
            return
        # A palette chosen by area would be all sky and ground, and leave small bright things grey.
        sample = Image.fromarray(np.vstack(frames[:: len(frames) // 8 + 1]))
        palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=300)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in (first, *rest))
        first.save(path, save_all=True, append_images=rest, loop=0, duration=1000 * ticks_per_frame / TICKS_PER_SECOND)
    except OSError as error:
        raise DataError(f"cannot be written: {error.strerror or error}", path) from None
