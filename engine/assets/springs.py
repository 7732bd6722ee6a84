"""The spring bones that a file brings, in VRM's terms. Lengths are in the file's units."""

from dataclasses import dataclass
from typing import TypeAlias

Point: TypeAlias = tuple[float, ...]


@dataclass(frozen=True)
class SpringCollider:
    """A capsule, or a sphere where its ends meet. They are in its node's space."""

    node: int
    start: Point
    end: Point
    radius: float


@dataclass(frozen=True)
class SpringBone:
    node: int
    tail_node: int
    tail: Point
    """The bone's far end, in the space of `tail_node`."""
    stiffness: float
    """What each step adds to the tail's place, along the animated bone, for each second of the step."""
    gravity: Point
    """The same, in the world."""
    drag: float
    """The share of its velocity that the tail loses in a step."""
    radius: float
    center: int
    """The node whose motion the bone does not feel, or -1."""
    colliders: tuple[SpringCollider, ...]
