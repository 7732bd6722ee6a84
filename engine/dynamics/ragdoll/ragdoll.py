"""The `ragdoll` component."""

from collections.abc import Collection
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from engine.animation.animator import Animator
from engine.animation.modifiers.kinds import ModifierBuilder
from engine.config.values import MAX_MAGNITUDE, Boolean, Fraction, Names, NonNegative, Number, Vector3, read_vector
from engine.core.arrays import Bools, Floats
from engine.core.errors import DataError, located, warn
from engine.dynamics.ragdoll import kernels
from engine.dynamics.ragdoll.blows import share_blow
from engine.dynamics.ragdoll.build import SEGMENTS, build_of
from engine.dynamics.ragdoll.kernels import Placement
from engine.dynamics.rigid_body import Ignoring, RigidBody
from engine.dynamics.settings import Friction, require_rapier
from engine.dynamics.stepping import Dynamics
from engine.ecs.copied import copied
from engine.ecs.fields import scratch, setting, state
from engine.ecs.row_component import RowComponent
from engine.ecs.saving import Saved
from engine.ecs.world import Entity, World
from engine.physics.character import Character
from engine.physics.collider import Collider
from engine.visuals.model import Model

ADULT_MASS = 70.0
REACTION_STRENGTH = 0.5
_OF_POSE = frozenset(("held", "limp", "weights", "bodies", "motions", "sleeping"))
_OF_BODIES = _OF_POSE | {"mass", "friction", "bounce"}


class RagdollKeys(Ignoring):
    """Lets a humanoid's `model` go limp, or flinch at a blow. It is dormant until it is `active`.

    It emits `ragdoll_rested`, with `face_up`; `ragdoll_recovered`, once the graph has the pose again; and `collided`.
    """


class Engaged:
    """A resource: the ragdolls that may have work to do. A dormant one costs nothing."""

    def __init__(self, world: World) -> None:
        self.ragdolls: dict[Ragdoll, None] = {}


