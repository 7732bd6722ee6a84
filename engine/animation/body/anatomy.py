"""Which of a model's skin is its body, and which bone carries each piece. Hair, capes and what it holds are not."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from engine.assets.cache import cached_by_assets
from engine.assets.humanoid.roles import SIDES
from engine.assets.rig import Rig
from engine.core.arrays import Floats, Ints

LOOSE = -1
_DANGLING = re.compile("hair|skirt|cape|cloak|cloth|coat|scarf|ribbon|tail|wing|weapon|sword|shield", re.IGNORECASE)
_BOSOM = re.compile("breast|bust", re.IGNORECASE)


class Region(IntEnum):
    """All of a creature that is no humanoid is `TRUNK`."""

    TRUNK = 0
    HEAD = 1
    LEFT_LEG = 2
    RIGHT_LEG = 3
    LEFT_ARM = 4
    RIGHT_ARM = 5


_FIRST_ROLES = {
    "neck": Region.HEAD,
    "head": Region.HEAD,
    **{f"{side}_{part}": Region[f"{side}_leg".upper()] for side in SIDES for part in ("upper_leg", "foot")},
    **{f"{side}_{part}": Region[f"{side}_arm".upper()] for side in SIDES for part in ("upper_arm", "hand")},
}


@dataclass(frozen=True, eq=False)
class Anatomy:
    rig: Rig
    carriers: Ints
    """For each node, the bone whose shape its skin is part of, or `LOOSE`."""
    regions: Ints
    """For each node."""
    vertices: Floats
    """[count, 3] at rest, in the entity's space, in the order of `Pose.all_vertices`."""
    triangles: Ints
    """Anticlockwise from outside."""
    owners: Ints
    """For each vertex, the node that moves it most."""

    @cached_property
    def bones(self) -> Ints:
        """For each vertex, its owner's carrier."""
        return self.carriers[self.owners]

    @cached_property
    def size(self) -> float:
        """The body's longest side."""
        points = self.vertices[self.bones != LOOSE]
        return float(np.ptp(points if len(points) else self.rig.rest_matrices[:, :3, 3], axis=0).max())

    def surface(self, count: int) -> tuple[Floats, Ints]:
        """The body's vertices and about `count` more points, spread over its faces, with the bone of each."""
        corners = self.vertices[self.triangles]
        areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
        points, bones = self.vertices, self.bones
        if areas.sum() > 0:
            faces = np.searchsorted(np.cumsum(areas), (np.arange(count) + 0.5) / count * areas.sum())
            shares = np.random.default_rng(0).dirichlet(np.ones(3), count)
            points = np.concatenate([points, np.einsum("pc,pcx->px", shares, corners[faces])])
            bones = np.concatenate([bones, bones[self.triangles[faces, shares.argmax(axis=1)]]])
        return points[bones != LOOSE], bones[bones != LOOSE]


@cached_by_assets
def anatomy_of(rig: Rig, swinging: frozenset[int]) -> Anatomy:
    """`swinging` are the joints of a graph's spring chains."""
    vertices: list[Floats] = [np.zeros((0, 3))]
    triangles: list[Ints] = [np.zeros((0, 3), np.int64)]
    owners: list[Ints] = [np.zeros(0, np.int64)]
    count = 0
    for part in rig.model.parts:
        is_mirrored = part.skin is None and np.linalg.det(rig.rest_matrices[part.node]) < 0
        for primitive in part.primitives:
            vertices.append(part.deform(primitive, rig.rest_matrices, rig.model.morph_defaults))
            triangles.append(primitive.indices[:, :: -1 if is_mirrored else 1].astype(np.int64) + count)
            if part.skin is None or primitive.joints is None:
                owners.append(np.full(len(primitive.positions), part.node))
            else:
                owners.append(part.skin.joints[primitive.joints[:, 0]])
            count += len(primitive.positions)
    every = np.concatenate(owners)
    regions = _regions(rig)
    carriers = _carriers(rig, regions, set(np.unique(every).tolist()), swinging)
    return Anatomy(rig, carriers, regions, np.concatenate(vertices), np.concatenate(triangles), every)


def _regions(rig: Rig) -> Ints:
    regions = np.zeros(len(rig.skeleton.names), np.int64)
    if rig.is_humanoid:
        for node, region in sorted((rig.roles[role], to) for role, to in _FIRST_ROLES.items() if role in rig.roles):
            regions[node : rig.skeleton.subtree_ends[node]] = region
    return regions


def _carriers(rig: Rig, regions: Ints, fleshy: set[int], swinging: frozenset[int]) -> Ints:
    skeleton, swinging = rig.skeleton, swinging | {bone.node for bone in rig.model.springs}
    joints = {node for skin in rig.model.skins for node in skin.joints.tolist()}
    roles = {role: node for role, node in rig.roles.items() if not role.endswith("eye")} if rig.is_humanoid else {}
    frame = {above for node in roles.values() for above in skeleton.lineage(node)}
    hands = [node for role, node in roles.items() if role.endswith("hand")]
    skinned_hands = [hand for hand in hands if not (fleshy & joints).isdisjoint(_subtree(rig, hand))]
    carriers = np.full(len(skeleton.names), LOOSE)
    for node, (name, parent) in enumerate(zip(skeleton.names, skeleton.parents.tolist(), strict=True)):
        above = carriers[parent] if parent >= 0 else LOOSE
        is_held = node not in joints and any(skeleton.contains(hand, node) for hand in skinned_hands)
        is_limb = regions[node] >= Region.LEFT_ARM or not roles
        if node in frame:
            carriers[node] = node
        elif _BOSOM.search(name):
            carriers[node] = above
        elif node in swinging or is_held or (parent >= 0 and (above == LOOSE or (roles and _DANGLING.search(name)))):
            carriers[node] = LOOSE
        elif is_limb and (node in joints or not roles):
            carriers[node] = node  # fingers move by themselves
        elif regions[node] == Region.HEAD or len((fleshy & joints).intersection(_subtree(rig, node))) < 2:
            carriers[node] = above  # a jaw, a helmet or a pack; a longer chain dangles
    return carriers


def _subtree(rig: Rig, node: int) -> range:
    return range(node, rig.skeleton.subtree_ends[node])
