"""Puts a glTF file's pieces together as a `Model`."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from engine.assets import limits
from engine.assets.gltf import vrm
from engine.assets.gltf.accessors import Accessors
from engine.assets.gltf.animations import read_clip
from engine.assets.gltf.compression import DRACO_EXTENSION
from engine.assets.gltf.container import MESHOPT_EXTENSIONS, Container
from engine.assets.gltf.document import Item
from engine.assets.gltf.fixtures import LIGHTS_EXTENSION, read_lamps, read_lenses, read_properties
from engine.assets.gltf.materials import DRAWN, Materials
from engine.assets.gltf.meshes import Mesh, morph_weights, read_mesh
from engine.assets.gltf.nodes import (
    INSTANCING_EXTENSION,
    VISIBILITY_EXTENSION,
    in_default_scene,
    is_hidden,
    read_instances,
    read_skeleton,
)
from engine.assets.gltf.vrm_springs import read_springs
from engine.assets.mesh import Part, Skin
from engine.assets.model import Model

_READ_EXTENSIONS = (
    *(
        DRACO_EXTENSION,
        *MESHOPT_EXTENSIONS,
        "KHR_mesh_quantization",
        VISIBILITY_EXTENSION,
        INSTANCING_EXTENSION,
        *DRAWN,
    ),
    *(LIGHTS_EXTENSION, "VRM", "VRMC_vrm", "VRMC_vrm_animation", "VRMC_springBone", "KHR_xmp", "KHR_xmp_json_ld"),
)
_OPTIONAL_PREFIXES = ("VRM", "KHR_materials_", "KHR_texture_", "EXT_texture_", "MSFT_texture_")
"""Those that leave the geometry as it is, so that a file which requires one can still be shown."""


def read_gltf(data: bytes, path: Path) -> Model:
    container = Container(data, path)
    root = container.root
    _check_readable(root)
    accessors, materials, skeleton = Accessors(container), Materials(container), read_skeleton(root)
    node_at = np.argsort(skeleton.file_indices).tolist()
    skins = tuple(_read_skin(item, accessors, node_at) for item in root.children("skins"))
    in_scene, hidden = in_default_scene(root, skeleton), is_hidden(root, skeleton)
    items = {node: root.children("nodes")[skeleton.file_indices[node]] for node in np.flatnonzero(in_scene).tolist()}
    every_part, morph_names, morph_defaults = _read_parts(items, accessors, materials, skins)
    parts = {int(skeleton.file_indices[part.node]): part for part in every_part if not hidden[part.node]}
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
        hidden_parts=tuple(part for part in every_part if hidden[part.node]),
        lamps=read_lamps(root, {node: item for node, item in items.items() if not hidden[node]}),
        lenses=read_lenses(root, items),
        properties=read_properties(items),
        unused_nodes=frozenset(np.flatnonzero(~in_scene).tolist()),
        undrawn=_undrawn(root, materials),
    )


def _undrawn(root: Item, materials: Materials) -> tuple[str, ...]:
    named = (*root.array("extensionsUsed"), *root.array("extensionsRequired"))
    unread = (name for name in named if isinstance(name, str) and name not in _READ_EXTENSIONS)
    return tuple(dict.fromkeys([*(f"the extension {name[:60]}" for name in unread), *materials.undrawn]))


def _check_readable(root: Item) -> None:
    if "asset" not in root:
        raise root.error("this is not a glTF file: it has no `asset`")
    if not (version := root.child("asset").text("version")).startswith("2"):
        raise root.error(f"this is glTF version `{version[:20]}`; only version 2 can be read", "export it as glTF 2.0")
    for name in root.array("extensionsRequired"):
        if isinstance(name, str) and name not in _READ_EXTENSIONS and not name.startswith(_OPTIONAL_PREFIXES):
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
    nodes: Mapping[int, Item], accessors: Accessors, materials: Materials, skins: tuple[Skin, ...]
) -> tuple[list[Part], list[str], list[float]]:
    """The parts, and the names and default weights of their morph targets."""
    root = accessors.container.root
    meshes: dict[Item, Mesh] = {}
    parts, primitive_count = [], 0
    names: list[str] = []
    defaults: list[float] = []
    for node, item in nodes.items():
        if "mesh" not in item:
            continue
        source = item.follow("mesh", root.children("meshes"))
        primitive_count += len(source.array("primitives"))
        limits.check_limit("primitives", primitive_count, limits.MAX_PRIMITIVES, root.path)
        if source not in meshes:
            meshes[source] = read_mesh(source, accessors, materials)
        primitives = (mesh := meshes[source]).primitives
        if "extensions" in item and (instances := read_instances(item, accessors)) is not None:
            accessors.container.spend(len(instances) * sum(primitive.nbytes for primitive in primitives))
            primitives = tuple(primitive.placed(instances) for primitive in primitives if len(instances))
        if primitives:
            parts.append(Part(node, primitives, _skin_of(item, mesh, skins), len(names)))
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
