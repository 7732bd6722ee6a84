"""Scenes as dicts, their pictures in linear light, and fog by brute force to compare them with."""

import numpy as np
from scipy.spatial.transform import Rotation

from engine.scene.simulation import Simulation
from engine.testing import screenshot

FOV = 50
MODES = ["none", "fxaa", "msaa2", "msaa4", "msaa8", "ssaa4", "rgss4", "ssaa16"]


def linear(srgb):
    srgb = np.asarray(srgb, float)
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def scene(entities, camera=None, render=None, **environment):
    overrides = {
        "render": {"antialias": "none", "tonemap": "none", "bloom": 0, "quality": "low"} | (render or {}),
        "environment": {"background": "#000000"} | environment,
        "entities": {"camera": {"camera": {"fov": FOV}, "transform": camera or {}}} | entities,
    }
    return Simulation.from_yaml("entities:", overrides=overrides)


def picture(sim, size=(33, 33)):
    return linear(screenshot(sim, size=size) / 255)


def center(sim, size=(33, 33)):
    return picture(sim, size)[size[1] // 2, size[0] // 2]


def slab(position, size, color="#000000", **transform):
    material = {"color": color, "unlit": True}
    return {"transform": {"position": position, **transform}, "shape": {"box": size}, "material": material}


def wall(distance, color="#000000", **transform):
    return slab([0, 0, -distance - 0.5], [900, 900, 1], color, **transform)


def turn(transform):
    pitch, yaw, roll = transform.get("rotation", (0, 0, 0))
    return Rotation.from_euler("YXZ", [yaw, pitch, roll], degrees=True)


def rays(camera, size):
    """[height, width, 3] through the pixels' centres, each reaching one metre ahead."""
    half = np.tan(np.radians(FOV / 2))
    x, y = np.meshgrid(*((np.arange(side) + 0.5 - side / 2) * 2 * half / size[1] for side in size))
    return turn(camera).apply(np.dstack([x, -y, -np.ones_like(x)]).reshape(-1, 3)).reshape(*x.shape, 3)


def density_of(entity, points):
    volume, transform = entity["fog_volume"], entity["transform"]
    half = np.divide(volume.get("box") or volume.get("ellipsoid") or 2 * volume["sphere"], 2)
    local = (
        (points - transform["position"]) @ turn(transform).as_matrix() / np.multiply(half, transform.get("scale", 1))
    )
    soft = volume.get("soft_edge", 0) or 1e-9
    if "box" in volume:
        ramps = np.clip((1 - np.abs(local)) / soft, 0, 1)
        return volume["density"] * (ramps**2 * (3 - 2 * ramps)).prod(axis=-1)
    return volume["density"] * np.clip((1 - (local**2).sum(axis=-1)) / (1 - (1 - soft) ** 2), 0, 1)


def marched(volumes, fog, camera, size, distance, behind, steps=1500):
    """What is seen of a colour `distance` ahead of the camera, by summing thin slices from front to back."""
    directions = rays(camera, size)
    points = (
        camera.get("position", 0) + directions[..., None, :] * ((np.arange(steps) + 0.5) / steps * distance)[:, None]
    )
    heights = (points[..., 1] - fog.get("height", 0)) / fog.get("height_falloff", 10)
    media = [(fog.get("density", 0) + fog.get("height_density", 0) * np.exp(-heights), fog.get("color", [0, 0, 0]))]
    media += [(density_of(entity, points), entity["fog_volume"]["color"]) for entity in volumes.values()]
    density = sum(density for density, _ in media)
    color = sum(density[..., None] * linear(color) for density, color in media) / np.maximum(density, 1e-12)[..., None]
    depth = density * np.linalg.norm(directions, axis=-1, keepdims=True) * distance / steps
    total = np.cumsum(depth, axis=-1)
    shares = np.exp(depth - total) - np.exp(-total)
    return (color * shares[..., None]).sum(axis=-2) + np.exp(-total[..., -1:]) * linear(behind)
