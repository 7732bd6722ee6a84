"""An agent's row. Places are (x, z) in the world."""

from engine.core.arrays import record

IDLE, GO_TO, FOLLOW, PATROL, WANDER = range(5)
ROUTE_POINTS = 12
"""Of a longer path it keeps the first, and searches again from the last of those."""
MAX_STOPS = 64

AGENT = record(
    alive=bool,
    transform="i8",
    character="i8",
    leader="i8",  # a transform, or -1
    space="f8",
    # The order.
    order="i8",
    run=bool,
    distance="f8",
    catch_up="f8",
    wait="2f8",
    center="2f8",
    roam="f8",
    stop="i8",
    stop_count="i8",
    dice="i8",
    # The present trip.
    at="3f8",
    goal="2f8",
    traveling=bool,
    asking=bool,  # for a route; meanwhile it keeps to the one that it has
    since_route="f8",  # seconds
    routed_to="2f8",  # the goal, when the route was found
    reachable=bool,
    whole=bool,  # the route has all of its path
    leg="i8",  # the point that it is making for
    point_count="i8",
    # Noticing that it is stuck.
    watched="f8",  # seconds since it was at `watched_from`
    watched_from="2f8",
    meant="f8",  # metres that it has meant to go since
    dodging="f8",  # seconds left
    dodge="2f8",
    jostled="f8",  # seconds among others that have settled at its goal
    setbacks="i8",
    setback_at="2f8",
    # Between trips.
    resting="f8",  # seconds left
    rest_gap="f8",  # how far from the goal it stopped
    settled=bool,  # at its goal, or as near as the crowd there allows
    stranded=bool,  # short of its goal, and has said so
    arrived=bool,  # in the last tick
    route=f"({ROUTE_POINTS},2)f8",
    stops=f"({MAX_STOPS},2)f8",
)
