"""Everything of one world that is on the GPU."""

import math
from dataclasses import replace
from itertools import chain

import numpy as np

from engine.assets.material import DEFAULT_MATERIAL
from engine.core.arrays import Floats
from engine.ecs.world import Entity, World
from engine.render.frame import Frame
from engine.render.gpu import Gpu
from engine.render.meshes.cache import MeshCache
from engine.render.meshes.entities import EntityTable
from engine.render.meshes.instances import table_of_instances
from engine.render.meshes.table import InstanceTable
from engine.render.objects import Owner
from engine.render.surface.surface_shaders import SurfaceShaders
from engine.render.surface.textures import Textures
from engine.render.terrain.gpu_terrain import GpuTerrain
from engine.terrain.terrain import Terrain
from engine.visuals.environment import Environment
from engine.visuals.look import look_of
from engine.visuals.material import Material, Materials
from engine.visuals.mesh import Instances
from engine.visuals.quality import Quality


class GpuScene(Owner):
    """It follows the world's revision counters. Shown another world, it keeps what that one has too."""

    def __init__(self, gpu: Gpu) -> None:
        super().__init__(gpu)
        self.gpu = gpu
        self.world: World | None = None
        self.tables: list[InstanceTable] = []
        """The entities', then one for each `Instances`."""
        self.terrains: list[GpuTerrain] = []
        self._textures = Textures(self, gpu.driver)
        self._shaders = SurfaceShaders(self, gpu)
        self._cache: MeshCache | None = None
        self._quality: Quality | None = None
        self._terrains: dict[Terrain, GpuTerrain] = {}
        self._instances: dict[tuple[Instances, int, object], InstanceTable] = {}
        self._revisions: list[int] = []
        self._scenery_revision = self._rewinds = 0
        self.is_lit = False
        """Whether any surface could show a shadow."""

    def update(self, world: World, quality: Quality, matrices: Floats, blend: float) -> None:
        cache = self._cache_for(quality)
        if world is not self.world or world.rewinds != self._rewinds:
            self._rewinds = world.rewinds
            self.world, self.entities, self._revisions = world, EntityTable(world, cache), []
            self.gpu.trim_programs()
            self._shaders.trim()
        revisions = [
            *(world.revisions[kind] for kind in (Terrain, Instances, Material)),
            world.resource(Materials).revision,
        ]
        if changed := revisions != self._revisions:
            self._find_terrains(world, cache, is_new_world=not self._revisions)
            self._instanced = [_with_material(entity, instances) for entity, instances in world.query(Instances)]
            self._revisions = revisions
        changed |= self.entities.update(matrices, blend)
        if self._update_instances(world, cache) or changed:
            self.tables = [self.entities.table, *self._instances.values()]
            submeshes = [submesh for table in self.tables for submesh in table.submeshes]
            cache.keep_only(submeshes)
            materials = [submesh.material for submesh in submeshes] + [each.material for each in self.terrains]
            used = [submesh.material.textures for submesh in submeshes] + [each.textures for each in self.terrains]
            self._textures.keep_only(chain.from_iterable(used))
            self.is_lit = not all(material.look.unlit for material in materials)
            self.gpu.shader_faults = list(dict.fromkeys(material.fault for material in materials if material.fault))
        self._shaders.upload(world.resource(Materials))

    def choose_patches(self, frame: Frame) -> None:
        for terrain in self.terrains:
            terrain.update(frame)

    def scenery_key(self, matrices: Floats) -> object:
        """Differs once the terrain or anything scattered may look different."""
        return self._scenery_revision, [(each.matrix(matrices).tobytes(), each.is_visible) for each in self.terrains]

    def spheres(self, matrices: Floats) -> Floats:
        """[count, 4] around all that is drawn."""
        spheres = [table.spheres[table.shown] for table in self.tables]
        return np.vstack([*spheres, *(terrain.sphere(matrices) for terrain in self.terrains)])

    def _cache_for(self, quality: Quality) -> MeshCache:
        if self._cache and quality is self._quality:
            return self._cache
        self._quality = quality
        quality = replace(quality, scale=1.0, shadow_cascades=0)  # `auto` changes these in play, and no mesh heeds them
        if self._cache is None or quality != self._cache.quality:
            if self._cache:
                self._cache.release()
            self._cache, self._instances, self.world = MeshCache(self, self._textures, self._shaders, quality), {}, None
            self._scenery_revision += 1
        return self._cache

    def _find_terrains(self, world: World, cache: MeshCache, is_new_world: bool) -> None:
        entities: dict[Terrain, Entity] = {terrain: entity for entity, terrain in world.query(Terrain)}
        known, self._terrains = self._terrains, {}
        for terrain, old in known.items():
            # A reload builds a component again as the same object, so that alone proves nothing.
            if terrain in entities and terrain not in self._terrains and old.shows(entities[terrain]):
                self._terrains[terrain] = old
            elif same := next((new for new in entities if new not in self._terrains and old.has_shape_of(new)), None):
                self._terrains[same] = old
                old.show(entities[same])
            else:
                old.release()
                self._scenery_revision += 1
        for terrain, entity in entities.items():
            if terrain not in self._terrains:
                self._terrains[terrain] = GpuTerrain(self, self.gpu, entity)
            if is_new_world or not self._terrains[terrain].has_current_material():
                self._terrains[terrain].set_material(cache)
                self._scenery_revision += 1
        self.terrains = [self._terrains[terrain] for terrain in entities]

    def _update_instances(self, world: World, cache: MeshCache) -> bool:
        wind = math.ceil(math.hypot(*world.setting(Environment).wind) / 5) * 5  # it only widens their bounds
        keys = [
            (each, each.revision, (style, material and _own_part(material), wind, _settings(each)))
            for each, material, style in self._instanced
        ]
        if keys == list(self._instances):
            return False
        known, self._instances = self._instances, {}
        for key, (instances, material, _) in zip(keys, self._instanced, strict=True):
            look = key[2]
            reusable = (
                table
                for (other, revision, other_look), table in known.items()
                if (revision, other_look) == (other.revision, look) and _are_placed_alike(other, instances)
            )
            self._instances[key] = (
                known.get(key) or next(reusable, None) or table_of_instances(instances, material, cache, wind)
            )
        changed = known.keys() != self._instances.keys()
        self._scenery_revision += changed
        return changed


def _with_material(entity: Entity, instances: Instances) -> tuple[Instances, Material | None, object]:
    """And what tells its style from any other. Equal styles differ in their look once a texture has been edited."""
    material = entity.get(Material)
    return instances, material, material and (material.style, look_of(DEFAULT_MATERIAL, material.style))


def _own_part(material: Material) -> object:
    row = material.rows.data[material.row]
    return row["tint"].tobytes(), row["glow_factor"], row["visible"], material.row


def _settings(instances: Instances) -> object:
    return instances.levels, instances.sway, instances.casts_shadows, instances.is_decoration


def _are_placed_alike(a: Instances, b: Instances) -> bool:
    return np.array_equal(a.matrices, b.matrices) and np.array_equal(a.tints, b.tints)
