"""Keeps the rest of a retargeted body above the floor: a larger head, a deeper trunk or longer arms would go under it.

The head tips up, shoulders rise and limbs bend, as far as that helps, and the hips rise for whatever is left. The floor
gives way for a source whose very joints are well under it, which may be swimming or climbing down.
"""

from collections.abc import Callable, Collection
from functools import cached_property
from itertools import product

import numpy as np

from engine.animation.body.anatomy import LOOSE, Region, anatomy_of
from engine.animation.gait.feet import find_feet, leg_length
from engine.animation.retarget.footing import Footprints, blur, floor_under, reach, shortfall
from engine.animation.retarget.posing import Posing
from engine.assets.cache import cached_by_assets
from engine.assets.clip import Clip
from engine.assets.humanoid.figure import arms_of, legs_of
from engine.assets.humanoid.limbs import Limb
from engine.assets.rig import Rig
from engine.core import rotations
from engine.core.arrays import Floats

SLACK, TOE_SLACK = 0.01, 0.025
"""In legs: how far skin may press into the floor. A foot that rolls needs more, or its ankle would bob."""
MOST_SHRUG = 0.05
"""In legs."""
MOST_NOD = np.radians(35)

_UP = np.array([0.0, 1.0, 0.0])
_DIRECTIONS = rotations.unit([each for each in product(range(-2, 3), repeat=3) if 2 in np.abs(each)])


@cached_by_assets
def outline_of(rig: Rig) -> dict[int, Floats]:
    """For each bone, [count, 4] in its own space: its skin's outermost points or, in a bare skeleton, its joint."""
    anatomy, outline = anatomy_of(rig, frozenset()), {}
    for bone in np.unique(anatomy.bones[anatomy.bones != LOOSE]).tolist():
        own = anatomy.vertices[anatomy.bones == bone]
        points = own[np.unique((own @ _DIRECTIONS.T).argmax(axis=0))]
        outline[bone] = np.column_stack([points, np.ones(len(points))]) @ np.linalg.pinv(rig.rest_matrices[bone]).T
    return outline or {bone: np.array([[0.0, 0.0, 0.0, 1.0]]) for bone in rig.roles.values()}


def lowest(rig: Rig, bones: Collection[int], matrix: Callable[[int], Floats]) -> Floats:
    """[times]: the height of the lowest of those bones' skin."""
    outline, heights = outline_of(rig), np.array(np.inf)
    for bone in bones:
        heights = np.minimum(heights, (matrix(bone)[:, 1] @ outline[bone].T).min(axis=1))
    return heights


class FloorClearing:
    def __init__(self, posing: Posing, source: Rig, clip: Clip, prints: Footprints, t_pose: Floats) -> None:
        self.posing, self.source, self.clip, self.prints, self.t_pose = posing, source, clip, prints, t_pose
        self.rig, self.leg = posing.rig, leg_length(posing.rig, ())

    def run(self, body: list[int]) -> None:
        """`body` is the hips, and whatever else must move for the whole figure to follow."""
        rig, regions = self.rig, anatomy_of(self.rig, frozenset()).regions
        bones = set(outline_of(rig)).difference(*map(self._below, find_feet(rig)))
        for leg in legs_of(rig.roles) or ():
            self._raise_end(leg, 1, TOE_SLACK)
        if not self._depth(bones).any():
            return
        if "head" in rig.roles:
            self._tip_head(rig.roles["head"])
        self._lift(body, self._depth([bone for bone in bones if regions[bone] < Region.LEFT_ARM]))
        for arm in arms_of(rig.roles) or ():
            self._shrug(arm)
            self._raise_end(arm, -1, SLACK)
        self._lift(body, self._depth(bones))

    @cached_property
    def _level(self) -> Floats:
        """[times]: the height of the floor for this clip, 0 or less."""
        source, joints = self.source, list(self.source.roles.values())
        matrices = source.root @ source.model.trace(self.clip, self.posing.times, joints)
        heights = (matrices[:, :, 1, 3].min(axis=1) - self.prints.floor) * self.prints.scale
        return floor_under(heights, self.leg)

    def _below(self, node: int) -> list[int]:
        return [bone for bone in outline_of(self.rig) if self.rig.skeleton.contains(node, bone)]

    def _depth(self, bones: Collection[int], slack: float = SLACK) -> Floats:
        """[times]: how far those bones must rise."""
        heights = lowest(self.rig, bones, self.posing.matrix) + slack * self.leg
        if heights.min() >= 0:  # as in most clips, whose source then need not be measured
            return np.zeros(len(self.posing.times))
        return self._smoothed(np.maximum(self._level - heights, 0))

    def _shrug(self, arm: Limb) -> None:
        """For a hand that only brushes the floor, which leaves the arm pointing as the source's does."""
        if arm.end is not None and (depth := self._depth(self._below(arm.end))).any():
            rise = np.outer(np.minimum(depth, MOST_SHRUG * self.leg), _UP)
            self.posing.set_position(arm.upper, self.posing.position(arm.upper) + rise)

    def _raise_end(self, limb: Limb, front: int, slack: float) -> None:
        if limb.lower is not None and limb.end is not None:
            depth = self._depth(self._below(limb.end), slack)
            if depth.any():
                reach(self.posing, limb, self.posing.position(limb.end) + np.outer(depth, _UP), self.t_pose, front)

    def _smoothed(self, amounts: Floats) -> Floats:
        return blur(amounts, self.posing.times, self.prints.loops)

    def _tip_head(self, head: int) -> None:
        """A damped least-squares step, which does nothing for a head that is straight under its neck."""
        if head not in outline_of(self.rig) or not (depth := self._depth([head])).any():
            return
        lever = self.posing.matrix(head)[:, :3] @ outline_of(self.rig)[head].mean(axis=0) - self.posing.position(head)
        size = np.maximum(np.linalg.norm(lever, axis=1), 1e-9)
        axis = np.cross(lever, _UP) / size[:, None]
        angle = np.linalg.norm(axis, axis=1) ** 2 * MOST_NOD * np.tanh(depth / size / MOST_NOD)
        self.posing.set_turn(
            head, rotations.multiply(rotations.about(rotations.unit(axis), angle), self.posing.turn(head))
        )

    def _lift(self, body: list[int], lift: Floats) -> None:
        """A foot that is on the floor stays there, while its leg reaches."""
        if not lift.any():
            return
        posing, legs = self.posing, legs_of(self.rig.roles) or ()
        ankles = [None if leg.lower is None or leg.end is None else posing.position(leg.end).copy() for leg in legs]
        for node, position in [(node, posing.position(node) + np.outer(lift, _UP)) for node in body]:
            posing.set_position(node, position)
        for leg, ankle, heights in zip(legs, ankles, self.prints.soles[..., 1].min(axis=1), strict=True):
            if ankle is not None:
                free = lift * np.clip(heights / (0.2 * self.leg), 0, 1)
                short = np.maximum(shortfall(posing, leg, ankle + np.outer(free, _UP)), 0)
                rise = np.minimum(free + self._smoothed(2 * short), lift)
                reach(posing, leg, ankle + np.outer(rise, _UP), self.t_pose)
