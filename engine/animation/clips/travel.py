"""Taking a clip's travel out of its skeleton, to play it in place or to move the entity by it."""

from dataclasses import dataclass, replace

import numpy as np

from engine.animation.graph.curves import Curve
from engine.assets.rig import Rig
from engine.assets.skeleton import LocalPoses
from engine.core import rotations, vec
from engine.core.arrays import Bools, Floats

_STILL = 1e-5


@dataclass(frozen=True, eq=False)
class Path:
    """Where a clip takes its entity, from where it starts."""

    times: Floats
    points: Floats
    """[times, (x, y, z, yaw, the distance covered)]."""


def path_through(times: Floats, places: Floats, yaws: Floats) -> Path:
    distances = np.cumsum(np.linalg.norm(np.diff(places, axis=0, prepend=places[:1]), axis=1))
    return Path(times, np.column_stack([places, yaws, distances]))


@dataclass(frozen=True)
class AddedTravel:
    by: tuple[float, float, float]
    during: tuple[float, float]
    curve: Curve

    def path(self, duration: float) -> Path:
        progress, shares = np.array([(0.0, 0.0), *self.curve, (1.0, 1.0)]).T
        times = self.during[0] + progress * (self.during[1] - self.during[0])
        times[0], times[-1] = 0.0, duration
        return path_through(times, shares[:, None] * self.by, np.zeros(len(times)))


def extract_root_motion(rig: Rig, times: Floats, poses: LocalPoses) -> tuple[LocalPoses, Path]:
    """The poses over the origin, and the path that the entity takes in their place."""
    matrices = rig.root @ rig.skeleton.world_matrices(poses)
    carrier = _carrier(rig, matrices)
    turned = rotations.decompose(matrices[:, carrier])[1]
    turned = rotations.multiply(turned, rotations.inverse(turned[0]))
    yaws = np.unwrap(2 * np.arctan2(turned[:, 1], turned[:, 3]))
    if carrier == rig.roles.get("hips"):  # hips swing at every step; only the turn that lasts belongs to the entity
        yaws = yaws[-1] * _progress(times)
    spots = matrices[:, carrier, :3, 3]
    path = np.column_stack([(spots - rotations.rotate(rotations.about(vec.Y, yaws), spots[0]))[:, [0, 2]], yaws])
    return _without(path, rig, poses, matrices, carrier), path_through(
        times, np.insert(path[:, :2], 1, 0, axis=1), yaws
    )


def in_place(rig: Rig, times: Floats, poses: LocalPoses) -> LocalPoses:
    """The poses less their steady travel. Sway and surge within the clip stay."""
    matrices = rig.root @ rig.skeleton.world_matrices(poses)
    body = rig.roles.get("hips", _carrier(rig, matrices))
    x, _, z = matrices[-1, body, :3, 3] - matrices[0, body, :3, 3]
    if np.hypot(x, z) < _STILL:
        return poses
    return _without(_progress(times)[:, None] * (x, z, 0), rig, poses, matrices, _carrier(rig, matrices))


def without_path(rig: Rig, poses: LocalPoses, path: Floats) -> LocalPoses:
    """The poses as seen from what moves along [times, (x, z, yaw)]."""
    matrices = rig.root @ rig.skeleton.world_matrices(poses)
    return _without(path, rig, poses, matrices, _carrier(rig, matrices))


def _carrier(rig: Rig, matrices: Floats) -> int:
    """The topmost node that the clip moves: a root bone if it has one in use, or else the hips."""
    candidates = rig.skeleton.lineage(rig.roles["hips"]) if "hips" in rig.roles else range(matrices.shape[1])
    moves = _moves(matrices)
    return next((node for node in candidates if moves[node]), candidates[-1])


def _moves(matrices: Floats) -> Bools:
    return np.asarray(np.ptp(matrices, axis=0).max(axis=(1, 2)) > _STILL)


def _without(path: Floats, rig: Rig, poses: LocalPoses, matrices: Floats, carrier: int) -> LocalPoses:
    """Undoes `path` on every node that moves under a still parent: feet and controls may hang beside the hips."""
    steps = np.column_stack([path[:, 0], np.zeros(len(path)), path[:, 1]])
    undo = np.linalg.inv(rotations.compose(steps, rotations.about(vec.Y, path[:, 2]), (1, 1, 1)))
    moves, parents = _moves(matrices), rig.skeleton.parents
    translations, turns = poses.translations.copy(), poses.rotations.copy()
    for node in np.flatnonzero(moves & ((parents < 0) | ~moves[parents])):
        if node == carrier or np.ptp(poses.translations[:, node], axis=0).any():
            above = rig.root if parents[node] < 0 else matrices[0, parents[node]]
            local = np.linalg.pinv(above) @ undo @ matrices[:, node]
            translations[:, node] = local[:, :3, 3]
            scales = np.where(poses.scales[:, node] == 0, 1, poses.scales[:, node])
            turns[:, node] = rotations.from_matrix(local[:, :3, :3] / scales[:, None])
    return replace(poses, translations=translations, rotations=turns)


def _progress(times: Floats) -> Floats:
    return np.asarray(times / max(times[-1], 1e-9))
