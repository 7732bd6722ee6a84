"""The passes of this folder, in the order that they draw."""

from engine.render.effects.depth_range import DepthRange
from engine.render.effects.fog_pass import FogPass
from engine.render.effects.particle_pass import ParticlePass
from engine.render.gpu import Gpu
from engine.render.passes import Pass


def effect_passes(gpu: Gpu, *transparent: Pass) -> list[Pass]:
    """What follows the opaque surfaces and the sky: fog and water, the `transparent` passes, then particles.

    Shaders of the `transparent` passes include `effects/fog.glsl` and call `apply_fog`.
    """
    depth = DepthRange(gpu)
    fog = FogPass(gpu, depth)
    return [fog, *transparent, ParticlePass(gpu, depth, fog)]
