"""Triggers that wait for a transition to take them."""

from engine.animation.evaluator.tables import Graph
from engine.core.arrays import Floats, Ints, Records, record
from engine.core.kernel import inline, kernel

IS_SET, WAITED, OUTCOME, TRIGGER_SLOTS = range(4)
"""A waiting trigger among an instance's values."""
PENDING, LAPSED = 0.0, -1.0
"""Outcomes. Any other is the number of the transition that took it, plus 1."""

TRIGGER = record(slot="i8", wait="f8")
_ROUNDING = 1e-9


@inline
def take_triggers(graph: Graph, values: Floats, slots: Ints, transition: int) -> None:
    """They stay true for the rest of the tick, so that every machine sees the same."""
    for entry in range(slots[0], slots[1]):
        own = values[graph.indices[entry] :]
        if own[IS_SET] != 0.0 and own[OUTCOME] == PENDING:
            own[OUTCOME] = transition + 1.0


@kernel
def age_triggers(triggers: Records, values: Floats, seconds: float) -> None:
    """At the end of a tick."""
    for row in range(len(values)):
        for index in range(len(triggers)):
            own = values[row, triggers[index].slot :]
            if own[IS_SET] != 0.0:
                own[WAITED] += seconds
                if own[OUTCOME] == PENDING and own[WAITED] > triggers[index].wait - _ROUNDING:
                    own[OUTCOME] = LAPSED
                own[IS_SET] = 1.0 if own[OUTCOME] == PENDING else 0.0
