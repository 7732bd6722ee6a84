"""`load_model`: one entry point for every model format."""

from pathlib import Path

from engine.assets.bvh import read_bvh
from engine.assets.cache import cached_by_file
from engine.assets.fbx.records import BINARY_MAGIC
from engine.assets.gltf.container import GLB_MAGIC
from engine.assets.gltf.reader import read_gltf
from engine.assets.limits import MAX_MODEL_BYTES
from engine.assets.model import Model
from engine.core.errors import DataError
from engine.core.files import read_bytes

MODEL_SUFFIXES = (".gltf", ".glb", ".vrm", ".vrma", ".fbx", ".obj", ".bvh")

_CONVERT = "in Blender, import it and choose File > Export > glTF 2.0"


@cached_by_file
def load_model(path: Path) -> Model:
    """A glTF, GLB, VRM, FBX, OBJ or BVH file. It gives the same object until it, or a file that it names, changes."""
    data, suffix = read_bytes(path, MAX_MODEL_BYTES), path.suffix.lower()
    if not data:
        raise DataError("the file is empty", path)
    if data.startswith(b"version https://git-lfs"):
        raise DataError("this is a Git LFS pointer, not the model itself", path, "run `git lfs pull`")
    if data.startswith(GLB_MAGIC):
        return read_gltf(data, path)
    if suffix == ".fbx" or data.startswith(BINARY_MAGIC):
        from engine.assets.fbx.reader import read_fbx

        return read_fbx(data, path)
    if suffix == ".obj":
        from engine.assets.obj.reader import read_obj

        return read_obj(data, path)
    if suffix not in MODEL_SUFFIXES:
        raise DataError(
            f"a model is one of {', '.join(MODEL_SUFFIXES)}", path, f"to convert another format: {_CONVERT}"
        )
    return read_bvh(data, path) if suffix == ".bvh" else read_gltf(data, path)
