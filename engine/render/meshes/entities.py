"""Keeps one table of every entity's shape, model and mesh."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.assets import material as asset
from engine.assets.mesh import Part
from engine.assets.rig import Rig, rig_of_parts, rig_without
from engine.core.arrays import Bools, Floats, Ints, Records
from engine.ecs.transform import Transform, Transforms
from engine.ecs.world import World
from engine.render.meshes.buffers import GpuPoses, fingerprints
from engine.render.meshes.cache import LodChain, MeshCache, PreparedModel, prepare_posable, prepare_static
from engine.render.meshes.static_batches import StaticBatches
from engine.render.meshes.streams import Stream
from engine.render.meshes.table import InstanceTable
from engine.visuals.look import is_self_lit
from engine.visuals.material import Material, Materials
from engine.visuals.mesh import Mesh, StreamedMesh
from engine.visuals.model import Model
from engine.visuals.poses import PoseBuffer, Poses
from engine.visuals.shape import Shape, Shapes


@dataclass
class _Group:
    """Entities that show the same model."""

    model: PreparedModel
    transforms: Ints
    materials: Sequence[asset.Material] = ()
    """Of the whole that the model is a part of."""
    stretch: Floats | float = 1.0
    simplify: bool = True
    buffer: PoseBuffer | None = None
    rows: Ints | None = None
    """Theirs in `buffer`."""
    poses: GpuPoses | None = None
    takes_material: bool = True
    """That of the entity whose transform places it."""


class EntityTable:
    """Rebuilt when a drawable comes or goes, with array operations rather than a step for each entity."""

    def __init__(self, world: World, cache: MeshCache) -> None:
        self.world, self.cache = world, cache
        self.table = InstanceTable(0)
        self._chains: dict[object, LodChain] = {}
        self._meshes: list[tuple[int, Mesh]] = []
        self._mesh_revision = -1
        self._streams: dict[int, Stream] = {}
        """By the row of the transform. They are last in the table."""
        self._built_for: object = None
        self._flags: list[bytes] | None = None
        self._style_revision = -1
        self._static = StaticBatches(world)

    def update(self, matrices: Floats, blend: float) -> bool:
        """Bring the table to this frame. Returns whether it has other submeshes."""
        revision = self._revision()
        if rebuilt := revision != self._built_for or self._static.is_stale(matrices):
            self._built_for = revision
            self._rebuild(matrices)
        if restyled := rebuilt or self._style_revision != self.world.resource(Materials).revision:
            self._restyle()
        table, materials = self.table, self.world.resource(Materials).data
        np.multiply(matrices.take(self._transforms, 0), self._stretch, out=table.records[:, :3])
        table.shown[:] = self._visible_models()
        if len(self._styled):
            own = materials.take(self._material_rows)
            table.records[self._styled, 3], table.records[self._styled, 4, 1] = own["tint"], own["glow_factor"]
            table.shown[self._styled] &= own["visible"]
        for span, group in self._models:
            if group.poses and group.rows is not None:
                group.poses.update(blend)
                table.local_spheres[span] = group.poses.bounds.take(group.rows, 0)
        for row, stream in enumerate(self._streams.values(), len(table.records) - len(self._streams)):
            stream.update(self.cache, self.world.tick, blend)
            table.local_spheres[row] = stream.sphere
        table.place()
        return restyled

    def casters(self, time: float) -> tuple[Ints, Floats, Bools]:
        """For each that casts a shadow: a number that changes whenever its shadow may, its sphere, and `is_figure`."""
        table = self.table
        shapes = [tuple(each.shadow_key(time) for each in chain[0].submeshes if each.casts) for chain in table.chains]
        prints = np.array([hash(shape) if shape else 0 for shape in shapes], np.int64)[table.chain_of]
        casting = table.shown & (prints != 0)
        prints += fingerprints(table.records[:, :3]) + fingerprints(table.records[:, 3:, 3])
        prints[self._styled] += self.world.resource(Materials).data["uniforms_hash"][self._material_rows]
        for span, group in self._models:
            if group.poses:
                prints[span] += group.poses.fingerprints()[group.rows]
        return prints[casting], table.spheres[casting], table.is_figure[casting]

    def _visible_models(self) -> Bools:
        """False for each row of the table whose model is hidden."""
        columns = [group.buffer.data["visible"] for _, group in self._models if group.buffer]
        if (flags := [column.tobytes() for column in columns]) != self._flags:
            self._flags, self._visible = flags, np.ones(len(self.table.records), bool)
            for (span, group), column in zip(self._models, columns, strict=True):
                self._visible[span] = column[group.rows]
        return self._visible

    def _revision(self) -> object:
        revisions = self.world.revisions
        if revisions[Mesh] != self._mesh_revision:
            self._mesh_revision = revisions[Mesh]
            self._meshes = [(transform.row, mesh) for _, mesh, transform in self.world.query(Mesh, Transform)]
        return (
            [revisions[kind] for kind in (Shape, Model, Mesh, StreamedMesh, Material)],
            [(buffer.animated, buffer.outfit_revision) for buffer in self.world.resource(Poses).buffers.values()],
            [mesh.revision for _, mesh in self._meshes],
        )

    def _rebuild(self, matrices: Floats) -> None:
        known = {each.mesh: each for each in self._streams.values()}
        streamed = self.world.query(StreamedMesh, Transform)
        self._streams = {transform.row: known.get(mesh) or Stream(mesh) for _, mesh, transform in streamed}
        self._static.rebuild(matrices, self._streams.keys())
        self._groups = groups = [
            *self._model_groups(),
            *self._shape_groups(),
            *self._mesh_groups(),
            *self._stream_groups(),
        ]
        sizes = [len(group.transforms) for group in groups]
        self._transforms = np.concatenate([np.zeros(0, np.int64), *(group.transforms for group in groups)])
        self._group_of = group_of = np.repeat(np.arange(len(groups)), sizes)
        self.table = table = InstanceTable(len(group_of))
        self._find_materials()
        table.records[:, 3], table.records[:, 4, 1], table.owners[:] = 1, 1, self._transforms
        table.local_spheres[:] = np.array([group.model.sphere for group in groups]).reshape(-1, 4)[group_of]
        self._stretch = np.ones((len(group_of), 1, 4), np.float32)
        self._models = []
        for group, end, size in zip(groups, np.cumsum(sizes), sizes, strict=True):
            span = slice(end - size, end)
            self._stretch[span, 0, :3] = group.stretch
            if group.buffer:
                table.records[span, 4, 0] = group.rows
                self._models.append((span, group))
        self._flags = None

    def _find_materials(self) -> None:
        materials = self.world.resource(Materials).data
        by_transform = np.full(len(self.world.resource(Transforms).data), -1)
        by_transform[materials["transform"][materials["alive"]]] = np.flatnonzero(materials["alive"])
        takes_material = np.array([group.takes_material for group in self._groups], bool)[self._group_of]
        rows = np.where(takes_material, by_transform[self._transforms], -1)
        self._styled = np.flatnonzero(rows >= 0)
        self._material_rows = self.table.records[self._styled, 4, 2] = rows[self._styled]

    def _restyle(self) -> None:
        """The table stays, and with it the cached shadows of all whose material did not change."""
        materials, style_of = self.world.resource(Materials), self.table.styles
        self._style_revision, style_of[self._styled] = materials.revision, materials.data["style"][self._material_rows]
        stride = int(style_of.max(initial=0)) + 1
        pairs, chain_of = np.unique(self._group_of * stride + style_of, return_inverse=True)
        known, self._chains, chains = self._chains, {}, []
        for number, style_number in (divmod(pair, stride) for pair in pairs.tolist()):
            group, style = self._groups[number], materials.styles.get(style_number)
            self_lit = is_self_lit(group.materials, style)
            key = (group.model, group.simplify, group.poses, style_number, self_lit)
            chain = known.get(key) or self._chains.get(key)
            chain = chain or self.cache.chain(group.model, style, self_lit, simplify=group.simplify, poses=group.poses)
            self._chains[key] = chain
            chains.append(chain)
        self.table.set_chains(chains, chain_of)

    def _model_groups(self) -> Iterator[_Group]:
        for batch in self._static.batches:
            yield _Group(batch.model, np.array([batch.root]), simplify=False, takes_material=False)
        for buffer in self.world.resource(Poses).buffers.values():
            batched = self._static.rows.get(buffer, [])
            for rig, in_outfit in _shown_together(buffer) if buffer.live > len(batched) else ():
                is_drawn = self._unbent(buffer.data) & in_outfit[buffer.data["outfit"]]
                is_drawn[batched] = False
                if len(rows := np.flatnonzero(is_drawn)):
                    model = prepare_posable(rig) if buffer.animated else prepare_static(rig)
                    poses = self.cache.poses(buffer, model.palette) if model.palette and model.geometries else None
                    transforms, materials = buffer.data["transform"][rows], buffer.rig.model.materials
                    yield _Group(model, transforms, materials, buffer=buffer, rows=rows, poses=poses)

    def _shape_groups(self) -> Iterator[_Group]:
        shapes = self.world.resource(Shapes)
        alive = shapes.data[self._unbent(shapes.data)]
        for number in np.unique(alive["mesh"]):
            same = alive[alive["mesh"] == number]
            yield _Group(
                prepare_static(shapes.meshes.items[number]),
                same["transform"],
                [asset.DEFAULT_MATERIAL],
                same["stretch"],
            )

    def _mesh_groups(self) -> Iterator[_Group]:
        """Pieces are never simplified: they would part at their seams."""
        for row, mesh in self._meshes:
            materials = list({primitive.material: None for primitive in mesh.pieces.values()})
            for primitive in mesh.pieces.values():
                yield _Group(prepare_static(primitive), np.array([row]), materials, simplify=False)

    def _stream_groups(self) -> Iterator[_Group]:
        for row, stream in self._streams.items():
            group = _Group(stream.model, np.array([row]), stream.model.materials, simplify=False)
            if model := self.world.resource(Transforms).entities[row].get(Model):
                group.buffer, group.rows = model.rows, np.array([model.row])
            yield group

    def _unbent(self, rows: Records) -> Bools:
        """The living shapes or models that no streamed mesh stands in for."""
        return np.asarray(rows["alive"] & ~np.isin(rows["transform"], list(self._streams)))


def _shown_together(buffer: PoseBuffer) -> Iterator[tuple[Rig, Bools]]:
    """The parts that no outfit separates, merged, and which outfits show them.

    So draws grow with the parts that are ever hidden, not with their combinations, and changing back prepares nothing.
    """
    outfits = [set(rig_without(buffer.rig, hidden).model.parts) for hidden in buffer.outfits.items]
    model, parents = buffer.rig.model, buffer.rig.skeleton.parents.tolist()
    hands = model.joints & {parents[part.node] for part in model.parts if not all(part in each for each in outfits)}
    together: dict[tuple[tuple[bool, ...], Part | None], list[Part]] = {}
    for part in model.parts:
        apart = part if parents[part.node] in hands else None  # so that a change of weapon leaves the body as it is
        together.setdefault((tuple(part in outfit for outfit in outfits), apart), []).append(part)
    for (in_outfit, _), parts in together.items():
        yield rig_of_parts(buffer.rig, tuple(parts)), np.array(in_outfit)
