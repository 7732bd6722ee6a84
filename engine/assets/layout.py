"""A model taken apart for a level: each node with a name of its own, a place in metres, and its mesh by itself."""

from collections import Counter
from dataclasses import replace
from functools import cached_property

import numpy as np

from engine.assets.cache import cached_by_assets
from engine.assets.clip import Channel, Clip
from engine.assets.fixtures import Lamp, Lens
from engine.assets.humanoid.axes import AXES, across_from, nearest_axis, root_matrix
from engine.assets.loading import load_model
from engine.assets.mesh import Part
from engine.assets.model import Model
from engine.assets.parts import restricted
from engine.assets.rig import PlacedFile, Rig, declared_root
from engine.assets.skeleton import Skeleton
from engine.assets.undrawn import warn_once
from engine.core import rotations
from engine.core.arrays import Floats
from engine.core.errors import located, unknown

LEAST_SCALE = 1e-6

_RESERVED_NAMES = ("self", "parent")
_STILL = 1e-6
_ORIGIN = Skeleton(
    ("",), np.array([-1]), np.zeros((1, 3)), np.array([[0.0, 0, 0, 1]]), np.ones((1, 3)), np.zeros(1, int)
)


class Layout:
    """With a node at W in the file, its entity is at `root @ W @ inverse(frame)`, and shows its mesh through `frame`.

    Frames only scale evenly and swap axes, so an entity's transform is still a position, a rotation and a scale.
    """

    def __init__(self, model: Model, root: Floats) -> None:
        self.model, self.root, skeleton = model, root, model.skeleton
        self.nodes = [node for node in range(len(skeleton.names)) if node not in model.unused_nodes]
        self.names = _distinct(
            [name or f"node{n}" for name, n in zip(skeleton.names, skeleton.file_indices, strict=True)]
        )
        self.parts = {part.node: part for part in (*model.parts, *model.hidden_parts)}
        self.frames: Floats = np.tile(_usual_frame(model, root), (len(self.names), 1, 1))
        """[nodes, 4, 4], from a node's own space to its entity's."""
        fixtures: dict[int, Lamp | Lens] = {**model.lamps, **model.lenses}
        for node, fixture in fixtures.items():
            if fixture.turn is not None:
                self.frames[node, :3, :3] = fixture.turn.T * np.abs(self.frames[node, :3, :3]).max()
        self.frames_above: Floats = np.concatenate([self.frames, root[None]])[skeleton.parents]
        scales = np.where(abs(skeleton.scales) < LEAST_SCALE, LEAST_SCALE, skeleton.scales)
        own = rotations.compose(skeleton.translations, skeleton.rotations, scales)
        self.matrices: Floats = self.frames_above @ own @ np.linalg.inv(self.frames)
        """[nodes, 4, 4], from an entity's space to its parent's."""
        self.positions, self.rotations, self.scales = _taken_apart(self.matrices, self.frames, scales)
        self._by_name = {self.names[node]: node for node in self.nodes}
        self._rigs: dict[object, Rig] = {}

    def node_named(self, name: str) -> int:
        if name not in self._by_name:
            raise unknown(f"node of {self.model.path.name}", name, self._by_name)
        return self._by_name[name]

    def piece(self, name: str) -> Rig:
        """A node's own mesh, in its entity's space. Nodes that share a mesh share this, and so draw as instances."""
        if (node := self._by_name.get(name, -1)) not in self.parts:
            raise unknown(f"mesh of {self.model.path.name}", name, (self.names[each] for each in self.parts))
        part, frame, shear = self.parts[node], self.frames[node], self._shears.get(node)
        weights = self.model.morph_defaults[part.morphs]
        key = part.primitives, frame.tobytes(), weights.tobytes(), None if shear is None else node
        if key not in self._rigs:
            primitives = part.primitives if shear is None else tuple(p.placed(shear[None]) for p in part.primitives)
            morphs = self.model.morph_names[part.morphs]
            model = Model(self.model.path, _ORIGIN, (), (), (Part(0, primitives),), morphs, weights)
            self._rigs[key] = Rig(model, {}, frame, is_piece=True)
        return self._rigs[key]

    @cached_property
    def clips(self) -> tuple[Clip, ...]:
        """Each with a name of its own, and without the channels that an exporter has baked for what stands still."""
        clips = self.model.clips
        names = _distinct([clip.name or str(number) for number, clip in enumerate(clips)])
        moves = {(c.node, c.path) for clip in clips for c in clip.channels if self._leaves_rest(c)}
        kept = ([channel for channel in clip.channels if (channel.node, channel.path) in moves] for clip in clips)
        return tuple(Clip(name, clip.duration, tuple(own)) for name, clip, own in zip(names, clips, kept, strict=True))

    @cached_property
    def moving(self) -> frozenset[int]:
        return frozenset(channel.node for clip in self.clips for channel in clip.channels if channel.path != "weights")

    @cached_property
    def deforming(self) -> tuple[Part, ...]:
        """The parts that no transform can carry: skinned ones, and those whose morphs a clip moves."""
        morphed = {channel.node for clip in self.clips for channel in clip.channels if channel.path == "weights"}
        return tuple(part for part in self.model.parts if part.skin or part.node in morphed)

    @cached_property
    def armature(self) -> Rig | None:
        """What an animator poses: the nodes that move, under one more root, with the parts that deform."""
        if not (self.moving or self.deforming):
            return None
        joints = {joint for part in self.deforming if part.skin for joint in part.skin.joints.tolist()}
        named = replace(self.model, skeleton=replace(self.model.skeleton, names=self.names), clips=self.clips)
        wanted = {*self.moving, *joints, *(part.node for part in self.deforming)}
        return Rig(restricted(named, wanted, self.deforming), {}, self.root)

    def moved_by(self, clip: Clip) -> set[int]:
        return {channel.node for channel in clip.channels if self._leaves_rest(channel)}

    def _leaves_rest(self, channel: Channel) -> bool:
        rest, node = self.model.skeleton, channel.node
        if channel.interpolation == "cubic" and channel.values[:, ::2].any():
            return True
        keys = channel.values[:, 1] if channel.interpolation == "cubic" else channel.values
        if channel.path == "weights":
            at_rest = self.model.morph_defaults[self.parts[node].morphs]
        elif channel.path == "rotation":
            at_rest = rest.rotations[node] * np.sign(keys @ rest.rotations[node] + 0.5)[:, None]
        else:
            at_rest = (rest.translations if channel.path == "translation" else rest.scales)[node]
        return not np.allclose(keys, at_rest, rtol=_STILL, atol=_STILL)

    @cached_property
    def _shears(self) -> dict[int, Floats]:
        """A node turned under an unevenly scaled one is sheared, as no entity can be: its mesh takes that."""
        skeleton, true, turns, scales = (
            self.model.skeleton,
            self.matrices.copy(),
            self.rotations.copy(),
            self.scales.copy(),
        )
        for level in skeleton.levels[1:]:
            above = skeleton.parents[level]
            true[level] = true[above] @ true[level]
            turns[level], scales[level] = rotations.multiply(turns[above], turns[level]), scales[above] * scales[level]
        left = np.linalg.pinv(rotations.compose(true[:, :3, 3], turns, scales)) @ true
        is_off = (abs(left[:, :3, :3] - np.eye(3)) > 1e-4).any(axis=(1, 2)) & (abs(scales).min(axis=1) > LEAST_SCALE)
        return {n: np.linalg.inv(self.frames[n]) @ left[n] @ self.frames[n] for n in np.flatnonzero(is_off).tolist()}


