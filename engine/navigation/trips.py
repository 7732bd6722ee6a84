"""The records that a search is given, and those that it fills."""

import math

from engine.core.arrays import record

LOWEST = -math.inf
"""The y of a place that has none."""
MAX_ANCHORS = 6

PLACE = record(
    point="3f8",  # its y becomes that of feet on the floor that it means
    is_start=bool,
    floored=bool,  # there is such a floor
    on_terrain=bool,
    hemmed=bool,  # a start with room to stand, from which solids bar the way to every node
    count="i8",
    nodes=f"{MAX_ANCHORS}i8",  # those that a walk joins it to, nearest first: one for each island and level
    ends=(float, (MAX_ANCHORS, 3)),  # how near to it the walk from each gets
)
NEAR = record(node="i8", rank="f8")
TRIP = record(
    kinds="i8",  # of link that it may take, a bit for each
    points="i8",  # also those that there was no room for
    reached=bool,
)
WAYPOINT = record(point="3f8", mark="i8")
"""The mark is of the way to the point: a kind of link or 0, and `TIGHT`, `DROP_LEFT` and `DROP_RIGHT`."""
PASSAGE = record(source="i8", target="i8", start="3f8", end="3f8", cost="f8", kind="i8", two_way=bool)
"""One way along a link, between two nodes."""
