"""Draco and meshopt data, through the packages of the `compressed` extra."""

import importlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.assets.gltf.document import Item
from engine.core.extras import how_to_install

DRACO_EXTENSION = "KHR_draco_mesh_compression"

_MESHOPT_STRIDES = {"ATTRIBUTES": range(4, 257, 4), "TRIANGLES": (2, 4), "INDICES": (2, 4)}
_FILTER_STRIDES = {"OCTAHEDRAL": (4, 8), "QUATERNION": (8,), "COLOR": (4, 8), "EXPONENTIAL": range(4, 257, 4)}


def decode_meshopt(packed: Item, data: memoryview) -> memoryview:
    meshopt = _decoder("meshopt", "meshopt", packed)
    mode = packed.choice("mode", {name: name for name in _MESHOPT_STRIDES})
    unfilter = packed.choice("filter", {"NONE": None} | {name: name for name in _FILTER_STRIDES}, "NONE")
    count, stride = packed.integer("count"), packed.integer("byteStride")
    fits_filter = unfilter is None or (mode == "ATTRIBUTES" and stride in _FILTER_STRIDES[unfilter])
    if stride not in _MESHOPT_STRIDES[mode] or not fits_filter or not count or (mode == "TRIANGLES" and count % 3):
        raise packed.error("its count, stride, mode and filter do not fit together")
    try:
        return memoryview(meshopt.decode_gltf_buffer(bytes(data), count, stride, mode, unfilter).tobytes())
    except (ValueError, RuntimeError) as error:
        raise packed.error(f"the compressed data is damaged: {error}") from None


def decode_draco(packed: Item, data: memoryview) -> tuple[dict[str, NDArray[Any]], NDArray[Any]]:
    """Each attribute by its glTF name, and the triangles."""
    draco = _decoder("DracoPy", "Draco", packed)
    try:
        mesh = draco.decode(bytes(data))
        by_id = {attribute["unique_id"]: attribute["data"] for attribute in mesh.attributes}
        triangles = np.asarray(getattr(mesh, "faces", ()), np.uint32)
    except Exception as error:  # the binding's own exception types share no narrower base
        raise packed.error(f"the compressed data is damaged: {error}") from None
    ids = packed.child("attributes")
    return {name: np.asarray(ids.choice(name, by_id)) for name in ids.values}, triangles


def _decoder(module: str, method: str, packed: Item) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise packed.error(f"{method} compression needs the `compressed` extra", how_to_install("compressed")) from None
