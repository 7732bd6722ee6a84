"""Ways to look at a simulation from a test."""

from collections.abc import Sequence

import numpy as np

from engine.app.pictures import film
from engine.core.arrays import Pixels
from engine.scene.simulation import Simulation


def filmstrip(
    sim: Simulation, frames: int = 8, every: int = 6, size: tuple[int, int] = (240, 240), columns: int | None = None
) -> Pixels:
    """`frames` pictures side by side, the first at once and the others `every` ticks apart. It steps `sim`."""
    return contact_sheet(list(film(sim, (frames - 1) * every, every, size)), columns)


def contact_sheet(pictures: Sequence[Pixels], columns: int | None = None) -> Pixels:
    """Pictures of one size in rows of `columns`, or all in one row."""
    columns = columns or len(pictures)
    filled = [*pictures, *[np.zeros_like(pictures[0])] * (-len(pictures) % columns)]
    return np.vstack([np.hstack(filled[first : first + columns]) for first in range(0, len(filled), columns)])
