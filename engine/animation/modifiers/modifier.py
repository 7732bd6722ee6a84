"""`Modifier`: what every entry of a graph's `ik` list is, and what it is handed."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple, TypeAlias

from engine.animation.graph.parameters import Parameters
from engine.animation.ik.tables import Task
from engine.core.arrays import Floats, Records
from engine.core.errors import Location
from engine.ecs.world import World
from engine.physics.queries import Solids

Memory: TypeAlias = dict[str, Records]
"""A modifier's state: arrays with a row for each instance."""


class Reach(NamedTuple):
    """The joints that a solver sends to its targets, and how it did."""

    effectors: tuple[int, ...]
    status: Records
    goals: Floats


class Shapes(NamedTuple):
    """What a modifier keeps apart, as `CAPSULE` records, for the inspector to draw."""

    body: Records
    movers: Records


class Surroundings(NamedTuple):
    """What a modifier may need beyond its task. Arrays of instances have the task's rows."""

    nodes: Records
    node_states: Records
    characters: Records
    transforms: Records
    solids: Solids
    world: World
    parameters: Parameters
    values: Floats
    """[instances, slots] of the graph's parameters."""
    local: Floats
    """[instances, channels, lanes]: the local pose. Only a modifier that `is_local` may count on it."""
    reaches: list[Reach]
    """Of the solvers that have run so far."""
    seconds: float
    """The length of this tick; 0 for a first pose."""


class Modifier(ABC):
    """Holds no instance's state, except in the arrays that `memory` asks for, which its crowd keeps and saves."""

    is_local: ClassVar[bool] = False
    """Whether it edits `Surroundings.local`, and not `Task.matrices`. The pipeline updates the one from the other."""
    is_stateless: ClassVar[bool] = False
    """Whether it has nothing to do on a tick when no instance gives it any weight."""
    runs_first: ClassVar[bool] = False
    """Whether it runs ahead of the others, wherever it is listed."""
    trails: ClassVar[bool] = False
    """Whether, at the end of the list, it runs after a ragdoll."""
    moves_effectors: ClassVar[bool] = False
    """Whether it may take a joint from where an earlier solver put it, whose `miss` is then measured again."""
    entity_fields: ClassVar[tuple[tuple[str, str], ...]] = ()
    """The arrays and fields of its memory that hold entity ids, or 0. A restore changes ids, so saves name them."""

    targets: tuple[tuple[str, Location | None], ...] = ()
    effectors: tuple[int, ...] = ()
    """The joints that it sends to its first targets."""

    def memory(self) -> Memory:
        """Arrays of no rows, to be grown to one for each instance. A new instance's are zero."""
        return {}

    def bind(self, world: World) -> None:  # noqa: B027 - optional, like the next
        """As an animator is built: the place to raise a `DataError` that depends on the scene."""

    def after(self, task: Task, memory: Memory) -> None:  # noqa: B027
        """Sees the pose as the last modifier left it."""

    @abstractmethod
    def solve(self, task: Task, memory: Memory, surroundings: Surroundings) -> None: ...

    def describe(self, memory: Memory, row: int) -> str:
        """For `why`: what it did to one instance. With nothing to say, that tells whether it reached."""
        return ""

    def shapes(self) -> Shapes | None:
        return None
