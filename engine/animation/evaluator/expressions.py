"""Runs a compiled expression."""

import math

from engine.animation.evaluator.tables import Op
from engine.core.arrays import Floats, Records
from engine.core.kernel import inline, kernel


@kernel
def evaluate(instructions: Records, start: int, stop: int, values: Floats, results: Floats) -> float:
    """Booleans are 0 and 1. A result that is no number, as from a division by zero, counts as 0."""
    result = 0.0
    for index in range(start, stop):
        step = instructions[index]
        if step.op == Op.CONSTANT.value:
            result = step.constant
        elif step.op == Op.LOAD.value:
            result = values[step.a]
        else:
            result = _apply(step.op, results[step.a], results[step.b])
        results[index] = result
    return result if math.isfinite(result) else 0.0


@inline
def _apply(op: int, a: float, b: float) -> float:
    if op >= Op.LESS.value:
        if op == Op.ONLY_IF.value:
            return a if b else 0.0
        return 1.0 if (a < b and op != Op.EQUAL.value) or (a == b and op != Op.LESS.value) else 0.0
    if op == Op.ADD.value:
        return a + b
    if op == Op.SUBTRACT.value:
        return a - b
    if op == Op.MULTIPLY.value:
        return a * b
    if op == Op.DIVIDE.value:
        return a / b if b else 0.0
    if op == Op.MODULO.value:
        return a % b if b else 0.0
    if op == Op.POWER.value:
        return math.pow(a, b) if a > 0.0 or (b == math.floor(b) and (a != 0.0 or b >= 0.0)) else 0.0
    if op == Op.ABS.value:
        return abs(a)
    return min(a, b) if op == Op.MIN.value else max(a, b)
