"""Puts a glTF file's pieces together as a `Model`."""

from pathlib import Path

import numpy as np

from engine.assets import limits
from engine.assets.gltf import vrm
from engine.assets.gltf.accessors import Accessors
from engine.assets.gltf.animations import read_clip
from engine.assets.gltf.compression import DRACO_EXTENSION
from engine.assets.gltf.container import MESHOPT_EXTENSIONS, Container
from engine.assets.gltf.document import Item
from engine.assets.gltf.materials import Materials
from engine.assets.gltf.meshes import Mesh, morph_weights, read_mesh
from engine.assets.gltf.nodes import in_default_scene, read_skeleton
from engine.assets.gltf.vrm_springs import read_springs
from engine.assets.mesh import Part, Skin
from engine.assets.model import Model
from engine.assets.skeleton import Skeleton

# Either read in full, or changing only how a surface is shaded.
_USABLE_EXTENSIONS = (
    *(DRACO_EXTENSION, *MESHOPT_EXTENSIONS, "KHR_mesh_quantization", "KHR_lights_punctual", "VRM"),
    *("KHR_materials_", "KHR_texture_", "EXT_texture_", "MSFT_texture_"),
)


def read_gltf(data: bytes, path: Path) -> Model:
    container = Container(data, path)
    root = container.root
    _check_readable(root)
    accessors, skeleton = Accessors(container), read_skeleton(root)
    node_at = np.argsort(skeleton.file_indices).tolist()
    skins = tuple(_read_skin(item, accessors, node_at) for item in root.children("skins"))
    parts, morph_names, morph_defaults = _read_parts(accessors, skeleton, skins)
    morph_counts = {part.node: part.morph_count for part in parts.values()}
    return Model(
        path=path,
        skeleton=skeleton,
        clips=tuple(read_clip(item, accessors, node_at, morph_counts) for item in root.children("animations")),
        skins=skins,
        parts=tuple(parts.values()),
        morph_names=tuple(morph_names),
        morph_defaults=np.array(morph_defaults, float),
        declared_roles=vrm.read_roles(root, node_at),
        expressions=vrm.read_expressions(root, parts),
        springs=read_springs(root, skeleton),
    )


def _check_readable(root: Item) -> None:
    if "asset" not in root:
        raise root.error("this is not a glTF file: it has no `asset`")
    if not (version := root.child("asset").text("version")).startswith("2"):
        raise root.error(f"this is glTF version `{version[:20]}`; only version 2 can be read", "export it as glTF 2.0")
    for name in root.array("extensionsRequired"):
        if isinstance(name, str) and not name.startswith(_USABLE_EXTENSIONS):
            raise root.error(
                f"the file requires the extension {name[:60]!r}, which is not supported", "export without it"
            )


def _read_skin(item: Item, accessors: Accessors, node_at: list[int]) -> Skin:
    joints = np.array([node_at[index] for index in item.indices("joints", len(node_at))], np.int64)
    if not 0 < len(joints) <= len(node_at):
        raise item.error(f"it should have from 1 to {len(node_at)} joints")
    if "inverseBindMatrices" not in item:
        return Skin(joints, np.tile(np.eye(4), (len(joints), 1, 1)))
    columns = accessors.floats(item, "inverseBindMatrices", (16,))
    if len(columns) < len(joints):
        raise item.error(f"it has {len(columns)} inverse bind matrices for {len(joints)} joints")
    return Skin(joints, np.array(columns[: len(joints)].reshape(-1, 4, 4).swapaxes(1, 2), float, order="C"))


def _read_parts(
    accessors: Accessors, skeleton: Skeleton, skins: tuple[Skin, ...]
) -> tuple[dict[int, Part], list[str], list[float]]:
    """The parts by the file's node index, and the names and default weights of their morph targets."""
    root, materials = accessors.container.root, Materials(accessors.container)
    meshes: dict[Item, Mesh] = {}
    parts, primitive_count = {}, 0
    names: list[str] = []
    defaults: list[float] = []
    for node in np.flatnonzero(in_default_scene(root, skeleton)).tolist():
        index = int(skeleton.file_indices[node])
        if "mesh" not in (item := root.children("nodes")[index]):
            continue
        source = item.follow("mesh", root.children("meshes"))
        primitive_count += len(source.array("primitives"))
        limits.check_limit("primitives", primitive_count, limits.MAX_PRIMITIVES, root.path)
        if source not in meshes:
            meshes[source] = read_mesh(source, accessors, materials)
        if (mesh := meshes[source]).primitives:
            parts[index] = Part(node, mesh.primitives, _skin_of(item, mesh, skins), len(names))
            names += mesh.morph_names
            defaults += morph_weights(item, mesh.morph_defaults)
            limits.check_limit("morph targets", len(names), limits.MAX_MORPHS, root.path)
    return parts, names, defaults


def _skin_of(node: Item, mesh: Mesh, skins: tuple[Skin, ...]) -> Skin | None:
    if "skin" not in node or not mesh.joints_needed:
        return None
    skin = skins[node.index("skin", len(skins))]
    if mesh.joints_needed > len(skin.joints):
        raise node.error(f"its mesh names joint {mesh.joints_needed - 1}, but its skin has only {len(skin.joints)}")
    return skin