def load_layout(config: PlacedFile) -> Layout:
    """Equal configs give the same object, until the file changes. Nothing is guessed: a level is no humanoid."""
    with located(config.where()):
        warn_once(model := load_model(config.file))
        return _layout(model, config.units, config.up, config.facing)


@cached_by_assets
def _layout(model: Model, units: float | None, up: str, facing: str) -> Layout:
    return Layout(model, declared_root(model, units, up, facing))


def _usual_frame(model: Model, root: Floats) -> Floats:
    """Blender's FBX meets its stated units and axes by a scale and a quarter turn on each top node: undo those."""
    rest, tops = model.skeleton, model.skeleton.levels[0]
    tops = tops[[node not in model.lamps and node not in model.lenses for node in tops.tolist()]]
    if model.convention is None or model.convention.is_left_handed or not len(tops):
        return root
    units = float(abs(root[1, :3]).max())
    ups = rotations.rotate(rotations.inverse(rest.rotations[tops]), root[1, :3])
    up, count = Counter(nearest_axis(each, AXES) for each in ups).most_common(1)[0]
    frame = root_matrix(units, up, across_from(up)[0]) if up == "+z" and 2 * count > len(tops) else root.copy()
    if abs(np.log(max(float(np.median(abs(rest.scales[tops]))), LEAST_SCALE) * units)) < abs(np.log(units)) / 2:
        frame[:3, :3] /= units
    return frame


def _taken_apart(matrices: Floats, frames: Floats, scales: Floats) -> tuple[Floats, Floats, Floats]:
    """As `rotations.decompose`, but a mirror stays on the axis that the file has it on."""
    signs = np.sign(np.matvec(abs(frames[:, :3, :3]), np.sign(scales)))
    positions, turns, sizes = rotations.decompose(
        matrices[:, :3] * np.pad(signs, ((0, 0), (0, 1)), constant_values=1)[:, None]
    )
    return positions, turns, sizes * signs


def _distinct(written: list[str]) -> tuple[str, ...]:
    """Each as it is, unless it has a `/` or an earlier one has it too: the second `Rock` is `Rock.2`."""
    names = [name.replace("/", "_") + "_" * (name in _RESERVED_NAMES) for name in written]
    taken, counts = set(names), Counter[str]()
    for place, name in enumerate(names):
        counts[name] += 1
        if counts[name] > 1:
            while f"{name}.{counts[name]}" in taken:
                counts[name] += 1
            names[place] = f"{name}.{counts[name]}"
            taken.add(names[place])
    return tuple(names)
