"""The built-in plugins. Their order is the order in which components are built, and systems run within a phase."""

from engine.animation.plugin import plugin as animation
from engine.atmosphere.plugin import plugin as atmosphere
from engine.audio.plugin import plugin as audio
from engine.camera.plugin import plugin as camera
from engine.dynamics.plugin import plugin as dynamics
from engine.dynamics.ragdoll.plugin import plugin as ragdolls
from engine.ecs.bindings import plugin as input_actions
from engine.ecs.plugins import Plugin
from engine.ecs.tags import plugin as tags
from engine.ecs.transform import plugin as transforms
from engine.gameplay.plugin import plugin as gameplay
from engine.level.plugin import late_plugin as level_late
from engine.level.plugin import plugin as level
from engine.navigation.plugin import plugin as navigation
from engine.particles.plugin import plugin as particles
from engine.physics.plugin import plugin as physics
from engine.scatter.plugin import plugin as scatter
from engine.scene.remember import plugin as remember
from engine.terrain.plugin import plugin as terrain
from engine.ui.plugin import plugin as ui
from engine.visuals.plugin import checks as visual_checks
from engine.visuals.plugin import plugin as visuals
from engine.voxels.plugin import plugin as voxels

PLUGINS: tuple[Plugin, ...] = (
    input_actions,
    transforms,
    tags,
    visuals,
    terrain,
    voxels,
    physics,
    scatter,
    dynamics,
    level,
    animation,
    ragdolls,
    camera,
    level_late,
    particles,
    atmosphere,
    navigation,
    ui,
    audio,
    gameplay,
    visual_checks,
    remember,
)
