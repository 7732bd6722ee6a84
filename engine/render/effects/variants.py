"""Which parts of the fog shader a world needs.

A software rasteriser runs both sides of every branch, so a part that is not used has to be compiled out. The choice
follows what the world holds and not what is in view, so that turning the camera compiles nothing.
"""

from engine.atmosphere.air import Air
from engine.atmosphere.fog_volume import FogVolumes
from engine.atmosphere.water import Waters
from engine.render.frame import Frame

MIN_SOFT_EDGE_FOR_GRID = 0.25

Defines = dict[str, int]


def fog_defines(frame: Frame) -> Defines:
    """For `Gpu.program`, with a shader that includes `effects/fog.glsl`. Without them it is right, but slower."""
    fog = frame.world.resource(Air).fog
    air = _air(frame) | {"FOG_AERIAL": fog.aerial > 0} | _waters(frame)
    return air | ({"FOG_GRID": True, "FOG_VOLUMES": 0} if uses_grid(frame) else _volumes(frame))


def grid_defines(frame: Frame) -> Defines:
    return _air(frame) | _volumes(frame)


def without_water(defines: Defines) -> Defines:
    return defines | {"FOG_WATERS": 0, "FOG_FOAM": False}


def without_volumes(defines: Defines) -> Defines:
    return defines | dict.fromkeys(("FOG_BOXES", "FOG_BALLS", "FOG_SOFT", "FOG_NOISE"), False) | {"FOG_VOLUMES": 0}


def uses_grid(frame: Frame) -> bool:
    """At low quality, fog with no sharp edge anywhere is worked out on a coarse grid."""
    volumes = frame.world.resource(FogVolumes)
    if frame.quality.preset != "low" or not volumes.live:
        return False
    return bool(volumes.data["soft_edge"][volumes.data["alive"]].min() >= MIN_SOFT_EDGE_FOR_GRID)


def _air(frame: Frame) -> Defines:
    fog, volumes = frame.world.resource(Air).fog, frame.world.resource(FogVolumes).data
    return {
        "FOG_VARIANT": True,
        "FOG_AIR": fog.density + fog.height_density > 0,
        "FOG_HEIGHT": fog.height_density > 0,
        "FOG_GLOW": bool(fog.sun_scatter or volumes["sun_scatter"].any()),
    }


def _volumes(frame: Frame) -> Defines:
    volumes = frame.world.resource(FogVolumes)
    data = volumes.data
    return {
        "FOG_VOLUMES": next((most for most in (0, 1, 4) if volumes.live <= most), 128),
        "FOG_BOXES": bool((data["alive"] & ~data["is_round"]).any()),
        "FOG_BALLS": bool(data["is_round"].any()),
        "FOG_SOFT": bool(data["soft_edge"].any()),
        "FOG_NOISE": bool(data["noise"].any()),
    }


def _waters(frame: Frame) -> Defines:
    waters = frame.world.resource(Waters)
    return {"FOG_WATERS": waters.live if waters.live < 2 else 4, "FOG_FOAM": bool(waters.data["foam"].any())}
