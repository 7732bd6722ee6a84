"""What an agent can be told to do, and how much of it its row holds."""

from typing import Literal, TypeAlias

LinkKind: TypeAlias = Literal["jump", "drop", "ladder"]

IDLE, GO_TO, FOLLOW, PATROL, WANDER = range(5)
ROUTE_POINTS = 12
"""Of a longer path it keeps the first, and searches again from the last of those."""
MAX_STOPS = 64

JUMP, DROP, LADDER = 1, 2, 3
LINK_KINDS: dict[int, LinkKind] = {JUMP: "jump", DROP: "drop", LADDER: "ladder"}
KIND, TIGHT, DROP_LEFT, DROP_RIGHT = 3, 4, 8, 16
"""The bits of the mark on a leg of a route: its kind of link, no room to cut corners, a drop beside it."""
