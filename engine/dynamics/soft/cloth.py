"""The `cloth` component: flags, banners and sails."""

from typing import TYPE_CHECKING, Annotated

import numpy as np
from pydantic import Field

from engine.config.values import NonNegative, Number, Positive
from engine.core.arrays import Floats
from engine.core.errors import DataError
from engine.dynamics.soft.deformable import Deformable, DeformableKeys
from engine.ecs.fields import setting
from engine.visuals.shape import Size2

if TYPE_CHECKING:
    from engine.dynamics.soft.forms import Sheet, Triple


class ClothKeys(DeformableKeys):
    """A sheet in the scene's wind: a rectangle of `size`, or else the surface of the entity's `shape` or `model`.

    It drapes over what is solid, but stops no character, camera or query.
    """

    size: Size2 | None = None
    """Metres along x and y, centred on the entity."""


class Cloth(Deformable):
    """It is drawn from both sides."""

    schema = ClothKeys

    density: Annotated[Number, Field(ge=0.001, le=1000)] = setting(0.15, unit="kg/m²")
    """Kilograms in a square metre."""
    drag: Annotated[NonNegative, Field(le=100)] = setting(1.0)
    """Multiplies the force of the air, still or moving."""
    range: Positive = setting(60.0, unit="m")
    """Metres from the active camera, beyond which a pinned one holds still and costs nothing."""

    def _make_form(self, config: ClothKeys, scale: "Triple") -> "Sheet":
        from engine.dynamics.soft.forms import sheet_form

        source = self._source()
        if (chosen := source or config.size) is None or (source and config.size):
            raise DataError("cloth has exactly one of a `size`, a `shape` and a `model`")
        return sheet_form(chosen, scale, config.cell)

    def _masses(self) -> Floats:
        a, b, c = self._form.nodes[self._form.triangles.T]
        normals, scale = np.cross(b - a, c - a), self._scale()
        growth = np.linalg.norm(normals * scale.prod() / scale, axis=1).sum() / np.linalg.norm(normals, axis=1).sum()
        return self._form.shares * (self.density * float(growth))
