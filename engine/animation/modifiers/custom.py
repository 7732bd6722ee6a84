"""A game's own modifier: a function that reads and writes the local poses of a whole crowd."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from engine.animation.evaluator.tables import MORPHS, ROTATION, SCALE, TRANSLATION
from engine.animation.graph.values import Kind
from engine.animation.ik.tables import Task
from engine.animation.modifiers.modifier import Memory, Modifier, Surroundings
from engine.animation.modifiers.schema import CustomConfig
from engine.animation.modifiers.spaces import blend_edits
from engine.assets.rig import Rig
from engine.config.schema import Config
from engine.core import rotations
from engine.core.arrays import Floats, Ints
from engine.core.errors import DataError, located, unknown
from engine.ecs.transform import Transforms
from engine.ecs.world import Entity, World


class PoseBatch:
    """The poses of the `n` entities that play one graph on one model, as the modifiers before this one left them.

    Each joint is relative to its parent, in its file's own units and axes. Write into the three arrays.
    """

    def __init__(self, rig: Rig, task: Task, surroundings: Surroundings, rows: Ints) -> None:
        self.world = surroundings.world
        self._rig, self._task, self._around, self._rows = rig, task, surroundings, rows
        self._local = surroundings.local[rows]

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def translations(self) -> Floats:
        """[n, joints, 3]."""
        return self._channels(TRANSLATION, ROTATION)

    @property
    def rotations(self) -> Floats:
        """[n, joints, 4]: quaternions as (x, y, z, w), which are normalised afterwards."""
        return self._channels(ROTATION, SCALE)

    @property
    def scales(self) -> Floats:
        """[n, joints, 3]."""
        return self._channels(SCALE, MORPHS)

    @cached_property
    def entities(self) -> list[Entity]:
        owners = self.world.resource(Transforms).entities
        return [owners[row] for row in self._task.instances["transform"][self._rows].tolist()]

    def joint(self, name: str) -> int:
        """The index in the arrays of a joint, by its role or its name."""
        return self._rig.joint(name)

    def parameter(self, name: str) -> Floats:
        """[n] values of one of the graph's parameters, or [n, size] of a vector."""
        known = self._around.parameters.by_name
        if name not in known:
            raise unknown("parameter", name, known)
        values = self._around.values[self._rows, known[name].slots]
        return values if known[name].kind is Kind.VECTOR else values[:, 0]

    def matrices(self, joint: str) -> Floats:
        """[n, 3, 4], from a joint's space to its entity's, in metres, as it was before this modifier."""
        return np.asarray(self._task.matrices[self._task.instances["pose"][self._rows], self.joint(joint)])

    def rotate(self, joint: str, axis: ArrayLike, degrees: ArrayLike) -> None:
        """Turn a joint anticlockwise about an axis of its own. Either may be one for all, or one for each entity."""
        turns = self.rotations[:, self.joint(joint)]
        turns[:] = rotations.multiply(turns, rotations.about(axis, np.radians(degrees)))

    def _channels(self, first: int, end: int) -> Floats:
        return self._local[:, first:end, : len(self._rig.skeleton.names)].swapaxes(1, 2)


class Custom(Modifier):
    is_local = moves_effectors = True

    def __init__(self, config: CustomConfig, rig: Rig) -> None:
        self.config, self.rig = config, rig
        self.options: Config | None = None

    def bind(self, world: World) -> None:
        known, name = world.host.registry.modifiers, self.config.modifier
        if name not in known:
            if known:
                raise unknown("modifier", name, known, self.config.where("modifier"))
            hint = "register it with `registry.modifier`, in one of the scene's `plugins`"
            raise DataError(f"unknown modifier `{name}`", self.config.where("modifier"), hint)
        if self.options is None:
            self.options = known[name].schema.parse(self.config.options, self.config.where("with"))
            self.run = known[name].run

    def solve(self, task: Task, memory: Memory, surroundings: Surroundings) -> None:
        if len(rows := np.flatnonzero(task.status["weight"])):
            batch = PoseBatch(self.rig, task, surroundings, rows)
            with located(self.config.where()):
                self.run(batch, self.options)
                self._check(batch)
            blend_edits(surroundings.local, rows, batch._local, task.status)

    def describe(self, memory: Memory, row: int) -> str:
        return f"ran `{self.config.modifier}`"

    def _check(self, batch: PoseBatch) -> None:
        if not np.isfinite(batch._local).all():
            at, _, joint = np.argwhere(~np.isfinite(batch._local))[0]
            place = f"`{self.rig.skeleton.names[joint]}` of `{batch.entities[at].name}`"
            raise DataError(f"the modifier `{self.config.modifier}` gave {place} a number that is not finite")
