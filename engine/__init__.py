"""Fellwalk: a 3D entity-component game engine. The names here are its public API."""

from engine.animation.animator import Animator
from engine.animation.face.face import Face
from engine.assets.loading import load_model
from engine.camera.camera import Camera
from engine.config.schema import Config
from engine.core.errors import DataError, DataWarning
from engine.ecs.events import Event
from engine.ecs.phases import TICK_SECONDS, Phase
from engine.ecs.plugins import Registry
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.physics.character import Character
from engine.scene.simulation import Simulation
from engine.terrain.terrain import Terrain

__all__ = [
    "TICK_SECONDS",
    "Animator",
    "Camera",
    "Character",
    "Config",
    "DataError",
    "DataWarning",
    "Entity",
    "Event",
    "Face",
    "Phase",
    "Registry",
    "Simulation",
    "Terrain",
    "Transform",
    "World",
    "load_model",
]
