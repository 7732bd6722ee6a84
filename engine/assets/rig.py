"""A model made ready for a scene: in metres, upright, facing +Z, with its humanoid roles known."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from engine.assets.humanoid.roles import ESSENTIAL, ROLES
from engine.assets.loading import load_model
from engine.assets.model import Model
from engine.assets.skeleton import Skeleton
from engine.config.schema import Config
from engine.config.values import FilePath, Name, Positive
from engine.core.arrays import Floats
from engine.core.errors import DataError, Location, suggest


class RigConfig(Config):
    """A glTF, GLB, VRM or BVH file. What is left out is guessed for a humanoid; `fellwalk inspect` shows the guesses."""

    shorthand = "file"

    file: FilePath
    """The model's file."""
    units: Positive | None = None
    """Metres in one of the file's units: 0.01 for centimetres."""
    up: Literal["auto", "+x", "-x", "+y", "-y", "+z", "-z"] = "auto"
    """The file's axis that points up."""
    facing: Literal["auto", "+x", "-x", "+y", "-y", "+z", "-z"] = "auto"
    """The file's axis that the model faces."""
    roles: dict[Name, Name] = Field(default_factory=dict)
    """Humanoid roles and the joints that play them, as in `{left_foot: Bone.014}`. The rest are still guessed."""


@dataclass(frozen=True, eq=False)
class Rig:
    model: Model
    roles: dict[str, int]
    """Role to node. Empty for anything but a humanoid."""
    root: Floats
    """[4, 4], a uniform scale and a rotation, from the file's space to the entity's."""

    @property
    def skeleton(self) -> Skeleton:
        return self.model.skeleton

    @property
    def is_humanoid(self) -> bool:
        return all(role in self.roles for role in ESSENTIAL)

    @cached_property
    def rest_matrices(self) -> Floats:
        """[nodes, 4, 4], in the entity's space."""
        return self.root @ self.skeleton.rest_matrices

    def joint(self, name: str, location: Location | None = None) -> int:
        """The node with this name in the file, or with this role."""
        if name in self.skeleton.names:
            return self.skeleton.names.index(name)
        if name in self.roles:
            return self.roles[name]
        hint = suggest(name, [*self.skeleton.names, *self.roles])
        if name in ROLES:
            hint = f"no joint was recognised in that role; name one under the model's `roles`, as in `{name}: Bone`"
        raise DataError(f"{self.model.path.name} has no joint `{name}`", location, hint)


_rigs: dict[Model, Rig] = {}


def load_rig(config: RigConfig) -> Rig:
    model = load_model(config.file)
    return _rigs.setdefault(model, Rig(model, {}, np.eye(4)))
