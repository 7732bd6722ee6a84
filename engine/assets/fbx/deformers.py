"""The skin and the blend shapes of an FBX mesh, by control point."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.assets import limits
from engine.assets.fbx.objects import Document, FbxObject
from engine.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Binding:
    bones: list[FbxObject]
    inverse_binds: Floats
    """[bones, 4, 4], from the space of the mesh's node."""
    joints: Ints
    """[points, influences], as a `Primitive` has them. One past the last bone is the mesh's own node."""
    weights: Floats
    has_loose_points: bool


def read_binding(geometry: FbxObject, points: int, document: Document) -> Binding | None:
    skin = next(iter(geometry.attached(b"Deformer", b"Skin")), None)
    bones, binds, indices, weights = [], [], [], []
    for cluster in skin.attached(b"Deformer", b"Cluster") if skin else ():
        bone, record = next(iter(cluster.attached(b"Model")), None), cluster.record
        # In a file, unlike in the SDK, `Transform` already leads from the mesh to the bone.
        if bone and len(bind := record.rows(b"Transform", 16)):
            indices.append(record.array(b"Indexes", np.int32))
            weights.append(record.array(b"Weights", np.float64))
            if len(indices[-1]) != len(weights[-1]):
                raise cluster.error(f"it has {len(weights[-1]):,} weights for {len(indices[-1]):,} points")
            bones.append(bone)
            binds.append(bind[0].reshape(4, 4).T)
    if not skin or not bones:
        return None
    limits.check_limit("joints in a skin", len(bones) + 1, limits.MAX_NODES, document.path)
    if skin.record.text(b"SkinningType") in ("DualQuaternion", "Blend"):
        document.undrawn.append("dual quaternion skinning")
    point, weight = np.concatenate(indices), np.concatenate(weights)
    if not limits.in_range(weight):
        raise skin.error("a weight is not a finite number")
    joint = np.repeat(np.arange(len(bones)), [len(each) for each in indices])
    kept = np.flatnonzero((weight > 1e-9) & (point >= 0) & (point < points))
    kept = kept[np.lexsort((-weight[kept], point[kept]))]
    point, counts = point[kept], np.bincount(point[kept], minlength=points)
    rank = np.arange(len(kept)) - (np.cumsum(counts) - counts)[point]
    width = min(max(-(-int(counts.max(initial=0)) // 4) * 4, 4), limits.MAX_INFLUENCES)
    document.budget.spend(6 * points * width)
    joints, shares, fits = np.zeros((points, width), np.uint16), np.zeros((points, width), np.float32), rank < width
    joints[point[fits], rank[fits]], shares[point[fits], rank[fits]] = joint[kept[fits]], weight[kept[fits]]
    joints[counts == 0, 0], shares[counts == 0, 0] = len(bones), 1
    inverse_binds = np.array(binds)
    inverse_binds[:, 3] = (0, 0, 0, 1)
    return Binding(bones, inverse_binds, joints, shares / shares.sum(axis=1, keepdims=True), not counts.all())


class Morphs:
    """A target for each shape. A channel with shapes in between passes through them on its way to the last."""

    def __init__(self, geometry: FbxObject, points: int, document: Document) -> None:
        self.channels: dict[FbxObject, Floats] = {}
        """Each with the percentages at which its shapes are whole."""
        self.names: list[str] = []
        shapes: list[FbxObject] = []
        for deformer in geometry.attached(b"Deformer", b"BlendShape"):
            for channel in deformer.attached(b"Deformer", b"BlendShapeChannel"):
                if channel not in self.channels and (own := channel.attached(b"Geometry", b"Shape")):
                    self.channels[channel] = full = _full_weights(channel, len(own))
                    name = channel.name.removeprefix(f"{deformer.name}.") or own[-1].name or str(len(shapes))
                    self.names += [*(f"{name}@{percent:g}" for percent in full[:-1]), name]
                    shapes += own
                    limits.check_limit(
                        "morph targets in a mesh", len(shapes), limits.MAX_MORPHS_PER_MESH, document.path
                    )
        document.budget.spend(24 * len(shapes) * points)
        self.positions, self.normals = np.zeros((2, len(shapes), points, 3), np.float32)
        for shape, positions, normals in zip(shapes, self.positions, self.normals, strict=True):
            indices, offsets = shape.record.array(b"Indexes", np.int32), shape.record.rows(b"Vertices", 3)
            if len(indices) != len(offsets):
                raise shape.error(f"it has {len(offsets):,} offsets for {len(indices):,} points")
            known = (indices >= 0) & (indices < points)
            positions[indices[known]] = offsets[known]
            if (turns := shape.record.array(b"Normals", np.float64)).size == offsets.size and limits.in_range(turns):
                normals[indices[known]] = turns.reshape(-1, 3)[known]

    def weights(self, percents: Mapping[FbxObject, Floats], moments: int = 1) -> Floats:
        """[moments, targets]. A channel that is not in `percents` is as the file has it."""
        weights, first, every = np.zeros((moments, len(self.names) + 1)), 0, np.arange(moments)
        for channel, full in self.channels.items():
            percent = percents[channel] if channel in percents else np.full(moments, percent_of(channel))
            order = np.argsort(stops := np.append(full, 0.0), kind="stable")
            stops, targets = stops[order], np.append(first + np.arange(len(full)), -1)[order]
            below = (np.searchsorted(stops, percent) - 1).clip(0, len(full) - 1)
            share = (percent - stops[below]) / np.maximum(stops[below + 1] - stops[below], 1e-6)
            weights[every, targets[below]], weights[every, targets[below + 1]] = 1 - share, share
            first += len(full)
        return weights[:, :-1].clip(-limits.MAX_MAGNITUDE, limits.MAX_MAGNITUDE)


def percent_of(channel: FbxObject) -> float:
    """Blender writes it as a record, where others have a property."""
    record = channel.record.by_name.get(b"DeformPercent")
    written = next(iter(record.values), 0) if record else 0
    is_sound = isinstance(written, int | float) and abs(written) <= limits.MAX_MAGNITUDE
    return (
        channel.properties.number(b"DeformPercent", 0)
        if b"DeformPercent" in channel.properties.own or not is_sound
        else written
    )


def _full_weights(channel: FbxObject, shapes: int) -> Floats:
    """Blender writes one for each point of its one shape instead."""
    written = channel.record.rows(b"FullWeights", 1)[:, 0]
    return written if len(written) == shapes and written.any() else np.linspace(0, 100, shapes + 1)[1:]
