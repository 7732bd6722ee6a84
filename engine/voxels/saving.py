"""A volume in a save: the chunks that play has changed, whole, with their materials by name."""

import numpy as np

from engine.ecs.saving import Saved
from engine.voxels.cells import CHANNELS, CHUNK, MATERIAL
from engine.voxels.config import VoxelMaterialConfig
from engine.voxels.editing import REPLACE
from engine.voxels.palette import Palette
from engine.voxels.store import Grid, check_reach

_LOOK = ("color", "metallic", "roughness", "glow")


def saved_chunks(grid: Grid, palette: Palette) -> Saved:
    corners = sorted(grid.edited)
    return {
        "corners": np.array(corners, np.int64).reshape(-1, 3),
        "cells": grid.volumes.chunks[[grid.slots.get(corner, 0) for corner in corners]],
        "materials": [
            [name, {key: getattr(config, key) for key in _LOOK}]
            for name, config in zip(palette.names[1:], palette.configs[1:], strict=True)
        ],
    }


def restore_chunks(grid: Grid, palette: Palette, saved: Saved) -> None:
    """A material that the scene still has keeps the scene's look. Any other comes back as it was saved."""
    corners, cells = np.asarray(saved["corners"], np.int64), np.array(saved["cells"], np.uint8, order="C")
    if (
        cells.shape != (len(corners), CHUNK, CHUNK, CHUNK, CHANNELS)
        or corners.shape[1:] != (3,)
        or (corners % CHUNK).any()
    ):
        raise ValueError("these are not whole chunks of voxels")
    check_reach([corners.min(initial=0)], [corners.max(initial=0) + 1])
    numbers = np.ones(256, np.uint8)
    numbers[0] = 0
    for number, (name, look) in enumerate(saved["materials"], 1):
        numbers[number] = palette.add(str(name), VoxelMaterialConfig.parse(look)) or 1
    cells[..., MATERIAL] = numbers[cells[..., MATERIAL]]
    for (x, y, z), chunk in zip(corners.tolist(), cells, strict=True):
        grid.write((x, y, z), chunk, REPLACE)
