"""What this folder adds to a scene."""

from engine.camera.camera import Camera
from engine.camera.follow import Follow, follow_targets
from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry


def plugin(registry: Registry) -> None:
    registry.component("camera", Camera)
    registry.component("follow", Follow)
    registry.system(Phase.CAMERA, follow_targets, needs=Follow.table)
