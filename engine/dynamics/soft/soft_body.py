"""The `soft_body` component: a shape or a model that squashes, bends and wobbles."""

from typing import TYPE_CHECKING, Annotated, Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from engine.config.values import Fraction, Name, NonNegative, Number, read_vector
from engine.core.arrays import Floats, Ints
from engine.core.errors import DataError
from engine.dynamics.settings import Damping, Density
from engine.dynamics.soft.deformable import Deformable, DeformableKeys
from engine.dynamics.soft.tetrahedra import NONE, Locator, von_mises
from engine.ecs.copied import copied
from engine.ecs.fields import setting
from engine.ecs.world import Entity
from engine.physics.bodies import Bodies
from engine.physics.body_kernels import MESH
from engine.physics.layers import CollisionLayers

if TYPE_CHECKING:
    from engine.dynamics.soft.forms import Solid, Triple


class SoftBodyKeys(DeformableKeys):
    """Fills the entity's `shape`, or its closed `model`, with elastic tetrahedra. It is solid, with no `collider`.

    It emits `bounced`, with the `other` entity and its `speed`, as it throws a character.
    """

    quality: Literal["fast", "accurate"] = "fast"
    """`accurate` solves finite elements to convergence, and halves `cell` at most, to get four across a thin body."""
    layer: Annotated[Name, Field(max_length=100)] = "default"
    """As a collider's."""


class SoftBody(Deformable):
    """A Neo-Hookean solid."""

    schema = SoftBodyKeys

    young: Annotated[Number, Field(ge=10, le=1e12)] = setting(1e5, unit="Pa")
    """Young's modulus in pascals: about 1e4 for jelly, 1e5 for foam and 1e6 for soft rubber."""
    poisson: Annotated[Number, Field(ge=0, le=0.49)] = setting(0.3)
    """Poisson's ratio: at 0 it keeps its width as it is squashed, and near 0.5 its volume."""
    density: Density = setting(500.0, unit="kg/m³")
    """Kilograms in a cubic metre. Water's is 1,000."""
    damping: Damping = setting(1.0, unit="1/s")
    """The rate at which a wobble dies away. It does not slow a fall."""
    bounce: Fraction = setting(0.0)
    """The share of its speed with which a character that lands on it rebounds."""
    launch: Annotated[NonNegative, Field(le=100)] = setting(0.0, unit="m/s")
    """Metres a second: the least with which a character that lands on it is thrown up."""

    if TYPE_CHECKING:
        _form: Solid

    def __init__(self, entity: Entity, config: SoftBodyKeys) -> None:
        self._layers = entity.world.resource(CollisionLayers).join(config.layer)
        self._is_accurate, self._bodies, self._row = config.quality == "accurate", entity.world.resource(Bodies), NONE
        self._locator: tuple[object, Locator] | None = None
        super().__init__(entity, config)
        self._row = self._bodies.add_pieces(entity, MESH, self._layers, object(), self._skin)
        self._bodies.soft.add(self._row)

    @property
    def tetrahedra(self) -> Ints:
        """[m, 4], into `positions`."""
        return self._form.tetrahedra

    @property
    def neighbours(self) -> Ints:
        """[m, 4]: the tetrahedron across the face opposite each corner, or -1 at the surface."""
        return self._form.neighbours

    @property
    def stress(self) -> Floats:
        """[m]: von Mises, in pascals."""
        scale, shear_modulus = self._scale(), self.young / (2 * (1 + self.poisson))
        return copied(
            von_mises(self._form.nodes * scale, self._nodes * scale, self.tetrahedra, shear_modulus), "stress"
        )

    def tetrahedron_at(self, point: ArrayLike) -> int | None:
        """The one that holds a point in the world, in constant time. The first call after it has bent indexes them."""
        if not self._locator or self._locator[0] is not self._nodes:
            self._locator = self._nodes, Locator(self._nodes, self.tetrahedra)
        matrix = self.transform.matrix
        found = self._locator[1].find(np.linalg.solve(matrix[:3, :3], read_vector(3)(point) - matrix[:3, 3]))
        return None if found == NONE else found

    def detach(self) -> None:
        self._bodies.soft.discard(self._row)
        self._bodies.remove(self._row)
        super().detach()

    def _make_form(self, config: SoftBodyKeys, scale: "Triple") -> "Solid":
        from engine.dynamics.soft.forms import solid_form

        if (source := self._source()) is None:
            raise DataError("a soft body needs a `shape` or a `model` to fill")
        return solid_form(source, scale, config.cell, self._is_accurate)

    def _masses(self) -> Floats:
        return self._form.shares * (self.density * abs(float(self._scale().prod())))

    def _skin(self) -> Floats:
        return self._nodes[self._form.triangles]

    def _show(self) -> None:
        super()._show()
        if self._row != NONE:
            self._bodies.move_pieces(self._row, self._skin())
