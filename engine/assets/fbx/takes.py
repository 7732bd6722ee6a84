"""FBX's takes as clips: their layers of curves are sampled, and turned into translations, rotations and scales."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from engine.assets import limits
from engine.assets.clip import Channel, ChannelPath, Clip
from engine.assets.fbx.curves import Curve, Curves
from engine.assets.fbx.deformers import Morphs, percent_of
from engine.assets.fbx.nodes import TRACKS, Hierarchy, Locals, Nodes, euler
from engine.assets.fbx.objects import Document, FbxObject
from engine.assets.text import as_text
from engine.core import rotations
from engine.core.arrays import Floats, Ints

_TRANSLATION, _ROTATION, _SCALING = range(3)
_PATHS: tuple[ChannelPath, ...] = ("translation", "rotation", "scale")
_AXES = (b"d|X", b"d|Y", b"d|Z")
_NUMBERS = {b"DeformPercent": (b"d|DeformPercent",), b"Weight": (b"d|Weight",)}
_ADDITIVE, _OVERRIDE = 0, 1
_NO_TURN = np.array([0.0, 0, 0, 1])


@dataclass(frozen=True, eq=False)
class Take:
    name: str
    times: Floats
    poses: Locals
    percents: dict[FbxObject, Floats]
    """Of the blend shape channels that it moves."""


@dataclass(eq=False)
class _Layer:
    source: FbxObject
    rows: dict[tuple[FbxObject, bytes], list[int]] = field(default_factory=dict)
    """For each property that it moves, each number's row among the take's curves, or below 0 among its constants."""


class _Sources:
    """All that a take's layers hold."""

    def __init__(self, stack: FbxObject, document: Document) -> None:
        self.curves: list[Curve] = []
        self.constants: list[float] = []
        self._document = document
        sources = [
            each for each in dict.fromkeys(stack.attached(b"AnimationLayer")) if not each.properties.number(b"Mute", 0)
        ]
        self.layers = list(map(self._layer, sources))

    def _layer(self, source: FbxObject) -> _Layer:
        layer = _Layer(source)
        for holder in source.attached(b"AnimationCurveNode"):
            self._document.budget.spend(limits.RECORD_BYTES * (len(holder.targets) + len(holder.sources)))
            for target, name in holder.targets:
                if keys := _AXES if name in TRACKS and target.kind == b"Model" else _NUMBERS.get(name):
                    if rows := self._rows(holder, keys, target, name):
                        layer.rows[target, name] = rows
                elif name and _is_drawn(target, name) and any(map(_varies, holder.attached(b"AnimationCurve"))):
                    self._document.undrawn.append(f"animation of `{as_text(name)[:40]}`")
        return layer

    def _rows(self, holder: FbxObject, keys: tuple[bytes, ...], target: FbxObject, name: bytes) -> list[int]:
        fed = {key: each for each, key in holder.sources if each.kind == b"AnimationCurve"}
        rows = []
        for axis, key in enumerate(keys):
            source = fed.get(key) if len(keys) > 1 else next(iter(fed.values()), None)
            if source and len((curve := Curve.read(source)).times):
                rows.append(len(self.curves))
                self.curves.append(curve)
            else:
                at_rest = target.properties.numbers(name, (float(name == TRACKS[_SCALING]),) * len(keys))[axis]
                self.constants.append(holder.properties.number(key, at_rest))
                rows.append(-len(self.constants))
        return rows


def read_take(stack: FbxObject, document: Document, nodes: Nodes) -> Take:
    sources = _Sources(stack, document)
    start, stop = _span(stack, document, sources.curves)
    duration = (stop - start) / document.ticks_per_second
    limits.check_limit("seconds in a clip", duration, limits.MAX_CLIP_SECONDS, document.path)
    curves = Curves(sources.curves, start, document)
    times = curves.moments(duration)
    moved = [(nodes.index[target], name) for layer in sources.layers for target, name in layer.rows if name in TRACKS]
    chosen = nodes.affected([node for node, _ in moved], [node for node, name in moved if name == TRACKS[_SCALING]])
    document.budget.spend(8 * len(times) * (24 * len(chosen) + len(sources.constants)))
    constants = np.array(sources.constants[::-1], float)[:, None].repeat(len(times), axis=1)
    values = np.concatenate([curves.sample(times), constants])
    if not limits.in_range(values):
        raise stack.error(f"its curves pass the limit of ±{limits.MAX_MAGNITUDE:g}")
    mix = _Mix(nodes, chosen, len(times))
    for number, layer in enumerate(sources.layers):
        document.budget.spend(32 * len(times) * len(layer.rows))
        mix.lay(layer, values, is_base=number == 0)
    poses = nodes.placed(chosen, mix.tracks[_TRANSLATION], mix.turns(), mix.tracks[_SCALING])
    return Take(stack.name, times, poses, mix.percents)


