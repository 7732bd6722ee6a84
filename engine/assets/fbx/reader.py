"""Puts an FBX file's pieces together as a `Model`."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.assets import limits
from engine.assets.fbx.ascii import parse_ascii
from engine.assets.fbx.binary import parse_binary
from engine.assets.fbx.deformers import Morphs, read_binding
from engine.assets.fbx.fixtures import read_convention, read_lamp, read_lens
from engine.assets.fbx.geometry import read_polygons
from engine.assets.fbx.materials import Materials
from engine.assets.fbx.nodes import Hierarchy, Nodes, geometric_matrix
from engine.assets.fbx.objects import Document, FbxObject
from engine.assets.fbx.records import BINARY_MAGIC
from engine.assets.fbx.takes import as_clip, read_take
from engine.assets.material import DEFAULT_MATERIAL
from engine.assets.mesh import Part, Primitive, Skin
from engine.assets.model import Model
from engine.assets.text import as_text
from engine.core.arrays import Bools, Floats


def read_fbx(data: bytes, path: Path) -> Model:
    budget = limits.Budget(path)
    document = Document(
        (parse_binary if data.startswith(BINARY_MAGIC) else parse_ascii)(data, path, budget), path, budget
    )
    nodes, convention = Nodes(document), read_convention(document)
    tree, every = nodes.tree, np.arange(len(nodes.objects))
    rest = nodes.placed(every, tree.translations[:, None], tree.rotations[:, None], tree.scales[:, None])
    takes = [read_take(stack, document, nodes) for stack in document.all(b"AnimationStack")]
    hierarchy = Hierarchy(nodes, rest, [take.poses for take in takes])
    place = dict(zip(nodes.objects, hierarchy.place.tolist(), strict=True))
    hidden = {place[each] for each, is_hidden in zip(nodes.objects, _is_hidden(nodes), strict=True) if is_hidden}
    meshes = _Meshes(document, place)
    morphs = {node: own for node, own in meshes.morphs.items() if node not in hidden}
    clips = [as_clip(take, hierarchy, morphs, budget) for take in takes]
    lights, cameras = (
        {node: found[0] for each, node in place.items() if (found := each.attached(b"NodeAttribute", kind))}
        for kind in (b"Light", b"Camera")
    )
    return Model(
        path=path,
        skeleton=hierarchy.skeleton,
        clips=tuple(sorted(clips, key=lambda clip: not clip.channels)),  # Mixamo puts an empty take first
        skins=tuple(part.skin for part in meshes.parts if part.skin),
        parts=tuple(part for part in meshes.parts if part.node not in hidden),
        morph_names=tuple(meshes.morph_names),
        morph_defaults=np.array(meshes.morph_defaults, float),
        is_capture=not meshes.parts and any(clip.channels for clip in clips),
        hidden_parts=tuple(part for part in meshes.parts if part.node in hidden),
        lamps={n: lamp for n, light in lights.items() if n not in hidden and (lamp := read_lamp(light, document))},
        lenses={node: read_lens(camera, convention.units) for node, camera in cameras.items()},
        properties={node: custom for each, node in place.items() if (custom := each.properties.custom())},
        undrawn=tuple(dict.fromkeys(document.undrawn)),
        convention=convention,
    )


def _is_hidden(nodes: Nodes) -> Bools:
    """What the artist hid, and all but the finest of a group of levels of detail."""
    coarse = {level for each in nodes.objects if each.subkind == b"LodGroup" for level in each.attached(b"Model")[1:]}
    own = [each in coarse or not each.properties.number(b"Visibility", 1) for each in nodes.objects]
    return nodes.tree.with_descendants(np.array(own))


class _Mesh:
    """One geometry, which several nodes may show."""

    def __init__(self, geometry: FbxObject, document: Document) -> None:
        polygons, self.uv_sets = read_polygons(geometry)
        self.binding = binding = read_binding(geometry, len(polygons.points), document)
        self.morphs = morphs = Morphs(geometry, len(polygons.points), document)
        self.primitives: dict[int, Primitive] = {}
        """By the slot of its material."""
        for slot, primitive, points in polygons.primitives(document.budget):
            document.budget.spend(
                len(points) * (24 * len(morphs.names) + 6 * (binding.joints.shape[1] if binding else 0))
            )
            if binding:
                primitive = replace(primitive, joints=binding.joints[points], weights=binding.weights[points])
            if morphs.names:
                turns = morphs.normals[:, points] if morphs.normals.any() else None
                primitive = replace(primitive, morph_positions=morphs.positions[:, points], morph_normals=turns)
            self.primitives[slot] = primitive


class _Meshes:
    def __init__(self, document: Document, place: dict[FbxObject, int]) -> None:
        self._document, self._place, self._materials = document, place, Materials(document)
        self._meshes: dict[FbxObject, _Mesh] = {}
        self._dressed: dict[object, tuple[Primitive, ...]] = {}
        self.parts: list[Part] = []
        self.morphs: dict[int, Morphs] = {}
        self.morph_names: list[str] = []
        self.morph_defaults: list[float] = []
        self._primitive_count = 0
        for node in place:
            for geometry in node.attached(b"Geometry")[:1]:
                if geometry.subkind == b"Mesh":
                    self._add(node, geometry)
                elif geometry.subkind not in (b"NurbsCurve", b"Line"):  # a rig's handles, which no renderer draws
                    document.undrawn.append(f"geometry of the kind `{as_text(geometry.subkind)[:40]}`")

    def _add(self, node: FbxObject, geometry: FbxObject) -> None:
        if geometry not in self._meshes:
            self._meshes[geometry] = _Mesh(geometry, self._document)
        if not (mesh := self._meshes[geometry]).primitives:
            return
        self._primitive_count += len(mesh.primitives)
        limits.check_limit("primitives", self._primitive_count, limits.MAX_PRIMITIVES, self._document.path)
        matrix, materials = geometric_matrix(node), tuple(node.attached(b"Material"))
        if (key := (geometry, materials, None if matrix is None else matrix.tobytes())) not in self._dressed:
            self._dressed[key] = tuple(self._dress(mesh, slot, materials, matrix) for slot in mesh.primitives)
        self.parts.append(Part(self._place[node], self._dressed[key], self._skin(node, mesh), len(self.morph_names)))
        if mesh.morphs.names:
            self.morphs[self._place[node]] = mesh.morphs
            self.morph_names += mesh.morphs.names
            self.morph_defaults += mesh.morphs.weights({})[0].tolist()
            limits.check_limit("morph targets", len(self.morph_names), limits.MAX_MORPHS, self._document.path)

    def _dress(self, mesh: _Mesh, slot: int, materials: tuple[FbxObject, ...], matrix: Floats | None) -> Primitive:
        """Vertex colours beside a texture are some shader's masks far more often than they are a tint."""
        source = materials[slot if 0 <= slot < len(materials) else 0] if materials else None
        primitive, material = (
            mesh.primitives[slot],
            self._materials.of(source, mesh.uv_sets) if source else DEFAULT_MATERIAL,
        )
        if matrix is not None:
            self._document.budget.spend(primitive.nbytes)
            primitive = primitive.placed(matrix[None])
        return replace(primitive, material=material, colors=None if material.base_color_map else primitive.colors)

    def _skin(self, node: FbxObject, mesh: _Mesh) -> Skin | None:
        if not (binding := mesh.binding):
            return None
        self._document.budget.spend(136 * len(binding.bones))
        joints = [self._place[each] for each in (*binding.bones, *[node] * binding.has_loose_points)]
        return Skin(np.array(joints), np.concatenate([binding.inverse_binds, np.eye(4)[None]])[: len(joints)])
