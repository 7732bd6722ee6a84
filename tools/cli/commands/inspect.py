"""`fellwalk inspect`."""

import json
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from engine.animation.gait.report import describe
from engine.animation.matching.coverage import ranges_text
from engine.animation.matching.report import describe_takes
from engine.core.errors import escaped

_MOST_INDENT = 24
_LEAST_TURN = 20  # degrees


def run(arguments: Namespace) -> int:
    report = describe_takes(arguments.file) if arguments.file.is_dir() else describe(arguments.file)
    if arguments.json:
        print(json.dumps(report, indent=2))
    elif report["kind"] == "heightmap":
        print(
            f"{escaped(report['file'])}: a heightmap of {report['columns']} x {report['rows']} {report['type']} samples"
        )
        print(f"from {report['lowest']:g} to {report['highest']:g}, times the terrain's `height`")
    elif report["kind"] == "takes":
        print(*map(escaped, _takes_lines(report)), sep="\n")
    else:
        print(*map(escaped, _model_lines(report)), sep="\n")
    return 0


def _takes_lines(report: dict[str, Any]) -> Iterator[str]:
    yield f"{report['file']}: {len(report['takes'])} takes, {report['seconds']:.1f} s in all"
    yield f"steady speeds, slowed down or sped up: {ranges_text(report['speeds'])}"
    for verb, wanted in (("has", True), ("lacks", False)):
        if names := [name for name, is_there in report["has"].items() if is_there == wanted]:
            yield f"{verb}: {', '.join(names)}"

    yield ""
    yield "seconds at each speed, in m/s, and rate of turning, in degrees a second"
    yield " " * 14 + "".join(f"{band:>10}" for band in report["coverage"][0]["seconds"])
    for row in report["coverage"]:
        cells = "".join(f"{seconds:10.1f}" if seconds else f"{'-':>10}" for seconds in row["seconds"].values())
        yield f"  {row['speed'][0]:4.1f} to {row['speed'][1]:4.1f}{cells}"

    yield ""
    yield "takes"
    for take in report["takes"]:
        (start, end), (slowest, fastest), turn = take["range"], take["speed"], take["turn"]
        deeds = [deed for deed in ("starts", "stops") if take[deed]]
        deeds += [f"turns {abs(turn)} degrees {'left' if turn > 0 else 'right'}"] * (abs(turn) >= _LEAST_TURN)
        figures = f"{start:6.2f} to {end:6.2f} s {slowest:6.1f} to {fastest:3.1f} m/s"
        yield f"  {take['name']:30} {figures}  {', '.join(deeds)}".rstrip()
    for refused in report["refused"]:
        yield f"  {refused['file']} cannot be matched: {refused['why']}"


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
