"""What this folder adds to a scene."""

from engine.camera.camera import Camera, CameraConfig
from engine.camera.follow import Follow, FollowConfig, follow_targets
from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry


def plugin(registry: Registry) -> None:
    registry.component("camera", CameraConfig, Camera)
    registry.component("follow", FollowConfig, Follow)
    registry.system(Phase.CAMERA, follow_targets)
