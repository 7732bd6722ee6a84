"""A humanoid's segments: their shapes from its skin, their masses, and a person's limits between them."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from engine.animation.body.anatomy import LOOSE, Anatomy, anatomy_of
from engine.animation.body.limbs import humanoid_limbs
from engine.animation.body.segments import Segment, segments_of
from engine.animation.joints import rotation_of
from engine.animation.retarget.posing import turns_of
from engine.animation.retarget.tpose import find_t_pose
from engine.assets.cache import cached_by_assets
from engine.assets.rig import Rig
from engine.core import rotations
from engine.core.arrays import Bools, Floats, Ints, Record, Records
from engine.dynamics.ragdoll.kernels import SEGMENT, SKIN, Figure, place_skin

SEGMENTS = 16
"""The most that a figure has."""
_OUT, _UP, _DOWN = (1, 0, 0), (0, 1, 0), (0, -1, 0)
_LIMITS = {
    # For the left side of a T pose: the bone, the middle of its cone, the cone's half angle, and the twist either way.
    "hips": (_UP, _UP, 180, 180),
    "spine": (_UP, (0, 1, 0.2), 25, 20),
    "chest": (_UP, (0, 1, 0.15), 20, 20),
    "head": (_UP, (0, 1, 0.1), 40, 55),
    "upper_arm": (_OUT, (1, -0.25, 0.55), 95, 70),
    "hand": (_OUT, _OUT, 50, 45),
    "upper_leg": (_DOWN, (0.3, -1, 0.8), 62, 30),
    "foot": (_DOWN, (0, -1, -0.15), 30, 15),
    # With no cone it is a hinge: the bone, the axis, and how far it bends from straight.
    "lower_arm": (_OUT, _DOWN, 0, 140),
    "lower_leg": (_DOWN, _OUT, 0, 135),
}
_BARE_RADII = {"hips": 0.06, "spine": 0.06, "chest": 0.06, "head": 0.05, "upper_leg": 0.04, "lower_leg": 0.03}
"""Of a segment with no skin, as shares of the figure's size."""
_BARE_RADIUS, _THINNEST = 0.022, 0.001
_LEAST_GYRATION = 0.05
"""Likewise. A solver cannot hold a hand that spins as easily as a real one."""
_UNCHANGED = 0.025
"""As a share of the longest segment."""
_DIRECTIONS = rotations.unit([each for each in product(range(-2, 3), repeat=3) if 2 in np.abs(each)])
_BALL = rotations.unit([each for each in product(range(-1, 2), repeat=3) if any(each)])


@dataclass(frozen=True, eq=False)
class Build:
    """Lengths are those of an entity with no scale."""

    rig: Rig
    figure: Figure
    parts: list[str]
    """Each segment's role, without its side."""
    hulls: list[Floats]
    """The outermost points of each, along its own axes, at rest."""
    skin: Records
    """The outermost points of each bone."""

    @property
    def segments(self) -> Records:
        return self.figure.segments

    def hulls_in(self, held: Floats) -> list[Floats]:
        """A fist is not the shape of an open hand. Those that have hardly changed stay the same, for caches' sake."""
        points, hulls = np.empty((len(self.skin), 3)), []
        place_skin(self.figure, held, self.skin, points)
        owners = self.figure.owners[self.skin["node"]]
        for index, hull in enumerate(self.hulls):
            own = _outermost(points[owners == index])
            change = np.abs((own @ _DIRECTIONS.T).max(axis=0) - (hull @ _DIRECTIONS.T).max(axis=0)).max()
            hulls.append(hull if change < _UNCHANGED * self.segments["reach"].max() else own)
        return hulls

    def below(self, joint: int) -> Bools:
        """Which segments are at that node, or hang from it."""
        chosen = np.zeros(SEGMENTS, bool)
        for index, (node, parent) in enumerate(self.segments[["joint", "parent"]].tolist()):
            chosen[index] = self.rig.skeleton.contains(joint, node) or (parent >= 0 and chosen[parent])
        return chosen


