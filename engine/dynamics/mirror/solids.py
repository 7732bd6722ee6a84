"""Colliders, voxels and trunks, into Rapier. It is given each only once a body comes near."""

from collections import defaultdict
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np
import rapier3d as rp

from engine.core.arrays import Floats, Ints, Record, Records
from engine.dynamics.mirror import kernels
from engine.dynamics.mirror.kernels import NO_OWNER, RESHAPED, SEEN
from engine.dynamics.mirror.member import Member
from engine.dynamics.mirror.poses import isometry, vector
from engine.dynamics.mirror.shapes import convex_shape, mesh_shape
from engine.dynamics.parts import Part
from engine.ecs.rows import with_room_for
from engine.ecs.transform import Transforms
from engine.physics.bodies import Bodies
from engine.physics.body_kernels import CONVEX, MESH, POSTS
from engine.physics.collider import Collider
from engine.physics.layers import NOT_SOLID, TRUNKS
from engine.physics.scenery import Scenery

if TYPE_CHECKING:
    from engine.dynamics.mirror.space import Space

BLOCK = 4.0
"""Metres. Nearness is judged by the blocks that bodies are in, so that it is judged again only as those change."""
_BLOCKS = 1 << 24
_TO_BLOCKS = np.column_stack([np.eye(3) / BLOCK, np.full(3, _BLOCKS / 2)])


