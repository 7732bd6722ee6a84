"""Fellwalk: a 3D entity-component game engine. The names here are its public API.

The test kit is `engine.testing`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from engine.animation.animator import Animator
from engine.animation.face.face import Face
from engine.animation.modifiers.custom import PoseBatch
from engine.app.play import play
from engine.assets.loading import load_model
from engine.atmosphere.air import Air
from engine.atmosphere.fog_volume import FogVolume
from engine.atmosphere.water import Water
from engine.audio.sounds import Sounds
from engine.audio.source import SoundSource
from engine.camera.camera import Camera
from engine.camera.follow import Follow
from engine.config.schema import Config
from engine.config.values import (
    Boolean,
    Color,
    FilePath,
    Fraction,
    Integer,
    Name,
    Names,
    NonNegative,
    Number,
    Positive,
    Scale,
    Vector2,
    Vector3,
)
from engine.core.errors import DataError, DataWarning
from engine.core.maths import (
    direction_of,
    horizontal_length,
    lerp,
    look_rotation,
    move_toward,
    normalize,
    rotate,
    slerp,
    smoothstep,
    to_euler,
    to_quaternion,
    wrap_angle,
    yaw_of,
)
from engine.dynamics.joint import Joint
from engine.dynamics.ragdoll.ragdoll import Ragdoll
from engine.dynamics.rigid_body import RigidBody
from engine.dynamics.soft.cloth import Cloth
from engine.dynamics.soft.soft_body import SoftBody
from engine.ecs.component import Component, Resource
from engine.ecs.events import Event
from engine.ecs.fields import link, scratch, setting, state
from engine.ecs.handle import GoneError
from engine.ecs.phases import TICK_SECONDS, Phase
from engine.ecs.plugins import Registry
from engine.ecs.row_component import RowComponent
from engine.ecs.tags import Tags
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.gameplay.cues import Cue
from engine.level.level import Level
from engine.navigation.agent import Agent
from engine.navigation.links import NavLink
from engine.navigation.paths import Navigation
from engine.navigation.sight import Sight
from engine.particles.emitter import Emitter
from engine.physics.character import Character
from engine.physics.collider import Collider
from engine.physics.player import Player
from engine.physics.queries import Solids
from engine.physics.trigger import Trigger
from engine.scene.recorder import Recorder
from engine.scene.remember import Remember
from engine.scene.replay import DivergedError, Replay
from engine.scene.simulation import Simulation
from engine.scene.userdata import UserSettings
from engine.terrain.terrain import Terrain
from engine.ui.dialogue import Dialogue
from engine.ui.element import Hud
from engine.ui.markers import Marker
from engine.ui.menus.menu import Menu
from engine.ui.prompt import Prompt
from engine.ui.widgets import Bar, Hints, Image, Panel, Text
from engine.visuals.environment import Environment
from engine.visuals.light import Light
from engine.visuals.material import Material
from engine.visuals.model import Model
from engine.visuals.quality import RenderSettings
from engine.voxels.voxels import Voxels

if TYPE_CHECKING:
    from engine.editing.rewind import Rewind
    from engine.editing.scene_editor import SceneEditor

__all__ = [
    "TICK_SECONDS",
    "Agent",
    "Air",
    "Animator",
    "Bar",
    "Boolean",
    "Camera",
    "Character",
    "Cloth",
    "Collider",
    "Color",
    "Component",
    "Config",
    "Cue",
    "DataError",
    "DataWarning",
    "Dialogue",
    "DivergedError",
    "Emitter",
    "Entity",
    "Environment",
    "Event",
    "Face",
    "FilePath",
    "FogVolume",
    "Follow",
    "Fraction",
    "GoneError",
    "Hints",
    "Hud",
    "Image",
    "Integer",
    "Joint",
    "Level",
    "Light",
    "Marker",
    "Material",
    "Menu",
    "Model",
    "Name",
    "Names",
    "NavLink",
    "Navigation",
    "NonNegative",
    "Number",
    "Panel",
    "Phase",
    "Player",
    "PoseBatch",
    "Positive",
    "Prompt",
    "Ragdoll",
    "Recorder",
    "Registry",
    "Remember",
    "RenderSettings",
    "Replay",
    "Resource",
    "Rewind",
    "RigidBody",
    "RowComponent",
    "Scale",
    "SceneEditor",
    "Sight",
    "Simulation",
    "SoftBody",
    "Solids",
    "SoundSource",
    "Sounds",
    "Tags",
    "Terrain",
    "Text",
    "Transform",
    "Trigger",
    "UserSettings",
    "Vector2",
    "Vector3",
    "Voxels",
    "Water",
    "World",
    "direction_of",
    "horizontal_length",
    "lerp",
    "link",
    "load_model",
    "look_rotation",
    "move_toward",
    "normalize",
    "play",
    "rotate",
    "scratch",
    "setting",
    "slerp",
    "smoothstep",
    "state",
    "to_euler",
    "to_quaternion",
    "wrap_angle",
    "yaw_of",
]

_ON_DEMAND = {"Rewind": "engine.editing.rewind", "SceneEditor": "engine.editing.scene_editor"}
"""A game that only plays never imports these."""

if not TYPE_CHECKING:  # or mypy would let any name through

    def __getattr__(name: str) -> Any:
        if name not in _ON_DEMAND:
            raise AttributeError(f"module 'engine' has no attribute '{name}'")
        return getattr(import_module(_ON_DEMAND[name]), name)
