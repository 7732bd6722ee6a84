"""Meshes whose vertices move: each is uploaded again in the frames in which it has."""

import numpy as np

from engine.render.meshes.cache import MeshCache, PreparedModel
from engine.render.meshes.geometry import bounding_sphere, streamed_geometry
from engine.visuals.mesh import StreamedMesh


class Stream:
    def __init__(self, mesh: StreamedMesh) -> None:
        self.mesh, self.model = mesh, PreparedModel(streamed_geometry(mesh.primitives))
        self.sphere = self.model.sphere
        self._ends = np.cumsum([len(each.positions) for each in mesh.primitives])[:-1]
        self._shown: object = None

    def update(self, cache: MeshCache, tick: int, blend: float) -> None:
        """`tick` is the next to run."""
        blend = blend if self.mesh.moved_on == tick - 1 else 1.0
        if (self.mesh.version, blend) != self._shown:
            self._shown, geometries = (self.mesh.version, blend), self.model.geometries
            for geometry, moved in zip(geometries, np.split(self.mesh.vertices(blend), self._ends), strict=True):
                geometry.vertices["position"], geometry.vertices["normal"] = moved[:, 0], moved[:, 1]
                cache.stream(geometry)
            self.sphere = bounding_sphere(geometries)
