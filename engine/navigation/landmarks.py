"""Where the things that shape the grid are, in a form that shows which of them have changed."""

import numpy as np

from engine.core.arrays import Floats
from engine.ecs.world import World
from engine.navigation.survey import water_bodies
from engine.physics.queries import Solids


class Landmarks:
    """Each kind is a table with a row to a thing: its box (least x and z, then most), then whatever else matters."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._tables: dict[str, Floats] = {}

    def changes(self) -> list[Floats]:
        """The boxes, old and new, of all that has changed since the last call."""
        boxes = []
        for kind, read in (("terrain", _terrains), ("water", _waters)):
            now = read(self._world)
            before, self._tables[kind] = self._tables.get(kind, now), now
            if not np.array_equal(before, now):
                boxes += [np.array(row[:4]) for row in set(map(tuple, before)) ^ set(map(tuple, now))]
        return boxes

    def extent(self) -> Floats | None:
        """The box round all the ground."""
        boxes = self._tables["terrain"]
        return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:4].max(axis=0)]) if len(boxes) else None


def _box(x: float, z: float, sine: float, cosine: float, half_x: float, half_z: float) -> tuple[float, ...]:
    across, along = abs(cosine) * half_x + abs(sine) * half_z, abs(sine) * half_x + abs(cosine) * half_z
    return x - across, z - along, x + across, z + along


def _terrains(world: World) -> Floats:
    rows = []
    for patch in world.resource(Solids).terrains.view().patches:
        if patch["alive"]:
            (x, y, z), (across, up, along) = patch["origin"].tolist(), patch["density"].tolist()
            half = (patch["columns"] - 1) / across / 2, (patch["rows"] - 1) / along / 2
            rows.append((*_box(x, z, patch["sine"], patch["cosine"], *half), y, up, patch["sine"], patch["entity"]))
    return np.array(rows, float).reshape(-1, 8)


def _waters(world: World) -> Floats:
    rows = [
        (*_box(x, z, *shape), level, shape[0], depth) for x, level, z, *shape, depth in water_bodies(world).tolist()
    ]
    return np.array(rows, float).reshape(-1, 7)
