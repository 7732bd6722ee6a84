"""What this folder adds to a scene."""

from engine.atmosphere.fog_volume import FogVolumeConfig, build_fog_volume, drift_fog
from engine.atmosphere.water import WaterConfig, build_water, move_waves
from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry


def plugin(registry: Registry) -> None:
    registry.component("fog_volume", FogVolumeConfig, build_fog_volume)
    registry.component("water", WaterConfig, build_water)
    registry.system(Phase.EFFECTS, drift_fog)
    registry.system(Phase.EFFECTS, move_waves)
