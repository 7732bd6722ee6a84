"""`NoPops`."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from engine.core.arrays import Floats
from engine.ecs.phases import TICK_SECONDS
from engine.scene.simulation import Simulation
from engine.testing.joints import joint_name, local_matrices, rig_of
from engine.testing.watch import Watch

LEVER = 0.1
"""Metres along a joint's axes to the points that show its turning."""


class NoPops(Watch):
    """No joint jumps, or snaps round, relative to its entity.

    However fast a joint moves or accelerates, a tick's step lies between the steps before and after it. A pop is a step
    that is further than `metres` from all that lie between. With `top_speed`, in metres a second, none may go faster.
    """

    def __init__(
        self,
        sim: Simulation,
        entity: str,
        metres: float = 0.08,
        joints: Sequence[str] | None = None,
        top_speed: float = np.inf,
    ) -> None:
        super().__init__(sim, entity)
        self._name, self._rig, self._metres, self._top_speed = entity, rig_of(sim[entity]), metres, top_speed
        self._joints = [self._rig.joint(name) for name in joints] if joints else [*range(len(self._rig.skeleton.names))]
        self._steps: deque[Floats] = deque(maxlen=3)
        self.largest = 0.0
        """Metres: the nearest thing to a pop so far."""

    def begin(self) -> None:
        self._last = self._points()
        self._steps.clear()

    def observe(self) -> None:
        points, tick = self._points(), self.sim.tick
        step, self._last = points - self._last, points
        self._steps.append(step)
        self._judge(np.linalg.norm(step[:, 0], axis=-1) / TICK_SECONDS, self._top_speed, "moved at {} m/s", tick)
        if len(self._steps) == 3:
            before, middle, after = self._steps
            if tick == self.first_tick + 3:
                self._judge_end(before, middle, after, tick - 2)
            self._judge_gaps(_gap(middle, before, after), tick - 1)

    def finish(self) -> None:
        if len(self._steps) < 3:
            raise AssertionError("NoPops needs at least three ticks to tell a pop from motion")
        self._judge_end(self._steps[2], self._steps[1], self._steps[0], self.sim.tick)

    def _judge_end(self, step: Floats, near: Floats, far: Floats, tick: int) -> None:
        """The first and last steps have neighbours on one side: they may continue those, or be slower."""
        if _gap(near, step, far).max() <= self._metres:  # or it is the neighbour that popped
            self._judge_gaps(np.minimum(_gap(step, near, 2 * near - far), _gap(step, near, 0 * near)), tick)

    def _judge_gaps(self, gaps: Floats, tick: int) -> None:
        self.largest = max(self.largest, float(gaps.max()))
        self._judge(gaps.max(axis=1), self._metres, "popped by {} m", tick)

    def _judge(self, amounts: Floats, bound: float, deed: str, tick: int) -> None:
        worst = int(np.argmax(amounts))  # a NaN comes first
        if not amounts[worst] <= bound:
            joint = joint_name(self._rig, self._joints[worst])
            what = f"{deed.format(f'{amounts[worst]:.3f}')}; the bound is {bound:g}"
            self.fail(
                f"`{joint}` of `{self._name}` {'is not finite' if np.isnan(amounts[worst]) else what}", joint, tick
            )

    def _points(self) -> Floats:
        """[joints, 4, 3]: each joint's origin, and a point on each of its axes."""
        columns = local_matrices(self.sim[self._name], self._joints).swapaxes(1, 2)
        axes, origins = columns[:, :3], columns[:, 3:]
        axes = axes / np.maximum(np.linalg.norm(axes, axis=-1, keepdims=True), 1e-12)
        return np.concatenate([origins, origins + LEVER * axes], axis=1)


def _gap(point: Floats, a: Floats, b: Floats) -> Floats:
    """From each point to the segment between its `a` and `b`."""
    along = b - a
    share = np.clip(((point - a) * along).sum(-1) / np.maximum((along * along).sum(-1), 1e-18), 0, 1)
    return np.asarray(np.linalg.norm(point - a - share[..., None] * along, axis=-1))
