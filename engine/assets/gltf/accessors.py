"""Accessors to arrays: strided, sparse and quantised, with every offset checked."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.assets import limits
from engine.assets.gltf.container import Container
from engine.assets.gltf.document import Item
from engine.core.arrays import Floats, Ints

_UNSIGNED = {5121: "u1", 5123: "<u2", 5125: "<u4"}
_COMPONENTS = _UNSIGNED | {5120: "i1", 5122: "<i2", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Accessors:
    """Reads the accessor whose index an item holds under a key. `unpacked` stands in for its stored data."""

    def __init__(self, container: Container) -> None:
        self.container = container
        self.accessors = container.root.children("accessors")
        self.views = container.root.children("bufferViews")

    def floats(self, owner: Item, key: str, widths: tuple[int, ...], unpacked: NDArray[Any] | None = None) -> Floats:
        """[count, width] finite float32."""
        accessor = owner.follow(key, self.accessors)
        stored = self._read(accessor, widths, unpacked)
        values = np.array(stored, np.float32, order="C")
        if stored.dtype.kind != "f" and accessor.flag("normalized"):
            values = np.maximum(values / np.iinfo(stored.dtype).max, -1)
        if not limits.in_range(values):
            message = f"`{key}` holds a number that is not finite, or is past the limit of ±{limits.MAX_MAGNITUDE:g}"
            raise owner.error(message)
        return values

    def integers(self, owner: Item, key: str, width: int, unpacked: NDArray[Any] | None = None) -> Ints:
        """[count, width] uint32. Some exporters store joint numbers as floats."""
        stored = self._read(owner.follow(key, self.accessors), (width,), unpacked)
        with np.errstate(invalid="ignore"):
            values = stored.astype(np.uint32)
            if not np.array_equal(values, stored):
                raise owner.error(f"`{key}` should hold whole numbers, 0 or more")
        return values

    def _read(self, accessor: Item, widths: tuple[int, ...], unpacked: NDArray[Any] | None) -> NDArray[Any]:
        width = accessor.choice("type", {name: width for name, width in _WIDTHS.items() if width in widths})
        dtype, count = np.dtype(accessor.choice("componentType", _COMPONENTS)), accessor.integer("count")
        limits.check_limit(f"numbers in {accessor.address}", count * width, limits.MAX_ELEMENTS, accessor.path)
        self.container.spend(4 * max(count * width, 0 if unpacked is None else unpacked.size))
        if unpacked is not None:
            if unpacked.ndim != 2 or unpacked.shape[1] != width:
                raise accessor.error("its type differs from that of the compressed data")
            return unpacked
        has_data = "bufferView" in accessor
        values = self._stored(accessor, dtype, count, width) if has_data else np.zeros((count, width), dtype)
        return self._with_sparse(accessor.child("sparse"), values) if "sparse" in accessor else values

    def _stored(self, owner: Item, dtype: np.dtype[Any], count: int, width: int) -> NDArray[Any]:
        view = owner.follow("bufferView", self.views)
        data, start, size = self.container.view(view), owner.integer("byteOffset", 0), width * dtype.itemsize
        stride = view.integer("byteStride", 0) or size
        if count == 0:
            return np.zeros((0, width), dtype)
        if stride < size or start + (count - 1) * stride + size > len(data):
            raise owner.error(f"{count:,} items of {size} bytes do not fit in {view.address}")
        return np.ndarray((count, width), dtype, data, start, (stride, dtype.itemsize))

    def _with_sparse(self, sparse: Item, base: NDArray[Any]) -> NDArray[Any]:
        count, indices = sparse.index("count", len(base) + 1), sparse.child("indices")
        rows = self._stored(indices, np.dtype(indices.choice("componentType", _UNSIGNED)), count, 1)[:, 0]
        if count and rows.max() >= len(base):
            raise indices.error(f"it names item {rows.max()}, but there are only {len(base)}")
        values = base.copy()
        values[rows] = self._stored(sparse.child("values"), base.dtype, count, base.shape[1])
        return values
