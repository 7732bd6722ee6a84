"""The `material` component. Every key of it can be assigned in play."""

import os
import warnings
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, MutableMapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from engine.assets import material as asset
from engine.config.nodes import Node, Source, location_of
from engine.config.overrides import as_node
from engine.config.schema import Config
from engine.config.values import Boolean, read_color
from engine.core.arrays import record
from engine.core.color import linear_rgba, to_srgb
from engine.core.errors import DataError, DataWarning
from engine.ecs import tracing
from engine.ecs.fields import Field, Role, state
from engine.ecs.rows import RowBacked, Rows
from engine.ecs.saving import Saved
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.visuals.look import PLAIN, emits, is_changed_by, look_of
from engine.visuals.material_checks import check_material, materials_shown
from engine.visuals.material_config import WHITE, LayerConfig, MaterialConfig
from engine.visuals.shader import UniformTable, load_shader
from engine.visuals.textures import TextureConfig

MATERIAL = record(
    alive=bool, visible=bool, transform="i8", style="i8", tint="4f4", glow_factor="f4", uniforms_hash="i8"
)

_DEFAULTS = vars(PLAIN)
_FADED = (1.0, 1.0, 1.0, 0.0)
"""In a shared style, it stands for every colour with an alpha under 1."""


class Materials(Rows):
    """What can differ between entities that share a draw, and the number of the style that they share."""

    def __init__(self, world: World) -> None:
        super().__init__(MATERIAL)
        self.styles: dict[int, MaterialConfig] = {}
        """Those in use: a tween makes one on every tick. Numbers start at 1, and none is used twice."""
        self.revision = 0
        self.shaded: dict[int, MaterialConfig] = {}
        """By row, the configs that have a `shader`."""
        self.uniform_revision = 0
        self._numbers: dict[MaterialConfig, int] = {}
        self._users: Counter[int] = Counter()

    def restyle(self, row: int, style: MaterialConfig) -> None:
        if (old := int(self.data["style"][row])) != self._numbers.get(style):
            self.revision += 1
            self.data["style"][row] = number = self._numbers.setdefault(style, self.revision)
            self.styles.setdefault(number, style)
            self._users[number] += 1
            self._release(old)

    def set_uniforms(self, row: int, config: MaterialConfig) -> None:
        if self.shaded.pop(row, None) or config.shader:
            self.shaded |= {row: config} if config.shader else {}
            self.data["uniforms_hash"][row] = hash(config.uniforms)
            self.uniform_revision += 1

    def remove(self, row: int) -> None:
        self.set_uniforms(row, PLAIN)
        self._release(int(self.data["style"][row]))
        super().remove(row)

    def _release(self, number: int) -> None:
        if number:
            self._users[number] -= 1
            if not self._users[number]:
                del self._users[number], self._numbers[self.styles.pop(number)]


class _Key(Field):
    """A setting that lies in the material's config. One that is left to the model's file reads as that has it."""

    def __get__(self, material: "Material | None", owner: type) -> Any:
        if material is None:
            return self
        super().__get__(material, owner)  # tells a reload that a builder has looked
        value = getattr(material.config, self.key)
        return material.inherited(self.key) if value is None else value

    def __set__(self, material: "Material", value: Any) -> None:
        material.change(**{self.key: value})

    def load(self, material: "Material") -> Any:
        """As a scene would write it, and None at its default."""
        value = getattr(material.config, self.key)
        return None if value == _DEFAULTS[self.key] else _plain(value, material.entity.world.host.folder)

    def store(self, material: "Material", value: Any) -> None:
        with suppress(DataError):  # by itself it may not fit the other keys
            material._apply(material._changed(material.config, {self.key: value}))

    def fitted(self, value: Any, material: "Material") -> Any:
        """Keys are checked together, as they are written."""
        return value


class _UniformsKey(_Key):
    def __get__(self, material: "Material | None", owner: type) -> Any:
        super().__get__(material, owner)
        return self if material is None else Uniforms(material)


