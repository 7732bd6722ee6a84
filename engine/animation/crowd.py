"""Everyone who plays one graph on one rig: their state as arrays, and the kernel calls that move it on."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from engine.animation.evaluator import tables
from engine.animation.evaluator.advance import advance
from engine.animation.evaluator.feeding import FED_PARAMETERS, feed_parameters
from engine.animation.evaluator.posing import pose
from engine.animation.evaluator.root_motion import apply_root_motion
from engine.animation.evaluator.tables import NONE, States
from engine.animation.evaluator.triggers import TRIGGER, age_triggers
from engine.animation.evaluator.windows import run_windows
from engine.animation.graph.compiler import compile_graph
from engine.animation.graph.program import Program
from engine.animation.graph.schema import GraphConfig
from engine.animation.graph.spaces import Topology
from engine.animation.graph.values import Kind
from engine.animation.targets import NO_TARGETS, TargetRows
from engine.animation.worker import Workers
from engine.config.schema import Config
from engine.core.arrays import Floats, Ints, Records
from engine.core.errors import Location
from engine.core.threads import in_shares
from engine.ecs.rows import Rows, with_room_for
from engine.ecs.transform import Transforms
from engine.ecs.world import World
from engine.physics.character import Characters
from engine.visuals.poses import PoseBuffer

KEPT_EMPTY_CROWDS = 8
"""For what is spawned again and again. Spawns that each differ in graph would otherwise pile up."""
_REMEMBERED_CONFIGS = 256
_is_unposed = ContextVar("is_unposed", default=False)


@contextmanager
def unposed() -> Iterator[None]:
    """For worlds that are built to be checked, and never stepped: the evaluator does not run, so needs no compiling."""
    token = _is_unposed.set(True)
    try:
        yield
    finally:
        _is_unposed.reset(token)


class Crowd(Rows):
    def __init__(self, world: World, config: GraphConfig, poses: PoseBuffer, size: float) -> None:
        super().__init__(tables.INSTANCE)
        self.world, self.config, self.poses, self.size = world, config, poses, size
        self.program: Program = compile_graph(config, poses.rig, size)
        self.events, self.transforms, self.characters = (
            world.events,
            world.resource(Transforms),
            world.resource(Characters),
        )
        world.events.declared.update(self.program.event_names)
        graph, parameters, packing = self.program.graph, self.program.parameters, self.program.packing
        self.states = States(
            values=np.zeros((0, len(parameters.defaults))),
            nodes=np.zeros((0, len(graph.nodes)), tables.NODE_STATE),
            machines=np.zeros((0, len(graph.machines)), tables.MACHINE_STATE),
            clocks=np.zeros((0, len(graph.clocks))),
            tracks=np.zeros((0, len(graph.tracks)), tables.TRACK_STATE),
        )
        self.memory: Floats = np.zeros((0, self.program.memory_slots, len(packing.slots)), np.float32)
        """The packed poses that machines remember."""
        self.ik_memory = [step.memory() for step in self.program.ik]
        self.local: Floats = np.zeros((0, *packing.fixed.shape), np.float32)
        """The local poses of the latest tick. It has no rows unless a modifier works in local space."""
        self.last_values: Floats = self.states.values.copy()
        """The values as the latest tick saw them, triggers included."""
        self.reach = 1.5 * float(np.linalg.norm(poses.rig.rest_matrices[:, :3, 3], axis=1).max())
        """How far from its entity a joint may well be."""
        self.joins = 0
        """How many have ever joined: a key for caches by row."""
        self.jobs: dict[Hashable, Any] = {}
        """What the modifiers' pipeline keeps from tick to tick. Any join empties it."""
        self.newcomers: set[int] = set()
        """The rows whose first pose still awaits its modifiers."""
        self.sampled = 0
        """How many clips the latest tick sampled."""
        self.searches = 0
        """How many times its `match` nodes searched."""
        self._workers = world.resource(Workers)
        self.worker = self._workers[0]
        self._triggers = [trigger.slots.start for trigger in parameters.triggers(waiting=False)]
        waiting = parameters.triggers(waiting=True)
        self._waiting_triggers = np.array([(trigger.slots.start, trigger.wait) for trigger in waiting], TRIGGER)
        self._jump_waits = any(trigger.name == "jump" for trigger in waiting)
        self._has_values = len(parameters.defaults) > tables.FIRST_PARAMETER
        self._window_names = list(parameters.windows)
        self._targets: dict[int, TargetRows] = {}
        self._fed = np.array([self._fed_slot(name) for name in FED_PARAMETERS], np.int64)
        self._has_characters = False
        self.on_emptied: Callable[[Crowd], object] = lambda _: None

    @property
    def uses_characters(self) -> bool:
        """Whether the graph is fed by an instance's character, or drives it."""
        return bool(self.program.root_motion or self.program.matching or (self._fed != NONE).any())

    def join(self, row: int, values: Floats) -> None:
        """Puts a row that has just been added in its first pose."""
        self.joins += 1
        self.jobs.clear()
        if row >= len(self.memory):
            self._grow(row)
        for array in (*self.states, self.memory, *(array for memory in self.ik_memory for array in memory.values())):
            array[row] = np.zeros((), array.dtype)
        self.states.values[row] = self.last_values[row] = values
        self._has_characters |= self.data["character"][row] != NONE
        if not _is_unposed.get():
            self.poses.animated = True
            self.restart(row)
            if self.program.ik:
                self.newcomers.add(row)

    def remove(self, row: int) -> None:
        super().remove(row)
        if not self.live:
            self.on_emptied(self)

    def restart(self, row: int) -> None:
        instance = self.data[row]
        instance["started"], instance["unposed"], pose_row = False, 0, instance["pose"]
        advance(self.program.graph, self.data, self.states, self.worker.scratch(self.program, 1), row, row + 1, 0.0)
        self._pose(row, row + 1, 0.0)
        self.poses.previous[pose_row] = self.poses.matrices[pose_row]

    def advance(self, seconds: float) -> None:
        program, instances, states = self.program, self.data, self.states
        values, characters, transforms = states.values, self.characters.data, self.transforms.data
        if self._has_characters:
            feed_parameters(instances, values, self._fed, self._jump_waits, characters, transforms)

        def advance_share(share: int, first: int, end: int) -> Records | None:
            scratch = self._workers[share].scratch(program, end - first)
            count = advance(program.graph, instances, states, scratch, first, end, seconds)
            return scratch.events[:count] if count else None

        for events in in_shares(0, len(instances), advance_share, is_brief=True):
            if events is not None:
                self._emit_events(events)
        if self._has_values:
            self.last_values[:] = values
        if program.root_motion:
            targets = self.target_rows(program.motion_targets) if program.motion_targets else NO_TARGETS
            arrays = (
                instances,
                states.nodes,
                values,
                self.worker.scratch(program).results,
                targets,
                characters,
                transforms,
            )
            apply_root_motion(program.root_motion, *arrays, seconds)
        if program.windows:
            scratch = self.worker.scratch(program, self.live)
            if count := run_windows(program.windows, instances, states, scratch, 0, len(instances)):
                self._emit_events(scratch.events[:count])
        for slot in self._triggers:
            values[:, slot] = 0
        if self._waiting_triggers.size:
            age_triggers(self._waiting_triggers, values, seconds)

    def pose(self, seconds: float) -> None:
        self.sampled = self._pose(0, len(self.data), seconds)

    def target_rows(self, targets: Sequence[tuple[str, Location | None]]) -> Ints:
        """[instances, targets], for one of the program's lists of targets."""
        if id(targets) not in self._targets:
            names = [None if name in self.program.parameters.by_name else name for name, _ in targets]
            self._targets[id(targets)] = TargetRows(names)
        return self._targets[id(targets)].rows(self.world, self.data, self.joins)

    def _pose(self, first: int, end: int, seconds: float) -> int:
        program, poses = self.program, self.poses

        def pose_share(share: int, first: int, end: int) -> int:
            own = self.data, self.states, self.memory, self._workers[share].pose_scratch(program), self.local
            return pose(
                program.graph,
                program.pose_tables,
                *own,
                poses.matrices,
                poses.previous,
                poses.morphs,
                first,
                end,
                seconds,
            )

        if program.matching:
            program.matching.run(self, first, end, seconds)
        sampled = sum(in_shares(first, end, pose_share, is_brief=True))
        if program.matching:
            program.matching.finish(self, first, end)
        return sampled

    def _grow(self, row: int) -> None:
        self.states = States(*(with_room_for(array, row) for array in self.states))
        self.memory, self.last_values = with_room_for(self.memory, row), with_room_for(self.last_values, row)
        if any(step.solver.is_local for step in self.program.ik):
            self.local = with_room_for(self.local, row)
        self.ik_memory = [
            {name: with_room_for(array, row) for name, array in memory.items()} for memory in self.ik_memory
        ]

    def _fed_slot(self, name: str) -> int:
        declared = self.program.parameters.by_name.get(name)
        return declared.slots.start if declared and declared.kind is not Kind.VECTOR else NONE

    def _emit_events(self, events: Records) -> None:
        program = self.program
        owners = self.data["transform"][events["row"]].tolist()
        for owner, (_, kind, subject, times, weight) in zip(owners, events.tolist(), strict=True):
            entity = self.transforms.entities[owner]
            if kind == tables.EVENT:
                for _ in range(times):
                    self.events.emit(program.event_names[subject], entity, weight=weight)
            elif kind >= tables.WINDOW_OPENED:
                window = self._window_names[subject]
                for change in range(2 * times - 1):  # a fast loop passes through it many times in a tick
                    is_opening = kind == tables.WINDOW_OPENED and change % 2 == 0
                    self.events.emit("window_opened" if is_opening else "window_closed", entity, window=window)
            else:
                name = "state_entered" if kind == tables.STATE_ENTERED else "state_exited"
                self.events.emit(name, entity, state=program.symbols.state_names[subject])


