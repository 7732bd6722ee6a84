"""Keeps bodies for what is solid without a `collider`: the drawn surface of voxels, and scattered trunks."""

from collections.abc import Hashable
from functools import partial

import numpy as np

from engine.assets.mesh import Primitive
from engine.core.arrays import Floats
from engine.ecs.world import Entity, World
from engine.physics.bodies import Bodies
from engine.physics.body_kernels import MESH, POSTS
from engine.physics.geometry import triangles_of
from engine.physics.layers import TRUNKS, VOXELS
from engine.scatter.scatter import Scatter
from engine.visuals.mesh import Instances, Mesh
from engine.voxels.voxels import Voxels


class Scenery:
    def __init__(self, world: World) -> None:
        self._world, self._bodies = world, world.resource(Bodies)
        self._trunks: dict[Scatter, int] = {}
        self._volumes: list[tuple[Entity, Mesh]] = []
        self._chunks: dict[Primitive, int] = {}
        self._scatter_revision = self._voxel_revision = 0
        self.mesh_revisions: Hashable = (0,)
        """Changes with every edit to any voxels."""
        self.dug_out_at: Hashable = None
        """What that was when characters were last lifted out of them."""

    def update_trunks(self) -> None:
        if self._scatter_revision == self._world.revisions[Scatter]:
            return
        self._scatter_revision = self._world.revisions[Scatter]
        solid = {each: entity for entity, each in self._world.query(Scatter) if each.trunk_radius and len(each.scales)}
        for gone in [scatter for scatter in self._trunks if scatter not in solid]:
            self._bodies.remove(self._trunks.pop(gone))
        for scatter, entity in solid.items():
            if scatter not in self._trunks:
                make = partial(_posts, scatter, entity[Instances])
                self._trunks[scatter] = self._bodies.add_pieces(entity, POSTS, TRUNKS, scatter, make)

    def update_voxels(self) -> None:
        """Rays walk the cells themselves, so only shapes need this. An edit replaces just the chunks it redrew."""
        if self._voxel_revision != self._world.revisions[Voxels]:
            self._voxel_revision = self._world.revisions[Voxels]
            self._volumes = [(entity, voxels.mesh) for entity, voxels in self._world.query(Voxels)]
        revisions = (self._voxel_revision, *[mesh.revision for _, mesh in self._volumes])
        if revisions == self.mesh_revisions:
            return
        self.mesh_revisions = revisions
        drawn = {piece: entity for entity, mesh in self._volumes for piece in mesh.pieces.values()}
        self._drop([piece for piece in self._chunks if piece not in drawn])
        for piece, entity in drawn.items():
            if piece not in self._chunks and len(piece.indices):
                self._chunks[piece] = self._bodies.add_pieces(
                    entity, MESH, VOXELS, piece, partial(triangles_of, [piece])
                )

    def forget_deleted_voxels(self) -> None:
        """Their bodies must not follow a transform that has gone."""
        if self._chunks and self._voxel_revision != self._world.revisions[Voxels]:
            self.update_voxels()

    def _drop(self, pieces: list[Primitive]) -> None:
        for piece in pieces:
            self._bodies.remove(self._chunks.pop(piece))


def _posts(scatter: Scatter, copies: Instances) -> Floats:
    """A capsule for each copy, from under the ground to the model's top."""
    top = triangles_of(copies.levels[0].source)[..., 1].max(initial=0.0)
    radii, tops = scatter.trunk_radius * scatter.scales, copies.matrices[:, 1, 3] + top * scatter.scales
    highs = tops - radii
    lows = np.minimum(scatter.positions[:, 1] - radii, highs)
    posts = np.zeros((len(radii), 3, 3))
    posts[:, 0] = scatter.positions
    posts[:, 0, 1], posts[:, 1, 0], posts[:, 1, 1] = (lows + highs) / 2, (highs - lows) / 2, radii
    return posts
