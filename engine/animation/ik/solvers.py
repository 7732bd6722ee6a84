"""Each kind of solver: its tables, built once for a rig, and the kernel calls that run it for a crowd."""

import math

import numpy as np

from engine.animation.ik import schema, tables, two_bone
from engine.animation.ik.ccd import solve_ccd
from engine.animation.ik.fabrik import solve_fabrik
from engine.animation.ik.jacobian import System, solve_jacobian
from engine.animation.ik.look import LOOKER, solve_look
from engine.animation.ik.rigging import chain_between, in_joint_space, limb_table, link_table, middle_joint
from engine.animation.ik.tables import Task
from engine.animation.modifiers.modifier import Modifier, Surroundings
from engine.assets.rig import Rig
from engine.core.arrays import Records
from engine.core.errors import DataError

_HUMAN_LOOK = {"spine": 1.0, "chest": 1.5, "neck": 2.5, "head": 4.0}
_HEAD_SHARE_WITH_EYES = 0.75


def _joints(config: schema.SolverConfig, rig: Rig) -> list[int]:
    """Those under the solver's kind key."""
    assert config.kind
    return [rig.joint(name, config.where(config.kind, at)) for at, name in enumerate(getattr(config, config.kind))]


class TwoBone(Modifier):
    def __init__(self, config: schema.TwoBoneConfig, rig: Rig) -> None:
        first, last = _joints(config, rig)
        middle = rig.joint(config.middle, config.where("middle")) if config.middle else middle_joint(rig, first, last)
        if middle not in chain_between(rig, first, last)[1:-1]:
            raise DataError(
                f"`{config.middle}` is not between the chain's first and last joint", config.where("middle")
            )
        self.limbs, self.soft = limb_table(rig, [(first, middle, last)]), config.soft
        self.targets, self.effectors = ((config.target, config.where("target")),), (last,)
        self.pole_kind, self.pole = two_bone.KEEP_BEND, (0.0, 0.0, 0.0)
        if isinstance(config.pole, str):
            self.pole_kind, self.targets = two_bone.POLE_TARGET, (*self.targets, (config.pole, config.where("pole")))
        elif config.pole:
            self.pole_kind, self.pole = two_bone.POLE_DIRECTION, (config.pole[0], config.pole[1], config.pole[2])

    def solve(self, task: Task, memory: dict[str, Records], surroundings: Surroundings) -> None:
        two_bone.solve_limbs(task, self.limbs, self.pole_kind, self.pole, self.soft)


class Iterative(Modifier):
    is_stateless = True

    def __init__(self, config: schema.IterativeConfig, rig: Rig, tips: list[int]) -> None:
        self.links = link_table(rig, _joints(config, rig)[0], tips, config)
        self.poses, self.effectors = np.zeros(len(self.links), tables.LINK_POSE), tuple(tips)
        # Aim well inside the tolerance, so that float32 joints still count as there.
        self.iterations, self.tolerance = config.iterations, config.tolerance / 2


class Ccd(Iterative):
    def __init__(self, config: schema.CcdConfig, rig: Rig) -> None:
        super().__init__(config, rig, _joints(config, rig)[1:])
        self.targets, self.max_step = ((config.target, config.where("target")),), math.radians(config.max_step)

    def solve(self, task: Task, memory: dict[str, Records], surroundings: Surroundings) -> None:
        solve_ccd(task, self.links, self.poses, self.iterations, self.tolerance, self.max_step)


class Fabrik(Iterative):
    def __init__(self, config: schema.FabrikConfig, rig: Rig) -> None:
        super().__init__(config, rig, _joints(config, rig)[1:])
        self.targets = ((config.target, config.where("target")),)

    def solve(self, task: Task, memory: dict[str, Records], surroundings: Surroundings) -> None:
        solve_fabrik(task, self.links, self.poses, self.iterations, self.tolerance)


class Jacobian(Iterative):
    def __init__(self, config: schema.JacobianConfig, rig: Rig) -> None:
        goals = {config.jacobian[1]: config.target} if config.target else config.targets
        places = [config.where("target") if config.target else config.where("targets", name) for name in goals]
        tips = _joints(config, rig)[1:] or [rig.joint(name, place) for name, place in zip(goals, places, strict=True)]
        super().__init__(config, rig, tips)
        self.targets, self.shift = tuple(zip(goals.values(), places, strict=True)), config.shift
        rows, effectors = 3 * len(tips), np.searchsorted(self.links["joint"], tips).astype(np.int64)
        self.system = System(
            effectors, np.zeros((3 * len(self.links) + 3, rows)), np.zeros((rows, rows)), np.zeros(rows)
        )

    def solve(self, task: Task, memory: dict[str, Records], surroundings: Surroundings) -> None:
        solve_jacobian(task, self.links, self.poses, self.system, self.iterations, self.tolerance, self.shift)


class LookAt(Modifier):
    is_stateless = True

    def __init__(self, config: schema.LookAtConfig, rig: Rig) -> None:
        eyes: list[int] = []
        if [name.lower() for name in config.look_at] == ["auto"]:
            rig.joint("head")
            shares = {rig.roles[role]: share for role, share in _HUMAN_LOOK.items() if role in rig.roles}
            eyes = [rig.roles[role] for role in ("left_eye", "right_eye") if role in rig.roles]
        else:
            shares = {joint: 1.0 + at for at, joint in enumerate(_joints(config, rig))}
        *lower, head = shares
        for joint in lower:
            chain_between(rig, joint, head)
        weights = np.array(list(shares.values()))
        of_remainder = weights / np.cumsum(weights[::-1])[::-1]
        of_remainder[-1] = _HEAD_SHARE_WITH_EYES if eyes else 1.0
        self.spine = self._lookers(rig, dict(zip(shares, of_remainder, strict=True)))
        self.eyes = self._lookers(rig, dict.fromkeys(eyes, 1.0))
        self.targets, self.max_angle = ((config.target, config.where("target")),), math.radians(config.max_angle)

    @staticmethod
    def _lookers(rig: Rig, shares: dict[int, float]) -> Records:
        ahead, ends = np.array([0.0, 0.0, 1.0]), rig.skeleton.subtree_ends
        return np.array([(j, ends[j], share, in_joint_space(rig, j, ahead)) for j, share in shares.items()], LOOKER)

    def solve(self, task: Task, memory: dict[str, Records], surroundings: Surroundings) -> None:
        solve_look(task, self.spine, self.eyes, self.max_angle)
