"""The `material` component. Every key of it can be assigned in play."""

import os
from collections import Counter
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from engine.assets import material as asset
from engine.config.nodes import Node, Source
from engine.config.overrides import as_node
from engine.config.schema import Config
from engine.config.values import read_color
from engine.core.arrays import record
from engine.core.color import linear_rgba, to_srgb
from engine.ecs.rows import Column, RowHandle, Rows
from engine.ecs.saving import Saved
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.visuals.look import emits, is_changed_by, look_of
from engine.visuals.material_checks import check_material, materials_shown
from engine.visuals.material_config import WHITE, LayerConfig, MaterialConfig
from engine.visuals.textures import TextureConfig

Value = TypeVar("Value")


class Materials(Rows):
    """What can differ between entities that share a draw, and the number of the style that they share."""

    def __init__(self, world: World) -> None:
        super().__init__(record(alive=bool, visible=bool, transform="i8", style="i8", tint="4f4", glow="f4"))
        self.styles: dict[int, MaterialConfig] = {}
        """Those in use: a tween makes one on every tick. Numbers start at 1, and none is used twice."""
        self.revision = 0
        self._numbers: dict[MaterialConfig, int] = {}
        self._users: Counter[int] = Counter()

    def restyle(self, row: int, style: MaterialConfig) -> None:
        if (old := int(self.data["style"][row])) != self._numbers.get(style):
            self.revision += 1
            self.data["style"][row] = number = self._numbers.setdefault(style, self.revision)
            self.styles.setdefault(number, style)
            self._users[number] += 1
            self._release(old)

    def remove(self, row: int) -> None:
        self._release(int(self.data["style"][row]))
        super().remove(row)

    def _release(self, number: int) -> None:
        if number:
            self._users[number] -= 1
            if not self._users[number]:
                del self._users[number], self._numbers[self.styles.pop(number)]


class _Key(Generic[Value]):
    """A key of the config as an attribute. One that is left to the model's file reads as that has it."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, material: "Material | None", owner: type) -> Value:
        if material is None:
            return self  # type: ignore[return-value]
        value = getattr(material.config, self.name)
        return material.inherited(self.name) if value is None else value  # type: ignore[no-any-return]

    def __set__(self, material: "Material", value: Any) -> None:
        material.change(**{self.name: value})


class Material(RowHandle):
    """Each key takes whatever a scene would, or None for its default. `color`, `glow` and `visible` cost least."""

    rows: Materials
    visible = Column[bool]()
    color = _Key[tuple[float, ...]]()
    glow = _Key[float]()
    emissive = _Key[tuple[float, ...]]()
    metallic = _Key[float]()
    roughness = _Key[float]()
    texture = _Key[TextureConfig | None]()
    metallic_roughness_map = _Key[TextureConfig | None]()
    normal_map = _Key[TextureConfig | None]()
    normal_strength = _Key[float]()
    occlusion_map = _Key[TextureConfig | None]()
    emissive_map = _Key[TextureConfig | None]()
    tiling = _Key[tuple[float, float]]()
    offset = _Key[tuple[float, float]]()
    rotation = _Key[float]()
    filter = _Key[str | None]()
    wrap = _Key[str | None]()
    lod_bias = _Key[float]()
    alpha = _Key[str]()
    alpha_cutoff = _Key[float]()
    two_sided = _Key[bool]()
    unlit = _Key[bool]()
    casts_shadows = _Key[bool]()
    only = _Key[tuple[str, ...]]()
    layers = _Key[tuple[LayerConfig, ...]]()
    splat = _Key[Path | str | None]()

    def __init__(self, entity: Entity, config: MaterialConfig) -> None:
        rows = entity.world.resource(Materials)
        super().__init__(rows, rows.add(transform=entity[Transform].row, visible=True))
        self.entity, self._as_built = entity, config
        self._apply(config)

    @property
    def style(self) -> MaterialConfig:
        """The config without what is kept for each entity: entities of equal style are drawn together."""
        return self.rows.styles[self.record["style"]]

    def change(self, **keys: Any) -> None:
        """Several keys at once, as for `layers` in place of `texture`. Paths start at the scene's folder."""
        place = Node().at(Source(f"the material of `{self.entity.name}`", self.entity.world.host.folder, []), 0, 0)
        given = {key: getattr(self.config, key) for key in self.config.model_fields_set} | as_node(keys, place)
        config = MaterialConfig.parse({key: value for key, value in given.items() if value is not None})
        check_material(self.entity, config, changed=keys)
        self._apply(config)

    def inherited(self, key: str) -> Any:
        bases = [base for base in materials_shown(self.entity) if is_changed_by(base, self.style)]
        if key == "glow":
            return float(emits(bases, self.style))
        value = getattr(look_of(next(iter(bases), asset.DEFAULT_MATERIAL), self.style), key, None)
        return (*to_srgb(np.clip(value or (), 0, 1)).round(9).tolist(), 1.0) if key == "emissive" else value

    def _apply(self, config: MaterialConfig) -> None:
        row, self.config = self.record, config
        row["tint"], row["glow"] = linear_rgba(config.color), 1.0 if config.glow is None else config.glow
        alpha = config.alpha or ("blend" if config.color[3] < 1 else None)
        shared = {"color": WHITE, "glow": None if config.glow is None else 1.0, "alpha": alpha}
        self.rows.restyle(self.row, config.model_copy(update=vars(config) | shared))

    def state(self) -> dict[str, Any]:
        folder, built = self.entity.world.host.folder, vars(self._as_built)
        return {key: _plain(value, folder) for key, value in vars(self.config).items() if value != built[key]}

    def saved(self) -> Saved:
        return {key: value for key, value in super().saved().items() if key == "visible"} | self.state()

    def restore(self, saved: Saved) -> None:
        self.visible = bool(saved.get("visible", self.visible))
        keys = {key: value for key, value in saved.items() if key in MaterialConfig.model_fields}
        if "tint" in saved:
            keys["color"] = read_color([*np.clip(to_srgb(saved["tint"][:3]), 0, 1), saved["tint"][3]])
        self.change(**keys)


def _plain(value: Any, folder: Path) -> Any:
    if isinstance(value, Config):
        return {key: _plain(item, folder) for key, item in vars(value).items() if item is not None}
    if isinstance(value, tuple):
        return [_plain(item, folder) for item in value]
    return Path(os.path.relpath(value, folder)).as_posix() if isinstance(value, Path) else value
