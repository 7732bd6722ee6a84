"""What this folder adds to a scene."""

from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry
from engine.voxels.voxels import Voxels, follow_moved_volumes


def plugin(registry: Registry) -> None:
    registry.component("voxels", Voxels)
    registry.system(Phase.EFFECTS, follow_moved_volumes)
