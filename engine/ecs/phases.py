"""The order of one tick."""

from enum import IntEnum, auto

TICKS_PER_SECOND = 60
TICK_SECONDS = 1 / TICKS_PER_SECOND


class Phase(IntEnum):
    """Systems run phase by phase and, within one, in the order that they were registered."""

    INPUT = auto()
    """This tick's input is fixed, and the last tick's transforms are kept to draw between."""
    LOGIC = auto()
    """Game code decides what to do."""
    GRAPH = auto()
    """Animation graphs advance: states, clip events, root motion."""
    MOVEMENT = auto()
    """Characters move and collide."""
    POSE = auto()
    IK = auto()
    FACE = auto()
    SOCKETS = auto()
    CAMERA = auto()
    EFFECTS = auto()
    EVENTS = auto()
    """The tick's events reach their handlers."""
    COMMANDS = auto()
    """Deferred spawns and deletes happen."""
