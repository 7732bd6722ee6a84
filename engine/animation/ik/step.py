"""One entry of a graph's `ik` list, bound to the graph's parameters, and its state for a crowd."""

from dataclasses import dataclass

import numpy as np

from engine.animation.clips.library import Take
from engine.animation.graph.expressions import Expressions, Span
from engine.animation.graph.values import Kind
from engine.animation.ik.schema import SolverConfig
from engine.animation.ik.solvers import Solver, build_solver
from engine.animation.ik.tables import STATUS
from engine.assets.rig import Rig
from engine.core.arrays import Ints, Records
from engine.core.errors import DataError
from engine.ecs.phases import TICK_SECONDS


@dataclass(frozen=True)
class IkResult:
    """How one solver did on the latest tick."""

    solver: str
    weight: float
    reached: bool
    miss: float
    """Metres from the target; with several, the furthest."""

    def __str__(self) -> str:
        outcome = "off" if not self.weight else "reached" if self.reached else f"missed by {self.miss:.3f} m"
        return f"ik {self.solver}, weight {self.weight:.2f}: {outcome}"


@dataclass(frozen=True, eq=False)
class IkStep:
    config: SolverConfig
    solver: Solver
    weight: Span
    closed: float
    """The share of the gap to a new weight that one tick closes."""
    slots: Ints
    """Each target's parameter, or -1 for an entity."""

    def memory(self) -> dict[str, Records]:
        return {"status": np.zeros(0, STATUS), "goals": np.zeros((0, len(self.slots), 3)), **self.solver.memory()}

    def result(self, status: Records) -> IkResult:
        weight, miss = float(status["weight"]), float(status["miss"] * status["scale"])
        return IkResult(self.config.kind or "", weight, weight > 0 and miss <= self.config.tolerance, miss)


def compile_step(config: SolverConfig, rig: Rig, expressions: Expressions, takes: dict[int, Take]) -> IkStep:
    weight = expressions.number(config.weight, config.where("weight"))
    solver = build_solver(config, rig, takes)
    slots = []
    for name, location in solver.targets:
        declared = expressions.parameters.by_name.get(name)
        if declared and (declared.kind is not Kind.VECTOR or declared.slots.stop - declared.slots.start != 3):
            raise DataError(f"the target `{name}` is not a point", location, f"declare it as `{name}: [0, 0, 0]`")
        expressions.parameters.used.add(name)
        slots.append(declared.slots.start if declared else -1)
    closed = 1 - np.exp(-TICK_SECONDS / config.damping) if config.damping else 1.0
    return IkStep(config, solver, weight, float(closed), np.array(slots, np.int64))
