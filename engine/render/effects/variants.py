"""Which parts of the fog shader a world needs.

A software rasteriser runs both sides of every branch, so a part that is not used has to be compiled out. The choice
follows what the world holds and not what is in view, so that turning the camera compiles nothing.
"""

from engine.render.frame import Frame

MIN_SOFT_EDGE_FOR_GRID = 0.25

Defines = dict[str, int]


def fog_defines(frame: Frame) -> Defines:
    """For `Gpu.program`, with a shader that includes `effects/fog.glsl`. Without them it is right, but slower."""
    fog = frame.extraction.fog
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
    volumes = frame.extraction.fog_volumes
    if frame.quality.preset != "low" or not len(volumes):
        return False
    return bool(min(volumes["soft_edge"].tolist()) >= MIN_SOFT_EDGE_FOR_GRID)


def _air(frame: Frame) -> Defines:
    fog, volumes = frame.extraction.fog, frame.extraction.fog_volumes
    return {
        "FOG_VARIANT": True,
        "FOG_AIR": fog.density + fog.height_density > 0,
        "FOG_HEIGHT": fog.height_density > 0,
        "FOG_GLOW": bool(fog.sun_scatter) or any(volumes["sun_scatter"].tolist()),
    }


def _volumes(frame: Frame) -> Defines:
    volumes = frame.extraction.fog_volumes
    return {
        "FOG_VOLUMES": next((most for most in (0, 1, 4) if len(volumes) <= most), 128),
        "FOG_BOXES": not all(volumes["is_round"].tolist()),
        "FOG_BALLS": any(volumes["is_round"].tolist()),
        "FOG_SOFT": any(volumes["soft_edge"].tolist()),
        "FOG_NOISE": any(volumes["noise"].tolist()),
    }


def _waters(frame: Frame) -> Defines:
    waters = frame.extraction.waters
    return {"FOG_WATERS": len(waters) if len(waters) < 2 else 4, "FOG_FOAM": any(waters["foam"].tolist())}
