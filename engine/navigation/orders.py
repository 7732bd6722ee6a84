"""What an agent can be told to do, and how much of it its row holds."""

IDLE, GO_TO, FOLLOW, PATROL, WANDER = range(5)
ROUTE_POINTS = 12
"""Of a longer path it keeps the first, and searches again from the last of those."""
MAX_STOPS = 64
