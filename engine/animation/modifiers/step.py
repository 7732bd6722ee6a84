"""One entry of a graph's `ik` list, bound to the graph's parameters, and its state for a crowd."""

from dataclasses import dataclass

import numpy as np

from engine.animation.clips.library import Take
from engine.animation.graph.expressions import Expressions, Span
from engine.animation.ik.schema import SolverConfig
from engine.animation.ik.tables import STATUS
from engine.animation.modifiers.kinds import ModifierBuilder
from engine.animation.modifiers.modifier import Memory, Modifier
from engine.animation.modifiers.schema import CustomConfig
from engine.assets.rig import Rig
from engine.core.arrays import Ints
from engine.core.errors import Problems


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
    slots: Ints
    """Each target's parameter, or -1 for an entity."""

    def memory(self) -> Memory:
        return {"status": np.zeros(0, STATUS), "goals": np.zeros((0, len(self.slots), 3)), **self.solver.memory()}

    def result(self, memory: Memory, row: int) -> IkResult:
        status = memory["status"][row]
        weight, miss = float(status["weight"]), float(status["miss"] * status["scale"])
        reached = weight > 0 and miss <= self.config.tolerance
        return IkResult(self.config.kind or "", weight, reached, miss, self.solver.describe(memory, row))


def compile_steps(
    configs: list[SolverConfig], rig: Rig, expressions: Expressions, takes: dict[int, Take]
) -> list[IkStep]:
    """Raises one `DataError` with every problem that was found."""
    builder, steps, problems = ModifierBuilder(configs, rig, takes), [], Problems()
    for config in builder.configs:
        with problems.collect(config.where()):
            steps.append(_compile_step(config, builder, expressions))
    problems.raise_if_any()
    return steps


def _compile_step(config: SolverConfig, builder: ModifierBuilder, expressions: Expressions) -> IkStep:
    weight = expressions.number(config.weight, config.where("weight"))
    solver = builder.build(config)
    if isinstance(config, CustomConfig):  # its function may read any
        expressions.parameters.used.update(expressions.parameters.by_name)
    slots = [expressions.parameters.point_slot(name, location) for name, location in solver.targets]
    return IkStep(config, solver, weight, np.array(slots, np.int64))
