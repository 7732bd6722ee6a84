"""What data/main.scene.yaml names under `plugins`."""

from engine import Registry
from game import (
    beacons,
    clearance,
    climbing,
    contact,
    creatures,
    digging,
    director,
    falls,
    hero,
    menus,
    pendulum,
    rafting,
    straying,
    vicinity,
    village,
    weather,
)


def plugin(registry: Registry) -> None:
    tasks = beacons, digging, climbing, rafting, falls, straying, vicinity
    for feature in hero, pendulum, clearance, *tasks, creatures, village, weather, contact, director, menus:
        registry.add(feature.plugin)