class _Mix:
    """A take's layers, each laid over those before it."""

    def __init__(self, nodes: Nodes, chosen: Ints, moments: int) -> None:
        self._slots = {nodes.objects[node]: slot for slot, node in enumerate(chosen.tolist())}
        self._orders = nodes.orders[chosen]
        self.tracks = nodes.rest[chosen].swapaxes(0, 1)[:, :, None].repeat(moments, axis=2)
        self.percents: dict[FbxObject, Floats] = {}
        self._turns: Floats | None = None
        """Once a layer has mixed whole rotations, in place of their angles."""

    def turns(self) -> Floats:
        return euler(self.tracks[_ROTATION], self._orders) if self._turns is None else self._turns

    def lay(self, layer: _Layer, values: Floats, is_base: bool) -> None:
        table = layer.source.properties
        mode = _OVERRIDE if is_base else table.number(b"BlendMode", _ADDITIVE)
        own = layer.rows.get((layer.source, b"Weight"))
        percent = values[own[0]] if own else np.full(values.shape[1], table.number(b"Weight", 100))
        weights = (percent[:, None] / 100).clip(0, 1)

        def mixed(below: Floats, above: Floats) -> Floats:
            return above if mode == _OVERRIDE else below + (above if mode == _ADDITIVE else above - below) * weights

        for track, name in enumerate(TRACKS):
            if not (rows := {self._slots[node]: each for (node, key), each in layer.rows.items() if key == name}):
                continue
            slots, above = list(rows), values[list(rows.values())].swapaxes(1, 2)
            below = self.tracks[track, slots]
            by_angles = mode == _OVERRIDE or table.number(b"RotationAccumulationMode", 0)
            if track == _ROTATION and (self._turns is not None or not by_angles):
                self._turns = self.turns()
                under, over = self._turns[slots], euler(above, self._orders[slots])
                shares = 1.0 if mode == _OVERRIDE else weights[:, 0]
                over = rotations.slerp(_NO_TURN if mode == _ADDITIVE else under, over, shares)
                self._turns[slots] = rotations.multiply(under, over) if mode == _ADDITIVE else over
            elif track == _SCALING and mode != _OVERRIDE and not table.number(b"ScaleAccumulationMode", 0):
                kept = below if mode == _ADDITIVE else _power(below, 1 - weights)
                self.tracks[track, slots] = (kept * _power(above, weights)).clip(
                    -limits.MAX_MAGNITUDE, limits.MAX_MAGNITUDE
                )
            else:
                self.tracks[track, slots] = mixed(below, above)
        for (channel, name), (row, *_) in layer.rows.items():
            if name == b"DeformPercent":
                below = self.percents.get(channel, np.full(1, percent_of(channel)))
                self.percents[channel] = mixed(below[:, None], values[row, :, None])[:, 0]


def as_clip(take: Take, hierarchy: Hierarchy, morphs: Mapping[int, Morphs], budget: limits.Budget) -> Clip:
    """`morphs` is by node of the skeleton. What stays at rest gets no channel, and what stays elsewhere one key."""
    rest, times, channels = hierarchy.skeleton, take.times, []
    nodes, *tracks = hierarchy.tracks(take.poses)
    for path, track, at_rest in zip(_PATHS, tracks, (rest.translations, rest.rotations, rest.scales), strict=True):
        if not limits.in_range(track):
            limits.check_limit(
                f"units of {path} in `{take.name[:60]}`",
                np.nan_to_num(abs(track)).max(),
                int(limits.MAX_MAGNITUDE),
                budget.path,
            )
        moves = (track != track[:, :1]).any(axis=(1, 2))
        for slot in np.flatnonzero(moves | (track[:, 0] != at_rest[nodes]).any(axis=1)).tolist():
            kept = slice(None if moves[slot] else 1)
            channels.append(Channel(int(nodes[slot]), path, times[kept], track[slot, kept].copy()))
    for node, own in morphs.items() if take.percents else ():
        if not take.percents.keys().isdisjoint(own.channels):
            budget.spend(8 * len(times) * len(own.names))
            channels.append(Channel(node, "weights", times, own.weights(take.percents, len(times))))
    return Clip(take.name, float(times[-1]), tuple(channels))


def _span(stack: FbxObject, document: Document, curves: list[Curve]) -> tuple[int, int]:
    """In ticks: as the take says, or else from its first key to its last."""
    table = stack.properties
    spans = [(table.ticks(kind + b"Start"), table.ticks(kind + b"Stop")) for kind in (b"Local", b"Reference")]
    if curves and all(start >= stop for start, stop in spans):
        spans.append((min(int(curve.times[0]) for curve in curves), max(int(curve.times[-1]) for curve in curves)))
    return next(((start, stop) for start, stop in spans if start < stop), (0, 0))


def _power(factors: Floats, exponents: Floats) -> Floats:
    return np.asarray(np.copysign(abs(factors) ** exponents, factors))


def _is_drawn(target: FbxObject, name: bytes) -> bool:
    """Whether that property shows, unlike a rig's own controls."""
    is_look = target.kind in (b"Material", b"Texture") or target.subkind in (b"Light", b"Camera")
    return name == b"Visibility" or (is_look and target.kind != b"Model")


def _varies(curve: FbxObject) -> bool:
    values = curve.record.array(b"KeyValueFloat", np.float32)
    return bool((values != values[:1]).any())
