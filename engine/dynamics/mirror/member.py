"""What a `Space` is made of, and what another module adds to it."""

from typing import TYPE_CHECKING, Any

import numpy as np

from engine.core.arrays import Floats

if TYPE_CHECKING:
    from engine.dynamics.mirror.space import Space

NOWHERE = np.zeros((0, 2, 3))


class Member:
    """Keeps some of Rapier's bodies or joints in step with components, whose fields hold all that is saved."""

    def __init__(self, space: "Space") -> None:
        self.space, self.world = space, space.world

    def update(self, seconds: float) -> None:
        """Pass on what game code has changed. Call `space.disturb()` if that may need a step though all is asleep."""

    def bounds(self) -> Floats:
        """[n, 2, 3]: the lowest and highest corners of boxes around all that its bodies may reach in this tick.

        Rapier is given the scenery only there. Sleeping bodies count too.
        """
        return NOWHERE

    def before_step(self, seconds: float) -> None:
        """Every body and the scenery are in place."""

    def after_each_step(self) -> None:
        """A tick is several steps while `time_scale` is over 1."""

    def after_step(self) -> None:
        """Read back what Rapier did. It is not called for a tick in which everything slept."""

    def forget(self, component: Any) -> None:
        """That component is leaving its entity. It may be another member's."""

    def reconnect(self) -> None:
        """A rewind has replaced `space.rapier`. Handles still hold, but views of bodies must be asked for again."""
