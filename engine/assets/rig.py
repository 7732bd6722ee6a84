"""A model made ready for a scene: in metres, upright, facing +Z, with its humanoid roles known."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from pydantic import Field

from engine.assets.cache import cached_by_assets
from engine.assets.fixtures import Convention
from engine.assets.humanoid.axes import AXES, Stance, across_from, nearest_axis, root_matrix
from engine.assets.humanoid.bones import Bones
from engine.assets.humanoid.figure import arms_of, guess_roles, legs_of
from engine.assets.humanoid.roles import ESSENTIAL, ROLES
from engine.assets.humanoid.standing import stood_up
from engine.assets.loading import load_model
from engine.assets.mesh import Part
from engine.assets.model import Model
from engine.assets.parts import nodes_named, parts_shown, subtree
from engine.assets.skeleton import Skeleton
from engine.assets.undrawn import warn_once
from engine.config.schema import Config
from engine.config.values import FilePath, Name, Names, Positive
from engine.core.arrays import Floats
from engine.core.errors import DataError, Location, Problems, located, suggest, unknown


class PlacedFile(Config):
    """A model's file, with its units and axes."""

    shorthand = "file"

    file: FilePath
    """The model's file."""
    units: Positive | None = None
    """Metres in one of the file's units: 0.01 for centimetres."""
    up: Literal["auto", "+x", "-x", "+y", "-y", "+z", "-z"] = "auto"
    """The file's axis that points up."""
    facing: Literal["auto", "+x", "-x", "+y", "-y", "+z", "-z"] = "auto"
    """The file's axis that the model faces."""


class RigConfig(PlacedFile):
    """A glTF, GLB, VRM, FBX or BVH file. A humanoid's other keys are guessed; `fellwalk inspect` shows the guesses."""

    roles: dict[Name, Name] = Field(default_factory=dict)
    """Humanoid roles and the joints that play them, as in `{left_foot: Bone.014}`. The rest are still guessed."""


class ModelConfig(RigConfig):
    """A glTF, GLB, VRM, FBX, OBJ or BVH file, or part of one. `fellwalk inspect` lists its parts and guesses."""

    node: Name | None = None
    """Shows only this node and what hangs from it, at the entity's origin."""
    hide: Names = ()
    """Leaves out these nodes, and what hangs from them."""


@dataclass(frozen=True, eq=False)
class Rig:
    model: Model
    roles: dict[str, int]
    """Role to node. Empty for anything but a humanoid."""
    root: Floats
    """[4, 4], a uniform scale and a rotation, from the file's space to the entity's."""
    saved: Model | None = None
    """The model as its file has it, if that is in mid-action: `model` then rests in its bind pose."""
    is_piece: bool = False
    """One node's mesh out of a level."""

    @property
    def skeleton(self) -> Skeleton:
        return self.model.skeleton

    @property
    def units(self) -> float:
        """Metres in one of the file's units."""
        return float(abs(self.root[1, :3]).max())

    @property
    def up(self) -> str:
        return nearest_axis(self.root[1, :3], AXES)

    @property
    def facing(self) -> str:
        return nearest_axis(self.root[2, :3], AXES)

    @property
    def bones(self) -> Bones:
        return _bones_of(self.model)

    @property
    def is_humanoid(self) -> bool:
        return all(role in self.roles for role in ESSENTIAL)

    @cached_property
    def rest_matrices(self) -> Floats:
        """[nodes, 4, 4], in the entity's space."""
        return self.root @ self.skeleton.rest_matrices

    @cached_property
    def still_matrices(self) -> Floats:
        """The same for the pose that it shows while nothing animates it."""
        return self.root @ self.saved.skeleton.rest_matrices if self.saved else self.rest_matrices

    def joint(self, name: str, location: Location | None = None) -> int:
        """The node with this role, or else with this name in the file: SMPL's `left_foot` is the toes."""
        if name in self.roles:
            return self.roles[name]
        if name in self.skeleton.nodes_by_name:
            return _node_named(self.model, name)
        hint = suggest(name, [*self.skeleton.names, *self.roles])
        if name in ROLES:
            hint = f"no joint was recognised in that role; name one under the model's `roles`, as in `{name}: Bone`"
        raise DataError(f"{self.model.path.name} has no joint `{name}`", location, hint)


def load_rig(config: RigConfig) -> Rig:
    """Equal configs give the same object, until the file changes. One with hidden parts has no clips."""
    return rig_without(load_whole_rig(config), frozenset(config.hide if isinstance(config, ModelConfig) else ()))


