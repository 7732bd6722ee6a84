"""`TerrainEditor`: brushes that raise, smooth and paint a terrain, and write its heightmap and splat map."""

import io
import itertools
import math
import re
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from scipy import ndimage

from engine.assets.heightmap import load_heightmap
from engine.core.arrays import Floats
from engine.core.errors import DataError
from engine.ecs.transform import Transform
from engine.editing.scene_editor import SceneEditor
from engine.terrain.config import DEFAULT_INTEGER_HEIGHT, TerrainConfig
from engine.terrain.terrain import Terrain
from engine.visuals.material_config import WHITE, Channel
from engine.visuals.textures import picture

CHANNELS: tuple[str, ...] = get_args(Channel)
FINE_CELLS = 256
"""Along a side, at most, of a terrain that had no heightmap."""
SPLAT_SIDE = 512
SMOOTHING = 0.25
"""The blur's deviation, as a share of the brush's radius."""

_RAW = (".r8", ".r16", ".r32", ".raw")


class TerrainEditor:
    """Brushes change a copy, and `write` makes that an edit. A point is in the world, and a radius in metres."""

    def __init__(self, editor: SceneEditor, name: str) -> None:
        self.editor, self.name, self._key = editor, name, editor.key_of(name)
        entity = editor.simulation[name]
        if Terrain not in entity:
            raise DataError(f"`{name}` has no terrain", editor.path)
        terrain = entity[Terrain]
        self.matrix, self.size, self.style = entity[Transform].matrix, terrain.size, terrain.style
        self.heights = np.array(terrain.heights if self._config.heightmap else _subdivided(terrain.heights), float)
        """[rows, columns], over the entity."""
        self._scale = np.linalg.norm(self.matrix[:3, :3], axis=0)
        self._shares: Floats | None = None
        self._is_sculpted = self._is_painted = False

    def lift(self, point: ArrayLike, radius: float, metres: float) -> None:
        """By so much at the middle, and by nothing at the rim. A negative number lowers."""
        area, weights = self._brush(point, radius)
        self.heights[area] += weights * metres / self._scale[1]
        self._is_sculpted |= bool(weights.any())

    def smooth(self, point: ArrayLike, radius: float, share: float) -> None:
        cells = np.divide(self.size[::-1], np.subtract(self.heights.shape, 1)) * self._scale[::-2]
        deviations = np.clip(SMOOTHING * radius / cells, 0.7, 8)
        area, weights = self._brush(point, radius, margin=math.ceil(4 * deviations.max()))
        if weights.any():
            blurred = ndimage.gaussian_filter(self.heights[area], deviations, mode="nearest")
            self._approach(area, weights * min(share, 1), blurred)

    def flatten(self, point: ArrayLike, radius: float, share: float, level: float) -> None:
        """Towards that y in the world."""
        area, weights = self._brush(point, radius)
        self._approach(area, weights * min(share, 1), (level - self.matrix[1, 3]) / self._scale[1])

    def paint(self, point: ArrayLike, radius: float, share: float, layer: int) -> None:
        """A layer that has a `splat` channel; or the first, which shows where the others are rubbed out."""
        if layer not in self.paintable:
            raise DataError(f"layer {layer} of `{self.name}` cannot be painted", hint="add a layer to paint with")
        shares, used = self._splat(), [CHANNELS.index(each.splat) for each in self.style.layers if each.splat]
        area, weights = self._brush(point, radius, texels=shares.shape[:2])
        for channel in set(used):
            goal = float(layer > 0 and CHANNELS[channel] == self.style.layers[layer].splat)
            texels = shares[area][..., channel]
            texels += weights * min(share, 1) * (goal - texels)
        self._is_painted |= bool(weights.any())

    @property
    def paintable(self) -> list[int]:
        painted = [number for number, layer in enumerate(self.style.layers) if number and layer.splat]
        return [0, *painted] if painted else []

    def add_layer(self, layer: Mapping[str, Any]) -> int:
        """One to paint with, after what the material shows now. Returns its number."""
        style, editor, key = self.style, self.editor, (*self._key, "material")
        channel = next((each for each in CHANNELS if all(each != other.splat for other in style.layers)), None)
        if channel is None:
            raise DataError(f"a splat map has {len(CHANNELS)} channels, and all are in use", style.where("layers"))
        with editor.step():
            if editor.get((*key, "layers")) is None:
                editor.set((*key, "layers"), self._first_layers())
            self._splat()[..., CHANNELS.index(channel)] = 0
            self._write_splat()
            editor.append((*key, "layers"), {**layer, "splat": channel})
        self.style = editor.simulation[self.name][Terrain].style
        return len(self.style.layers) - 1

    def write(self, gesture: Hashable = None) -> None:
        """Like any edit, it stays in memory until the scene is saved. Writes with one `gesture` are undone as one."""
        with self.editor.step(gesture):
            if self._is_sculpted:
                self._write_heights()
            if self._is_painted:
                self._write_splat()
        self.style = self.editor.simulation[self.name][Terrain].style
        self._is_sculpted = self._is_painted = False

    def surface(self, points: Floats) -> Floats:
        """Those points, [..., 3], moved up or down onto the copy."""
        local = (points - self.matrix[:3, 3]) @ np.linalg.inv(self.matrix[:3, :3]).T
        places = (local[..., ::-2] / self.size[::-1] + 0.5) * np.subtract(self.heights.shape, 1)
        local[..., 1] = ndimage.map_coordinates(self.heights, np.moveaxis(places, -1, 0), order=1, mode="nearest")
        return np.asarray(local @ self.matrix[:3, :3].T + self.matrix[:3, 3])

    @property
    def _config(self) -> TerrainConfig:
        config = self.editor.simulation.scene.entities[self.name]["terrain"]
        assert isinstance(config, TerrainConfig)
        return config

    def _brush(
        self, point: ArrayLike, radius: float, margin: int = 0, texels: tuple[int, ...] | None = None
    ) -> tuple[tuple[slice, ...], Floats]:
        """The samples that it covers, and its weight on each. Heights lie at cells' corners, texels within."""
        if not (0 < radius < math.inf and np.isfinite(place := np.append(point, 1.0)).all()):
            raise ValueError(f"a brush needs a place and a radius above 0, not {point!r} and {radius}")
        local, area, offsets = np.linalg.solve(self.matrix, place), [], []
        for count, axis in zip(texels or self.heights.shape, (2, 0), strict=True):
            shares = (np.arange(count) + 0.5) / count if texels else np.linspace(0, 1, count)
            away = ((shares - 0.5) * self.size[axis // 2] - local[axis]) * self._scale[axis] / radius
            first, end = np.searchsorted(away, (-1, 1))
            area.append(slice(max(first - margin, 0), end + margin))
            offsets.append(away[area[-1]])
        inside = np.clip(1 - np.hypot(offsets[0][:, None], offsets[1]), 0, 1)
        return tuple(area), inside * inside * (3 - 2 * inside)

    def _approach(self, area: tuple[slice, ...], weights: Floats, goal: Floats | float) -> None:
        self.heights[area] += weights * (goal - self.heights[area])
        self._is_sculpted |= bool(weights.any())

    def _write_heights(self) -> None:
        editor, config, key = self.editor, self._config, (*self._key, "terrain")
        if config.heightmap and (content := self._encoded(config.heightmap, config)):
            editor.files.put(config.heightmap, content)
            return
        file = self._new_file(config.heightmap, ".r32")
        editor.files.put(file, self.heights.astype("<f4").tobytes())
        editor.set((*key, "heightmap"), file)
        editor.set((*key, "size"), self.size)
        rows, columns = self.heights.shape
        if rows != columns:
            editor.set((*key, "resolution"), [columns, rows])
        for name in ("heights", "height"):
            editor.clear((*key, name))

    def _encoded(self, file: Path, config: TerrainConfig) -> bytes | None:
        """In that file's own format. None if that cannot hold the heights, or holds more than them."""
        stored, is_raw = load_heightmap(file, self.heights.shape), file.suffix.lower() in _RAW
        if not is_raw:
            with Image.open(io.BytesIO(self.editor.files.content(file) or b"")) as opened:
                if opened.format != "PNG" or opened.mode not in ("L", "I;16"):
                    return None
        factor = config.height if config.height is not None else 1.0 if stored.is_float else DEFAULT_INTEGER_HEIGHT
        if not factor:
            return None
        if stored.is_float:
            return np.asarray(self.heights / factor, "<f4").tobytes()
        kind: np.dtype[np.integer[Any]] = stored.samples.dtype if is_raw else np.dtype("<u2")
        samples: Floats = np.rint(self.heights / factor * np.iinfo(kind).max)
        if samples.min() < 0 or samples.max() > np.iinfo(kind).max:
            return None
        return samples.astype(kind).tobytes() if is_raw else _png(samples.astype(kind))

    def _splat(self) -> Floats:
        if self._shares is None:
            blank = np.full((SPLAT_SIDE, SPLAT_SIDE, 4), (0, 0, 0, 255))
            self._shares = (picture(self.style.splat).decoded() if self.style.splat else blank) / 255
        return self._shares

    def _write_splat(self) -> None:
        file = self.style.splat
        if not (isinstance(file, Path) and file.suffix.lower() == ".png"):
            file = self._new_file(self._config.heightmap, "_splat.png")
            self.editor.set((*self._key, "material", "splat"), file)
        self.editor.files.put(file, _png(np.rint(self._splat() * 255).astype(np.uint8)))

    def _first_layers(self) -> list[dict[str, Any]]:
        """What shows now, as layers. The keys that said so are taken from the material."""
        style, key = self.style, (*self._key, "material")
        if style.layers:  # those of a terrain that has no material
            shown = [each.model_dump(exclude_defaults=True) for each in style.layers]
            return [each | {"color": hex_color(each["color"])} for each in shown]
        layer: dict[str, Any] = {} if style.color == WHITE else {"color": hex_color(style.color)}
        if style.texture:
            layer |= {"texture": style.texture.file, "tile": round(self.size[0] / (abs(style.tiling[0]) or 1), 3)}
        for name in ("texture", "tiling", "color"):
            if self.editor.get((*key, name)) is not None:
                self.editor.remove((*key, name), shared=True)
        return [layer]

    def _new_file(self, beside: Path | None, ending: str) -> Path:
        folder, stem = (beside or self.editor.path).parent, re.sub(r"[^\w-]", "_", self.name)
        numbers = itertools.chain([""], (f"_{number}" for number in itertools.count(2)))
        files = (folder / f"{stem}{number}{ending}" for number in numbers)
        return next(file for file in files if not file.exists() and file not in self.editor.files.drafts)


def hex_color(channels: ArrayLike) -> str:
    """With an alpha only if it is under 1."""
    digits = bytes(np.rint(np.clip(channels, 0, 1) * 255).astype(np.uint8)).hex()
    return f"#{digits[:6] if digits[6:] == 'ff' else digits}"


def _png(samples: NDArray[Any]) -> bytes:
    encoded = io.BytesIO()
    Image.fromarray(samples).save(encoded, "PNG", compress_level=3)
    return encoded.getvalue()


def _subdivided(heights: Floats) -> Floats:
    """The same triangles, with more samples on them."""
    parts = max(FINE_CELLS // (max(heights.shape) - 1), 1)
    places = np.indices([(side - 1) * parts + 1 for side in heights.shape]) / parts
    row, column = corners = np.minimum(places.astype(int), np.subtract(heights.shape, 2)[:, None, None])
    down, across = places - corners
    east, south = heights[row, column + 1], heights[row + 1, column]
    near = heights[row, column] * (1 - down - across) + east * across + south * down
    far = heights[row + 1, column + 1] * (down + across - 1) + east * (1 - down) + south * (1 - across)
    return np.asarray(np.where(down + across <= 1, near, far))
