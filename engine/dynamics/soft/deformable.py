"""What `soft_body` and `cloth` share: nodes that Rapier moves, pins, and a surface that is drawn where they are."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from engine.assets.rig import Rig
from engine.config.values import Boolean, Number, read_vector
from engine.core.arrays import Bools, Floats
from engine.core.errors import DataError, located
from engine.dynamics.rigid_body import Ignoring, RigidBody
from engine.dynamics.settings import MAX_SPEED, Friction, require_rapier
from engine.dynamics.soft.pins import Pins, pinned_nodes
from engine.dynamics.stepping import Dynamics
from engine.ecs.component import Component
from engine.ecs.copied import copied
from engine.ecs.fields import setting, state
from engine.ecs.saving import Saved
from engine.ecs.transform import Transform
from engine.ecs.transform_kernels import world_pose
from engine.ecs.world import Entity
from engine.physics.character import Character
from engine.physics.collider import Collider
from engine.visuals.mesh import StreamedMesh
from engine.visuals.model import Model
from engine.visuals.shape import Shape, ShapeConfig

if TYPE_CHECKING:
    from engine.dynamics.soft.forms import Form, Triple

_OF_MOTION = frozenset(("nodes", "velocities", "sleeping"))
_RIVALS = {Collider: "collider", RigidBody: "rigid_body", Character: "character", StreamedMesh: "soft_body"}


class DeformableKeys(Ignoring):
    """What soft bodies and cloth share."""

    cell: Annotated[Number, Field(ge=0.001, le=1000)] | None = None
    """Metres between nodes, roughly. By default, what gives a few hundred tetrahedra or triangles."""
    pin: Pins = ()
    """What its entity holds: a side such as `top`, a `box` or `sphere` with an `offset`, or a list of those."""
    friction: Friction = 0.5
    """Between two bodies the lesser counts."""
    gravity_scale: Annotated[Number, Field(ge=-100, le=100)] = 1.0
    """Multiplies the scene's gravity. At 0, it rests in just the shape that it was modelled in."""
    sleeping: Boolean = False
    """At rest it sleeps, and costs nothing until something touches, pushes or moves it."""