def load_whole_rig(config: RigConfig) -> Rig:
    """With the parts that `hide` names still in it, once those names are checked."""
    with located(config.where()):
        model = load_model(config.file)
        given = _given_roles(config, model) if config.roles else ()
        rig = _build_rig(model, given, config.units, config.up, config.facing)
        if not isinstance(config, ModelConfig):
            return rig
        warn_once(model)
        if config.node:
            with located(config.where("node")):
                rig = rig_of_node(rig, config.node, tuple(config.roles.items()))
        problems = Problems()
        for number, name in enumerate(config.hide):
            with problems.collect(config.where("hide", number)):
                nodes_named(rig.model, name)
        problems.raise_if_any()
        return rig


def rig_without(rig: Rig, hidden: frozenset[str]) -> Rig:
    return _without(rig, hidden) if hidden else rig


@cached_by_assets
def rig_of_parts(rig: Rig, parts: tuple[Part, ...]) -> Rig:
    """The same skeleton with only these meshes, to draw or to measure in the poses of `rig`."""
    return rig if parts == rig.model.parts else replace(rig, model=replace(rig.model, parts=parts, clips=()))


@cached_by_assets
def rig_of_node(whole: Rig, name: str, roles: tuple[tuple[str, str], ...]) -> Rig:
    """In the units and axes of the whole, which a part alone would not tell."""
    model = subtree(whole.saved or whole.model, nodes_named(whole.model, name)[0])
    given = ((role, _node_named(model, joint)) for role, joint in roles if joint in model.skeleton.nodes_by_name)
    return _build_rig(model, tuple(sorted(given)), whole.units, whole.up, whole.facing)


@cached_by_assets
def _without(rig: Rig, hidden: frozenset[str]) -> Rig:
    return rig_of_parts(rig, parts_shown(rig.model, sorted(hidden)))


def rig_of(model: Model) -> Rig:
    """With everything guessed."""
    return _build_rig(model, (), None, "auto", "auto")


def _given_roles(config: RigConfig, model: Model) -> tuple[tuple[str, int], ...]:
    problems, names = Problems(), model.skeleton.names
    for role, name in config.roles.items():
        with problems.collect(config.where("roles", role)):
            if role not in ROLES:
                raise unknown("humanoid role", role, ROLES)
            if name not in names:
                raise DataError(f"{model.path.name} has no joint `{name}`", hint=suggest(name, names))
    problems.raise_if_any()
    return tuple(sorted((role, _node_named(model, name)) for role, name in config.roles.items()))


def _node_named(model: Model, name: str) -> int:
    """A mesh often has the name of the bone that carries it; then the bone is meant."""
    return min(model.skeleton.nodes_by_name[name], key=lambda node: node in model.part_at)


@cached_by_assets
def _bones_of(model: Model) -> Bones:
    return Bones(model)


@cached_by_assets
def _build_rig(model: Model, given: tuple[tuple[str, int], ...], units: float | None, up: str, facing: str) -> Rig:
    _check_axes(up, facing)
    bones = _bones_of(model)
    roles = guess_roles(bones, {**model.declared_roles, **dict(given)}, AXES.get(facing))
    legs, arms = legs_of(roles), arms_of(roles)
    ordered = {role: roles[role] for role in ROLES if role in roles}
    if not (legs and arms):
        return Rig(model, ordered, declared_root(model, units, up, facing))
    stated_up = AXES[up if up != "auto" else model.convention.up if model.convention else "+y"]
    standing = stood_up(bones, roles["hips"], legs, arms, stated_up) if "hips" in roles else model
    stance = Stance(_bones_of(standing), legs, arms)
    up = _upright(stance.up(), facing) if up == "auto" else up
    facing = stance.facing(up) if facing == "auto" else facing
    return Rig(
        standing, ordered, root_matrix(units or stance.units(), up, facing), None if standing is model else model
    )


def declared_root(model: Model, units: float | None, up: str, facing: str) -> Floats:
    """A `Rig.root` from what is given, or else from what the file says, or else for metres, +Y and +Z."""
    _check_axes(up, facing)
    own = model.convention or Convention(1.0, "+y", "+z")
    up = _upright(own.up, facing) if up == "auto" else up
    if facing == "auto":
        facing = own.facing if own.facing[1] != up[1] else across_from(up)[0]
    root = root_matrix(units or own.units, up, facing)
    root[0] *= -1 if own.is_left_handed else 1
    return root


def _upright(guess: str, facing: str) -> str:
    return guess if guess[1:] != facing[1:] else "+z" if facing[1] == "y" else "+y"


def _check_axes(up: str, facing: str) -> None:
    if up != "auto" and up[1:] == facing[1:]:
        raise DataError(f"`up` and `facing` both lie along {up[1]}", hint="they must be different axes")
