"""Scratch space for the evaluator. It belongs to whoever runs the kernels, so crowds hold state and nothing else."""

from weakref import WeakKeyDictionary

import numpy as np

from engine.animation.clips.keys import aligned_poses
from engine.animation.evaluator import tables
from engine.animation.evaluator.batches import Batch
from engine.animation.evaluator.posing import PLAYHEAD, PoseScratch
from engine.animation.evaluator.tables import Scratch
from engine.animation.graph.program import Program
from engine.core.arrays import Floats
from engine.core.simd import WIDTH
from engine.core.threads import MAX_THREADS
from engine.ecs.rows import with_room_for
from engine.ecs.world import World


class Worker:
    """What one thread needs to run any rows of any crowd. Nothing in it outlasts a call.

    The kernels release the GIL, so threads with a worker each may run different rows of one crowd at once.
    """

    def __init__(self) -> None:
        self._scratch = Scratch(np.zeros(0), np.zeros(0, tables.EMITTED), np.zeros(1, tables.CURSOR))
        self._for_posing: WeakKeyDictionary[Program, PoseScratch] = WeakKeyDictionary()
        self._batches: dict[tuple[tuple[int, ...], int], Batch] = {}
        self._floats: Floats = np.zeros(0, np.float32)

    def scratch(self, program: Program, rows: int = 0) -> Scratch:
        """With room for all that so many rows can report in a tick."""
        scratch, results, events = self._scratch, len(program.graph.instructions), rows * program.most_events
        if len(scratch.results) < results:
            scratch = self._scratch = scratch._replace(results=np.zeros(2 * results))
        if len(scratch.events) < events:
            scratch = self._scratch = scratch._replace(events=np.zeros(2 * events, tables.EMITTED))
        return scratch

    def floats(self, count: int) -> Floats:
        """At least so many, of float32."""
        self._floats = with_room_for(self._floats, count)
        return self._floats

    def pose_scratch(self, program: Program) -> PoseScratch:
        if (scratch := self._for_posing.get(program)) is None:
            size, nodes = len(program.packing.slots), len(program.graph.nodes)
            stack, playheads = aligned_poses(WIDTH + program.depth, size), np.zeros((WIDTH, nodes), PLAYHEAD)
            scratch = PoseScratch(stack, aligned_poses(size), np.zeros(nodes), playheads, self._batch(program))
            self._for_posing[program] = scratch
        return scratch

    def _batch(self, program: Program) -> Batch:
        """The large part, which graphs on like rigs share."""
        shape, levels = program.packing.fixed.shape, int(program.pose_tables.hierarchy.depths.max(initial=0)) + 2
        if (shape, levels) not in self._batches:
            poses = aligned_poses(*shape, WIDTH), aligned_poses(levels, 12, WIDTH)
            self._batches[shape, levels] = Batch(np.zeros(WIDTH, np.int64), np.zeros(WIDTH, np.int64), *poses)
        return self._batches[shape, levels]


class Workers(list[Worker]):
    """A resource: one for each share of a crowd."""

    def __init__(self, world: World) -> None:
        super().__init__(Worker() for _ in range(MAX_THREADS))
