"""What `fellwalk inspect` says of a folder of takes. Lengths are those of each take's own actor."""

from pathlib import Path
from typing import Any

import numpy as np

from engine.animation.gait.measure import measure_gait
from engine.animation.matching import takes
from engine.animation.matching.baking import TakeFile
from engine.animation.matching.coverage import Coverage, starts
from engine.animation.matching.schema import TakesConfig
from engine.core.errors import DataError, Location, located


def describe_takes(folder: Path) -> dict[str, Any]:
    config, velocities, refused = TakesConfig.parse({"file": folder}), [], []
    described: list[dict[str, Any]] = []
    with located(Location(folder)):
        files = takes.take_files(folder)
    for path in files:
        try:
            file = TakeFile.of(config, path)
            rig, excerpts = file.open()[0], list(file.excerpts())
        except DataError as error:
            refused.append({"file": str(path.relative_to(folder)), "why": error.problems[0].message})
            continue
        for name, clip, start, _ in excerpts:
            route = takes.body_path(rig, clip)
            velocities.append(takes.body_velocities(route + takes.treadmill_travel(route, measure_gait(rig, clip))))
            speeds = np.linalg.norm(velocities[-1][:, ::2], axis=1)
            described.append(
                {
                    "name": name,
                    "range": [round(start, 3), round(start + clip.duration, 3)],
                    "speed": [round(float(extreme), 2) for extreme in (speeds.min(), speeds.max())],
                    "turn": round(float(np.degrees(route[-1, 2] - route[0, 2]))),
                    "starts": starts(speeds),
                    "stops": starts(speeds[::-1]),
                }
            )
    if not described:
        raise DataError("nothing in this folder can be matched", folder, refused[0]["why"] if refused else None)
    coverage = Coverage(velocities)
    return {
        "file": str(folder),
        "kind": "takes",
        "seconds": round(sum(take["range"][1] - take["range"][0] for take in described), 2),
        "takes": described,
        "refused": refused,
        "speeds": coverage.speed_ranges(),
        "has": coverage.has,
        "coverage": list(coverage.table()),
    }
