"""glTF animations to clips."""

import math
from collections.abc import Mapping

from engine.assets import limits
from engine.assets.clip import Channel, ChannelPath, Clip, Interpolation, unit_rotations
from engine.assets.gltf.accessors import Accessors
from engine.assets.gltf.document import Item
from engine.core.arrays import Floats
from engine.core.errors import warn

_PATHS: dict[str, ChannelPath] = {path: path for path in ("translation", "rotation", "scale", "weights")}
_INTERPOLATIONS: dict[str, Interpolation] = {"LINEAR": "linear", "STEP": "step", "CUBICSPLINE": "cubic"}


def read_clip(item: Item, accessors: Accessors, node_at: list[int], morph_counts: Mapping[int, int]) -> Clip:
    """`node_at` maps the file's node indices to the skeleton's; `morph_counts` is by the skeleton's."""
    channels, timelines = {}, {}
    for source in item.children("channels"):
        target = source.child("target")
        if "node" not in target:
            continue  # an extension's channel, such as a material's colour
        if (path := _PATHS.get(target.text("path").lower())) is None:
            if "extensions" not in target:
                message = f"{target.address}: `{target.text('path')[:40]}` is not a path, so this channel is left out"
                warn(message, target.path, f"the paths are {', '.join(_PATHS)}")
            continue
        node = node_at[target.index("node", len(node_at))]
        if width := morph_counts.get(node, 0) if path == "weights" else 4 if path == "rotation" else 3:
            sampler = source.follow("sampler", item.children("samplers"))
            if (timeline := sampler.integer("input")) not in timelines:
                timelines[timeline] = _read_times(sampler, accessors)
            channels[node, path] = _read_channel(sampler, accessors, timelines[timeline], node, path, width)
    duration = max([0.0, *(float(channel.times[-1]) for channel in channels.values())])
    return Clip(item.text("name"), duration, tuple(channels.values()))


def _read_times(sampler: Item, accessors: Accessors) -> Floats:
    times = accessors.floats(sampler, "input", (1,))[:, 0].astype(float)
    if not len(times) or (times[1:] < times[:-1]).any():
        raise sampler.error("it needs at least one key, and its times must not fall")
    limits.check_limit("seconds in a clip", times[-1], limits.MAX_CLIP_SECONDS, sampler.path)
    return times


def _read_channel(
    sampler: Item, accessors: Accessors, times: Floats, node: int, path: ChannelPath, width: int
) -> Channel:
    interpolation = sampler.choice("interpolation", _INTERPOLATIONS, "LINEAR")
    values = accessors.floats(sampler, "output", (1 if path == "weights" else width,)).astype(float)
    shape = (len(times), 3, width) if interpolation == "cubic" else (len(times), width)
    if values.size != math.prod(shape):
        raise sampler.error(f"its {len(times):,} keys need {math.prod(shape):,} numbers, not {values.size:,}")
    if path == "rotation" and interpolation != "cubic":
        values = unit_rotations(values)
    return Channel(node, path, times, values.reshape(shape), interpolation)
