"""Named layers, and the filters that choose among them."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import TypeAlias

from engine.config.schema import Config
from engine.core.errors import DataError, warn
from engine.ecs.world import World

LayerNames: TypeAlias = str | Iterable[str]
Filter: TypeAlias = tuple[int, int, int]
"""The layers wanted, the layers skipped, and the row of a transform whose bodies are skipped, or -1."""

BUILT_IN = ("default", "terrain", "voxels", "trunks", "characters", "triggers")
DEFAULT, TERRAIN, VOXELS, TRUNKS, CHARACTERS, TRIGGERS = (1 << bit for bit in range(len(BUILT_IN)))
NOT_SOLID = CHARACTERS | TRIGGERS
EVERY_LAYER = -1
SOLID: Filter = (EVERY_LAYER, NOT_SOLID, -1)
MAX_LAYERS = 63


class CollisionLayers:
    """A bit for each name. A layer exists from the first time that it is named."""

    def __init__(self, world: World) -> None:
        self._bits = {name: 1 << bit for bit, name in enumerate(BUILT_IN)}
        self._inhabited = set(BUILT_IN)

    @property
    def names(self) -> set[str]:
        return set(self._bits)

    def join(self, name: str) -> int:
        """The bit of a layer that something is put in."""
        self._inhabited.add(name)
        return self.reserve(name)

    def reserve(self, names: LayerNames) -> int:
        """The bits of layers that may have nothing in them until later."""
        for name in (listed := _listed(names)):
            if name not in self._bits and len(self._bits) == MAX_LAYERS:
                raise DataError(f"the layer `{name}` is past the limit of {MAX_LAYERS} layers")
            self._bits.setdefault(name, 1 << len(self._bits))
        return self.mask(listed)

    def mask(self, names: LayerNames) -> int:
        mask = 0
        for name in _listed(names):
            mask |= self._bits.get(name, 0)
        return mask

    def check_spelling(self, config: Config, key: str) -> None:
        """An empty layer may yet be spawned into, so it is suspicious only if it is nearly another's name."""
        for name in getattr(config, key):
            if name not in self._inhabited and (close := get_close_matches(name, sorted(self._inhabited), 1, 0.8)):
                warn(f"nothing is in the layer `{name}`", config.where(key), f"did you mean `{close[0]}`?")


def passes(layers: int, chosen: Filter) -> bool:
    return bool(layers & chosen[0]) and not layers & chosen[1]


def _listed(names: LayerNames) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)
