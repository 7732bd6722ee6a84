"""Everything of one world that is on the GPU."""

import math
from dataclasses import replace
from itertools import chain

import numpy as np

from engine.assets.material import DEFAULT_MATERIAL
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
from engine.visuals.look import look_of
from engine.visuals.material import Material
from engine.visuals.mesh import Instances
from engine.visuals.poses import Poses
from engine.visuals.quality import Quality

FULL_DETAIL_METRES = 100.0
"""Within this distance of the camera, terrain has all its triangles under a character."""


class Stage(Owner):
    """It follows the world's revision counters. Shown another world, it keeps what that one has too."""

    def __init__(self, gpu: Gpu) -> None:
        super().__init__(gpu)
        self.gpu = gpu
        self.world: World | None = None
        self.tables: list[InstanceTable] = []
        """The entities', then one for each `Instances`."""
        self.lands: list[Land] = []
        self._textures = Textures(self, gpu.driver)
        self._library: Library | None = None
        self._lands: dict[Terrain, Land] = {}
        self._copies: dict[tuple[Instances, int, object], InstanceTable] = {}
        self._revisions: list[int] = []
        self._scenery_revision = 0
        self.is_lit = False
        """Whether any surface could show a shadow."""

    def update(self, world: World, quality: Quality, matrices: Floats, blend: float) -> None:
        library = self._library_for(quality)
        if world is not self.world:
            self.world, self._entities, self._revisions = world, EntityTable(world, library), []
            self.gpu.trim_programs()
        revisions = [world.revisions[kind] for kind in (Terrain, Instances, Material)]
        if changed := revisions != self._revisions:
            self._find_lands(world, library, dress_all=not self._revisions)
            self._planted = [_planting(entity, instances) for entity, instances in world.query(Instances)]
            self._revisions = revisions
        changed |= self._entities.update(matrices, blend)
        if self._update_copies(world, library) or changed:
            self.tables = [self._entities.table, *self._copies.values()]
            pieces = [piece for table in self.tables for piece in table.pieces]
            library.keep_only(pieces)
            materials = [piece.material for piece in pieces] + [land.material for land in self.lands]
            used = [piece.material.textures for piece in pieces] + [land.textures for land in self.lands]
            self._textures.keep_only(chain.from_iterable(used))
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

    def _library_for(self, quality: Quality) -> Library:
        quality = replace(quality, scale=1.0, shadow_cascades=0)  # `auto` changes these in play, and no mesh heeds them
        if self._library is None or quality != self._library.quality:
            if self._library:
                self._library.release()
            self._library, self._copies, self.world = Library(self, self._textures, quality), {}, None
            self._scenery_revision += 1
        return self._library

    def _find_lands(self, world: World, library: Library, dress_all: bool) -> None:
        terrains: dict[Terrain, Entity] = {terrain: entity for entity, terrain in world.query(Terrain)}
        for gone in self._lands.keys() - terrains:
            land = self._lands.pop(gone)
            if heir := next((new for new in terrains if new not in self._lands and land.has_shape_of(new)), None):
                self._lands[heir], dress_all = land, True
                land.show(terrains[heir])
            else:
                land.release()
                self._scenery_revision += 1
        for terrain, entity in terrains.items():
            if is_new := terrain not in self._lands:
                self._lands[terrain] = Land(self, self.gpu, entity)
            if is_new or dress_all or self._lands[terrain].component is not entity.get(Material):
                self._lands[terrain].dress(library)
                self._scenery_revision += 1
        self.lands = [self._lands[terrain] for terrain in terrains]

    def _update_copies(self, world: World, library: Library) -> bool:
        known, self._copies = self._copies, {}
        wind = math.ceil(math.hypot(*world.setting(Environment).wind) / 5) * 5  # it only widens their bounds
        for instances, material, style in self._planted:
            own = material and (material.record["tint"].tobytes(), material.glow, material.visible)
            key = (instances, instances.revision, dress := (style, own, wind))
            earlier = (
                table
                for (other, revision, worn), table in known.items()
                if (revision, worn) == (other.revision, dress) and _are_alike(other, instances)
            )
            self._copies[key] = (
                known.get(key) or next(earlier, None) or table_of_copies(instances, material, library, wind)
            )
        changed = known.keys() != self._copies.keys()
        self._scenery_revision += changed
        return changed


def _planting(entity: Entity, instances: Instances) -> tuple[Instances, Material | None, object]:
    """With what tells its style from any other. Equal styles differ in their look once a texture has been edited."""
    material = entity.get(Material)
    return instances, material, material and (material.style, look_of(DEFAULT_MATERIAL, material.style))


def _are_alike(a: Instances, b: Instances) -> bool:
    settings = [(each.levels, each.sway, each.casts_shadows, each.is_decoration) for each in (a, b)]
    return settings[0] == settings[1] and np.array_equal(a.matrices, b.matrices) and np.array_equal(a.tints, b.tints)


def _walkers(frame: Frame) -> Floats:
    """The characters and animated models near the camera. Also its lights, which need vertices to fall on."""
    animated = [buffer for buffer in frame.world.resource(Poses).buffers.values() if buffer.animated]
    kinds = frame.world.resource(Characters), frame.world.resource(Lights), *animated
    rows = [each.data["transform"][each.data["alive"]] for each in kinds]
    points = frame.matrices[np.concatenate(rows), :, 3]
    return np.asarray(points[((points - frame.view.eye) ** 2).sum(axis=1) < FULL_DETAIL_METRES**2])
