"""Keys of a material that do nothing on the surface that it is given to."""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from engine.assets import material as asset
from engine.assets.cache import cached_by_assets
from engine.assets.mesh import Primitive
from engine.assets.rig import Rig
from engine.core.errors import suggest, unknown, warn
from engine.ecs.transform import Transform
from engine.ecs.world import Entity
from engine.visuals.look import is_changed_by, look_of
from engine.visuals.material_config import MaterialConfig
from engine.visuals.mesh import Instances, Mesh, StreamedMesh
from engine.visuals.model import Model
from engine.visuals.shape import Shape

_MAPS = ("texture", "metallic_roughness_map", "normal_map", "occlusion_map", "emissive_map")
_LIGHTING = ("metallic", "roughness", "metallic_roughness_map", "normal_map", "occlusion_map")
_IN_ANY_ORDER = {"color", "alpha", "two_sided", "only", "layers", "splat"}
"""Checked in play too. The rest may be waiting for a key that is assigned next."""
_DEFAULTS = vars(MaterialConfig.model_construct())


def materials_shown(entity: Entity) -> list[asset.Material]:
    """Those that a `material` on this entity would change."""
    return list(_surfaces(entity))


def check_material(entity: Entity, config: MaterialConfig, changed: Collection[str] | None = None) -> None:
    """At load, or for the keys that play has `changed`."""
    keys = config.model_fields_set if changed is None else _IN_ANY_ORDER.intersection(changed)
    if not keys or (keys <= {"color", "glow"} and changed is not None and config.color[3] == 1):
        return
    component, surfaces = entity.world.host.component, _surfaces(entity)
    is_terrain, has_voxels = (component(entity, key) is not None for key in ("terrain", "voxels"))
    if not (surfaces or is_terrain or has_voxels or Shape in entity or Model in entity):
        if changed is None:
            _check_undrawn(entity, config)
        return
    bases = tuple(surfaces)
    _check_only(config, bases, is_model=Model in entity)
    has_uvs = is_terrain or Shape in entity or any(surfaces.values())
    for key, why in _idle_keys(config, bases or (asset.DEFAULT_MATERIAL,), is_terrain, has_uvs):
        if key in keys:
            warn(why, config.where(key))
    if is_terrain and "layers" in keys and config.layers:
        for key in ("height", "slope", "splat"):
            if getattr(config.layers[0], key):
                warn(f"`{key}` does nothing in the first layer, which covers everything", config.layers[0].where(key))


def _surfaces(entity: Entity) -> dict[asset.Material, bool]:
    """Each material, and whether any mesh that has it has texture coordinates."""
    model, instances, mesh = entity.get(Model), entity.get(Instances), entity.get(Mesh)
    found = _surfaces_of(mesh.pieces.values() if mesh else ())
    found |= _surfaces_of(entity[StreamedMesh].primitives if StreamedMesh in entity else ())
    for source in (
        *([model.rig] if model else ()),
        *(level.source for level in (instances.levels if instances else ())),
    ):
        found |= _surfaces_of_rig(source) if isinstance(source, Rig) else _surfaces_of(source)
    return found


@cached_by_assets
def _surfaces_of_rig(rig: Rig) -> dict[asset.Material, bool]:
    return _surfaces_of(primitive for part in rig.model.parts for primitive in part.primitives)


def _surfaces_of(primitives: Iterable[Primitive]) -> dict[asset.Material, bool]:
    found: dict[asset.Material, bool] = {}
    for primitive in primitives:
        found[primitive.material] = found.get(primitive.material, False) or bool(primitive.uvs)
    return found


def _check_undrawn(entity: Entity, config: MaterialConfig) -> None:
    """Code may yet give it something to draw, so only the likely slips are named."""
    for key in ("water", "particles", "fog_volume"):
        if entity.world.host.component(entity, key) is not None:
            warn(f"`material` does nothing to `{key}`", config.where(), f"`{key}` has its own `color`")
    if entity[Transform].children:
        hint = "a material is not inherited: give it to each child that is drawn"
        warn(f"`material` does nothing: `{entity.name}` has nothing of its own to draw", config.where(), hint)


def _check_only(config: MaterialConfig, bases: tuple[asset.Material, ...], is_model: bool) -> None:
    known = sorted({base.name for base in bases})
    for name in config.only:
        if name not in known:
            if is_model:
                raise unknown("material", name, known, config.where("only"))
            warn(f"nothing here has a material called `{name}`", config.where("only"), suggest(name, known))


@lru_cache(64)
def _idle_keys(
    config: MaterialConfig, bases: tuple[asset.Material, ...], is_terrain: bool, has_uvs: bool
) -> list[tuple[str, str]]:
    """Each with its message. A crowd asks the same many times over."""
    reasons = _on_terrain(config) if is_terrain else iter([(("layers", "splat"), "on anything but a terrain")])
    found = [
        (key, f"`{key}` does nothing {why}")
        for keys, why in (*reasons, *_on_any(config, bases, has_uvs))
        for key in keys
        if getattr(config, key) != _DEFAULTS[key]
    ]
    if config.color[3] < 1 and (is_terrain or config.alpha == "opaque"):
        why = "on a terrain, which is always opaque" if is_terrain else "with `alpha: opaque`"
        found.append(("color", f"the alpha of `color` does nothing {why}"))
    return found


def _on_terrain(config: MaterialConfig) -> Iterator[tuple[tuple[str, ...], str]]:
    if config.alpha != "opaque":
        yield ("alpha",), "on a terrain, which is always opaque"
    if config.two_sided:
        yield ("two_sided",), "on a terrain, which is seen only from above"
    if not any(layer.splat for layer in config.layers):
        yield ("splat",), "until a layer names one of its channels, as in `splat: red`"


def _on_any(
    config: MaterialConfig, bases: tuple[asset.Material, ...], has_uvs: bool
) -> Iterator[tuple[tuple[str, ...], str]]:
    if not (looks := [look_of(base, config) for base in bases if is_changed_by(base, config)]):
        return
    roles = {role for look in looks for role, _ in look.maps}
    if not has_uvs:
        yield _MAPS, "on a mesh that has no texture coordinates"
    if not roles:
        has_layer_maps = any(layer.texture for layer in config.layers)
        why = "to `layers`, each of which has a `tile`" if has_layer_maps else "without a `texture` or another map"
        yield ("tiling", "offset", "rotation"), why
        if not looks[0].shader_maps:
            yield ("wrap", *(() if has_layer_maps else ("filter", "lod_bias"))), why
    if "normal" not in roles:
        yield ("normal_strength",), "without a `normal_map`"
    if all(look.own_alpha != "mask" for look in looks):
        yield ("alpha_cutoff",), "without `alpha: mask`"
    if all(look.unlit for look in looks):
        yield _LIGHTING, "on a surface that is unlit"
