"""Which bodies are in, or have just passed through, which triggers.

Two rounded boxes overlap if the offset between their centres is within their rounding of some sum of their six half
axes, each scaled from -1 to 1. A seventh, half of their relative travel, makes that a test of the whole tick.
"""

from engine.core import vec
from engine.core.arrays import Floats, Ints, Record, Records, record
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.physics.body_kernels import axes_of
from engine.physics.layers import TRIGGERS, TRUNKS, VOXELS
from engine.physics.tree import DONE, START, next_leaf

WATCH = record(alive=bool, body="i8", layers="i8")
INSIDE, PASSING, AWAY = range(3)
INSIDE_WITHIN, PASSING_WITHIN = 1e-3, 5e-4
"""Metres. The second is less, so that what has just left is never found to be passing through."""
ITERATIONS = 400
_UNNOTICED = TRIGGERS | TRUNKS | VOXELS


@inline
def _is_within(offset: Vec, spans: Floats, reach: float) -> bool:
    """Coordinate descent over `spans`, [7, 4]: each is a half axis and the share of it in use."""
    for i in range(len(spans)):
        spans[i, 3] = 0.0
    for _ in range(ITERATIONS):
        for i in range(len(spans)):
            span = vec.load(spans[i])
            share = vec.clamp(spans[i, 3] + vec.dot(offset, span) / max(vec.dot(span, span), 1e-30), -1.0, 1.0)
            offset, spans[i, 3] = vec.along(offset, span, spans[i, 3] - share), share
        distance, slack = vec.length(offset), 0.0
        if distance <= reach:
            return True
        for i in range(len(spans)):
            pull = vec.dot(offset, vec.load(spans[i]))
            slack += abs(pull) - pull * spans[i, 3]
        if distance - slack / distance > reach:  # a plane lies between them
            break
    return False


@inline
def _lay_out(body: Record, spans: Floats) -> None:
    axes = axes_of(body)
    for axis in range(3):
        vec.store(spans[axis], vec.scale(axes[axis], body.extent[axis]))


@inline
def _visit(trigger: Record, other: Record, spans: Floats) -> int:
    _lay_out(trigger, spans)
    _lay_out(other, spans[3:])
    offset, back, margin = vec.sub(vec.load(trigger.center), vec.load(other.center)), vec.ZERO, INSIDE_WITHIN
    for visit in range(INSIDE, AWAY):
        vec.store(spans[6], back)
        if _is_within(vec.add(offset, back), spans, trigger.rounding + other.rounding + margin):
            return visit
        back, margin = vec.scale(vec.sub(vec.load(other.travel), vec.load(trigger.travel)), 0.5), PASSING_WITHIN
    return AWAY


@kernel
def find_visitors(watches: Records, bodies: Records, tree: Records, spans: Floats, visits: Ints) -> int:
    """Writes as many (trigger, visitor, INSIDE or PASSING) as there is room for, and returns how many there are."""
    count = 0
    for row in range(len(watches)):
        if not watches[row].alive or bodies[watches[row].body].layers == 0:
            continue
        trigger, leaf = bodies[watches[row].body], DONE
        middle = vec.lerp(vec.load(trigger.low), vec.load(trigger.high), 0.5)
        pad = vec.along(vec.sub(vec.load(trigger.high), middle), (1.0, 1.0, 1.0), INSIDE_WITHIN)
        while True:
            leaf = next_leaf(tree, START, len(tree) // 2, leaf, middle, vec.ZERO, pad, 0.0)
            if leaf == DONE:
                break
            other = bodies[tree[leaf]["item"]]
            is_own = other.transform == trigger.transform or other.transform == trigger.root
            if is_own or other.layers & watches[row].layers == 0 or other.layers & _UNNOTICED != 0:
                continue
            visit = _visit(trigger, other, spans)
            if visit != AWAY and count < len(visits):
                visits[count, 0], visits[count, 1], visits[count, 2] = trigger.entity, other.entity, visit
            count += visit != AWAY
    return count