class Ragdoll(RowComponent):
    """While all of it is limp, its entity follows its hips over the ground, and a `character` does not move it."""

    schema = RagdollKeys
    edits_in_place = True

    active: Boolean = setting(False)
    """While true it is limp. It takes over the pose and its velocity, and blends back into the graph when let go."""
    only: Names = setting(())
    """The joints that go limp, with all that hangs from them, while the rest follows the graph. By default, all."""
    strength: Fraction = setting(0.0)
    """How hard its muscles strive for the graph's pose while it is active."""
    fade: Annotated[NonNegative, Field(le=60)] = setting(0.5, unit="s")
    """Seconds in which it blends back into the graph."""
    reaction: Annotated[NonNegative, Field(le=60)] = setting(0.3, unit="s")
    """Seconds for which a blow looses the struck part of a ragdoll that is not active, before that fades."""
    mass: Annotated[Number, Field(ge=0.01, le=1e6)] = setting(None, unit="kg")
    """Kilograms; by default its character's, or 70."""
    friction: Friction = setting(0.7)
    """It slides on a slope whose tangent is more than this."""
    bounce: Fraction = setting(0.0)
    """The share of its speed with which it rebounds."""

    resting: Boolean = state(readonly=True)
    """Whether it is all limp, and lies still on whatever bears it."""
    face_up: Boolean = state(readonly=True)
    """Whether it lies, or last lay, on its back."""

    # By segment.
    _limp: Bools = state(dtype=(bool, SEGMENTS))  # Rapier moves it
    _weights: Floats = state(dtype=(float, SEGMENTS))  # against the graph's pose
    _bodies: Floats = state(dtype=(float, (SEGMENTS, 7)))  # a quaternion and a position, in the world
    _motions: Floats = state(dtype=(float, (SEGMENTS, 6)))  # a velocity and a spin
    _kicks: Floats = state(dtype=(float, (SEGMENTS, 6)))  # what blows add to those, at the next step
    _struck: Bools = state(dtype=(bool, SEGMENTS))
    _held: Any = state(None)  # [nodes, 7], while it has any weight
    _reacting: float = state()  # seconds left
    _still: float = state()  # seconds for which it has hardly moved
    _sleeping: bool = state()
    _offset: Vector3 = state()  # of its entity from its hips
    _left_at: Vector3 = state()  # its entity's local position: if that is elsewhere, something else has moved it

    _ignored: int = scratch()
    _holds_character: bool = scratch()
    _is_stale: bool = scratch()  # level of detail left it unposed on the last tick

    def __init__(self, entity: Entity, config: RagdollKeys) -> None:
        require_rapier()
        self._model = entity.require(Model, "model")
        for kind, key in ((RigidBody, "rigid_body"), (Collider, "collider")):
            if kind in entity:
                raise DataError(f"a ragdoll has bodies of its own, and cannot have a `{key}` too", config.where())
        animator, rig = entity.get(Animator), self._model.rig
        swinging = ModifierBuilder(animator.config.graph.ik, rig, {}).swinging if animator else frozenset()
        with located(config.where()):
            self._build = build_of(self._model.shown, swinging)
        with located(config.where("only")):
            self._chosen = self._choose(config.only)  # type: ignore[attr-defined]
        mass = entity[Character].mass if Character in entity else ADULT_MASS
        super().__init__(entity, config, mass=mass, ignored=config.ignored_layers(entity.world))
        self._dynamics, self._is_mirrored = entity.world.resource(Dynamics), False
        self._engaged = entity.world.resource(Engaged).ragdolls
        self._engaged[self] = None
        if np.ptp(sizes := np.abs(self._placement[2])) > 0.05 * sizes.max():
            warn("a ragdoll will not lie true on the ground, as its `scale` differs by axis", config.where())

    @property
    def weight(self) -> float:
        """How much of the pose is the ragdoll's, from 0 to 1, where that is most."""
        return float(self.record["weights"].max())

    @property
    def velocity(self) -> Floats:
        """Of its limp parts' centre of mass, in metres a second."""
        count = len(self._build.segments)
        shares = self._build.segments["share"] * self.record["limp"][:count]
        return copied(
            shares @ (self.record["motions"] + self.record["kicks"])[:count, :3] / (shares.sum() or 1), "velocity"
        )

    def apply_impulse(self, impulse: ArrayLike, at: ArrayLike | str | None = None) -> None:
        """A blow of so many newton seconds, `at` a joint or a point in the world. What is not limp flinches.

        With no `at` it throws all of an active ragdoll alike, and strikes any other in the chest.
        """
        blow, build = np.array(read_vector(3)(impulse)), self._build
        if at is None and self.active and self._chosen[0]:
            kicks = np.tile([*blow / self.mass, 0, 0, 0], (len(build.segments), 1))
        else:
            index, arm = self._struck_part(at)
            size = float(np.abs(self._placement[2]).mean())
            kicks = share_blow(build.segments, self.mass, size, index, blow, arm)
            if not (self.active and self._chosen[index]):
                self.record["struck"] |= self._flinching(index)
                self._reacting = max(self.reaction, 1e-6)
        self.record["kicks"][: len(kicks)] += kicks
        self._engaged[self] = None

    def changed(self, keys: Collection[str]) -> None:
        self._engaged[self] = None
        if "only" in keys:
            self._chosen = self._choose(self.only)
        if not _OF_BODIES.isdisjoint(keys) or "kicks" in keys:
            self._check_state()
            self._rebuild()

    def saved(self) -> Saved:
        return super().saved() | {"held": None if self._held is None else self._held.copy()}

    def restore(self, saved: Saved) -> None:
        """With another model, it takes over afresh from whatever pose that has."""
        if saved.get("held") is not None and np.shape(saved["held"]) != self._build.figure.frames.shape[1:]:
            saved = {key: value for key, value in saved.items() if key not in _OF_POSE}
        super().restore(saved)
        if self.record["weights"].any() and Animator not in self.entity:
            poses, row = self._model.rows, self._model.row
            poses.rest(row)
            self._overlay(np.zeros(SEGMENTS))
            poses.animated, poses.previous[row] = True, poses.matrices[row]

    def detach(self) -> None:
        self._engaged.pop(self, None)
        self.record["limp"] = np.zeros(SEGMENTS, bool)
        self._rebuild()
        if self.record["weights"].any() and self._model.row >= 0 and Animator not in self.entity:
            self._model.rows.rest(self._model.row)
        super().detach()

    @property
    def _placement(self) -> Placement:
        return self.transform._world_pose()

    @property
    def _joints(self) -> Floats:
        return np.asarray(self._model.rows.matrices[self._model.row])

    def _strengths(self) -> Floats:
        """By segment. What is limp only for a flinch, or while it fades, strives for the graph's pose."""
        return np.where(self._chosen & (self.active or self.record["limp"][0]), self.strength, REACTION_STRENGTH)

    def _measured(self) -> Floats:
        """The segments' frames in the world, as they are shown."""
        bodies = np.zeros((SEGMENTS, 7))
        kernels.measure(self._build.figure, self._joints, self._placement, bodies)
        return bodies

    def _overlay(self, tracking: Floats) -> None:
        state = self.record["bodies"], self.record["limp"], self.record["weights"], tracking
        kernels.overlay(self._build.figure, self._joints, self._held, self._placement, *state)

    def _rebuild(self) -> None:
        """Rapier makes its bodies anew, from the fields."""
        if self._is_mirrored:
            self._dynamics.leave(self)
        self._is_mirrored = bool(self.record["limp"].any())
        if self._is_mirrored:
            self._dynamics.join(self)

    def _choose(self, names: tuple[str, ...]) -> Bools:
        build = self._build
        chosen = np.arange(SEGMENTS) < (0 if names else len(build.segments))
        for name in names:
            if not (below := build.below(build.rig.joint(name))).any():
                raise DataError(f"`{name}` is too small a part to go limp", hint="name a hand, a foot or more")
            chosen |= below
        return chosen

    def _struck_part(self, at: ArrayLike | str | None) -> tuple[int, Floats]:
        """The segment, and the way from its centre of mass to the blow."""
        build = self._build
        if at is None:
            return max(index for index, part in enumerate(build.parts) if part in ("hips", "spine", "chest")), _NO_ARM
        if isinstance(at, str):
            return max(int(build.figure.owners[build.rig.joint(at)]), 0), _NO_ARM
        centers, scale = np.empty((len(build.segments), 3)), self._placement[2]
        kernels.find_centers(build.segments, self._measured(), scale, centers)
        arms = read_vector(3)(at) - centers
        index = int(np.linalg.norm(arms, axis=1).argmin())
        reach = np.sqrt(build.segments["gyration"][index]) * abs(scale[1]) * 2
        return index, arms[index] * min(1, reach / max(float(np.linalg.norm(arms[index])), 1e-9))

    def _flinching(self, index: int) -> Bools:
        """The leg that was struck, or else all above the hips."""
        build, parents = self._build, self._build.segments["parent"]
        while parents[index] > 0:
            index = parents[index]
        tops = [index] if index else [at for at in np.flatnonzero(parents == 0) if build.parts[at] != "upper_leg"]
        return np.asarray(np.any([build.below(build.segments["joint"][top]) for top in tops], axis=0))

    def _check_state(self) -> None:
        if self.record["weights"].any() or self.record["limp"].any():
            held, count = self._held, len(self._build.segments)
            if not (isinstance(held, np.ndarray) and held.dtype == float and not self.record["limp"][count:].any()):
                raise DataError("a ragdoll's pose does not fit its model")
            if not all(
                (np.abs(each) <= MAX_MAGNITUDE).all() for each in (held, self.record["bodies"], self.record["motions"])
            ):
                raise DataError("a ragdoll's numbers are out of range")
            if not self.record["bodies"][:count, :4].any(axis=1).all():
                raise DataError("a quaternion of zeros is no rotation")
            self._held = held.copy()


Ragdolls = Ragdoll.table
_NO_ARM = np.zeros(3)
