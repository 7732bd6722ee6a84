"""Carrying out a step: its brushes, a block at a time, in its mode and material."""

import math
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, Pixels
from engine.core.errors import DataError
from engine.voxels.brushes import FADE_CELLS, Axes, Brush, Sample, brushes_for
from engine.voxels.cells import CHANNELS, DENSITY, MATERIAL, RED, SOLID, Cell
from engine.voxels.config import VoxelStepConfig
from engine.voxels.editing import CARVE, FILL, PAINT
from engine.voxels.noise import cell_noise
from engine.voxels.palette import Palette
from engine.voxels.store import Grid, blocks_over, check_reach

MAX_STEP_CELLS = 1 << 27
"""In the boxes around what one step affects: 512 cubed."""
BLOCK = 64
SPECKLE_SHADES = 4

_MODES = {"fill": FILL, "cover": FILL, "carve": CARVE, "paint": PAINT}


@dataclass(frozen=True)
class Sculptor:
    grid: Grid
    palette: Palette
    cell: float
    smooth: bool
    seed: int

    def apply(self, step: VoxelStepConfig, to_cells: Floats, salt: int) -> int:
        """Returns how many cells it visited. `salt` sets the step's chance apart from that of others."""
        material = self.palette.number(step.material, step.where("material"))
        if step.mode == "paint" and self.palette.configs[material].model:
            raise DataError("solid cells cannot be painted with a detail", step.where("material"), "use `mode: cover`")
        margin = int(FADE_CELLS) if self.smooth else 0
        brushes = [self._bounded(brush, step) for brush in brushes_for(step, to_cells, self.cell, self.palette, margin)]
        visited = sum(math.prod(np.maximum(brush.high - brush.low, 0).tolist()) for brush in brushes)
        if visited > MAX_STEP_CELLS:
            message = f"this step spans {visited:,} cells; the limit is {MAX_STEP_CELLS:,}"
            raise DataError(message, hint="use a larger `cell`")
        while brushes:  # letting go of each frees whatever it unpacked
            self._stroke(brushes.pop(0), step, material, salt)
        return visited

    def _bounded(self, brush: Brush, step: VoxelStepConfig) -> Brush:
        """Only `fill` can reach past what is there already."""
        if step.mode == "fill":
            check_reach(brush.low.tolist(), brush.high.tolist())
            return brush
        volume = self.grid.volumes.data[self.grid.row]
        high = volume["high"] + (0, step.mode == "cover", 0)
        return Brush(np.maximum(brush.low, volume["low"]), np.minimum(brush.high, high), brush.sample)

    def _stroke(self, brush: Brush, step: VoxelStepConfig, material: int, salt: int) -> None:
        low, high = brush.low.tolist(), brush.high.tolist()
        if (brush.high <= brush.low).any():
            return
        small = max(brush.high - brush.low) <= BLOCK
        # From the top down, so that `cover` never finds the layer that it has just laid.
        for corner in [low] if small else sorted(blocks_over(low, high, BLOCK), key=lambda corner: -corner[1]):
            x, y, z = (np.arange(max(c, a), min(c + BLOCK, b)) for c, a, b in zip(corner, low, high, strict=True))
            first, axes = (int(x[0]), int(y[0]), int(z[0])), (x[:, None, None], y[:, None], z)
            sample = brush.sample(axes)
            density = self._density(sample.density, step, first, axes, salt)
            if density.any():
                self.grid.write(first, self._block(density, sample, step, material, axes), _MODES[step.mode])

    def _density(self, density: Pixels, step: VoxelStepConfig, first: Cell, axes: Axes, salt: int) -> Pixels:
        if step.mode == "cover":
            x, y, z = density.shape
            solid = self.grid.read((first[0], first[1] - 1, first[2]), (x, y + 1, z))[..., DENSITY] >= SOLID
            density = density * (solid[:, :-1] & ~solid[:, 1:])
        if not self.smooth:
            density = (density >= SOLID) * np.uint8(255)
        return density * (cell_noise(*axes, self.seed + 7919 * salt) < step.share) if step.share < 1 else density

    def _block(self, density: Pixels, sample: Sample, step: VoxelStepConfig, material: int, axes: Axes) -> Pixels:
        block, config = np.zeros((*density.shape, CHANNELS), np.uint8), self.palette.configs[material]
        if step.mode == "carve" or config.model is None:
            block[..., DENSITY] = density
        if step.mode != "carve":
            inside = density >= SOLID
            own = sample.materials if step.material is None and config.model is None else None
            block[..., MATERIAL] = inside * (np.uint8(material) if own is None else np.where(own, own, material))
            given = srgb_bytes(step.color or config.color)
            colors = given if step.color or sample.colors is None else sample.colors
            if config.speckle:
                shade = np.floor(cell_noise(*axes, self.seed - 1) * SPECKLE_SHADES) / (SPECKLE_SHADES - 1)
                colors = (colors * (1 - config.speckle * shade)[..., None] + 0.5).astype(np.uint8)
            for channel in range(3):
                block[..., RED + channel] = inside * colors[..., channel]
        return block


def srgb_bytes(color: tuple[float, ...]) -> Pixels:
    return np.array([round(255 * channel) for channel in color[:3]], np.uint8)