class SolidMirror(Member):
    """Follows the broad phase that characters and queries use, so that bodies rest on the very same triangles."""

    def __init__(self, space: "Space") -> None:
        super().__init__(space)
        self._table, self._transforms = self.world.resource(Bodies), self.world.resource(Transforms)
        self._table.edited.update(range(len(self._table.data)))
        self._seen: Records = np.zeros(0, SEEN)
        self._parts: defaultdict[int, set[int]] = defaultdict(set)
        self._owner_of: dict[int, int] = {}
        self._handles: dict[int, rp.RigidBodyHandle] = {}
        self._waiting: dict[int, float] = {}
        """Scenery that Rapier lacks, and how far each reaches from its entity."""
        self._posts: dict[int, Floats] = {}
        """For a scatter, the trunks that Rapier lacks."""
        self._moved: set[int] = set()
        self._meshes: dict[Hashable, rp.SharedShape | None] = {}
        self._covered: Floats | None = None
        self._spans: Ints = np.zeros((0, 6), np.int64)
        self._blocks: set[tuple[int, ...]] = set()
        self._has_news = False
        self.revision = 0
        """Changes whenever Rapier loses one."""

    def survey(self, owners: Ints) -> list[int]:
        """Take in what has come, gone or moved. Returns the rigid bodies whose parts have."""
        scenery = self.world.resource(Scenery)
        scenery.update_trunks()
        scenery.update_voxels()
        solids, self._seen = self._table.data, with_room_for(self._seen, len(self._table.data))
        for row in self._table.edited:
            solid = solids[row]
            is_solid = solid["alive"] and not solid["layers"] & NOT_SOLID and row not in self._table.soft
            self._seen[row] = (is_solid, RESHAPED, solid["transform"], NO_OWNER, 0, 0, 0)
        self._table.edited.clear()
        changed, refitted = np.empty(len(self._seen), np.int64), set()
        if not (count := kernels.find_changed_solids(self._seen, self._transforms.data, owners, changed)):
            return []
        for row in changed[:count].tolist():
            seen = self._seen[row]
            if seen["change"] & RESHAPED:
                refitted.add(self._drop(row))
                if seen["alive"]:
                    self._enlist(row, seen, solids[row])
            elif row in self._handles and row not in self._posts:
                self._moved.add(row)
            refitted.add(self._owner_of.get(row, NO_OWNER))
            self._has_news |= row in self._waiting or row in self._posts
            seen["change"] = 0
        return sorted(refitted - {NO_OWNER})

    def of(self, owner: int) -> list[tuple[int, Record]]:
        """A rigid body's parts: the row of each, and how it lies."""
        rows = sorted(self._parts[owner], key=lambda row: int(self._seen["transform"][row]))
        return [(row, self._seen[row]) for row in rows]

    def body_of(self, row: int) -> rp.RigidBodyHandle | None:
        """Of scenery, near a body or not. None if it is disabled."""
        if self._waiting.pop(row, None) is not None:
            self._add(row, self._seen[row], self._table.data[row])
        return self._handles.get(row)

    def disown(self, owner: int) -> None:
        for row in self._parts.pop(owner, ()):
            del self._owner_of[row]
            self._seen["change"][row] = RESHAPED

    def before_step(self, seconds: float) -> None:
        for row in sorted(self._moved):
            view, seen = self.space.rapier.rigid_bodies[self._handles[row]], self._seen[row]
            if view.is_fixed:
                view.body_type = rp.RigidBodyType.KINEMATIC_POSITION_BASED
            self.space.carry(view, isometry(seen["position"], seen["rotation"]), seconds)
        self._moved.clear()
        if (self._waiting or self._posts) and (self._bodies_have_spread() or self._has_news):
            self._has_news = False
            ends = np.array(list(self._blocks)).reshape(-1, 3, 2) + np.arange(2)
            self._add_near((ends.mT - _BLOCKS / 2) * BLOCK)

    def _bodies_have_spread(self) -> bool:
        if (boxes := self.space.boxes) is self._covered:
            return False
        self._covered = boxes
        if len(self._spans) != len(boxes):
            self._spans = np.full((len(boxes), 6), -2)
        if not kernels.cover(boxes, _TO_BLOCKS, (float(_BLOCKS),) * 3, self._spans):
            return False
        before, self._blocks = self._blocks, set(map(tuple, self._spans.tolist()))
        return not self._blocks <= before

    def _enlist(self, row: int, seen: Record, solid: Record) -> None:
        if solid["kind"] == POSTS:
            self._posts[row] = self._table.pieces(row).copy()
            self._handles[row] = self.space.rapier.add_body(rp.RigidBody.fixed())
        elif seen["owner"] != NO_OWNER:
            collider = self.world.entities[int(solid["entity"])].get(Collider)
            if collider and collider.row == row:  # and not a disabled trigger, which is in no layer either
                self._owner_of[row] = int(seen["owner"])
                self._parts[self._owner_of[row]].add(row)
        elif solid["layers"]:
            self._waiting[row] = Part.of(solid, seen["scale"]).reach

    def _drop(self, row: int) -> int:
        """Returns the body that it was a part of."""
        if handle := self._handles.pop(row, None):
            self.space.rapier.remove_body(handle)
            self.space.disturb()
            self._meshes.clear()
            self.revision += 1
        self._moved.discard(row)
        self._waiting.pop(row, None)
        self._posts.pop(row, None)
        if (owner := self._owner_of.pop(row, NO_OWNER)) != NO_OWNER:
            self._parts[owner].discard(row)
        return owner

    def _add_near(self, boxes: Floats) -> None:
        rows = np.fromiter(self._waiting, np.int64)
        come = rows[_near(self._seen["position"][rows], np.fromiter(self._waiting.values(), float), boxes)]
        for row in sorted(come.tolist(), key=self._rank):
            del self._waiting[row]
            self._add(row, self._seen[row], self._table.data[row])
        for row, posts in self._posts.items():
            near = _near(posts[:, 0], posts[:, 1, 0] + posts[:, 1, 1], boxes)
            entity = self.world.entities[int(self._table.data["entity"][row])]
            for center, (half, radius, _), _ in posts[near].tolist():
                trunk = self.space.scenery(rp.SharedShape.capsule_y(half, radius), entity, TRUNKS)
                self.space.rapier.add_collider(trunk.translation(center), self._handles[row])
            self._posts[row] = np.delete(posts, near, axis=0) if len(near) else posts

    def _rank(self, row: int) -> Any:
        """The order in which Rapier gets them changes the last bits, and a row's number depends on earlier queries."""
        return int(self._seen["transform"][row]), *self._table.data["offset"][row].tolist()

    def _add(self, row: int, seen: Record, solid: Record) -> None:
        if solid["kind"] == CONVEX:
            shape, origin = convex_shape(Part.of(solid, seen["scale"]))
        else:
            assert solid["kind"] == MESH
            if (key := (self._table.key_of(row), *seen["scale"].tolist())) not in self._meshes:
                self._meshes[key] = mesh_shape(self._table.pieces(row) * seen["scale"])
            if (mesh := self._meshes[key]) is None:
                return
            shape, origin = mesh, np.zeros(3)
        collider = self.space.scenery(shape, self.world.entities[int(solid["entity"])], int(solid["layers"]))
        body = rp.RigidBody.fixed().position(isometry(seen["position"], seen["rotation"]))
        self._handles[row] = self.space.rapier.add_body(body, [collider.translation(vector(origin))])
        self.space.disturb()


def _near(points: Floats, reaches: Floats, boxes: Floats) -> Ints:
    near = np.empty(len(points), np.int64)
    return near[: kernels.find_near(np.ascontiguousarray(points), reaches, np.ascontiguousarray(boxes), near)]
