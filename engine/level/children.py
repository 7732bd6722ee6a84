"""What a level's file says, as though it were a prefab beneath its entity."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from engine.assets.cache import cached_by_assets
from engine.assets.fixtures import Lamp, Lens
from engine.assets.layout import Layout, load_layout
from engine.config.nodes import Mapping, Node, Source
from engine.config.overrides import as_node
from engine.config.values import listed
from engine.core import rotations
from engine.core.errors import warn
from engine.ecs.plugins import Written
from engine.level.level import LevelConfig, srgb
from engine.level.properties import Properties, read_properties
from engine.visuals.material_config import MAX_BRIGHTNESS

FAINTEST = 0.01
"""A light whose file gives it no range ends where it shows this much."""
RANGES = (2.0, 100.0)
EMPTY_SIZE = 2.0
"""Of the cube that Blender draws for an empty."""


def level_layers(config: LevelConfig, written: Written) -> list[Mapping]:
    """The nodes' meshes, lights and cameras; and over those, their places and their custom properties."""
    layout = load_layout(config)
    above: dict[str, list[Any]] = {}
    for children in (layer.get("children") for layer in written.layers):
        for name, child in children.items() if isinstance(children, dict) else ():
            above.setdefault(name, []).extend(written.opened(child))
    dropped = {str(name) for layer in written.layers for name in listed(layer.get("without") or [])}
    gone = layout.model.skeleton.with_descendants(np.array([name in dropped for name in layout.names]))
    known, contents, places = _described(layout, config, tuple(written.keys)), {}, {}
    for node, described in known.items():
        if not gone[node] or layout.names[node] in dropped:
            name = described.name
            places[name] = described.place
            contents[name] = described.contents([*written.opened(described.place), *above.get(name, ())])
    place = Node().at(Source(layout.model.path, layout.model.path.parent, []), 0, 0)
    has_graph = any(_gives(layer.get("animator"), "graph") for layer in written.layers)
    playing = {} if has_graph or not (root := _all_clips(layout)) else {"animator": {"graph": {"root": root}}}
    layers = {"children": contents, **playing}, {"children": places}
    return [as_node(layer, place) for layer in layers]


class _Described:
    """One node as YAML. It is kept, since what is the very same object is not parsed again at a reload."""

    def __init__(self, layout: Layout, config: LevelConfig, node: int, keys: tuple[str, ...]) -> None:
        model, name = layout.model, layout.names[node]
        at = Node().at(Source(f"{model.path}: node `{name}`", model.path.parent, []), 0, 0)
        given = model.properties.get(node, {}) if config.properties else {}
        own = read_properties(given, keys, model.path, at)
        parts = _mesh(layout, config, node, own)
        if (lamp := model.lamps.get(node)) and lamp.kind != "sun" and config.lights:
            parts["light"] = _light(lamp, config)
        if (lens := model.lenses.get(node)) and lens.fov is None:
            warn("an orthographic camera is not drawn through, so this one is left out", at.location)
        elif lens:
            parts["camera"] = _camera(lens)
        if node in layout.moving:
            parts["level_motion"] = {}
        if own.needs_trigger_shape:
            own.components["trigger"] |= _bounds(layout, node)
        transform = own.components.get("transform", {})
        if isinstance(transform, dict):
            own.components["transform"] = _transform(layout, node, "look_at" in transform) | transform
        self.name, self.place, self._parts = as_node(name, at), as_node(own.components, at), as_node(parts, at)

    def contents(self, above: list[Any]) -> Mapping:
        """A mesh is only a stand-in if a prefab or the scene shows something else there."""
        left_out = set()
        if any("shape" in layer or _gives(layer.get("model"), "file") for layer in above):
            left_out |= {"model", "collider"}
        if any("character" in layer for layer in above):
            left_out.add("collider")
        if not left_out:
            return self._parts  # type: ignore[no-any-return]
        return Mapping(item for item in self._parts.items() if item[0] not in left_out).placed_like(self._parts)


@cached_by_assets
def _described(layout: Layout, config: LevelConfig, keys: tuple[str, ...]) -> dict[int, _Described]:
    return {node: _Described(layout, config, node, keys) for node in layout.nodes}


def _gives(written: Any, shorthand: str) -> bool:
    if isinstance(written, dict):
        return shorthand in written or getattr(written, "short_form", None) is not None
    return written is not None