@dataclass(eq=False)
class _Variants:
    """The crowds of one graph on one rig: nearly always one, and else one for each topology that sizes give."""

    config: GraphConfig
    key: tuple[int, PoseBuffer]
    crowds: dict[tuple[Topology, ...], Crowd] = field(default_factory=dict)
    by_size: dict[float, Crowd] = field(default_factory=dict)
    """The latest answer."""


class Crowds:
    """A resource: every crowd of a world."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.all: list[Crowd] = []
        self._alike: dict[tuple[int, PoseBuffer], list[_Variants]] = {}
        self._by_identity: dict[tuple[int, PoseBuffer], tuple[GraphConfig, _Variants]] = {}
        self._variants_of: dict[Crowd, _Variants] = {}
        self._emptied: dict[Crowd, None] = {}

    def crowd_for(self, config: GraphConfig, poses: PoseBuffer, size: float) -> Crowd:
        """Graphs that say the same share a crowd, wherever they were written and whatever the entities' sizes."""
        self._drop_emptied()
        variants = self._variants(config, poses)
        if (crowd := variants.by_size.get(size)) is None and variants.crowds:
            crowd = variants.crowds.get(next(iter(variants.crowds.values())).program.topology(size))
        if crowd is None:
            self.all.append(crowd := Crowd(self.world, config, poses, size))
            crowd.on_emptied = self._emptied.setdefault
            if not variants.crowds:
                self._alike.setdefault(variants.key, []).append(variants)
            variants.crowds[crowd.program.topology(size)], self._variants_of[crowd] = crowd, variants
            self._emptied[crowd] = None  # until somebody joins
        variants.by_size = {size: crowd}
        return crowd

    def _variants(self, config: GraphConfig, poses: PoseBuffer) -> _Variants:
        known = self._by_identity.get((id(config), poses))
        if known and known[1].crowds:
            return known[1]
        key = _hash(config, {}), poses
        variants = next((each for each in self._alike.get(key, ()) if each.config == config), _Variants(config, key))
        if len(self._by_identity) >= _REMEMBERED_CONFIGS:
            self._by_identity.clear()
        self._by_identity[id(config), poses] = config, variants
        return variants

    def _drop_emptied(self) -> None:
        for crowd in [crowd for crowd in self._emptied if crowd.live]:
            del self._emptied[crowd]
        for crowd in list(self._emptied)[:-KEPT_EMPTY_CROWDS]:
            variants = self._variants_of.pop(crowd)
            del self._emptied[crowd], variants.crowds[crowd.program.topology(crowd.size)]
            variants.by_size = {}
            self.all.remove(crowd)
            if not variants.crowds:
                self._alike[variants.key].remove(variants)
                if not self._alike[variants.key]:
                    del self._alike[variants.key]


def _hash(value: Any, known: dict[int, int]) -> int:
    """The same for equal configs whose names are in the same order: a machine starts in its first state.

    `known` is by identity, so that a sub-graph that stands in many places is walked once.
    """
    if isinstance(value, Config):
        if id(value) not in known:
            known[id(value)] = _hash(vars(value), known)
        return known[id(value)]
    if isinstance(value, dict):
        return hash(tuple((key, _hash(item, known)) for key, item in value.items()))
    return hash(tuple(_hash(item, known) for item in value) if isinstance(value, list | tuple) else value)


def advance_graphs(world: World) -> None:
    for crowd in world.resource(Crowds).all:
        if crowd.live:
            crowd.advance(world.delta_time)


def pose_graphs(world: World) -> None:
    for crowd in world.resource(Crowds).all:
        if crowd.live:
            crowd.pose(world.delta_time)
