"""Writes a clip as a BVH file, in centimetres, as capture software would."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import ArrayLike

from engine.core import rotations
from tools.art.gltf import Clip, Skeleton

_TURNS = "Yrotation Xrotation Zrotation"


def encode(skeleton: Skeleton, clip: Clip, tips: Mapping[str, ArrayLike]) -> bytes:
    """Only the first joint travels. `tips` gives the offset of the end of each joint that has no children."""
    top, order = next(iter(skeleton.parents)), list[str]()

    def lines(joint: str, indent: str) -> Iterator[str]:
        order.append(joint)
        channels = f"6 Xposition Yposition Zposition {_TURNS}" if joint == top else f"3 {_TURNS}"
        offset = _centimetres((0, 0, 0) if joint == top else skeleton.offset(joint))
        yield from (indent + line for line in (f"{'ROOT' if joint == top else 'JOINT'} {joint}", "{"))
        yield from (f"{indent}  {line}" for line in (f"OFFSET {offset}", f"CHANNELS {channels}"))
        for child in (child for child, parent in skeleton.parents.items() if parent == joint):
            yield from lines(child, indent + "  ")
        if joint in tips:
            yield from (f"{indent}  {line}" for line in ("End Site", "{", f"  OFFSET {_centimetres(tips[joint])}", "}"))
        yield indent + "}"

    head = ["HIERARCHY", *lines(top, ""), "MOTION", f"Frames: {len(clip.times)}", f"Frame Time: {clip.times[1]:.7f}"]
    angles = [rotations.to_euler(clip.rotations[joint])[:, [1, 0, 2]] for joint in order]
    frames = map(_numbers, np.hstack([clip.translations[top] * 100, *angles]))
    return "\n".join([*head, *frames, ""]).encode()


def _centimetres(metres: ArrayLike) -> str:
    return _numbers(np.multiply(metres, 100))


def _numbers(values: ArrayLike) -> str:
    return " ".join(f"{value + 0.0:g}" for value in np.round(np.asarray(values, float), 1))
