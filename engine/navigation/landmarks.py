"""Where the things that shape the surface are, in a form that shows which of them have changed."""

import numpy as np

from engine.assets.mesh import Primitive
from engine.atmosphere.water import Waters
from engine.core.arrays import Bools, Floats, Records
from engine.dynamics.rigid_body import RigidBodies
from engine.ecs.rows import NO_ROW
from engine.ecs.transform import Transform, Transforms
from engine.ecs.world import Entity, World
from engine.navigation.water import water_bodies
from engine.physics.bodies import Bodies
from engine.physics.body_kernels import BodyView
from engine.physics.layers import EVERY_LAYER, NOT_SOLID
from engine.physics.queries import Solids
from engine.terrain.terrain import Terrains
from engine.voxels.voxels import Voxels

_ROOM_TO_MOVE = 16.0
"""Metres to which the extent of solids is rounded, so that one that moves seldom changes it."""
_SOLID_COLUMNS = 21


class Landmarks:
    """A box is its least x and z, then its most. A table has a row to a thing: its box, then what else matters."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._tables: dict[str, Floats] = {}
        self._sources: tuple[int, list[bytes]] | None = None
        self._carvings: dict[Entity, tuple[int, set[Primitive]]] = {}
        self.view: BodyView | None = None
        """Of the bodies that paths heed, or None if there are none. This and `waters` are as of the last `changes`."""
        self.waters: Floats = np.zeros((0, 8))

    def changes(self, ignored: int) -> list[Floats]:
        """The boxes, old and new, of all that has changed since the last call, but in the `ignored` layers."""
        boxes, world = self._carved(), self._world
        view = world.resource(Solids).view((EVERY_LAYER, ignored | NOT_SOLID, NO_ROW))
        sources = [world.resource(kind).data.tobytes() for kind in (Transforms, Bodies, Terrains, Waters, RigidBodies)]
        if self._sources == (ignored, sources):  # as for many searches in one tick
            return boxes
        self._sources = ignored, sources
        self.view, solids = _obstacles(world, view, ignored | NOT_SOLID)
        self.waters = water_bodies(world)
        for kind, now in (("terrain", _terrains(world)), ("water", _waters(self.waters)), ("solids", solids)):
            before, self._tables[kind] = self._tables.get(kind, now), now
            shared = min(len(before), len(now))
            if len(now) != len(before) or now.tobytes() != before.tobytes():
                differ = (before[:shared] != now[:shared]).any(axis=1)
                rows = np.vstack([before[:shared][differ], now[:shared][differ], before[shared:], now[shared:]])
                boxes += list(rows[rows.any(axis=1), :4])
        return boxes

    def extent(self) -> Floats | None:
        """The box round all the terrain or, where there is none, round all that is solid."""
        if len(terrains := self._tables["terrain"]):
            return box_round(terrains)
        if not len(solids := self._tables["solids"][self._tables["solids"].any(axis=1)]):
            return None
        outward = np.array([-1, -1, 1, 1]) * _ROOM_TO_MOVE
        return np.asarray(np.ceil(box_round(solids) / outward) * outward)

    def _carved(self) -> list[Floats]:
        """An edit to voxels replaces pieces of their mesh, perhaps with others of the same bounds."""
        boxes, known, self._carvings = [], self._carvings, {}
        for entity, voxels in self._world.query(Voxels):
            revision, before = self._carvings[entity] = known.get(entity, (-1, set()))
            if revision != voxels.mesh.revision:
                now, matrix = set(voxels.mesh.pieces.values()), entity[Transform].matrix
                self._carvings[entity] = voxels.mesh.revision, now
                for piece in before ^ now if entity in known else ():
                    spots = (piece.positions @ matrix[:3, :3].T + matrix[:3, 3])[:, ::2]
                    boxes += [box_round(np.hstack([spots, spots]))] if len(spots) else []
        return boxes


def box_round(boxes: Floats) -> Floats:
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:4].max(axis=0)])


def _box(x: float, z: float, sine: float, cosine: float, half_x: float, half_z: float) -> tuple[float, ...]:
    across, along = abs(cosine) * half_x + abs(sine) * half_z, abs(sine) * half_x + abs(cosine) * half_z
    return x - across, z - along, x + across, z + along


def _terrains(world: World) -> Floats:
    rows = []
    for patch in world.resource(Solids).terrains.view().patches:
        if patch["alive"]:
            (x, y, z), (across, up, along) = patch["origin"].tolist(), patch["density"].tolist()
            half = (patch["columns"] - 1) / across / 2, (patch["rows"] - 1) / along / 2
            turn = patch["sine"], patch["cosine"]
            rows.append((*_box(x, z, *turn, *half), y, up, *turn, patch["entity"]))
    return np.array(rows, float).reshape(-1, 9)


def _waters(waters: Floats) -> Floats:
    bodies = waters.tolist()
    rows = [(*_box(x, z, *shape), level, *shape[:2], depth) for x, level, z, *shape, depth in bodies]
    return np.array(rows, float).reshape(-1, 8)


def _obstacles(world: World, view: BodyView | None, skipped: int) -> tuple[BodyView | None, Floats]:
    """The table has a row for each body up to the last that is an obstacle; it is zero for one that is not."""
    if view is None:
        return None, np.zeros((0, _SOLID_COLUMNS))
    if (tumbling := _tumbling(world, view.bodies)) is not None:
        view = view._replace(bodies=view.bodies.copy())
        view.bodies["layers"][tumbling] = 0
    layers = view.bodies["layers"]
    if not len(rows := np.flatnonzero((layers != 0) & (layers & skipped == 0))):
        return None, np.zeros((0, _SOLID_COLUMNS))
    chosen, table = view.bodies[rows], np.zeros((rows[-1] + 1, _SOLID_COLUMNS))
    details = (chosen[name] for name in ("center", "rotation", "extent", "scale", "first", "entity", "layers"))
    table[rows] = np.column_stack([chosen["low"][:, ::2], chosen["high"][:, ::2], chosen["low"][:, 1], *details])
    return view, table


def _tumbling(world: World, bodies: Records) -> Bools | None:
    """Which are parts of rigid bodies that have yet to settle, if any have."""
    if not (rigid := world.resource(RigidBodies)).live:
        return None
    rows = rigid.data[rigid.data["alive"]]
    if not (is_awake := ~(rows["sleeping"] | rows["kinematic"])).any():
        return None
    parents = world.resource(Transforms).data["parent"]
    is_body, awake = np.zeros((2, len(parents)), bool)
    is_body[rows["transform"]], awake[rows["transform"]] = True, is_awake
    owners = bodies["transform"].copy()
    while (climbing := bodies["alive"] & ~is_body[owners] & (parents[owners] != NO_ROW)).any():
        owners[climbing] = parents[owners[climbing]]
    return np.asarray(awake[owners])
