"""Terrain, into Rapier: tiles of its triangles, wherever there are bodies. Rapier's own heightfields snag."""

from dataclasses import dataclass, field
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
import rapier3d as rp

from engine.core import rotations
from engine.core.arrays import Floats, Ints, Record
from engine.core.errors import warn
from engine.dynamics.mirror import kernels
from engine.dynamics.mirror.member import Member
from engine.dynamics.mirror.poses import isometry, vector
from engine.physics.layers import TERRAIN
from engine.terrain.grid import grid_indices
from engine.terrain.terrain import Terrain, Terrains

if TYPE_CHECKING:
    from engine.dynamics.mirror.space import Space

TILE = 16
"""Cells along a side."""
MAX_TILES = 8192
"""Of one terrain at a time."""
SPARE_TILES = 64


@dataclass
class _Ground:
    body: rp.RigidBodyHandle
    density: list[float]
    pose: list[float]
    to_tiles: Floats
    tiles: dict[tuple[int, int], rp.ColliderHandle] = field(default_factory=dict)
    spans: Ints = field(default_factory=lambda: np.zeros((0, 6), np.int64))


class TerrainTiles(Member):
    def __init__(self, space: "Space") -> None:
        super().__init__(space)
        self._terrains = self.world.resource(Terrains)
        self._grounds: dict[Terrain, _Ground] = {}
        self._revision = -1
        self._present: list[Terrain] = []
        self._covered: Floats | None = None
        self._places = b""
        """These two are the boxes and the terrains that the tiles were laid for."""

    def before_step(self, seconds: float) -> None:
        if self._revision != self.world.revisions[Terrain]:
            self._revision, self._present = self.world.revisions[Terrain], [t for _, t in self.world.query(Terrain)]
            for terrain in list(self._grounds):  # a reload may have made another in the same handle
                self._drop(terrain)
            self._covered = None
        patches = self._terrains.view().patches
        if self._covered is self.space.boxes and self._places == patches.tobytes():
            return
        self._covered, self._places = self.space.boxes, patches.tobytes()
        for terrain in self._present:
            patch = patches[terrain.row]
            ground = self._follow(terrain, patch, seconds)
            if len(ground.spans) != len(self.space.boxes):
                ground.spans = np.full((len(self.space.boxes), 6), -2)
            across, along = (-(-(int(patch[key]) - 1) // TILE) for key in ("columns", "rows"))
            if kernels.cover(self.space.boxes, ground.to_tiles, (float(across), 1.0, float(along)), ground.spans):
                self._lay(terrain, patch, ground, _tiles(ground.spans, across, along))

    def _drop(self, terrain: Terrain) -> None:
        self.space.rapier.remove_body(self._grounds.pop(terrain).body)
        self.space.disturb()

    def _follow(self, terrain: Terrain, patch: Record, seconds: float) -> _Ground:
        density, pose = patch["density"].tolist(), [*patch["origin"].tolist(), patch["sine"], patch["cosine"]]
        if terrain in self._grounds and self._grounds[terrain].density != density:
            self._drop(terrain)
        if terrain not in self._grounds:
            body = self.space.rapier.add_body(rp.RigidBody.fixed().position(_isometry(pose)))
            self._grounds[terrain] = _Ground(body, density, pose, _to_tiles(patch))
        if (ground := self._grounds[terrain]).pose != pose:
            view, ground.pose, ground.to_tiles = self.space.rapier.rigid_bodies[ground.body], pose, _to_tiles(patch)
            view.body_type = rp.RigidBodyType.KINEMATIC_POSITION_BASED
            self.space.carry(view, _isometry(pose), seconds)
        return ground

    def _lay(self, terrain: Terrain, patch: Record, ground: _Ground, wanted: set[tuple[int, int]]) -> None:
        rapier = self.space.rapier
        if len(ground.tiles) > len(wanted) + SPARE_TILES:
            for tile in [tile for tile in ground.tiles if tile not in wanted]:
                rapier.remove_collider(ground.tiles.pop(tile))
        for tile in sorted(wanted - ground.tiles.keys()):
            shape, origin = _tile_shape(terrain.heights, patch, *tile)
            collider = self.space.scenery(shape, terrain.entity, TERRAIN).translation(vector(origin))
            ground.tiles[tile] = rapier.add_collider(collider, ground.body)


def _isometry(pose: list[float]) -> rp.Isometry3:
    return isometry(pose[:3], rotations.about((0, 1, 0), np.arctan2(pose[3], pose[4])))


def _to_tiles(patch: Record) -> Floats:
    """From the world. Along y, it is under 1 for whatever is low enough to touch any of the terrain."""
    sine, cosine, (across, up, along) = patch["sine"], patch["cosine"], patch["density"] / (TILE, 1, TILE)
    matrix = np.array([(cosine * across, 0, -sine * across, 0), (0, up, 0, 0), (sine * along, 0, cosine * along, 0)])
    middle = (patch["columns"] - 1) / 2 / TILE, 1 - patch["highest"], (patch["rows"] - 1) / 2 / TILE
    matrix[:, 3] = middle - matrix[:, :3] @ patch["origin"]
    return matrix


def _tiles(spans: Ints, across: int, along: int) -> set[tuple[int, int]]:
    tiles: set[tuple[int, int]] = set()
    for west, east, north, south in sorted(set(map(tuple, spans[spans[:, 2] < 1][:, [0, 1, 4, 5]].tolist()))):
        columns, rows = range(max(west, 0), min(east + 1, across)), range(max(north, 0), min(south + 1, along))
        if len(tiles) + len(columns) * len(rows) > MAX_TILES:
            hint = "use smaller bodies, or a terrain with fewer samples"
            warn(f"bodies cover more than the limit of {MAX_TILES * TILE**2:,} cells of terrain", hint=hint)
        else:
            tiles.update(product(columns, rows))
    return tiles


def _tile_shape(heights: Floats, patch: Record, across: int, along: int) -> tuple[rp.SharedShape, Floats]:
    """With the place of its first corner, along the terrain's axes."""
    column, row = across * TILE, along * TILE
    block = heights[row : row + TILE + 1, column : column + TILE + 1]
    rows, columns = np.indices(block.shape)
    vertices = np.stack([columns, block, rows], axis=-1).reshape(-1, 3) / patch["density"]
    origin = (column - (patch["columns"] - 1) / 2, 0, row - (patch["rows"] - 1) / 2) / patch["density"]
    flags = rp.TriMeshFlags.FIX_INTERNAL_EDGES
    return rp.SharedShape.trimesh(vertices.astype(np.float32), grid_indices(*block.shape), flags), origin