@cached_by_assets
def build_of(rig: Rig, swinging: frozenset[int]) -> Build:
    """`swinging` are the joints of spring chains, whose skin is left out."""
    segments = segments_of(rig, humanoid_limbs(rig, "ragdoll"))
    anatomy, table = anatomy_of(rig, swinging), np.zeros(len(segments), SEGMENT)
    order, parents, owners = _hierarchy(rig, segments)
    to_t_pose = rotations.multiply(find_t_pose(rig), rotations.inverse(turns_of(rig.rest_matrices)))
    turns, hulls, skins = np.array([rotation_of(each) for each in rig.rest_matrices[:, :3].astype(np.float32)]), [], []
    for index, (record, segment) in enumerate(zip(table, segments, strict=True)):
        turn, rest = to_t_pose[segment.joint], turns[segment.joint]
        nodes, points = _skin(anatomy, segment, (anatomy.bones != LOOSE) & (owners[anatomy.owners] == index))
        hulls.append(_outermost(rotations.rotate(turn, points - segment.start)))
        skins.append(skin := np.zeros(len(nodes), SKIN))
        skin["node"] = nodes
        skin["point"] = rotations.rotate(rotations.inverse(turns[nodes]), points - rig.rest_matrices[nodes, :3, 3])
        record.joint, record.parent = segment.joint, segment.parent
        record.bind = rotations.inverse(rotations.multiply(turn, rest))
        _weigh(record, segment.share, hulls[-1], anatomy.size)
        _limit(record, segment)
    _add_loads(table, segments)
    figure = Figure(table, order, parents, owners, np.zeros((2, len(owners), 7)))
    return Build(rig, figure, [segment.part for segment in segments], hulls, np.concatenate(skins))


def _hierarchy(rig: Rig, segments: list[Segment]) -> tuple[Ints, Ints, Ints]:
    """`Figure.order`, `parents` and `owners`."""
    skeleton, joints = rig.skeleton, [segment.joint for segment in segments]
    owners, parents = np.full(len(skeleton.names), LOOSE), skeleton.parents.astype(np.int64)
    trunk = [each.joint for each in segments if each.part in ("hips", "spine", "chest", "upper_leg")]
    top = skeleton.common_ancestor(*trunk)
    for node, index in [(top, 0)] * (top >= 0) + sorted((node, index) for index, node in enumerate(joints)):
        owners[node : skeleton.subtree_ends[node]] = index
    for node in np.flatnonzero(owners != LOOSE).tolist():
        home = segments[owners[node]].parent if node in joints else owners[node]
        if home < 0 or parents[node] < 0 or owners[parents[node]] != home:
            parents[node] = joints[home] if home >= 0 else -1
    order = [joints[0]]
    for node in order:
        order += np.flatnonzero((parents == node) & (owners != LOOSE)).tolist()
    return np.array(order), parents, owners


def _skin(anatomy: Anatomy, segment: Segment, is_own: Bools) -> tuple[Ints, Floats]:
    """The outermost points of each of its bones at rest, with their nodes. With no skin, it is a capsule."""
    vertices, owners, size = anatomy.vertices[is_own], anatomy.owners[is_own], anatomy.size
    bones = [(node, _outermost(vertices[owners == node])) for node in np.unique(owners).tolist()]
    if len(vertices) < 4 or np.linalg.eigvalsh(np.cov(vertices.T))[0] < (_THINNEST * size) ** 2:
        ball = _BALL * size * _BARE_RADII.get(segment.part, _BARE_RADIUS)
        bones += [(segment.joint, ball + end) for end in (segment.start, segment.end)]
    nodes = np.concatenate([np.full(len(points), node) for node, points in bones])
    return nodes, np.concatenate([points for _, points in bones])


def _outermost(points: Floats) -> Floats:
    return np.asarray(points[np.unique((points @ _DIRECTIONS.T).argmax(axis=0))])


def _weigh(record: Record, share: float, hull: Floats, size: float) -> None:
    """As a solid ellipsoid that spins alike about every axis, which is steadier than the real thing."""
    half = np.ptp(hull, axis=0) / 2
    record.share, record.center, record.reach = share, hull.min(axis=0) + half, np.linalg.norm(hull, axis=1).max()
    record.gyration = max(2 / 15 * float(half @ half), (_LEAST_GYRATION * size) ** 2)


def _limit(record: Record, segment: Segment) -> None:
    bone, axis, swing, twist = _LIMITS[segment.part]
    mirror = np.array([-1 if segment.side == "right" else 1, 1, 1])
    record.bone, record.swing, record.twist = mirror * bone, np.radians(swing), np.radians(twist)
    record.axis = rotations.unit(mirror * axis) * (1 if swing else mirror[0])


def _add_loads(table: Records, segments: list[Segment]) -> None:
    for index, segment in enumerate(segments):
        above, arm = index, float(np.linalg.norm(table["center"][index]))
        while above > 0:
            table["load"][above] += segment.share * (table["gyration"][index] + arm**2)
            arm += float(np.linalg.norm(segments[above].start - segments[segments[above].parent].start))
            above = segments[above].parent
