"""`fellwalk inspect`."""

import json
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from engine.animation.gait.report import describe
from engine.core.errors import escaped

_MOST_INDENT = 24


def run(arguments: Namespace) -> int:
    report = describe(arguments.file)
    if arguments.json:
        print(json.dumps(report, indent=2))
    elif report["kind"] == "heightmap":
        print(
            f"{escaped(report['file'])}: a heightmap of {report['columns']} x {report['rows']} {report['type']} samples"
        )
        print(f"from {report['lowest']:g} to {report['highest']:g}, times the terrain's `height`")
    else:
        print(*map(escaped, _model_lines(report)), sep="\n")
    return 0


def _model_lines(report: dict[str, Any]) -> Iterator[str]:
    yield f"{report['file']}: a {'humanoid ' if report['humanoid'] else ''}{report['kind']}"
    yield f"units: {report['units']:g} m, up: {report['up']}, facing: {report['facing']}"
    size = " x ".join(f"{side:.2f}" for side in report["size"])
    yield f"size: {size} m, {report['vertices']:,} vertices, {report['triangles']:,} triangles"
    for key in ("materials", "feet", "morphs", "expressions"):
        if report[key]:
            yield f"{key} ({len(report[key])}): {', '.join(report[key])}"

    if report["parts"]:
        yield ""
        yield f"parts ({len(report['parts'])}), for a model's `hide` and `node`"
    for part in report["parts"]:
        place = "skinned" if part["skinned"] else f"on {part['parent']}" if part["parent"] else ""
        yield f"  {part['name'] or '(unnamed)':40} {part['triangles']:7,} triangles  {place}".rstrip()

    yield ""
    yield f"joints ({len(report['joints'])})"
    depths = {-1: 0}
    for index, joint in enumerate(report["joints"]):
        depths[index] = depths[joint["parent"]] + 1
        name = "  " * min(depths[index], _MOST_INDENT) + (joint["name"] or "(unnamed)")
        yield f"{name:50} {joint['role'] or ''}".rstrip()

    yield ""
    yield f"clips ({len(report['clips'])})"
    for clip in report["clips"]:
        speed = f"{clip['speed']:8.2f} m/s" if clip["speed"] else ""
        yield f"  {clip['name'] or '(unnamed)':40} {clip['duration']:7.2f} s{speed}"
