"""Everything of one world that is on the GPU."""

import math
from dataclasses import replace

import numpy as np

from engine.core.arrays import Floats
from engine.ecs.world import Entity, World
from engine.physics.character import Characters
from engine.render.frame import Frame
from engine.render.gpu import Gpu
from engine.render.land.land import Land
from engine.render.meshes.copies import table_of_copies
from engine.render.meshes.entities import EntityTable
from engine.render.meshes.library import Library
from engine.render.meshes.table import InstanceTable
from engine.render.objects import Owner
from engine.render.surface.textures import Textures
from engine.terrain.terrain import Terrain
from engine.visuals.environment import Environment
from engine.visuals.light import Lights
from engine.visuals.material import Material
from engine.visuals.mesh import Instances
from engine.visuals.poses import Poses
from engine.visuals.quality import Quality

FULL_DETAIL_METRES = 100.0
"""Within this distance of the camera, terrain has all its triangles under a character."""


class Stage(Owner):
    """It follows the world's revision counters, and lets go of everything when it is shown another world."""

    def __init__(self, gpu: Gpu) -> None:
        super().__init__(gpu)
        self.gpu = gpu
        self.world: World | None = None
        self.tables: list[InstanceTable] = []
        """The entities', then one for each `Instances`."""
        self.lands: list[Land] = []
        self._revisions: list[int] = []
        self._scenery_revision = 0
        self.is_lit = False
        """Whether any surface could show a shadow."""

    def update(self, world: World, quality: Quality, matrices: Floats, blend: float) -> None:
        if world is not self.world:
            self._start(world, quality)
        if replace(quality, scale=self._library.quality.scale) != self._library.quality:
            self._library.release()
            self._start_library(world, quality)
        revisions = [world.revisions[kind] for kind in (Terrain, Instances, Material)]
        if changed := revisions != self._revisions:
            self._find_lands(world)
            self._planted = [(entity.get(Material), instances) for entity, instances in world.query(Instances)]
            self._revisions = revisions
        changed |= self._entities.update(matrices, blend)
        if self._update_copies(world) or changed:
            self.tables = [self._entities.table, *self._copies.values()]
            pieces = [piece for table in self.tables for piece in table.pieces]
            self._library.keep_only(pieces)
            materials = [piece.material for piece in pieces] + [land.material for land in self.lands]
            self.is_lit = not all(material.look.unlit for material in materials)

    def choose_patches(self, frame: Frame) -> None:
        if self.lands:
            walkers = _walkers(frame)
            for land in self.lands:
                land.update(frame, walkers)

    def scenery_key(self, matrices: Floats) -> object:
        """Differs once the terrain or anything scattered may look different."""
        lands = [(land.matrix(matrices).tobytes(), land.is_visible) for land in self.lands]
        return self._scenery_revision, lands

    def spheres(self, matrices: Floats) -> Floats:
        """[count, 4] around all that is drawn."""
        spheres = [table.spheres[table.shown] for table in self.tables]
        return np.vstack([*spheres, *(land.sphere(matrices) for land in self.lands)])

    def _start(self, world: World, quality: Quality) -> None:
        self.release_owned()
        self.world = world
        self._textures = Textures(self, self.gpu.driver)
        self._lands: dict[Terrain, Land] = {}
        self._start_library(world, quality)

    def _start_library(self, world: World, quality: Quality) -> None:
        self._scenery_revision += 1
        self._library = Library(self, self._textures, quality)
        self._entities = EntityTable(world, self._library)
        self._copies: dict[object, InstanceTable] = {}
        self._revisions = []
        for land in self._lands.values():
            land.dress(self._library)

    def _find_lands(self, world: World) -> None:
        terrains: dict[Terrain, Entity] = {terrain: entity for entity, terrain in world.query(Terrain)}
        for gone in self._lands.keys() - terrains:
            self._lands.pop(gone).release()
        for terrain, entity in terrains.items():
            if is_new := terrain not in self._lands:
                self._lands[terrain] = Land(self, self.gpu, entity)
            if is_new or self._lands[terrain].component is not entity.get(Material):
                self._lands[terrain].dress(self._library)
                self._scenery_revision += 1
        self.lands = list(self._lands.values())

    def _update_copies(self, world: World) -> bool:
        known, self._copies = self._copies, {}
        wind = math.ceil(math.hypot(*world.setting(Environment).wind) / 5) * 5  # it only widens their bounds
        for material, instances in self._planted:
            key = (instances, instances.revision, material, material and material.record.tobytes(), wind)
            self._copies[key] = known.get(key) or table_of_copies(instances, material, self._library, wind)
        changed = known.keys() != self._copies.keys()
        self._scenery_revision += changed
        return changed


def _walkers(frame: Frame) -> Floats:
    """The characters and animated models near the camera. Also its lights, which need vertices to fall on."""
    animated = [buffer for buffer in frame.world.resource(Poses).buffers.values() if buffer.animated]
    kinds = frame.world.resource(Characters), frame.world.resource(Lights), *animated
    rows = [each.data["transform"][each.data["alive"]] for each in kinds]
    points = frame.matrices[np.concatenate(rows), :, 3]
    return np.asarray(points[((points - frame.view.eye) ** 2).sum(axis=1) < FULL_DETAIL_METRES**2])