class Deformable(Component):
    """Its entity carries its pins. With none, the entity follows it, and assigning to the `Transform` puts it there."""

    schema = DeformableKeys

    friction: float = setting()
    gravity_scale: float = setting()
    sleeping: bool = setting()

    _nodes: Floats = state()  # in the entity's space. These two are replaced, never written to
    _velocities: Floats = state()  # in the world

    def __init__(self, entity: Entity, config: DeformableKeys) -> None:
        require_rapier()
        for kind, key in _RIVALS.items():
            if kind in entity:
                hint = "what is soft has its own surface and weight; put the other on a child entity"
                raise DataError(f"this cannot have a `{key}` too", config.where(), hint)
        super().__init__(entity, config)
        self.transform, self._ignored = entity[Transform], config.ignored_layers(entity.world)
        x, y, z = np.abs(self._scale()).tolist()
        with located(config.where("cell") if config.cell else config.where()):
            self._form = form = self._make_form(config, (x, y, z))
        with located(config.where("pin")):
            self._pinned = pinned_nodes(config.pin, form.nodes, form.triangles)
        self._nodes, self._velocities = form.nodes, np.zeros_like(form.nodes)
        self._previous = form.nodes
        self._starts_asleep, self._needs_refit, self._should_wake = self.sleeping, True, False
        self._mesh = entity.add(StreamedMesh(form.primitives, self._drawn))
        self._dynamics = entity.world.resource(Dynamics)
        self._dynamics.join(self)
        self._dynamics.touched[self] = None
        self._show()

    @property
    def positions(self) -> Floats:
        """[n, 3]: its nodes, in the world."""
        return copied(self._positions(), "positions")

    @property
    def velocities(self) -> Floats:
        """[n, 3] metres a second. Assign one vector, or one for each node."""
        return copied(self._velocities, "velocities")

    @velocities.setter
    def velocities(self, velocities: ArrayLike) -> None:
        given = np.asarray(velocities, float)
        if given.shape not in ((3,), self._nodes.shape):
            raise DataError(f"velocities are 3 numbers, or {list(self._nodes.shape)}, not {list(given.shape)}")
        free = np.where(self._pinned[:, None], 0.0, given)
        self._write({self.fields["velocities"]: free, self.fields["sleeping"]: self.sleeping and not free.any()})

    @property
    def pinned(self) -> Bools:
        """[n]: whether its entity holds each node."""
        return copied(self._pinned, "pinned")

    @property
    def mass(self) -> float:
        """Kilograms."""
        return float(self._masses().sum())

    def apply_impulse(self, impulse: ArrayLike, at: ArrayLike | None = None) -> None:
        """A blow of so many newton seconds, now: to all of it, or to the nodes around a point in the world."""
        blow, masses = np.array(read_vector(3)(impulse)), self._masses()
        shares = np.ones(len(masses)) if at is None else self._around(np.array(read_vector(3)(at)))
        self.velocities = np.clip(self._velocities + np.outer(shares / (shares @ masses), blow), -MAX_SPEED, MAX_SPEED)

    def saved(self) -> Saved:
        return super().saved() | {"form": self._form.checksum}

    def restore(self, saved: Saved) -> None:
        """One whose shape or `cell` has been edited since starts again from its shape at rest."""
        is_same = saved.get("form", self._form.checksum) == self._form.checksum
        super().restore({key: value for key, value in saved.items() if is_same or key not in _OF_MOTION})

    def changed(self, keys: Collection[str]) -> None:
        if "nodes" in keys or "velocities" in keys:
            for key, values in {"nodes": self._nodes, "velocities": self._velocities}.items():
                if values.shape != self._form.nodes.shape or values.dtype != float or not np.isfinite(values).all():
                    raise DataError(f"{key} must be {len(self._form.nodes)} finite vectors")
            if np.abs(self._velocities).max() > MAX_SPEED:
                raise DataError(f"velocities are past the limit of {MAX_SPEED:g} m/s")
        if "nodes" in keys:
            self._previous, self._nodes = (np.ascontiguousarray(self._nodes),) * 2
            self._show()
        if "sleeping" in keys and self.sleeping:
            self._velocities = np.zeros_like(self._nodes)
        if keys:
            self._needs_refit |= not _OF_MOTION.issuperset(keys)
            self._dynamics.touched[self] = None

    def after_edit(self, before: Any) -> None:
        """What it rests on may have been edited too."""
        self._should_wake = not self._starts_asleep

    def detach(self) -> None:
        self._dynamics.leave(self)
        if self.entity.get(StreamedMesh) is self._mesh:
            self.entity.remove(StreamedMesh)

    def _make_form(self, config: Any, scale: "Triple") -> "Form":
        raise NotImplementedError

    def _masses(self) -> Floats:
        raise NotImplementedError

    def _source(self) -> ShapeConfig | Rig | None:
        shape, model = self.entity.get(Shape), self.entity.get(Model)
        if shape and model:
            raise DataError("what is soft has a `shape` or a `model`, not both")
        if model:
            model.followers.append(self._refuse_other_parts)
        return shape.config if shape else model.shown if model else None

    def _refuse_other_parts(self, shown: Rig) -> None:
        if self.entity.get(type(self)) is self:
            raise DataError("the parts of a model that is soft cannot be hidden or shown in play")

    def _positions(self) -> Floats:
        matrix = self.transform.matrix
        return np.asarray(self._nodes @ matrix[:3, :3].T + matrix[:3, 3])

    def _scale(self) -> Floats:
        return np.array(world_pose(self.transform.rows.data, self.transform.row)[2])

    def _around(self, point: Floats, radius: float = 0.0) -> Floats:
        """From 1 at the nearest node, down to 0 a step or `radius` further off."""
        positions = self._positions()
        distances = np.linalg.norm(positions - point, axis=1)
        step = np.ptp(positions[self._form.triangles[::8]], axis=1).max(axis=1).mean()
        return np.asarray(np.maximum(1 - (distances - distances.min()) / max(radius, step, 1e-9), 0))

    def _move(self, nodes: Floats, velocities: Floats) -> None:
        """As a tick has."""
        self._previous, self._nodes, self._velocities = self._nodes, nodes, velocities
        self._show()

    def _show(self) -> None:
        self._mesh.moved(self._world.tick)

    def _drawn(self, blend: float) -> Floats:
        return self._form.vertices(self._previous + (self._nodes - self._previous) * blend)
