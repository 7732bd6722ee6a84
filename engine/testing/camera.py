"""`CameraClear`."""

import numpy as np

from engine.camera.camera import Camera, active_camera
from engine.physics.layers import LayerNames
from engine.physics.queries import Solids
from engine.scene.simulation import Simulation
from engine.terrain.terrain import Terrain
from engine.testing.watch import Watch

_CORNERS = {"top left": (0, 0), "top right": (1, 0), "bottom right": (1, 1), "bottom left": (0, 1)}


class CameraClear(Watch):
    """No part of the rim of the active camera's near plane, at this `aspect`, is in a solid or under a terrain."""

    def __init__(self, sim: Simulation, aspect: float = 16 / 9, ignore: LayerNames = ()) -> None:
        super().__init__(sim)
        self._aspect, self._ignore = aspect, ignore

    def observe(self) -> None:
        world = self.sim.world
        if (camera := active_camera(world)) is None:
            raise AssertionError(f"tick {self.sim.tick}: the scene has no camera")
        corners, _ = camera[Camera].ray(np.multiply([*_CORNERS.values()], (self._aspect, 1)), (self._aspect, 1))
        solids, edges = world.resource(Solids), np.roll(corners, -1, axis=0) - corners
        inside = solids.overlap(corners, 1e-4, ignore=self._ignore)
        above = solids.raycast(corners, (0, 1, 0), ignore=self._ignore)
        across = solids.raycast(corners, edges, np.linalg.norm(edges, axis=1), ignore=self._ignore)
        met = [*zip(inside.query, inside.entity, strict=True)]
        met += [(at, found) for at, found in enumerate(above.entity) if found >= 0 and Terrain in world.entities[found]]
        met += [(at, found) for at, found in enumerate(across.entity) if found >= 0]
        for corner, solid in met:
            place = f"at or beside its {[*_CORNERS][corner]} corner"
            self.fail(f"the near plane of `{camera.name}` is in `{world.entities[solid].name}`, {place}")
