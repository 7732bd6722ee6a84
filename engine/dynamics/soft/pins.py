"""`pin`: which nodes of a soft body or a cloth are held by its entity."""

from typing import Annotated, Literal, Self, TypeAlias, get_args

import numpy as np
from pydantic import BeforeValidator, model_validator

from engine.config.schema import Config
from engine.config.values import Positive, Scale, Vector3, listed
from engine.core.arrays import Bools, Floats, Ints
from engine.core.errors import DataError

Side: TypeAlias = Literal["left", "right", "bottom", "top", "back", "front"]


class Pin(Config):
    """Exactly one of `side`, `box` and `sphere`, in the entity's space."""

    shorthand = "side"

    side: Side | None = None
    """The nodes at that end of it: `right` is +x, `top` is +y and `front` is +z."""
    box: Scale | None = None
    """The nodes in a box of this full size."""
    sphere: Positive | None = None
    """The nodes within this radius."""
    offset: Vector3 = (0.0, 0.0, 0.0)
    """From the entity to the centre of the box or sphere."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(each is not None for each in (self.side, self.box, self.sphere)) != 1:
            raise ValueError("a pin is exactly one of a side, such as `top`, a `box` and a `sphere`")
        if self.side and "offset" in self.model_fields_set:
            raise DataError("a side has no `offset`", self.where("offset"))
        return self

    def holds(self, nodes: Floats, spacing: Floats) -> Bools:
        """`spacing` is the usual step between nodes along each axis."""
        if self.side:
            axis, is_high = divmod(get_args(Side).index(self.side), 2)
            heights = nodes[:, axis] * (1 if is_high else -1)
            return np.asarray(heights >= heights.max() - 0.3 * spacing[axis])
        offsets = np.abs(nodes - self.offset) - 1e-6
        if self.box:
            return np.asarray((offsets <= np.abs(self.box) / 2).all(axis=1))
        return np.asarray(np.linalg.norm(offsets, axis=1) <= (self.sphere or 0))


Pins: TypeAlias = Annotated[tuple[Pin, ...], BeforeValidator(listed, json_schema_input_type=Pin | list[Pin])]


def pinned_nodes(pins: tuple[Pin, ...], nodes: Floats, triangles: Ints) -> Bools:
    held, steps = np.zeros(len(nodes), bool), np.ptp(nodes[triangles], axis=1)
    spacing = (steps**2).sum(axis=0) / np.maximum(steps.sum(axis=0), 1e-12)
    for pin in pins:
        if not (found := pin.holds(nodes, spacing)).any():
            raise DataError("this pin holds no node", hint="make it larger than a `cell`, or move it with `offset`")
        held |= found
    if held.all():
        raise DataError("every node is pinned, so nothing can bend", hint="pin less of it, or use a smaller `cell`")
    return held
