"""The parameters that a character feeds to its graph."""

import math

from engine.animation.evaluator.tables import NONE
from engine.animation.evaluator.triggers import IS_SET, OUTCOME, PENDING, WAITED
from engine.core import quat, vec
from engine.core.arrays import Floats, Ints, Record, Records
from engine.core.kernel import inline, kernel
from engine.ecs.transform_kernels import world_pose

FED_PARAMETERS = ("speed", "velocity_x", "velocity_z", "vertical_speed", "grounded", "jump")


@inline
def has_character(instance: Record, characters: Records) -> bool:
    """False once it has been removed, even if another entity's has taken its row."""
    if instance.character == NONE:
        return False
    return bool(characters[instance.character].alive and characters[instance.character].transform == instance.transform)


@kernel
def feed_parameters(
    instances: Records, values: Floats, slots: Ints, jump_waits: bool, characters: Records, transforms: Records
) -> None:
    """`slots` is parallel to `FED_PARAMETERS`, with `NONE` for those that the graph does not declare."""
    for row in range(len(instances)):
        instance = instances[row]
        if not (instance.alive and has_character(instance, characters)):
            continue
        character = characters[instance.character]
        x, y, z = vec.load(character.velocity)
        _, rotation, scale = world_pose(transforms, instance.transform)
        heading = quat.rotate(rotation, vec.Z)
        sine, _, cosine = vec.unit((heading[0], 0.0, heading[2]), vec.Z)
        across = (x * cosine - z * sine) * math.copysign(1.0, scale[0])  # a mirrored figure's left is on its right
        ahead = (x * sine + z * cosine) * math.copysign(1.0, scale[2])
        fed = (math.sqrt(x * x + z * z), across, ahead, y, 1.0 if character.grounded else 0.0)
        for index in range(len(fed)):
            if slots[index] != NONE:
                values[row, slots[index]] = fed[index]
        if character.jumped and slots[len(fed)] != NONE:
            jump = values[row, slots[len(fed)] :]
            jump[IS_SET] = 1.0
            if jump_waits:
                jump[WAITED], jump[OUTCOME] = 0.0, PENDING
