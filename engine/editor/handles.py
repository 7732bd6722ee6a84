"""The sizes of lights, fog, triggers, colliders and shapes, as outlines in the world with points to drag."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.config.schema import Config
from engine.core import rotations
from engine.core.arrays import Floats
from engine.editing.scene_editor import SceneEditor, rounded
from engine.inspector import wires
from engine.inspector.layers.solids import SOLID, TRIGGER
from engine.inspector.layers.strokes import Rgb
from engine.inspector.layers.volumes import FOG
from engine.visuals.light import ALL_ROUND

LIGHT, SHAPE = (1.0, 0.9, 0.45), (0.9, 0.9, 0.95)
SMALLEST = 0.01

_COLORS = {"shape": SHAPE, "fog_volume": FOG, "trigger": TRIGGER, "collider": SOLID}
_WAYS = np.concatenate([np.eye(3), -np.eye(3)])


@dataclass(frozen=True)
class Handle:
    """It slides along a line, at `origin + way * reach`. That reach gives one number of a component."""

    key: tuple[str, ...]
    """From the entity."""
    origin: Floats
    way: Floats
    reach: float
    color: Rgb
    is_full_size: bool = False
    """Whether the number goes from one side to the other, and not from the middle."""
    numbers: tuple[float, ...] = ()
    """If the value is a list: all of it, of which `index` is this one."""
    index: int = 0
    is_angle: bool = False
    offset: tuple[Floats, Floats] | None = None
    """If the component has one: its `offset`, and `way` in the entity's space."""

    @property
    def point(self) -> Floats:
        return self.origin + self.way * self.reach

    def number_at(self, eye: Floats, ray: Floats, step: float = 0.0, is_centred: bool = False) -> float | None:
        """With the handle where its line comes nearest that ray; None if they are parallel."""
        across = self.way - ray * (self.way @ ray)
        if across @ across < 1e-6 * (self.way @ self.way):
            return None
        number = float((eye - self.origin) @ across / (across @ across))
        if self.is_angle:
            number, step = 2 * math.degrees(math.atan(number)), 1.0
        elif self.is_full_size:
            number += number if is_centred else self.reach
        step = step or SMALLEST
        return round(max(round(number / step), 1) * step, 3)

    def write(self, editor: SceneEditor, name: str, number: float, is_centred: bool = False) -> None:
        """Unless it `is_centred`, the side across from the handle stays where it is."""
        key, shift = editor.key_of(name), 0 if is_centred else number / 2 - self.reach
        if self.is_full_size and self.offset:
            moved, place = rounded(self.offset[0] + self.offset[1] * shift), (*key, self.key[0], "offset")
            if moved != editor.get(place, [0, 0, 0]):
                editor.set(place, moved)
        elif self.is_full_size:
            editor.place(name, self.origin + self.way * shift)
        editor.set(
            (*key, *self.key), [number if at == self.index else n for at, n in enumerate(self.numbers)] or number
        )


def handles_of(configs: Mapping[str, Config], matrix: Floats) -> Iterator[tuple[Rgb, Floats, list[Handle]]]:
    """For each component that has a size: its colour, its outline as segments, and its handles."""
    if light := configs.get("light"):
        yield _of_light(light, matrix)
    for name, color in _COLORS.items():
        if config := configs.get(name):
            offset = getattr(config, "offset", None)
            frame = matrix @ rotations.compose(offset or (0, 0, 0), (0, 0, 0, 1), (1, 1, 1))
            for kind, size in vars(config).items():
                if size is not None and (found := _of_volume(kind, size)):
                    handles = [
                        replace(
                            Handle((name, kind, *steps), frame[:3, 3], frame[:3, :3] @ way, reach, color, **more),
                            offset=offset and (np.array(offset), way),
                        )
                        for steps, way, reach, more in found[1]
                    ]
                    yield color, wires.placed(frame[None, :3], found[0]), handles


def _of_volume(kind: str, size: Any) -> tuple[Floats, list[tuple[tuple[str, ...], Floats, float, Any]]] | None:
    if kind in ("box", "ellipsoid", "plane"):
        axes = (0, 2) if kind == "plane" else (0, 1, 2)
        half = np.zeros(3)
        half[list(axes)] = np.divide(size, 2)
        return (wires.SPHERE if kind == "ellipsoid" else wires.BOX) * half, [
            ((), _WAYS[axis + side], half[axis], {"is_full_size": True, "numbers": size, "index": index})
            for index, axis in enumerate(axes)
            for side in (0, 3)
        ]
    if kind == "sphere":
        return wires.SPHERE * size, [((), way, size, {}) for way in _WAYS]
    if kind in ("capsule", "cylinder", "cone"):
        capsule = wires.capsules(np.array([max(size.height / 2 - size.radius, 0)]), np.array([size.radius]))[0]
        return capsule if kind == "capsule" else wires.BOX * (size.radius, size.height / 2, size.radius), [
            (("height",), way, size.height / 2, {"is_full_size": True})
            if way[1]
            else (("radius",), way, size.radius, {})
            for way in _WAYS
        ]
    return None


def _of_light(light: Any, matrix: Floats) -> tuple[Rgb, Floats, list[Handle]]:
    """Its range is in the world's metres, whatever its entity's scale."""
    origin, axes = matrix[:3, 3], matrix[:3, :3] / np.linalg.norm(matrix[:3, :3], axis=0)
    ways = _WAYS if light.spot >= ALL_ROUND else _WAYS[5:]
    handles = [Handle(("light", "range"), origin, axes @ way, light.range, LIGHT) for way in ways]
    if light.spot >= ALL_ROUND:
        return LIGHT, wires.SPHERE * light.range + origin, handles
    half = math.radians(light.spot / 2)
    rim = (wires.SPHERE[:24] * math.sin(half) - (0, 0, math.cos(half))) * light.range
    sides = rim[::6] * np.array([1.0, 0.0])[:, None]
    if light.spot < 170:
        depth = light.range * math.cos(half)
        middle = origin - axes[:, 2] * depth
        handles += [
            Handle(("light", "spot"), middle, axes @ way * depth, math.tan(half), LIGHT, is_angle=True)
            for way in _WAYS[[0, 1, 3, 4]]
        ]
    return LIGHT, np.concatenate([rim, sides]) @ axes.T + origin, handles
