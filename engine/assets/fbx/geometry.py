"""An FBX mesh's polygons, with each layer of attributes spread over their corners."""

import numpy as np

from engine.assets import limits
from engine.assets.fbx.objects import FbxObject
from engine.assets.fbx.records import Record
from engine.assets.polygons import Polygons
from engine.core import rotations
from engine.core.arrays import Floats, Ints
from engine.core.color import to_linear


def read_polygons(geometry: FbxObject) -> tuple[Polygons, tuple[str, ...]]:
    """With the names of its UV sets."""
    record = geometry.record
    points, written = record.rows(b"Vertices", 3), record.array(b"PolygonVertexIndex", np.int32)
    is_last = written < 0  # a polygon's last corner has its bits inverted
    corners = np.where(is_last, ~written, written)
    if len(corners) and corners.max() >= len(points):
        raise geometry.error(f"a polygon names point {corners.max():,}, but there are only {len(points):,}")
    is_last[-1:] = True
    sizes = np.diff(np.flatnonzero(is_last), prepend=-1)
    layers = _Layers(record, corners, sizes)
    normals = layers.first(b"LayerElementNormal", b"Normals", b"NormalsIndex", 3)
    uv_layers = layers.all(b"LayerElementUV")[: limits.MAX_UV_SETS]
    uvs = {layer: each for layer in uv_layers if (each := layers.spread(layer, b"UV", b"UVIndex", 2)) is not None}
    polygons = Polygons(
        points,
        corners,
        sizes,
        layers.materials(),
        normals,
        None if normals is None else layers.tangents(normals),
        tuple(uvs.values()),
        layers.colors(),
    )
    return polygons, tuple(layer.text(b"Name") for layer in uvs)


class _Layers:
    def __init__(self, record: Record, corners: Ints, sizes: Ints) -> None:
        self._layers, self._corners, self._sizes = record.children, corners, sizes

    def all(self, kind: bytes) -> list[Record]:
        found = (layer for layer in self._layers if layer.name == kind)
        return sorted(found, key=lambda layer: [number for number in layer.values[:1] if isinstance(number, int)])

    def first(self, kind: bytes, name: bytes, index_name: bytes, width: int) -> Floats | None:
        return next((self.spread(layer, name, index_name, width) for layer in self.all(kind)), None)

    def spread(self, layer: Record, name: bytes, index_name: bytes, width: int) -> Floats | None:
        """[corners, width]. A corner that has none, as -1 says of an unmapped face, gets zeros, as does a NaN."""
        stored, places = layer.array(name, np.float32), self._places(layer)
        if places is None or not (count := len(stored) // width):
            return None
        if not limits.in_range(stored):
            with np.errstate(invalid="ignore"):
                stored = np.where(abs(stored) <= limits.MAX_MAGNITUDE, stored, 0)
        if layer.text(b"ReferenceInformationType") != "Direct" and index_name in layer.by_name:
            indices = np.append(layer.array(index_name, np.int32), -1)
            places = indices[np.minimum(places, len(indices) - 1)]
        rows = np.concatenate([stored[: count * width].reshape(-1, width), np.zeros((1, width), np.float32)])
        return rows.take(np.where((places < 0) | (places > count), count, places), axis=0)

    def materials(self) -> Ints:
        layer = next(iter(self.all(b"LayerElementMaterial")), None)
        slots = layer.array(b"Materials", np.int32) if layer else ()
        if not layer or not len(slots):
            return np.zeros(len(self._sizes), np.int64)
        is_each = layer.text(b"MappingInformationType") == "ByPolygon"
        return np.asarray(slots)[np.minimum(np.arange(len(self._sizes)), (len(slots) - 1) * is_each)]

    def tangents(self, normals: Floats) -> Floats | None:
        tangents = self.first(b"LayerElementTangent", b"Tangents", b"TangentsIndex", 3)
        others = self.first(b"LayerElementBinormal", b"Binormals", b"BinormalsIndex", 3)
        if tangents is None or others is None or not tangents.any():
            return None
        hands = np.where(np.vecdot(np.cross(normals.astype(float), tangents), others) < 0, -1, 1)
        return np.column_stack([rotations.unit(tangents), hands]).astype(np.float32)

    def colors(self) -> Floats | None:
        """Exporters leave sets that nobody painted, all black or all white."""
        colors = self.first(b"LayerElementColor", b"Colors", b"ColorIndex", 4)
        if colors is None or not colors[:, :3].any() or (colors[:, :3] == 1).all():
            return None
        return np.column_stack([to_linear(colors[:, :3].clip(0, 1)), np.ones(len(colors))]).astype(np.float32)

    def _places(self, layer: Record) -> Ints | None:
        """Which of the layer's items each corner takes."""
        match layer.text(b"MappingInformationType"):
            case "ByPolygonVertex":
                return np.arange(len(self._corners))
            case "ByVertice" | "ByVertex" | "ByControlPoint":
                return self._corners
            case "ByPolygon":
                return np.repeat(np.arange(len(self._sizes)), self._sizes)
            case "AllSame":
                return np.zeros(len(self._corners), np.int64)
        return None
