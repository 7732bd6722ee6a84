"""What a model's file holds, in its own units and axes."""

import operator
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.assets.clip import Clip
from engine.assets.fixtures import Convention, Lamp, Lens
from engine.assets.material import Material
from engine.assets.mesh import Part, Skin
from engine.assets.skeleton import LocalPoses, Skeleton
from engine.assets.springs import SpringBone
from engine.core import rotations
from engine.core.arrays import Floats
from engine.core.errors import DataError, Location, suggest, unknown


@dataclass(frozen=True, eq=False)
class Model:
    path: Path
    skeleton: Skeleton
    clips: tuple[Clip, ...] = ()
    skins: tuple[Skin, ...] = ()
    parts: tuple[Part, ...] = ()
    """The nodes of the default scene that show a mesh, in the skeleton's order."""
    morph_names: tuple[str, ...] = ()
    """The targets of all parts, one after another. A name may repeat; an unnamed target is its index in its mesh."""
    morph_defaults: Floats = field(default_factory=lambda: np.zeros(0))
    declared_roles: Mapping[str, int] = field(default_factory=dict)
    """The humanoid map that a VRM carries: role to node."""
    expressions: Mapping[str, Mapping[int, float]] = field(default_factory=dict)
    """A VRM's expressions, presets under their VRM 1.0 names: index in `morph_names` to weight."""
    is_capture: bool = False
    """Motion capture, which has no agreed unit or axes, and whose rest pose may be no pose at all."""
    springs: tuple[SpringBone, ...] = ()
    """A VRM's spring bones, parents first."""
    hidden_parts: tuple[Part, ...] = ()
    """Those that the file itself hides. Only a `level` uses them."""
    lamps: Mapping[int, Lamp] = field(default_factory=dict)
    """By node, as are the next two."""
    lenses: Mapping[int, Lens] = field(default_factory=dict)
    properties: Mapping[int, Mapping[str, Any]] = field(default_factory=dict)
    """The custom properties that the artist gave it."""
    unused_nodes: frozenset[int] = frozenset()
    """Those outside the default scene."""
    undrawn: tuple[str, ...] = ()
    """What the file uses that is not drawn, each in a few words."""
    convention: Convention | None = None
    """An FBX file's own word on its units and axes."""

    @cached_property
    def part_at(self) -> dict[int, Part]:
        """By node of the skeleton."""
        return {part.node: part for part in self.parts}

    @cached_property
    def materials(self) -> tuple[Material, ...]:
        return tuple({primitive.material: None for part in self.parts for primitive in part.primitives})

    @cached_property
    def joints(self) -> frozenset[int]:
        """The nodes that skins follow."""
        return frozenset(joint for skin in self.skins for joint in skin.joints.tolist())

    def parts_under(self, node: int) -> tuple[Part, ...]:
        """The node's own, and those that hang from it."""
        ends = node, self.skeleton.subtree_ends[node]
        first, last = (bisect_left(self.parts, end, key=lambda part: part.node) for end in ends)
        return self.parts[first:last]

    @cached_property
    def clips_by_name(self) -> dict[str, Clip]:
        """The first of each name."""
        return {clip.name: clip for clip in reversed(self.clips)}

    def find_clip(self, clip: int | str, location: Location | None = None) -> Clip:
        """By name or by index. Digits that are no clip's name count as an index."""
        if isinstance(clip, str) and clip in self.clips_by_name:
            return self.clips_by_name[clip]
        names = [known.name for known in self.clips]
        if isinstance(clip, str) and not (clip.isdecimal() and len(clip) < 10):
            raise DataError(f"{self.path.name} has no clip `{clip}`", location, suggest(clip, names))
        if not 0 <= int(clip) < len(names):
            raise DataError(f"{self.path.name} has no clip {clip}", location, f"it has {len(names)}, counted from 0")
        return self.clips[int(clip)]

    def find_node(self, node: int | str) -> int:
        """The skeleton's index for a name, or for a node's number in the file."""
        if isinstance(node, str):
            if node not in self.skeleton.nodes_by_name:
                raise unknown("node", node, self.skeleton.names, self.path)
            return self.skeleton.nodes_by_name[node][0]
        found = np.flatnonzero(self.skeleton.file_indices == operator.index(node))
        if not len(found):
            raise DataError(f"there is no node {node}", self.path)
        return int(found[0])

    def sample(self, clip: Clip | None, times: ArrayLike) -> LocalPoses:
        """The clip at each of `times`, from its exact keys, clamped at both ends. None is the rest pose."""
        moments, rest = np.atleast_1d(np.asarray(times, float)), self.skeleton
        tracks = (rest.translations, rest.rotations, rest.scales, self.morph_defaults)
        poses = LocalPoses(*(np.repeat(np.asarray(track, float)[None], len(moments), axis=0) for track in tracks))
        by_path = {"translation": poses.translations, "rotation": poses.rotations, "scale": poses.scales}
        for channel in clip.channels if clip else ():
            if channel.path == "weights":
                poses.morphs[:, self.part_at[channel.node].morphs] = channel.sample(moments)
            else:
                by_path[channel.path][:, channel.node] = channel.sample(moments)
        return poses

    def trace(self, clip: Clip | None, times: ArrayLike, nodes: Sequence[int]) -> Floats:
        """[t, len(nodes), 4, 4] in the file's space, sampling only what moves these nodes."""
        moments, rest = np.atleast_1d(np.asarray(times, float)), self.skeleton
        needed = sorted({ancestor for node in nodes for ancestor in rest.lineage(node)})
        slot = {node: i for i, node in enumerate(needed)}
        at_rest = {"translation": rest.translations, "rotation": rest.rotations, "scale": rest.scales}
        tracks = {path: np.repeat(values[None, needed], len(moments), axis=0) for path, values in at_rest.items()}
        for channel in clip.channels if clip else ():
            if channel.node in slot and channel.path in tracks:
                tracks[channel.path][:, slot[channel.node]] = channel.sample(moments)
        matrices = rotations.compose(*tracks.values())
        for i, parent in enumerate(self.skeleton.parents[needed].tolist()):
            if parent >= 0:
                matrices[:, i] = matrices[:, slot[parent]] @ matrices[:, i]
        return matrices[:, [slot[node] for node in nodes]]

    def pose(
        self,
        clip: Clip | int | str | None = None,
        time: float = 0.0,
        morphs: Sequence[float] | Floats | Mapping[int, float] | Mapping[str, float] | None = None,
    ) -> "Pose":
        """One moment of a clip. `morphs` sets target k of every mesh: a list, or a mapping by index or name."""
        if not np.isfinite(time):
            raise DataError(f"a pose's time must be a finite number, not {time}")
        local = self.sample(clip if clip is None or isinstance(clip, Clip) else self.find_clip(clip), time)
        weights = local.morphs[0]
        for target, weight in morphs.items() if isinstance(morphs, Mapping) else enumerate(_or_empty(morphs)):
            weights[self._morph_slots(target)] = weight
        return Pose(self, self.skeleton.world_matrices(local)[0], weights)

    def _morph_slots(self, target: int | str) -> list[int]:
        if not isinstance(target, str):
            return [part.first_morph + target for part in self.parts if 0 <= target < part.morph_count]
        if target not in self.morph_names:
            raise unknown("morph target", target, self.morph_names, self.path)
        return [slot for slot, name in enumerate(self.morph_names) if name == target]