def _transform(layout: Layout, node: int, is_aimed: bool) -> dict[str, Any]:
    """Without what is as usual, so that a prefab's own scale or rotation stands."""
    written: dict[str, Any] = {"position": layout.positions[node].tolist()}
    if not (is_aimed or np.allclose(layout.rotations[node, :3], 0, atol=1e-9)):
        written["rotation"] = rotations.to_euler(layout.rotations[node]).tolist()
    if not np.allclose(layout.scales[node], 1, rtol=0, atol=1e-6):
        written["scale"] = layout.scales[node].tolist()
    parent = int(layout.model.skeleton.parents[node])
    return written | (
        {"parent": layout.names[parent]} if parent >= 0 and parent not in layout.model.unused_nodes else {}
    )


def _mesh(layout: Layout, config: LevelConfig, node: int, own: Properties) -> dict[str, Any]:
    part = layout.parts.get(node)
    if part is None or part in layout.deforming or not any(len(each.indices) for each in part.primitives):
        return {}
    is_shown = node in layout.model.part_at
    placing: dict[str, Any] = {
        key: getattr(config, key) for key in ("units", "up", "facing") if key in config.model_fields_set
    }
    visible = is_shown and not own.needs_trigger_shape if own.visible is None else own.visible
    solid = config.solid and is_shown and not own.needs_trigger_shape if own.solid is None else own.solid
    model = {"file": config.file, "mesh": layout.names[node], **placing, **({} if visible else {"visible": False})}
    return {"model": model, "collider": {}} if solid else {"model": model}


def _bounds(layout: Layout, node: int) -> dict[str, Any]:
    points = np.zeros((0, 3))
    if node in layout.parts:
        rig = layout.piece(layout.names[node])
        points = rig.model.pose().all_vertices() @ rig.root[:3, :3].T
    if not len(points):
        return {"box": EMPTY_SIZE}
    low, high = points.min(axis=0), points.max(axis=0)
    return {"box": np.maximum(high - low, 1e-3).tolist(), "offset": ((low + high) / 2).tolist()}


def _light(lamp: Lamp, config: LevelConfig) -> dict[str, Any]:
    intensity = min(lamp.intensity * config.lights, MAX_BRIGHTNESS)
    light = {
        "color": srgb(lamp.color),
        "intensity": intensity,
        "range": lamp.range or float(np.clip(math.sqrt(intensity / FAINTEST), *RANGES)),
        "shadows": config.shadows and lamp.shadows is not False,
    }
    outer = float(np.clip(lamp.cone[1], 0.1, 180))
    cone = {"spot": outer, "spot_blend": float(np.clip(1 - lamp.cone[0] / outer, 0, 1))}
    return light | cone if lamp.kind == "spot" else light


def _camera(lens: Lens) -> dict[str, Any]:
    near = max(lens.near or 0.1, 0.001)
    far = {"far": lens.far} if lens.far and lens.far > near else {}
    return {"fov": float(np.clip(lens.fov or 0, 0.1, 179)), "near": near, **far}


@cached_by_assets
def _all_clips(layout: Layout) -> dict[str, Any] | None:
    """A graph's root that loops every clip at once, but for those that move what an earlier one does."""
    owners: dict[int, str] = {}
    for clip in sorted(layout.clips, key=lambda clip: _is_borrowed(clip.name)):
        if owners.keys().isdisjoint(nodes := layout.moved_by(clip)):
            owners |= dict.fromkeys(sorted(nodes), clip.name)
    masks: dict[str, dict[str, int]] = {name: {} for name in owners.values()}
    for node, name in owners.items():
        masks[name][layout.names[node]] = 1
        if (outer := _nearest(layout.model.skeleton.lineage(node)[:-1], owners)) not in (None, name):
            masks[str(outer)][layout.names[node]] = 0
    layers = [{"play": {"clip": name}, "mask": mask} for name, mask in masks.items()]
    return {"layers": layers} if len(layers) > 1 else next(({"clip": name} for name in masks), None)


def _is_borrowed(clip: str) -> bool:
    """Blender's FBX has every action on every object: `Door|DoorAction`, but also `Door|LiftAction`."""
    owner, bar, action = clip.partition("|")
    return bool(bar) and not action.startswith(owner)


def _nearest(lineage: Iterable[int], owners: dict[int, str]) -> str | None:
    return [None, *(owners[node] for node in lineage if node in owners)][-1]
