"""Blended surfaces, from the farthest part to the nearest.

A figure that fades first lays down its depth, in a pre-pass, so that only its nearest surface is drawn. That goes into
a copy of the scene's depth: glass and particles behind the figure still show through it.
"""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.render.gl import GL
from engine.render.gpu import Gpu
from engine.render.light.zones import FULL
from engine.render.meshes.cache import Submesh
from engine.render.meshes.draws import DrawList
from engine.render.meshes.kernels import DISTANCE_STEPS
from engine.render.meshes.table import Selection
from engine.render.objects import Owner
from engine.render.targets import Targets

SOLO_PREPASSES = 64
SHARED_PREPASS = 32
"""Of one model, the nearest have a pre-pass each. Beyond them this many share one, and so hide one another."""


class _Batch(NamedTuple):
    """Instances at the same level of the same model, the nearest first."""

    submeshes: list[Submesh]
    mirrored: bool
    records: Floats
    distances: Ints


class _Layer(NamedTuple):
    """One submesh of a batch, in its pre-pass or in colour."""

    batch: _Batch
    submesh: Submesh
    is_prepass: bool
    has_own_depth: bool
    keys: Floats
    """[6, instances], to sort by, the weightiest first: its depth, which it is, and then its turn within its model."""


class BlendedList(DrawList):
    def __init__(self, owner: Owner, gpu: Gpu) -> None:
        super().__init__(owner, gpu)
        self._layers: list[_Layer] = []
        """Of each draw."""

    def collect(self, selections: list[Selection], eye: Floats) -> None:
        """Neighbours in the order that look the same still share a draw."""
        batches = [
            _Batch(level.blended, mirrored, records[start:end], distances[start:end])
            for records, distances, runs in selections
            for _, level, mirrored, start, end, _ in runs
            if level.blended
        ]
        layers = [layer for number, batch in enumerate(batches) for layer in _layers_of(batch, number, eye)]
        self.draws, self._layers, first = [], [], 0
        if not layers:
            return
        order = np.lexsort(np.hstack([layer.keys for layer in layers])[::-1])
        owners = np.repeat(np.arange(len(layers)), [len(layer.batch.records) for layer in layers])[order]
        self._instances.write(np.concatenate([layer.batch.records for layer in layers])[order])
        for owner, run in groupby(owners.tolist()):
            layer, count = layers[owner], len(list(run))
            self.draws.append((0, layer.submesh, layer.batch.mirrored, first, count, FULL))
            self._layers.append(layer)
            first += count

    def draw(self, lighting: Mapping[str, float], targets: Targets) -> None:
        if any(layer.has_own_depth for layer in self._layers):
            targets.scene.copy_to(targets.with_spare_depth, GL.GL_DEPTH_BUFFER_BIT)
        defines = tuple(lighting.items())
        for state, run in groupby(zip(self.draws, self._layers, strict=True), lambda pair: _state_of(pair[1])):
            has_own_depth, is_prepass, is_glass = state
            (targets.with_spare_depth if has_own_depth else targets.scene).bind()
            _set_writes(is_prepass, is_glass)
            self._issue((draw for draw, _ in run), (("PREPASS", True),) if is_prepass else defines)
        _set_writes(False, False)


def _state_of(layer: _Layer) -> tuple[bool, bool, bool]:
    return layer.has_own_depth, layer.is_prepass, bool(layer.submesh.material.look.transmission)


def _set_writes(is_prepass: bool, is_glass: bool) -> None:
    GL.glDepthMask(is_prepass)
    GL.glColorMask(*[not is_prepass] * 4)
    GL.glBlendFunc(GL.GL_ONE, GL.GL_SRC1_COLOR if is_glass else GL.GL_ONE_MINUS_SRC_ALPHA)


def _layers_of(batch: _Batch, number: int, eye: Floats) -> Iterator[_Layer]:
    """Each part takes its own place among all the others, unless its model has an order, and so must stay together."""
    blended = batch.submeshes
    has_prepass = any(each.has_prepass for each in blended)
    has_order = has_prepass or len({each.material.look.queue for each in blended}) > 1
    leaders = np.arange(len(batch.records))
    if has_prepass:
        leaders[SOLO_PREPASSES:] -= leaders[SOLO_PREPASSES:] % SHARED_PREPASS
    for submesh in blended:
        look, depths = submesh.material.look, _distances(batch, submesh, eye)
        stage = 0 if look.is_solid else 1 if look.writes_depth else 2
        for is_prepass in (True, False) if submesh.has_prepass else (False,):
            keys = np.zeros((6, len(leaders)))
            keys[0] = -depths
            if has_order:
                keys[0], keys[1] = -((batch.distances[leaders] / DISTANCE_STEPS) ** 2), leaders * 1e6 + number
                keys[2], keys[3], keys[4] = stage, look.queue if stage else 0, not is_prepass
                keys[5] = 0 if look.is_solid else -depths
            yield _Layer(batch, submesh, is_prepass, has_prepass, keys)


def _distances(batch: _Batch, submesh: Submesh, eye: Floats) -> Floats:
    """From the eye to the middle of that part of each instance, as it is posed."""
    (middle, slot), matrices = submesh.geometry.anchor, batch.records[:, :3]
    if submesh.poses:
        points = submesh.poses.moved(middle, slot, batch.records[:, 4, 0].astype(np.int64))
        places = np.einsum("nij,nj->ni", matrices[..., :3], points) + matrices[..., 3]
    else:
        places = matrices @ middle
    return np.asarray(np.linalg.norm(places - eye, axis=1))
