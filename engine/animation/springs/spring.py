"""The `spring` modifier."""

import numpy as np

from engine.animation.ik.tables import Task
from engine.animation.modifiers.modifier import Memory, Modifier, Shapes, Surroundings
from engine.animation.modifiers.motion import MOTION
from engine.animation.modifiers.schema import SpringConfig
from engine.animation.springs.chains import file_chains, written_chain
from engine.animation.springs.kernels import TAIL, Wind, swing_chains
from engine.assets.rig import Rig
from engine.core.errors import DataError
from engine.visuals.environment import Environment


class Spring(Modifier):
    trails = True

    def __init__(self, config: SpringConfig, rig: Rig, swinging: frozenset[int]) -> None:
        if config.is_auto and not rig.model.springs:
            hint = "name a chain's first and last joint, as in `spring: [tail_1, tail_4]`"
            raise DataError(f"{rig.model.path.name} has no spring bones of its own", hint=hint)
        self.config, self.rig = config, rig
        self.chains = (
            file_chains(rig, swinging, config.collide) if config.is_auto else written_chain(config, rig, swinging)
        )

    def memory(self) -> Memory:
        return {"tails": np.zeros((0, len(self.chains.bones)), TAIL), "motion": np.zeros(0, MOTION)}

    def solve(self, task: Task, memory: Memory, surroundings: Surroundings) -> None:
        world, air = surroundings.world, self.config.wind
        if isinstance(air, str):
            east, south = world.setting(Environment).wind
            air = (east, 0.0, south)
        wind = Wind((air[0], air[1], air[2]), self.config.gusts, world.time)
        state = memory["tails"], memory["motion"], surroundings.transforms
        swing_chains(task, self.chains, *state, wind, surroundings.seconds)

    def describe(self, memory: Memory, row: int) -> str:
        tails, name = memory["tails"][row], " to ".join(self.config.spring)
        furthest = np.linalg.norm(tails["position"] - tails["goal"], axis=1).max(initial=0)
        return f"{name}, {len(tails)} bones, swung by up to {furthest * memory['status'][row]['scale']:.3f} m"

    def shapes(self) -> Shapes:
        bones = self.chains.bones
        beads = np.zeros(len(bones), self.chains.capsules.dtype)
        beads["joint"], beads["start"], beads["end"] = bones["tail_joint"], bones["tail"], bones["tail"]
        scales = np.linalg.norm(self.rig.rest_matrices[bones["tail_joint"], :3, 1], axis=1)
        beads["radius"] = bones["radius"] / np.maximum(scales, 1e-30)
        return Shapes(self.chains.capsules, beads)
