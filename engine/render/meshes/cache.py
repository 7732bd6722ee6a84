"""Turns what entities show into chains of levels to draw, and owns what those need on the GPU."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias
from weakref import WeakKeyDictionary

from engine.assets.material import Material
from engine.assets.mesh import Primitive
from engine.assets.rig import Rig
from engine.core.arrays import Floats
from engine.render.meshes.buffers import GpuMesh, GpuPoses
from engine.render.meshes.geometry import (
    MeshData,
    Palette,
    bounding_sphere,
    posable_geometry,
    rest_geometry,
    static_geometry,
)
from engine.render.meshes.simplify import Detail, levels_of_detail
from engine.render.objects import Owner
from engine.render.shaders import Program
from engine.render.surface.materials import GpuMaterial, content_of
from engine.render.surface.surface_shaders import SurfaceShaders
from engine.render.surface.textures import Textures
from engine.visuals.look import Look, look_of
from engine.visuals.material_config import MaterialConfig
from engine.visuals.poses import PoseBuffer
from engine.visuals.quality import Quality

Source: TypeAlias = Rig | Primitive | tuple[Primitive, ...]

DISTANT_ERROR = 0.1
"""Of a model's radius. A level that strays this far is only a few pixels wide, so its vertices suffice for light."""


@dataclass(eq=False)
class PreparedModel:
    """A model's vertex arrays. They outlive worlds, since merging and simplifying take a while."""

    geometries: list[MeshData]
    palette: Palette | None = None

    @property
    def materials(self) -> list[Material]:
        return [geometry.material for geometry in self.geometries]

    @property
    def has_insides(self) -> bool:
        """Whether one of its surfaces can be seen behind another."""
        first, *others = self.geometries
        return bool(others) or first.material.two_sided or not first.is_convex

    @cached_property
    def sphere(self) -> Floats:
        return bounding_sphere(self.geometries)

    @cached_property
    def details(self) -> list[Detail]:
        return levels_of_detail(self.geometries, float(self.sphere[3]))


_static: WeakKeyDictionary[Rig | Primitive, PreparedModel] = WeakKeyDictionary()
_posable: WeakKeyDictionary[Rig, PreparedModel] = WeakKeyDictionary()


def prepare_static(source: Source) -> PreparedModel:
    if isinstance(source, tuple):
        return prepare_static(source[0]) if len(source) == 1 else PreparedModel(static_geometry(source))
    if source not in _static:
        _static[source] = PreparedModel(rest_geometry(source) if isinstance(source, Rig) else static_geometry([source]))
    return _static[source]


def prepare_posable(rig: Rig) -> PreparedModel:
    if rig not in _posable:
        _posable[rig] = PreparedModel(*posable_geometry(rig))
    return _posable[rig]


@dataclass(eq=False)
class Submesh:
    """What one draw call shows many copies of."""

    geometry: MeshData
    mesh: GpuMesh
    material: GpuMaterial
    poses: GpuPoses | None
    scattered: bool
    is_coarse: bool
    has_prepass: bool
    """Whether it is blended, and yet hides what lies behind it in its own model."""
    programs: dict[object, Program] = field(default_factory=dict)
    """By the pass and its lighting."""

    @property
    def casts(self) -> bool:
        return self.material.look.casts_shadows

    def shadow_key(self, time: float) -> Hashable:
        """Equal for as long as the shadow of an instance that holds still is."""
        return self.mesh, self.mesh.version, self.material.shadow_key(time)


@dataclass(frozen=True)
class Lod:
    until: float
    """Metres from the camera."""
    next_error: float
    """The next level takes over once this many of the model's metres are too few pixels to see."""
    submeshes: tuple[Submesh, ...]


LodChain: TypeAlias = tuple[Lod, ...]


class MeshCache(Owner):
    def __init__(self, owner: Owner, textures: Textures, shaders: SurfaceShaders, quality: Quality) -> None:
        super().__init__(owner)
        self.textures, self.shaders, self.quality = textures, shaders, quality
        self._meshes: dict[MeshData, GpuMesh] = {}
        self._materials: dict[Look, GpuMaterial] = {}
        self._poses: dict[tuple[PoseBuffer, Palette], GpuPoses] = {}

    def chain(
        self,
        model: PreparedModel,
        style: MaterialConfig | None,
        self_lit: bool,
        *,
        simplify: bool = True,
        poses: GpuPoses | None = None,
        until: float | None = None,
    ) -> LodChain:
        """Levels for `model`. `until` is for what is scattered."""
        details = model.details if simplify and self.quality.lod_error else [Detail(0.0, model.geometries)]
        errors = [*(detail.error for detail in details[1:]), math.inf]
        looks = {material: look_of(material, style, self_lit) for material in dict.fromkeys(model.materials)}
        self.textures.preload((map.image, content_of(look, role)) for look in looks.values() for role, map in look.maps)
        materials = {material: self._material(look) for material, look in looks.items()}
        prepassed = {
            material
            for material, look in looks.items()
            if look.alpha == "blend" and (look.writes_depth or (look.is_solid and model.has_insides))
        }

        def submeshes(detail: Detail) -> tuple[Submesh, ...]:
            looks_large = detail.error < DISTANT_ERROR * model.sphere[3]
            return tuple(
                Submesh(
                    g,
                    self._mesh(g),
                    materials[g.material],
                    poses,
                    until is not None,
                    looks_large and g.is_coarse,
                    g.material in prepassed,
                )
                for g in detail.geometries
            )

        reach = math.inf if until is None else until
        return tuple(Lod(reach, error, submeshes(detail)) for detail, error in zip(details, errors, strict=True))

    def poses(self, buffer: PoseBuffer, palette: Palette) -> GpuPoses:
        if (buffer, palette) not in self._poses:
            self._poses[buffer, palette] = GpuPoses(self, buffer, palette)
        return self._poses[buffer, palette]

    def stream(self, geometry: MeshData) -> None:
        """Its vertices have been written to."""
        self._mesh(geometry).stream(geometry.vertices)

    def keep_only(self, submeshes: Iterable[Submesh]) -> None:
        """Release the meshes, materials and poses that none of `submeshes` uses."""
        used = {part for submesh in submeshes for part in (submesh.mesh, submesh.material, submesh.poses)}
        for geometry in [geometry for geometry, mesh in self._meshes.items() if mesh not in used]:
            self._meshes.pop(geometry).release()
        for look in [look for look, material in self._materials.items() if material not in used]:
            self._materials.pop(look).release()
        for key in [key for key, poses in self._poses.items() if poses not in used]:
            self._poses.pop(key).release()

    def _mesh(self, geometry: MeshData) -> GpuMesh:
        if geometry not in self._meshes:
            self._meshes[geometry] = GpuMesh(self, geometry)
        return self._meshes[geometry]

    def _material(self, look: Look) -> GpuMaterial:
        if look not in self._materials:
            self._materials[look] = GpuMaterial(self, self.textures, self.shaders, look, self.quality)
        return self._materials[look]
