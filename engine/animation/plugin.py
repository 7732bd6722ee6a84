"""What animation adds to a scene."""

from engine.animation.animator import Animator, AnimatorConfig
from engine.animation.crowd import advance_graphs, pose_graphs
from engine.animation.sockets import Socket, SocketConfig, place_sockets
from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry


def plugin(registry: Registry) -> None:
    registry.component("animator", AnimatorConfig, Animator)
    registry.component("socket", SocketConfig, Socket)
    registry.system(Phase.GRAPH, advance_graphs)
    registry.system(Phase.POSE, pose_graphs)
    registry.system(Phase.SOCKETS, place_sockets)
