"""The `player` component: input steers this character."""

import math
from dataclasses import dataclass
from typing import Any

from engine.config.schema import Config
from engine.config.values import Boolean, read_boolean, read_number
from engine.core.errors import suggest
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.physics.character import Character
from engine.physics.viewpoint import Viewpoint


class PlayerConfig(Config):
    """The `move`, `run` and `jump` actions steer this entity's `character`, relative to the active camera."""

    strafe: Boolean = False
    """Face the way the camera looks, instead of the way it moves."""


@dataclass(slots=True)
class Player:
    """Input steers its entity's `Character`."""

    strafe: bool
    """Whether it faces the way the camera looks."""
    start_heading: float
    """Radians of yaw: forward while there is no camera."""
    enabled: bool = True
    """While false, input is ignored and game code has the character to itself."""
    steering: bool = False
    """Whether input steered it on the last tick."""
    held: bool = False
    """Whether a menu or a dialogue has disabled it, and will enable it again. Assigning `enabled` ends that."""

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self.__slots__:
            raise AttributeError(f"Player has no attribute `{name}`; {suggest(name, self.__slots__)}")
        if name == "enabled":
            object.__setattr__(self, "held", False)
        read = read_number if name == "start_heading" else bool if type(value) in (bool, int) else read_boolean
        object.__setattr__(self, name, read(value))


def build_player(entity: Entity, config: PlayerConfig) -> Player:
    entity.require(Character, "character")
    return Player(config.strafe, math.radians(entity[Transform].rotation[1]))


def steer_players(world: World) -> None:
    for _, player, character in world.query(Player, Character):
        right, ahead = world.input.vector("move") if player.enabled else (0.0, 0.0)
        steering = bool(right or ahead) or (player.strafe and player.enabled)
        # Idle input leaves the character alone, once it has stopped it, so that game code can steer it too.
        if steering or player.steering:
            heading = world.resource(Viewpoint).heading()
            yaw = player.start_heading if heading is None else heading
            x, z = math.sin(yaw), math.cos(yaw)
            character.move((ahead * x - right * z, ahead * z + right * x), world.input.held("run"))
            character.face((x, z) if player.strafe and steering else None)
        if player.steering != steering:
            player.steering = steering
        if player.enabled and "jump" in world.input.presses:
            character.jump()