def _key(kind: type[_Key] = _Key) -> Any:
    return kind(Role.SETTING, None)


class Uniforms(MutableMapping[str, Any]):
    """The values of one entity's shader. Deleting one, or assigning None, gives it the shader's default."""

    def __init__(self, material: "Material") -> None:
        self._material = material

    def __getitem__(self, name: str) -> Any:
        return self._material.config.uniforms[name]

    def __setitem__(self, name: str, value: Any) -> None:
        material, config = self._material, self._material.config
        if config.shader is None:
            raise DataError(f"the material of `{material.entity.name}` has no `shader`, and so no uniform `{name}`")
        read = load_shader(config.shader).read_uniform(name, material._as_written(value, [name]))
        material._apply(config.model_copy(update={"uniforms": UniformTable(config.uniforms | {name: read})}))

    def __delitem__(self, name: str) -> None:
        self[name] = None

    def __iter__(self) -> Iterator[str]:
        return iter(self._material.config.uniforms)

    def __len__(self) -> int:
        return len(self._material.config.uniforms)

    def __repr__(self) -> str:
        return repr(dict(self))

    def clear(self) -> None:
        self.update({name: None for name, value in self.items() if not isinstance(value, TextureConfig)})


class Material(RowBacked):
    """Each key takes whatever a scene would, or None for its default. `color`, `glow` and `uniforms` cost least."""

    schema = MaterialConfig
    dtype = MATERIAL
    rows: Materials

    visible: Boolean = state(True)
    """Whether its entity is drawn."""
    color: tuple[float, ...] = _key()
    glow: float = _key()
    emissive: tuple[float, ...] = _key()
    metallic: float = _key()
    roughness: float = _key()
    texture: TextureConfig | None = _key()
    metallic_roughness_map: TextureConfig | None = _key()
    normal_map: TextureConfig | None = _key()
    normal_strength: float = _key()
    occlusion_map: TextureConfig | None = _key()
    emissive_map: TextureConfig | None = _key()
    tiling: tuple[float, float] = _key()
    offset: tuple[float, float] = _key()
    rotation: float = _key()
    filter: str | None = _key()
    wrap: str | None = _key()
    lod_bias: float = _key()
    alpha: str = _key()
    alpha_cutoff: float = _key()
    two_sided: bool = _key()
    unlit: bool = _key()
    casts_shadows: bool = _key()
    shader: Path | None = _key()
    uniforms: Uniforms = _key(_UniformsKey)
    only: tuple[str, ...] = _key()
    layers: tuple[LayerConfig, ...] = _key()
    splat: Path | str | None = _key()

    def __init__(self, entity: Entity, config: MaterialConfig) -> None:
        super().__init__(entity)
        self.rows = entity.world.resource(Materials)
        self.row = self.rows.add(transform=entity[Transform].row, visible=True)
        self._apply(config)

    @property
    def style(self) -> MaterialConfig:
        """The config without what is kept for each entity: entities of equal style are drawn together."""
        if tracing.active:  # a builder is looking, as one that scatters by a terrain's layers does
            for key in _DEFAULTS.keys() - {"color", "glow"}:
                tracing.active[-1].use(self, key)
        return self.rows.styles[self.record["style"]]

    def change(self, **keys: Any) -> None:
        """Several keys at once, as for `layers` in place of `texture`. Paths start at the scene's folder."""
        config = self._changed(self.config, keys)
        check_material(self.entity, config, changed=keys)
        self._apply(config)

    def inherited(self, key: str) -> Any:
        bases = [base for base in materials_shown(self.entity) if is_changed_by(base, self.style)]
        if key == "glow":
            return float(emits(bases, self.style))
        value = getattr(look_of(next(iter(bases), asset.DEFAULT_MATERIAL), self.style), key, None)
        return (*to_srgb(np.clip(value or (), 0, 1)).round(9).tolist(), 1.0) if key == "emissive" else value

    def reconfigure(self, config: Any, edited: Collection[str]) -> bool:
        """Takes every edit. What play has changed in the other keys stays, unless it no longer fits with them."""
        check_material(self.entity, config)
        kept = {key: value for key, value in vars(self.config).items() if key not in edited}
        played = {key: value for key, value in kept.items() if value != getattr(config, key)}
        with suppress(DataError):
            config = self._changed(config, played) if played else config
        self._apply(config)
        return True

    def restore(self, saved: Saved) -> None:
        if "tint" in saved:  # format 1 has the colour in linear light, and a glow of 1 for none
            *linear, alpha = saved["tint"]
            saved = saved | {"color": read_color([*np.clip(to_srgb(linear), 0, 1), alpha])}
            saved |= {"glow": None} if saved.get("glow") == 1 and self.config.glow is None else {}
        super().restore(saved)

    def _values(self) -> Saved:
        return {"visible": bool(self.record["visible"])} | _written(self.config, self.entity.world.host.folder)

    def _write(self, values: dict[Field, Any]) -> None:
        super()._write({field: value for field, value in values.items() if field.in_row})
        if keys := {field.key: new for field, new in values.items() if not field.in_row and new != field.load(self)}:
            if "shader" in keys:
                keys["uniforms"] = values.get(self.fields["uniforms"])
            elif isinstance(table := keys.get("uniforms"), dict):  # the shader may have lost some since they were saved
                keys["uniforms"] = {name: value for name, value in table.items() if name in self.config.uniforms}
            with warnings.catch_warnings(action="ignore", category=DataWarning):  # play has had those already
                self.change(**keys)

    def _changed(self, config: MaterialConfig, keys: dict[str, Any]) -> MaterialConfig:
        given = {key: value for key, value in vars(config).items() if value != _DEFAULTS[key]}
        kept, keys = {} if "shader" in keys else config.uniforms, self._as_written(keys, keys)
        given |= keys
        if isinstance(table := keys.get("uniforms", {}), Mapping):  # those that are not named keep their values
            given["uniforms"] = {**kept, **table}
        return MaterialConfig.parse(
            {key: value for key, value in given.items() if value is not None}, location_of(keys)
        )

    def _as_written(self, value: Any, keys: Collection[str]) -> Any:
        subject = f"`{next(iter(keys))}` of " if len(keys) == 1 else ""
        source = Source(f"{subject}the material of `{self.entity.name}`", self.entity.world.host.folder, [])
        return as_node(value, Node().at(source, 0, 0))

    def _apply(self, config: MaterialConfig) -> None:
        row, self.config = self.record, config
        row["tint"], row["glow_factor"] = linear_rgba(config.color), 1.0 if config.glow is None else config.glow
        color = _FADED if config.color[3] < 1 and not config.alpha else WHITE
        shared: dict[str, Any] = {"color": color, "glow": None if config.glow is None else 1.0}
        if config.shader:
            textures = {name: value for name, value in config.uniforms.items() if isinstance(value, TextureConfig)}
            shared["uniforms"] = UniformTable(textures)
        self.rows.set_uniforms(self.row, config)
        self.rows.restyle(self.row, config.model_copy(update=vars(config) | shared))


def _written(config: MaterialConfig, folder: Path) -> Saved:
    return {key: None if value == _DEFAULTS[key] else _plain(value, folder) for key, value in vars(config).items()}


def _plain(value: Any, folder: Path) -> Any:
    if isinstance(value, Config):
        return {key: _plain(item, folder) for key, item in vars(value).items() if item is not None}
    if isinstance(value, dict):
        return {key: _plain(item, folder) for key, item in value.items()}
    if isinstance(value, tuple):
        return [_plain(item, folder) for item in value]
    return Path(os.path.relpath(value, folder)).as_posix() if isinstance(value, Path) else value
