"""Keeps one table of every entity's shape, model and mesh."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.assets.mesh import Part
from engine.assets.rig import Rig, rig_of_parts, rig_without
from engine.core.arrays import Bools, Floats, Ints
from engine.ecs.transform import Transform, Transforms
from engine.ecs.world import World
from engine.render.meshes.buffers import GpuPoses
from engine.render.meshes.library import Chain, Library, Prepared, prepare_posable, prepare_static
from engine.render.meshes.table import InstanceTable
from engine.visuals.material import Material, MaterialConfig, Materials
from engine.visuals.mesh import Mesh
from engine.visuals.model import Model
from engine.visuals.poses import PoseBuffer, Poses
from engine.visuals.shape import Shape, Shapes


@dataclass
class _Group:
    """Entities that show the same model."""

    model: Prepared
    transforms: Ints
    stretch: Floats | float = 1.0
    simplify: bool = True
    buffer: PoseBuffer | None = None
    rows: Ints | None = None
    """Theirs in `buffer`."""
    poses: GpuPoses | None = None


class EntityTable:
    """Rebuilt when a drawable comes or goes, with array operations rather than a step for each entity."""

    def __init__(self, world: World, library: Library) -> None:
        self.world, self.library = world, library
        self.table = InstanceTable([], np.zeros(0, np.int64))
        self._chains: dict[object, Chain] = {}
        self._meshes: list[tuple[int, Mesh]] = []
        self._mesh_revision = -1
        self._built_for: object = None

    def update(self, matrices: Floats, blend: float) -> bool:
        """Bring the table to this frame. Returns whether it is a new one."""
        revision = self._revision()
        if rebuilt := revision != self._built_for:
            self._built_for = revision
            self._rebuild()
        table, materials = self.table, self.world.resource(Materials).data
        np.multiply(matrices[self._transforms], self._stretch, out=table.records[:, :3])
        table.shown[:] = True
        if len(self._styled):
            own = materials[self._material_rows]
            table.records[self._styled, 3], table.records[self._styled, 4, 1] = own["tint"], own["glow"]
            table.shown[self._styled] = own["visible"]
        for span, group in self._models:
            assert group.buffer is not None
            table.shown[span] &= group.buffer.data["visible"][group.rows]
            if group.poses:
                group.poses.update(blend)
                table.local_spheres[span] = group.poses.bounds[group.rows]
        table.place()
        return rebuilt

    def _revision(self) -> object:
        revisions = self.world.revisions
        if revisions[Mesh] != self._mesh_revision:
            self._mesh_revision = revisions[Mesh]
            self._meshes = [(transform.row, mesh) for _, mesh, transform in self.world.query(Mesh, Transform)]
        return (
            [revisions[kind] for kind in (Shape, Model, Mesh, Material)],
            [(buffer.animated, buffer.outfit_revision) for buffer in self.world.resource(Poses).buffers.values()],
            [mesh.revision for _, mesh in self._meshes],
        )

    def _rebuild(self) -> None:
        groups = [*self._model_groups(), *self._shape_groups(), *self._mesh_groups()]
        sizes = [len(group.transforms) for group in groups]
        self._transforms = np.concatenate([np.zeros(0, np.int64), *(group.transforms for group in groups)])
        group_of = np.repeat(np.arange(len(groups)), sizes)
        self.table = table = self._table_for(groups, group_of, self._find_materials())
        table.records[:, 3], table.records[:, 4, 1] = 1, 1
        table.local_spheres[:] = np.array([group.model.sphere for group in groups]).reshape(-1, 4)[group_of]
        self._stretch = np.ones((len(group_of), 1, 4), np.float32)
        self._models = []
        for group, end, size in zip(groups, np.cumsum(sizes), sizes, strict=True):
            span = slice(end - size, end)
            self._stretch[span, 0, :3] = group.stretch
            if group.buffer:
                table.records[span, 4, 0] = group.rows
                self._models.append((span, group))

    def _find_materials(self) -> Ints:
        """Each instance's style: its number plus 1, or 0 for none."""
        materials = self.world.resource(Materials).data
        by_transform = np.full(len(self.world.resource(Transforms).data), -1)
        by_transform[materials["transform"][materials["alive"]]] = np.flatnonzero(materials["alive"])
        rows = by_transform[self._transforms]
        self._styled = np.flatnonzero(rows >= 0)
        self._material_rows = rows[self._styled]
        return np.asarray(np.append(materials["style"] + 1, 0)[rows])

    def _table_for(self, groups: list[_Group], group_of: Ints, style_of: Ints) -> InstanceTable:
        styles: list[MaterialConfig | None] = [None, *self.world.resource(Materials).styles.items]
        pairs, chain_of = np.unique(group_of * len(styles) + style_of, return_inverse=True)
        known, self._chains, chains = self._chains, {}, []
        for number, style in (divmod(pair, len(styles)) for pair in pairs.tolist()):
            group = groups[number]
            key = (group.model, group.simplify, group.poses, style)
            chain = known.get(key) or self._chains.get(key)
            chain = chain or self.library.chain(group.model, styles[style], simplify=group.simplify, poses=group.poses)
            self._chains[key] = chain
            chains.append(chain)
        return InstanceTable(chains, chain_of)

    def _model_groups(self) -> Iterator[_Group]:
        for buffer in self.world.resource(Poses).buffers.values():
            for rig, in_outfit in _shown_together(buffer) if buffer.live else ():
                if len(rows := np.flatnonzero(buffer.data["alive"] & in_outfit[buffer.data["outfit"]])):
                    model = prepare_posable(rig) if buffer.animated else prepare_static(rig)
                    poses = self.library.poses(buffer, model.palette) if model.palette and model.geometries else None
                    yield _Group(model, buffer.data["transform"][rows], buffer=buffer, rows=rows, poses=poses)

    def _shape_groups(self) -> Iterator[_Group]:
        shapes = self.world.resource(Shapes)
        alive = shapes.data[shapes.data["alive"]]
        for number in np.unique(alive["mesh"]):
            same = alive[alive["mesh"] == number]
            yield _Group(prepare_static(shapes.meshes.items[number]), same["transform"], same["stretch"])

    def _mesh_groups(self) -> Iterator[_Group]:
        """Pieces are never simplified: they would part at their seams."""
        for row, mesh in self._meshes:
            for primitive in mesh.pieces.values():
                yield _Group(prepare_static(primitive), np.array([row]), simplify=False)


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
