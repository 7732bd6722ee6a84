"""`LimbsClear`."""

import itertools
from collections.abc import Sequence

import numpy as np

from engine.animation.body.anatomy import LOOSE, Region, anatomy_of
from engine.assets.humanoid.figure import arms_of, legs_of
from engine.assets.humanoid.limbs import Limb
from engine.assets.model import Pose
from engine.core.arrays import Floats, Ints
from engine.core.errors import DataError, unknown
from engine.ecs.transform import Transform
from engine.scene.simulation import Simulation
from engine.testing.inside import depth_inside
from engine.testing.joints import joint_name
from engine.testing.watch import Watch
from engine.visuals.model import Model

_PARTS = {region.name.lower(): region for region in Region if region < Region.LEFT_ARM}
_SLABS = np.array([each for each in itertools.product((1, 0, -1), repeat=3) if each > (0, 0, 0)], float)
_SLABS /= np.linalg.norm(_SLABS, axis=1, keepdims=True)
_SPACING = 0.004
"""Of the vertices that are tried, as a share of the figure's size."""


class LimbsClear(Watch):
    """No limb of a humanoid passes through its body.

    No vertex of a forearm, hand, shin or foot may be more than `metres` inside the skinned mesh of the trunk, the head
    or another leg. `limbs` names joints, to try only the skin that hangs from them. `body` chooses among `trunk`,
    `head`, `left_leg` and `right_leg`. Hair, capes and what the hands hold are left out.
    """

    def __init__(
        self,
        sim: Simulation,
        entity: str,
        metres: float = 0.02,
        limbs: Sequence[str] | None = None,
        body: Sequence[str] = tuple(_PARTS),
    ) -> None:
        super().__init__(sim, entity)
        self._name, self._metres = entity, metres
        self._anatomy = anatomy = anatomy_of(sim[entity].require(Model, "model").shown, frozenset())
        if not anatomy.rig.is_humanoid or not len(anatomy.triangles):
            raise DataError(f"LimbsClear needs a humanoid with a mesh, which `{entity}` is not")
        regions = np.where(anatomy.bones == LOOSE, LOOSE, anatomy.regions[anatomy.bones])
        self._tried = self._limb_vertices(limbs)
        self._tried_regions = regions[self._tried]
        corners = np.sort(regions[anatomy.triangles], axis=1)
        self._parts: dict[str, tuple[Ints, Ints]] = {}
        for name in body:
            if name not in _PARTS:
                raise unknown("part of the body", name, _PARTS)
            if len(faces := anatomy.triangles[(corners[:, 1] == _PARTS[name]) & (corners[:, 0] != LOOSE)]):
                self._parts[name] = faces, np.zeros(len(faces), np.int64)
        if not self._parts or not len(self._tried):
            raise DataError(f"LimbsClear has nothing to judge: `{entity}` has no skin on those limbs, or on that body")
        self.deepest = 0.0
        """Metres: the furthest that a limb has been inside so far."""

    def observe(self) -> None:
        entity = self.sim[self._name]
        model, matrix = entity[Model], entity[Transform].matrix
        matrices = np.zeros((len(model.rig.skeleton.names), 4, 4))
        matrices[:, :3], matrices[:, 3, 3] = model.rows.matrices[model.row], 1
        if not np.isfinite(matrices).all():
            self.fail(f"the pose of `{self._name}` is not finite")
        posed = Pose(self._anatomy.rig.model, matrices, model.rows.morphs[model.row])
        vertices = posed.all_vertices() @ matrix[:3, :3].T
        for name, (faces, kinds) in self._parts.items():
            self._judge(name, vertices, self._tried[self._tried_regions != _PARTS[name]], vertices[faces], kinds)

    def _judge(self, part: str, vertices: Floats, tried: Ints, corners: Floats, kinds: Ints) -> None:
        # A point is no deeper in a mesh than it is between any two planes that hold the mesh.
        extents, along = corners.reshape(-1, 3) @ _SLABS.T, vertices[tried] @ _SLABS.T
        bounds = np.minimum(along - extents.min(axis=0), extents.max(axis=0) - along).min(axis=1, initial=np.inf)
        worst = None
        for at in np.argsort(-bounds):
            if bounds[at] <= self.deepest:
                break
            if depth := depth_inside(vertices[tried[at]], corners, kinds, self.deepest):
                self.deepest, worst = depth, tried[at]
        if worst is not None and self.deepest > self._metres:
            joint = joint_name(self._anatomy.rig, int(self._anatomy.bones[worst]))
            where = f"{self.deepest:.3f} m inside its {part.replace('_', ' ')}"
            self.fail(f"`{joint}` of `{self._name}` is {where}; the bound is {self._metres:g}", joint)

    def _limb_vertices(self, names: Sequence[str] | None) -> Ints:
        anatomy, rig = self._anatomy, self._anatomy.rig
        if names is None:
            found = [self._lower_half(limb) for limb in (*(arms_of(rig.roles) or ()), *(legs_of(rig.roles) or ()))]
        else:
            found = [self._below(rig.joint(name)) for name in names]
        chosen = np.concatenate([np.zeros(0, np.int64), *found])
        cells = np.round(anatomy.vertices[chosen] / (_SPACING * anatomy.size))
        return np.asarray(chosen[np.unique(cells, axis=0, return_index=True)[1]])

    def _lower_half(self, limb: Limb) -> Ints:
        """The upper half is joined to the trunk, and so is partly inside it."""
        if limb.lower is not None:
            return np.concatenate([self._below(joint) for joint in (limb.lower, limb.end) if joint is not None])
        whole = self._below(limb.upper)
        out = np.linalg.norm(self._anatomy.vertices[whole] - self._anatomy.rig.rest_matrices[limb.upper, :3, 3], axis=1)
        return np.asarray(whole[out > out.max(initial=0) / 2])

    def _below(self, joint: int) -> Ints:
        bones = self._anatomy.bones
        return np.flatnonzero((bones >= joint) & (bones < self._anatomy.rig.skeleton.subtree_ends[joint]))
