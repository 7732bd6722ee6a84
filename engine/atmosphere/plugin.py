"""What this folder adds to a scene."""

from engine.atmosphere.fog_volume import FogVolume, drift_fog
from engine.atmosphere.water import Water, move_waves
from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry


def plugin(registry: Registry) -> None:
    registry.component("fog_volume", FogVolume)
    registry.component("water", Water)
    registry.system(Phase.EFFECTS, drift_fog, needs=FogVolume.table)
    registry.system(Phase.EFFECTS, move_waves, needs=Water.table)
