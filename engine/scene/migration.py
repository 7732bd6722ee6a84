"""Brings a save of an older format up to date."""

import math
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from engine.core.color import to_srgb
from engine.scene.portable import relative

_RESOURCES_OF_1 = {
    "Agents": ("agents", "debt"),
    "Air": ("air", "color density sky_depth height_density height height_falloff sun_scatter aerial aerial_color"),
    "Cameras": ("cameras", "queue"),
    "MenuDriver": ("menu_driver", "repeating dragging"),
    "Menus": ("menus", "open"),
    "Particles": ("particles", "emitters emitter position velocity age life damping seed"),
    "Players": ("players", "held"),
    "Sounds": ("sounds", "played choices loops"),
    "Switchboard": ("wires", "heard waiting"),
    "Triggers": ("triggers", "visits"),
    "Tweens": ("tweens", "tweens"),
}
"""The engine's went by the names of their classes, as a game's did, so only their keys tell the two apart."""


def upgrade_from_1(entities: dict[str, Any], resources: dict[str, Any], root: Path) -> None:
    """In place. Wires and loops of sound were keyed by their places in lists: their owners still read such keys."""
    for old, (new, keys) in _RESOURCES_OF_1.items():
        if isinstance(state := resources.get(old), dict) and state.keys() <= set(keys.split()):
            resources[f"engine.{new}"] = resources.pop(old)
    _upgrade_resources(resources, root)
    _upgrade_hud(entities, resources)
    for components in entities.values():
        _upgrade_components(components)


def _upgrade_resources(resources: dict[str, Any], root: Path) -> None:
    if "engine.air" in resources:
        resources["engine.air"] = {"changes": resources["engine.air"]}
    for loop in resources.get("engine.sounds", {}).get("loops", ()):
        loop["sound"]["file"] = [{"$path": _found_again(file, root)} for file in loop["sound"]["file"]]
    if wires := resources.get("engine.wires"):
        waiting = wires.get("waiting", ())
        wires["waiting"] = [{"$tuple": [each[key] for key in ("ticks", "owner", "wire", "event")]} for each in waiting]


def _upgrade_hud(entities: dict[str, Any], resources: dict[str, Any]) -> None:
    def state_of(entity: dict[str, str], key: str) -> Any:
        return entities.setdefault(entity.get("$entity", ""), {}).setdefault(key, {})

    def menu_of(entity: dict[str, str] | None) -> Any:
        return entity and {"$component": [entity.get("$entity"), "menu"]}

    for held in resources.pop("engine.players", {}).get("held", ()):
        state_of(held, "player")["held"] = True
    if menus := resources.get("engine.menus"):
        pairs = [pair["$tuple"] for pair in menus["open"]]
        menus["open"] = [menu_of(menu) for menu, _ in pairs]
        for menu, opener in pairs:
            state_of(menu, "menu")["opener"] = menu_of(opener)
    if (driver := resources.get("engine.menu_driver")) and driver.get("repeating"):
        driver["repeating"], driver["ticks_held"] = driver["repeating"]["$tuple"]


def _upgrade_components(components: dict[str, Any]) -> None:
    if components.get("wiring"):
        components["wiring"] = {"heard": components["wiring"]}
    if (light := components.get("light")) and "linear_color" in light:
        light["color"] = [*np.clip(to_srgb(light.pop("linear_color")), 0, 1).tolist(), 1.0]
    for key in ("started", "unposed"):
        if key in (playback := (components.get("animator") or {}).get("playback", {})):
            components["animator"][key] = playback.pop(key)["values"][0]
    for key, angle in (("character", "turn_speed"), ("align_to_ground", "max_tilt")):
        if angle in (components.get(key) or ()):
            components[key][angle] = round(math.degrees(components[key][angle]), 9)


def _found_again(written: str, root: Path) -> list[Any]:
    """Format 1 has absolute paths. Of the end of one, take the most that names a file in or above the project."""
    parts = PureWindowsPath(written).parts[1:]  # which reads either kind of slash
    for start in range(len(parts)):
        for folder in (root, *root.parents[:2]):
            if (path := folder.joinpath(*parts[start:])).is_file():
                return [relative(path, root), True]
    return [written, False]
