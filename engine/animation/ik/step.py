"""One entry of a graph's `ik` list, bound to the graph's parameters, and its state for a crowd."""

from dataclasses import dataclass

import numpy as np

from engine.animation.clips.library import Take
from engine.animation.graph.expressions import Expressions, Span
from engine.animation.ik.schema import CustomConfig, SolverConfig
from engine.animation.ik.tables import STATUS
from engine.animation.modifiers.kinds import build_modifier
from engine.animation.modifiers.modifier import Memory, Modifier
from engine.assets.rig import Rig
from engine.core.arrays import Ints
from engine.ecs.phases import TICK_SECONDS


@dataclass(frozen=True)
class IkResult:
    """How one modifier did on the latest tick."""

    solver: str
    weight: float
    reached: bool
    miss: float
    """Metres from the target; with several, the furthest."""
    detail: str = ""
    """What it did, for a modifier that has no target."""

    def __str__(self) -> str:
        outcome = self.detail or ("reached" if self.reached else f"missed by {self.miss:.3f} m")
        return f"ik {self.solver}, weight {self.weight:.2f}: {outcome if self.weight else 'off'}"


@dataclass(frozen=True, eq=False)
class IkStep:
    config: SolverConfig
    solver: Modifier
    weight: Span
    closed: float
    """The share of the gap to a new weight that one tick closes."""
    slots: Ints
    """Each target's parameter, or -1 for an entity."""

    def memory(self) -> Memory:
        return {"status": np.zeros(0, STATUS), "goals": np.zeros((0, len(self.slots), 3)), **self.solver.memory()}

    def result(self, memory: Memory, row: int) -> IkResult:
        status = memory["status"][row]
        weight, miss = float(status["weight"]), float(status["miss"] * status["scale"])
        reached = weight > 0 and miss <= self.config.tolerance
        return IkResult(self.config.kind or "", weight, reached, miss, self.solver.describe(memory, row))


def compile_step(config: SolverConfig, rig: Rig, expressions: Expressions, takes: dict[int, Take]) -> IkStep:
    weight = expressions.number(config.weight, config.where("weight"))
    solver = build_modifier(config, rig, takes)
    if isinstance(config, CustomConfig):  # its function may read any
        expressions.parameters.used.update(expressions.parameters.by_name)
    slots = [expressions.parameters.point_slot(name, location) for name, location in solver.targets]
    closed = 1 - np.exp(-TICK_SECONDS / config.damping) if config.damping else 1.0
    return IkStep(config, solver, weight, float(closed), np.array(slots, np.int64))
