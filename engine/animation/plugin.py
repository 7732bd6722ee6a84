"""What animation adds to a scene."""

from engine.animation.animator import Animator
from engine.animation.crowd import advance_graphs, pose_graphs
from engine.animation.detail import AnimationSettings, choose_detail
from engine.animation.face.face import Face, Faces, clear_faces, pose_faces
from engine.animation.modifiers.pipeline import modify_first_poses, modify_poses, swing_springs
from engine.animation.sockets import Socket, Sockets, place_sockets
from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry


def plugin(registry: Registry) -> None:
    registry.setting("animation", AnimationSettings)
    registry.component("animator", Animator)
    registry.component("face", Face)
    registry.component("socket", Socket)
    registry.after_builds.append(modify_first_poses)
    registry.emits("state_entered", "state_exited", "window_opened", "window_closed")
    registry.system(Phase.GRAPH, advance_graphs)
    registry.system(Phase.POSE, choose_detail)
    registry.system(Phase.POSE, clear_faces, needs=Faces)
    registry.system(Phase.POSE, pose_graphs)
    registry.system(Phase.IK, modify_poses)
    registry.system(Phase.IK, swing_springs)
    registry.system(Phase.FACE, pose_faces, needs=Faces)
    registry.system(Phase.SOCKETS, place_sockets, needs=Sockets)
