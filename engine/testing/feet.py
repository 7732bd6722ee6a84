"""`FeetPlanted`."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.animation.gait.feet import GROUND_BAND, find_feet, find_sole
from engine.assets.humanoid.figure import legs_of
from engine.assets.rig import Rig
from engine.core.arrays import Floats
from engine.ecs.transform import Transform
from engine.physics.queries import Solids
from engine.scene.simulation import Simulation
from engine.testing.joints import joint_name, rig_of, world_points
from engine.testing.watch import Watch

CONTACT = 0.01
"""Metres: a foot this near the ground is on it."""
LOOK_FROM = 0.3
"""Metres above a joint at which the search for its ground starts."""


@dataclass
class _Foot:
    name: str
    joints: list[int]
    """The ankle, and the toes if there are any: a foot that rolls keeps one of them still."""
    offsets: Floats
    """[joints, 4]: the point of each that is judged, in its own space."""
    heights: Floats
    """[joints]: how far those are over the foot's sole at rest, which need not be level with the model's origin."""
    points: Floats | None = None
    """On the last tick, if it was down."""
    support: tuple[Transform, Floats] | None = None
    """What it stood on, and that thing's matrix."""
    slides: list[float] = field(default_factory=list)
    ticks_down: int = 0


class FeetPlanted(Watch):
    """While a foot is on the ground it slides no more than `slide` metres in all, and it never sinks past `sink`.

    It is judged from joint positions and solids alone. Where there is no solid, the ground is level with the entity.
    """

    def __init__(
        self, sim: Simulation, entity: str, slide: float = 0.02, sink: float = 0.02, feet: Sequence[str] | None = None
    ) -> None:
        super().__init__(sim, entity)
        self._name, self._rig, self._slide, self._sink = entity, rig_of(sim[entity]), slide, sink
        ankles = [self._rig.joint(name) for name in feet] if feet else find_feet(self._rig)
        if not ankles:
            raise ValueError(f"no feet were found on `{entity}`: name them with feet=[...]")
        self._feet = [_foot(self._rig, ankle) for ankle in ankles]

    @property
    def slides(self) -> dict[str, list[float]]:
        """For each foot, the metres that it slid in each stretch on the ground."""
        return {foot.name: foot.slides for foot in self._feet}

    @property
    def share_down(self) -> dict[str, float]:
        return {foot.name: foot.ticks_down / max(self.sim.tick - self.first_tick, 1) for foot in self._feet}

    def observe(self) -> None:
        for foot in self._feet:
            points = world_points(self.sim[self._name], foot.joints, foot.offsets)
            if not np.isfinite(points).all():
                self._fail(foot, "is not finite")
            height, support = self._ground(foot, points)
            if height < -self._sink:
                self._fail(foot, f"is {-height:.3f} m under the ground; the bound is {self._sink:g}")
            if height < CONTACT:
                self._stand(foot, points)
            foot.points = points if height < CONTACT else None
            foot.support = (support, support.matrix) if support else None

    def finish(self) -> None:
        if not any(foot.ticks_down for foot in self._feet):
            self._fail(self._feet[0], "never touched the ground, nor did any other foot")

    def _stand(self, foot: _Foot, points: Floats) -> None:
        foot.ticks_down += 1
        if (before := foot.points) is None:
            foot.slides.append(0.0)
            return
        if foot.support and foot.support[0].entity.alive:
            carried = foot.support[0].matrix @ np.linalg.inv(foot.support[1])
            before = before @ carried[:3, :3].T + carried[:3, 3]
        foot.slides[-1] += float(np.linalg.norm((points - before)[:, ::2], axis=1).min())
        if foot.slides[-1] > self._slide:
            self._fail(foot, f"has slid {foot.slides[-1]:.3f} m since it landed; the bound is {self._slide:g}")

    def _ground(self, foot: _Foot, points: Floats) -> tuple[float, Transform | None]:
        """The foot's distance from the ground, less what it has at rest, and what that ground belongs to."""
        entity, world = self.sim[self._name], self.sim.world
        hits = world.resource(Solids).raycast(points + np.array([0, LOOK_FROM, 0]), (0, -1, 0), exclude=entity)
        found = hits.hit & (hits.distance > 0)
        level = points[:, 1] - entity[Transform].position[1]
        heights = np.where(found, (points[:, 1] - hits.point[:, 1]) * hits.normal[:, 1], level)
        heights -= foot.heights * entity[Transform].scale[1]
        lowest = int(np.argmin(heights))
        return float(heights[lowest]), world.entities[hits.entity[lowest]][Transform] if found[lowest] else None

    def _fail(self, foot: _Foot, deed: str) -> None:
        self.fail(f"`{foot.name}` of `{self._name}` {deed}", foot.name)


def _foot(rig: Rig, joint: int) -> _Foot:
    if _is_a_leg(rig, joint):
        joints, offsets = [joint], find_sole(rig, joint)[1:]
    else:
        joints = _with_toes(rig, joint)
        offsets = np.tile((0.0, 0.0, 0.0, 1.0), (len(joints), 1))
    has_sole = len(rig.bones.flesh_below(joint)) > 0  # a bare joint is taken to rest on the model's floor
    sole = (find_sole(rig, joint) @ rig.rest_matrices[joint, 1]).min() if has_sole else 0.0
    return _Foot(joint_name(rig, joint), joints, offsets, (rig.rest_matrices[joints, 1] * offsets).sum(axis=1) - sole)


def _is_a_leg(rig: Rig, joint: int) -> bool:
    """Whether it is a hip or a knee with no ankle below. Then it never stands still, and its bone's far end does."""
    if legs := [leg for leg in legs_of(rig.roles) or () if joint in (leg.upper, leg.lower, leg.end)]:
        return legs[0].end is None
    heights, sole = rig.rest_matrices[:, 1, 3], rig.rest_matrices[joint, 1] @ find_sole(rig, joint)[1]
    return bool(heights[joint] - sole > GROUND_BAND * (heights.max() - sole))


def _with_toes(rig: Rig, ankle: int) -> list[int]:
    sides = [side for side in ("left", "right") if rig.roles.get(f"{side}_foot") == ankle]
    return [ankle, *(rig.roles[toes] for side in sides if (toes := f"{side}_toes") in rig.roles)]
