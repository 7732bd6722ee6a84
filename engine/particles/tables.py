"""From an emitter's YAML to its rows."""

import math
from typing import Any

import numpy as np

from engine.core.arrays import Record
from engine.core.color import linear_rgba
from engine.particles import records
from engine.particles.config import EmitterConfig
from engine.visuals.material_config import WHITE

_AS_WRITTEN = "drag turbulence_size bounce friction"
_ON_TERRAIN = {"pass": records.PASS, "bounce": records.BOUNCE, "die": records.DIE}


def emitter_fields(config: EmitterConfig) -> dict[str, Any]:
    """The fields of an `EMITTER` that its YAML decides, and that play cannot change."""
    return {
        **{key: getattr(config, key) for key in _AS_WRITTEN.split()},
        **{key: getattr(config, key).ends() for key in ("life", "mass", "speed", "velocity")},
        **_shape(config),
        "is_local": config.space == "local",
        "has_joint": config.joint is not None,
        "burst_size": config.burst,
        "burst_every": config.burst_every or 0.0,
        "on_terrain": _ON_TERRAIN[config.on_terrain],
    }


def write_look(look: Record, config: EmitterConfig, image: int) -> None:
    for key in ("stretch", "frames", "noise", "lit", "soft", "near_fade"):
        look[key] = getattr(config, key)
    look["image"], look["additive"] = image, config.blend == "additive"
    look["frame_rate"], look["angle"] = config.frame_rate or 0.0, np.radians(config.angle.ends())
    look["width"], look["spin"] = config.size.ends(), np.radians(config.spin.ends())
    look["largest"] = max(config.size.ends()) * max(config.size.over_life, default=1.0)
    _write_curve(look, "width", np.array(config.size.over_life or [1.0]))
    _write_curve(look, "spin", np.array(config.spin.over_life or [1.0]))
    look["color"] = linear_rgba(config.color.ends(WHITE)).T
    _write_curve(look, "color", linear_rgba(config.color.over_life or [WHITE]).T)


def _write_curve(look: Record, name: str, keys: np.ndarray[Any, Any]) -> None:
    look[f"{name}_keys"] = count = keys.shape[-1]
    look[f"{name}_curve"][..., :count] = keys


def _shape(config: EmitterConfig) -> dict[str, Any]:
    if config.cone is not None:
        cosine = math.cos(math.radians(config.cone.angle))
        return {"form": records.CONE, "extent": config.cone.radius, "cone_cosine": cosine}
    if config.sphere is not None:
        return {"form": records.SPHERE, "extent": config.sphere, "cone_cosine": -1.0}
    return {"form": records.BOX, "extent": config.box or 0.0, "cone_cosine": -1.0}