@dataclass(frozen=True, eq=False)
class Pose:
    """A model at one moment. A node is its name, its glTF index, or a BVH joint's index in file order."""

    model: Model
    matrices: Floats
    """[nodes, 4, 4], in the skeleton's order."""
    morphs: Floats

    def position(self, node: int | str) -> Floats:
        return self.matrices[self.model.find_node(node), :3, 3].copy()

    def vertices(self, node: int | str, primitive: int = 0) -> Floats:
        """[count, 3], morphed and then skinned."""
        part = self._part(node)
        if part is None or not 0 <= primitive < len(part.primitives):
            raise DataError(f"node `{node}` has no primitive {primitive}", self.model.path)
        return part.deform(part.primitives[primitive], self.matrices, self.morphs)

    def bounds(self, node: int | str) -> Floats:
        """[2, 3]: the least and the greatest corner of that node's faces, morphed and then skinned."""
        part = self._part(node)
        meshes = (
            [part.deform(p, self.matrices, self.morphs)[p.indices.ravel()] for p in part.primitives] if part else []
        )
        if not len(points := np.concatenate([np.zeros((0, 3)), *meshes])):
            raise DataError(f"node `{node}` has no faces", self.model.path)
        return np.array([points.min(axis=0), points.max(axis=0)])

    def all_vertices(self) -> Floats:
        """[count, 3] over every part."""
        meshes = [part.deform(p, self.matrices, self.morphs) for part in self.model.parts for p in part.primitives]
        return np.concatenate([np.zeros((0, 3)), *meshes])

    def _part(self, node: int | str) -> Part | None:
        names, parts = self.model.skeleton.names, (*self.model.parts, *self.model.hidden_parts)
        namesakes = (part for part in parts if names[part.node] == node)  # a mesh often shares its bone's name
        return next(namesakes, None) or self.model.part_at.get(self.model.find_node(node))


def _or_empty(weights: Sequence[float] | Floats | None) -> Sequence[float] | Floats:
    return () if weights is None else weights
