"""What `fellwalk inspect` says about a file, as plain data that JSON can hold."""

from pathlib import Path
from typing import Any

import numpy as np

from engine.animation.gait.feet import find_feet
from engine.animation.gait.measure import measure_gait
from engine.assets.clip import Clip
from engine.assets.heightmap import HEIGHTMAP_SUFFIXES, load_heightmap
from engine.assets.loading import load_model
from engine.assets.rig import Rig, rig_of
from engine.core.arrays import Floats


def describe(path: Path | str) -> dict[str, Any]:
    """A model, a capture or a heightmap; `kind` says which. A model's sizes and speeds are in metres."""
    path = Path(path)
    if path.suffix.lower() in HEIGHTMAP_SUFFIXES:
        return _heightmap(path)
    return describe_rig(rig_of(load_model(path)))


def describe_rig(rig: Rig) -> dict[str, Any]:
    model, names = rig.model, rig.skeleton.names
    primitives = [primitive for part in model.parts for primitive in part.primitives]
    role_of = {node: role for role, node in reversed(rig.roles.items())}
    points = model.pose().all_vertices() @ rig.root[:3, :3].T
    return {
        "file": str(model.path),
        "kind": "capture" if model.is_capture else "model",
        "humanoid": rig.is_humanoid,
        "units": round(rig.units, 9),
        "up": rig.up,
        "facing": rig.facing,
        "size": _rounded(np.ptp(points if len(points) else rig.rest_matrices[:, :3, 3], axis=0)),
        "vertices": len(points),
        "triangles": sum(len(primitive.indices) for primitive in primitives),
        "materials": list(dict.fromkeys(primitive.material.name for primitive in primitives)),
        "parts": [
            {
                "name": names[part.node],
                "parent": names[parent] if (parent := rig.skeleton.parents[part.node]) >= 0 else None,
                "skinned": part.skin is not None,
                "triangles": sum(len(primitive.indices) for primitive in part.primitives),
            }
            for part in model.parts
        ],
        "joints": [
            {"name": name, "parent": int(parent), "role": role_of.get(node)}
            for node, (name, parent) in enumerate(zip(names, rig.skeleton.parents, strict=True))
        ],
        "roles": {role: names[node] for role, node in rig.roles.items()},
        "feet": [names[node] for node in find_feet(rig)],
        "clips": [_clip(rig, clip) for clip in model.clips],
        "morphs": list(dict.fromkeys(model.morph_names)),
        "expressions": list(model.expressions),
    }


def _clip(rig: Rig, clip: Clip) -> dict[str, Any]:
    gait = measure_gait(rig, clip)
    return {
        "name": clip.name,
        "duration": round(clip.duration, 6),
        "speed": round(gait.speed, 4),
        "velocity": _rounded(np.array(gait.velocity)),
        "steps": len(gait.footfalls),
    }


def _heightmap(path: Path) -> dict[str, Any]:
    heightmap = load_heightmap(path)
    rows, columns = heightmap.samples.shape
    return {
        "file": str(heightmap.path),
        "kind": "heightmap",
        "rows": rows,
        "columns": columns,
        "type": heightmap.samples.dtype.name,
        "lowest": float(heightmap.heights.min()),
        "highest": float(heightmap.heights.max()),
    }


def _rounded(values: Floats) -> list[float]:
    return [round(float(value), 4) + 0.0 for value in values]
