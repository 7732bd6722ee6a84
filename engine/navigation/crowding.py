"""Who is near whom: a spatial hash of every character, and the nudge that keeps an agent clear of the rest."""

import math

from engine.core.arrays import Ints, Record, Records, record
from engine.core.kernel import inline
from engine.navigation.mesh import Spot, gap

NEIGHBOR = record(x="f8", y="f8", z="f8", radius="f8", next="i8", bucket="i8", settled=bool, goal="3f8")
"""By the character's row."""
SIDESTEP = 0.8
"""How much of a push from ahead turns into a step aside, without which two that meet head on would both stop."""
_SAME_GOAL = 0.5
_GOLDEN_ANGLE = 2.399963


@inline
def _bucket(column: int, row: int) -> int:
    return (column & 0xFFFFF) * 92_821 + (row & 0xFFFFF)


@inline
def file_neighbors(agents: Records, characters: Records, near: Records, heads: Ints) -> float:
    """Chain the characters by square, and return its side. The length of `heads` is a power of two."""
    widest, space = 0.0, 0.0
    for row in range(len(characters)):
        widest, near[row].settled = max(widest, characters[row].radius), False
    for row in range(len(agents)):
        agent = agents[row]
        if agent.alive:
            own, space = near[agent.character], max(space, agent.space)
            own.settled, own.goal[0], own.goal[2] = agent.settled, agent.goal[0], agent.goal[1]
            own.goal[1] = agent.goal_floor
    side = 2.0 * (2.0 * widest + space) + 1e-3  # so that whoever matters is in the nearest four squares
    for slot in range(len(heads)):
        heads[slot] = -1
    for row in range(len(characters)):
        body, own = characters[row], near[row]
        if body.alive:
            own.x, own.y, own.z, own.radius = body.left_at[0], body.left_at[1], body.left_at[2], body.radius
            own.bucket = _bucket(math.floor(own.x / side), math.floor(own.z / side))
            slot = own.bucket & (len(heads) - 1)
            own.next, heads[slot] = heads[slot], row
    return side


@inline
def nudge(
    agent: Record, height: float, way: Spot, lean: float, near: Records, heads: Ints, side: float
) -> tuple[float, float, bool]:
    """The push on an agent that heads along `way`, and whether it has met one that has settled at the same goal.

    It passes on the right if `lean` is 1, on the left if it is -1, and on the nearer side if it is 0.
    """
    own, push_x, push_z, queued = near[agent.character], 0.0, 0.0, False
    goal = agent.goal[0], agent.goal[1]
    column, row = math.floor(own.x / side - 0.5), math.floor(own.z / side - 0.5)
    for square in range(4):
        bucket = _bucket(column + (square & 1), row + (square >> 1))
        index = heads[bucket & (len(heads) - 1)]
        while index >= 0:
            other, is_self, index = near[index], index == agent.character, near[index].next
            x, z = own.x - other.x, own.z - other.z
            apart = math.sqrt(x * x + z * z)
            closeness = (own.radius + other.radius + agent.space - apart) / (agent.space + 1e-9)
            if closeness <= 0.0 or is_self or other.bucket != bucket or abs(own.y - other.y) > height:
                continue
            angle = _GOLDEN_ANGLE * agent.character
            x, z = (x / apart, z / apart) if apart > 1e-9 else (math.sin(angle), math.cos(angle))
            ahead, closeness = max(-(x * way[0] + z * way[1]), 0.0), min(closeness, 1.5)
            is_shared = (
                gap((other.goal[0], other.goal[2]), goal) < _SAME_GOAL and abs(other.goal[1] - own.goal[1]) < height
            )
            queued |= ahead > 0.5 and other.settled and is_shared
            closeness *= 1.0 + closeness  # a brush is a hint, but touching outweighs the way ahead
            aside = SIDESTEP * ahead * (lean if lean else 1.0 if z * way[0] - x * way[1] > -0.05 else -1.0)
            push_x, push_z = push_x + (x - way[1] * aside) * closeness, push_z + (z + way[0] * aside) * closeness
    return push_x, push_z, queued
