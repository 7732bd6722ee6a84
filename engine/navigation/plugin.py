"""What this folder adds to a scene."""

from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry
from engine.navigation.agent import Agent, Agents, release_followers, step_agents
from engine.navigation.config import NavigationConfig
from engine.navigation.links import NavLink
from engine.navigation.sight import Sight, Sights, check_sight, watch


def plugin(registry: Registry) -> None:
    registry.setting("navigation", NavigationConfig)
    registry.component("agent", Agent)
    registry.component("nav_link", NavLink)
    registry.component("sight", Sight)
    registry.build_step("sight", check_sight)
    registry.replaceable.update(("nav_link", "sight"))
    registry.emits("arrived", "link_started", "link_ended", "spotted", "lost_sight")
    registry.system(Phase.LOGIC, step_agents, needs=Agents)
    registry.system(Phase.EFFECTS, watch, needs=Sights)
    registry.system(Phase.COMMANDS, release_followers, in_pause=True, needs=Agents)
