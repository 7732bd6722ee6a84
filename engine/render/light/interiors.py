"""Finds the roofed spaces around the camera, and keeps the sky's light in each up to date as things change."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, Records
from engine.ecs.transform import Transforms
from engine.render.frame import Frame
from engine.render.gpu_scene import GpuScene
from engine.render.light import occluders
from engine.render.light.crossings import HEADROOM, roofed_boxes
from engine.render.light.occluders import touching
from engine.render.light.sky_probes import SkyProbes, lattice_around
from engine.render.meshes.table import LARGE_RADIUS, InstanceTable
from engine.render.objects import Buffer, DataTexture, Owner

MAX_INTERIORS = 8
FULL_METRES = 45
MAX_METRES = 60
"""From the camera, along the ground: between these an interior brightens to the light of the open air."""
ROAMING_METRES = 30.0
"""Roofs are looked for again once the camera has gone this far."""
SETTLING_SECONDS = 0.3
ROUGH, FINE = 0.15, 0.02
"""Metres by which triangles may stray: to find roofs, and to place walls among probes."""

_UP = np.array([0, 1e9, 0])


@dataclass(eq=False)
class _Interior:
    box: Floats
    bounds: Floats
    """Of its lattice."""
    probes: SkyProbes | None = None
    """Worked out when it is first in view."""


class Interiors(Owner):
    def __init__(self, owner: Owner, scene: GpuScene) -> None:
        super().__init__(owner)
        self._scene, self._block, self._texture = scene, Buffer(self), DataTexture(self)
        self._interiors: dict[object, _Interior] = {}
        self._uploaded: list[tuple[SkyProbes, int]] = []
        self.spheres: list[tuple[float, ...]] = []
        """Around each that the latest frame shows."""
        self._world: object = None
        self._chains: object = None
        self._terrains: object = None
        self._placed: object = None
        self._anchor: Floats = np.zeros(3)
        self._rows: Ints = np.zeros(0, np.int64)
        self._prints: Ints = np.zeros(0, np.int64)
        """The instances that stand still, and what stands for each."""
        self._known: tuple[Records, ...] = self._prints, np.zeros((0, 4), np.float32), self._rows
        """The prints, spheres and transforms of all that the interiors were made from."""
        self._moved_at, self._refreshed_at = np.zeros(0), -np.inf

    def prepare(self, frame: Frame) -> dict[str, float]:
        """Returns the defines with which interiors.glsl reads the result."""
        self.spheres = []
        if frame.environment.indoor_ambient == 1 or not self._scene.is_lit:
            return {}
        self._follow(frame, self._scene.tables[0])
        if not (shown := self._choose(frame)):
            return {}
        slots, spaces = 1 << (len(shown) - 1).bit_length(), [(probes, space) for probes, space, _ in shown]
        if spaces != self._uploaded:
            self._uploaded = spaces
            self._texture.write(np.concatenate([probes.texels(space) for probes, space in spaces]))
        block, first = np.zeros((slots, 3, 4), np.float32), 0
        for row, (probes, _, strength) in zip(block, shown, strict=False):
            row[:2] = (*probes.origin, 1 / probes.cell), (*(probes.shape - 1), first)
            row[2, 0], first = strength * (1 - frame.environment.indoor_ambient), first + len(probes.light)
            half = (probes.shape - 1) * (probes.cell / 2)
            self.spheres.append((*(probes.origin + half).tolist(), math.hypot(*half.tolist()) + probes.cell))
        self._block.write(block)
        self._block.bind_block("Interiors")
        self._texture.bind("sky_probes")
        return {"INTERIORS": slots}

    def _choose(self, frame: Frame) -> list[tuple[SkyProbes, int, float]]:
        """The nearest in view that are dim, or that the camera is shut in: each with that space, and its strength."""
        eye, found = frame.view.eye, []
        (x, _, z), planes = eye.tolist(), frame.view.planes.tolist()
        for number, interior in enumerate(self._interiors.values()):
            (x0, y0, z0), (x1, y1, z1) = interior.bounds.tolist()
            distance = math.hypot(max(x0 - x, x - x1, 0), max(z0 - z, z - z1, 0))
            depths = (
                a * (x1 if a > 0 else x0) + b * (y1 if b > 0 else y0) + c * (z1 if c > 0 else z0) + d
                for a, b, c, d in planes
            )
            if distance < MAX_METRES and min(depths) >= 0:
                probes = interior.probes = interior.probes or self._solve(frame, interior)
                if (space := probes.space_at(eye)) >= 0 or probes.is_dim:
                    strength = min((MAX_METRES - distance) / (MAX_METRES - FULL_METRES), 1)
                    found.append((distance, number, (probes, space, strength)))
        return [each for _, _, each in sorted(sorted(found)[:MAX_INTERIORS], key=lambda each: each[1])]

    def _follow(self, frame: Frame, table: InstanceTable) -> None:
        is_new = (world := (frame.world, frame.world.rewinds)) != self._world
        if is_new:
            self._world, self._moved_at, self._refreshed_at = world, np.zeros(0), -np.inf
        if is_new or table.chains is not self._chains:
            self._chains, self._shapes = table.chains, occluders.shapes_of(table)
            self._candidates, self._placed = np.flatnonzero(self._shapes), None
        has_changed = self._find_still(frame, table)
        terrains = [(each, each.matrix(frame.matrices).tobytes()) for each in self._scene.terrains]
        has_roamed = max(map(abs, (frame.view.eye - self._anchor).tolist()[::2])) > ROAMING_METRES
        if is_new or has_roamed or terrains != self._terrains:
            self._interiors = self._interiors if terrains == self._terrains else {}
            self._anchor, self._terrains = frame.view.eye.copy(), terrains
            self._refresh(frame, table)
        elif has_changed and self._matters(frame, table):
            self._refresh(frame, table)

    def _find_still(self, frame: Frame, table: InstanceTable) -> bool:
        """Returns whether those that stand still may have changed. While things keep settling, it seldom looks."""
        rows, now = self._candidates, frame.time
        placed = table.records.take(rows, 0)[:, :3].tobytes(), table.shown.take(rows).tobytes()
        was_moving = self._moved_at.max(initial=-np.inf) > self._refreshed_at - SETTLING_SECONDS
        if placed == self._placed and not was_moving:
            return False
        owners = table.owners[rows].astype(np.int64)
        self._moved_at = np.pad(
            self._moved_at, (0, max(len(frame.matrices) - len(self._moved_at), 0)), constant_values=-np.inf
        )
        if self._placed is not None and placed != self._placed:
            other = frame.world.resource(Transforms).matrices(float(frame.blend < 0.5))
            self._moved_at[owners[np.abs(other[owners] - frame.matrices[owners]).max(axis=(1, 2)) > 1e-4]] = now
        is_moving = self._is_moving(owners, now)
        is_busy, self._placed = self._placed is not None and is_moving.any(), placed
        if is_busy and 0 < now - self._refreshed_at < SETTLING_SECONDS:
            return False
        self._rows, self._refreshed_at = rows[table.shown[rows] & ~is_moving], now
        self._prints = occluders.prints_of(table, self._shapes, self._rows)
        return True

    def _is_moving(self, owners: Ints, now: float) -> Bools:
        return np.asarray(np.abs(now - self._moved_at[owners]) < SETTLING_SECONDS)

    def _matters(self, frame: Frame, table: InstanceTable) -> bool:
        """Whether a change reaches an interior or makes one. A door counts where it was until it comes to rest."""
        prints, spheres, owners = self._known
        is_door = self._is_moving(owners, frame.time) & (spheres[:, 3] < LARGE_RADIUS)
        is_kept = np.isin(prints, self._prints) | is_door
        is_new = ~np.isin(self._prints, prints)
        added = table.spheres[self._rows[is_new]]
        changed = np.vstack([spheres[~is_kept], added])
        if any(len(touching(changed, each.bounds[0], each.bounds[1] + _UP)) for each in self._interiors.values()):
            return True
        if len(added):
            reach = added[:, 3:] + 1
            if self._roofs(frame, table, (added[:, :3] - reach).min(axis=0), (added[:, :3] + reach).max(axis=0)):
                return True
        news: tuple[Records, ...] = self._prints[is_new], added, table.owners[self._rows[is_new]].astype(np.int64)
        self._known = tuple(np.concatenate([old[is_kept], new]) for old, new in zip(self._known, news, strict=True))
        return False

    def _refresh(self, frame: Frame, table: InstanceTable) -> None:
        """An interior whose surroundings are as they were keeps its probes."""
        spheres, known, self._interiors = table.spheres[self._rows], self._interiors, {}
        self._known = self._prints, spheres, table.owners[self._rows].astype(np.int64)
        for box in _merged(self._roofs(frame, table, self._anchor - np.inf, self._anchor + np.inf)):
            origin, cell, shape = lattice_around(box)
            bounds = np.array([origin, origin + (shape - 1) * cell])
            key = bounds.tobytes(), np.sort(self._prints[touching(spheres, bounds[0], bounds[1] + _UP)]).tobytes()
            self._interiors[key] = known.get(key) or _Interior(box, bounds)

    def _roofs(self, frame: Frame, table: InstanceTable, low: Floats, high: Floats) -> list[Floats]:
        reach = MAX_METRES + ROAMING_METRES
        low, high = np.maximum(low, self._anchor - reach), np.minimum(high, self._anchor + reach)
        rows = self._rows[touching(table.spheres[self._rows], low - _UP, high + _UP)]
        if not len(rows):
            return []
        found = occluders.occluders_of(table, rows, ROUGH)
        lowest = -np.inf if self._scene.terrains else found.triangles[..., 1].min(initial=np.inf)
        if not len(roofs := found.triangles[found.triangles[..., 1].max(axis=1) >= lowest + HEADROOM]):
            return []
        low, high = np.maximum(low, roofs.min(axis=(0, 1))), np.minimum(high, roofs.max(axis=(0, 1)))
        return roofed_boxes(found, low, high, partial(occluders.ground_heights, self._scene, frame.matrices))

    def _solve(self, frame: Frame, interior: _Interior) -> SkyProbes:
        table, (low, high) = self._scene.tables[0], interior.bounds
        rows = self._rows[touching(table.spheres[self._rows], low, high + _UP)]
        ground = occluders.ground_triangles(self._scene, frame.matrices, low, high)
        return SkyProbes(interior.box, np.concatenate([occluders.occluders_of(table, rows, FINE).triangles, ground]))


def _merged(boxes: list[Floats]) -> list[Floats]:
    """Until none overlaps another."""
    done: list[Floats] = []
    while boxes:
        box = boxes.pop()
        if near := [i for i, other in enumerate(done) if (box[0] <= other[1]).all() and (other[0] <= box[1]).all()]:
            both = np.vstack([box, done.pop(near[0])])
            boxes.append(np.array([both.min(axis=0), both.max(axis=0)]))
        else:
            done.append(box)
    return done
