"""What data/main.scene.yaml names under `plugins`."""

from engine import Registry
from game import beacons, climbing, creatures, digging, director, hero, menus, village, weather


def plugin(registry: Registry) -> None:
    for feature in hero, beacons, digging, climbing, creatures, village, weather, director, menus:
        registry.add(feature.plugin)
