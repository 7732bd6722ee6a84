"""What this folder adds to a scene."""

from engine.audio.config import AudioSettings
from engine.audio.sounds import Sounds
from engine.audio.source import SoundSource
from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry
from engine.ecs.world import World


def start_music(world: World, settings: AudioSettings) -> None:
    world.resource(Sounds).play_music(settings.music)


def advance_sounds(world: World) -> None:
    world.resource(Sounds).advance()


def plugin(registry: Registry) -> None:
    registry.setting("audio", AudioSettings, start_music)
    registry.component("sound", SoundSource)
    registry.system(Phase.INPUT, advance_sounds, in_pause=True)
