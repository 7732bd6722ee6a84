"""A volume's materials, by the number that its cells hold."""

import numpy as np

from engine.assets.material import Material
from engine.core.arrays import Pixels
from engine.core.color import to_linear
from engine.core.errors import Location, unknown
from engine.voxels.config import VoxelMaterialConfig

PLAIN = "plain"


class Palette:
    """Number 0 is no material."""

    def __init__(self, declared: dict[str, VoxelMaterialConfig]) -> None:
        self.names = [""]
        self.configs = [VoxelMaterialConfig.parse({})]
        self.surfaces: list[Material] = []
        """How triangles are shaded. Materials that differ only in colour share one, and so share a draw."""
        self.surface_of: Pixels = np.zeros(256, np.uint8)
        self._surface_numbers: dict[tuple[float, ...], int] = {}
        for name, config in (declared if PLAIN in declared else declared | {PLAIN: self.configs[0]}).items():
            self.add(name, config)

    def add(self, name: str, config: VoxelMaterialConfig) -> int | None:
        """The material's number, or None if there is no room for another."""
        if name in self.names:
            return self.names.index(name)
        if len(self.names) == len(self.surface_of):
            return None
        red, green, blue = (to_linear(config.color[:3]) * config.glow).tolist()
        look = (config.metallic, config.roughness, red, green, blue)
        if look not in self._surface_numbers:
            self._surface_numbers[look] = len(self.surfaces)
            self.surfaces.append(Material(metallic=look[0], roughness=look[1], emissive=(red, green, blue)))
        self.surface_of[len(self.names)] = self._surface_numbers[look]
        self.names.append(name)
        self.configs.append(config)
        return len(self.names) - 1

    def number(self, name: str | None, asked_at: Location | None = None) -> int:
        """The first material stands in for None."""
        if name is None:
            return 1
        if name not in self.names[1:]:
            raise unknown("voxel material", name, self.names, asked_at)
        return self.names.index(name)
