"""Static batching: a level's many small meshes drawn as a few, for as long as they stand still in it."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from engine.assets.rig import Rig
from engine.core.arrays import Bools, Floats
from engine.ecs.transform import Transforms
from engine.ecs.world import World
from engine.render.meshes.cache import PreparedModel
from engine.render.meshes.geometry import is_see_through, static_geometry
from engine.visuals.light import Lights
from engine.visuals.material import Materials
from engine.visuals.poses import PoseBuffer, Poses

MAX_MESH_VERTICES = 8192
"""Over all its copies. A larger one gains more from instancing and from levels of detail."""
MAX_BATCH_VERTICES = 32_768
"""Small enough to be culled, and to be merged again within a frame or two when something in it moves."""
MIN_MESHES = 8

_STILL = 2e-4
_ROUNDING = 1e-6


class Member(NamedTuple):
    buffer: PoseBuffer
    row: int
    transform: int


class StaticBatch:
    """Its vertices are in the space of `root`, the transform that all its members hang from."""

    def __init__(self, root: int, members: Sequence[Member], matrices: Floats) -> None:
        self.root, self.members = root, members
        self._transforms = np.array([member.transform for member in members])
        self._seen = matrices[self._transforms]
        self._places = np.linalg.pinv(_square(matrices[root])) @ _square(self._seen)
        primitives = [
            primitive.placed((place @ member.buffer.rig.root)[None])
            for member, place in zip(members, self._places, strict=True)
            for primitive in member.buffer.rig.model.parts[0].primitives
            if len(primitive.indices)
        ]
        self.model = PreparedModel(static_geometry(primitives))

    def moved(self, matrices: Floats) -> list[Member]:
        """Those that are no longer where they were merged."""
        now = matrices[self._transforms]
        if np.array_equal(now, self._seen):
            return []
        self._seen = now
        is_still = np.isclose(matrices[self.root] @ self._places, now, _ROUNDING, _STILL).all(axis=(1, 2))
        return [self.members[number] for number in np.flatnonzero(~is_still).tolist()]


class StaticBatches:
    """What once moves, or is hidden, is drawn by itself from then on."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.batches: list[StaticBatch] = []
        self.rows: defaultdict[PoseBuffer, list[int]] = defaultdict(list)
        """Those of each buffer that a batch draws."""
        self._loose: set[Member] = set()
        self._flags: list[tuple[Member, Bools]] = []
        """Each member with its buffer's `visible`."""

    def is_stale(self, matrices: Floats) -> bool:
        """Only between changes to the world's models."""
        loose = [member for batch in self.batches for member in batch.moved(matrices)]
        loose += [member for member, flags in self._flags if not flags[member.row]]
        self._loose.update(loose)
        return bool(loose)

    def rebuild(self, matrices: Floats, bent: Container[int]) -> None:
        """Without the transforms in `bent`. A batch whose members are all as they were is kept."""
        waiting = {member: root for member, root in self._candidates() if member.transform not in bent}
        batches, self.batches, self.rows = self.batches, [], defaultdict(list)
        for batch in batches:
            if staying := [member for member in batch.members if waiting.get(member) == batch.root]:
                self._loose.update(batch.moved(matrices))
                for member in staying:
                    del waiting[member]
                if staying := [member for member in staying if member not in self._loose]:
                    is_whole = len(staying) == len(batch.members)
                    self.batches.append(batch if is_whole else StaticBatch(batch.root, staying, matrices))
        families = defaultdict(list)
        for member, root in waiting.items():
            families[root].append(member)
        for root, members in families.items():
            if len({member.buffer for member in members}) >= MIN_MESHES:
                self.batches += [StaticBatch(root, some, matrices) for some in _neighbourhoods(members, matrices)]
        members = [member for batch in self.batches for member in batch.members]
        self._flags = [(member, member.buffer.data["visible"]) for member in members]
        for member in members:
            self.rows[member.buffer].append(member.row)

    def _candidates(self) -> Iterator[tuple[Member, int]]:
        """Each with its root. One with a material of its own is left out, as is a lamp, which must not shade itself."""
        world = self._world
        buffers = [each for each in world.resource(Poses).buffers.values() if each.rig.is_piece and _is_plain(each)]
        if not buffers:
            return
        tables = world.resource(Materials).data, world.resource(Lights).data
        special = {transform for table in tables for transform in table["transform"][table["alive"]].tolist()}
        parents = world.resource(Transforms).data["parent"].tolist()
        for buffer in buffers:
            for row in np.flatnonzero(buffer.data["alive"] & buffer.data["visible"]).tolist():
                member = Member(buffer, row, root := int(buffer.data["transform"][row]))
                while parents[root] >= 0:
                    root = parents[root]
                if member not in self._loose and member.transform not in special:
                    yield member, root


def _is_plain(buffer: PoseBuffer) -> bool:
    model = buffer.rig.model
    if buffer.animated or model.morph_names or any(map(is_see_through, model.materials)):
        return False
    return 0 < buffer.live * _vertices(buffer.rig) <= MAX_MESH_VERTICES


def _vertices(rig: Rig) -> int:
    return sum(len(primitive.positions) for primitive in rig.model.parts[0].primitives)


def _neighbourhoods(members: list[Member], matrices: Floats) -> Iterator[list[Member]]:
    """Halved across their longest side until each is small enough. An OBJ's nodes are all at its origin."""

    def a_point_of(member: Member) -> Floats:
        rig = member.buffer.rig
        points = next(each.positions for each in rig.model.parts[0].primitives if len(each.positions))
        return np.asarray(matrices[member.transform] @ rig.root @ (*points[0], 1))

    places, sizes = np.array(list(map(a_point_of, members))), np.array([_vertices(m.buffer.rig) for m in members])
    waiting = [np.arange(len(members))]
    while waiting:
        if sizes[some := waiting.pop()].sum() <= MAX_BATCH_VERTICES:
            yield [members[number] for number in some]
        else:
            along = places[some, np.ptp(places[some], axis=0).argmax()]
            waiting += np.array_split(some[np.argsort(along, kind="stable")], 2)


def _square(matrices: Floats) -> Floats:
    """[..., 3, 4] with its last row."""
    return np.concatenate([matrices, np.broadcast_to((0.0, 0, 0, 1), (*matrices.shape[:-2], 1, 4))], axis=-2)
