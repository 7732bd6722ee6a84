"""Wiring's actions for the village: `speak`, `meet`, `gather` and `strike_up`."""

import math

from pydantic import Field

from engine import (
    Animator,
    Character,
    Config,
    Cue,
    Face,
    FilePath,
    Integer,
    Name,
    Names,
    Phase,
    Positive,
    Registry,
    Sounds,
    Transform,
    World,
    horizontal_length,
)

DANCES, BEATS = 4, 8
ELBOW_ROOM = 1.4
SYLLABLE_TICKS = 9


class SpeakConfig(Config):
    """On `dialogue_line`: gives the line's words and expression to a face."""

    speak: Name
    """The entity with the `face`."""


class MeetConfig(Config):
    """Turns two characters to face each other."""

    meet: tuple[Name, Name]
    """Their names."""


class GatherConfig(Config):
    """Spawns rings of dancers, each ring with its own `dance`."""

    gather: Name
    """The entity in the middle."""
    prefabs: Names = Field(min_length=1)
    """What to choose each dancer from."""
    count: Integer = Field(ge=0, le=10_000)
    """How many."""
    radius: Positive = 4.5
    """Of the innermost ring, in metres."""


class StrikeUpConfig(Config):
    """Changes the music."""

    strike_up: FilePath
    """Its file."""


def strike_up(cue: Cue, config: StrikeUpConfig) -> None:
    cue.world.resource(Sounds).play_music(config.strike_up, fade=0.5)


def speak(cue: Cue, config: SpeakConfig) -> None:
    if (speaker := cue.entity(config.speak)) and cue.event:
        line = cue.event.data
        speaker[Face].say(line["text"], line["speed"])
        speaker[Face].express(line["expression"] or "neutral", fade=0.4)


def meet(cue: Cue, config: MeetConfig) -> None:
    first, second = map(cue.entity, config.meet)
    if (
        first
        and second
        and cue.event
        and horizontal_length(way := second[Transform].position - first[Transform].position)
    ):
        first[Character].face(way)
        second[Character].face(-way)


def gather(cue: Cue, config: GatherConfig) -> None:
    x, _, z = cue.world.find(config.gather)[Transform].position.tolist()
    random, left, ring = cue.world.random("dancers"), config.count, 0
    while left:
        radius = config.radius + 1.1 * ELBOW_ROOM * ring
        places = min(math.ceil(math.tau * radius / ELBOW_ROOM), left)
        for place in range(places):
            bearing, reach = math.tau * (place + random.uniform(-0.2, 0.2)) / places, radius + random.uniform(-0.2, 0.2)
            dancer = cue.world.spawn(
                str(random.choice(config.prefabs)),
                position=[x + reach * math.sin(bearing), "ground", z + reach * math.cos(bearing)],
                rotation=[0, math.degrees(bearing) + 180, 0],
                scale=random.uniform(0.93, 1.07),
                animator={"phase": int(random.integers(BEATS)) / BEATS},  # out of step, but on the beat
            )
            dancer[Animator].set(dance=ring % DANCES)
        left, ring = left - places, ring + 1


def murmur(world: World) -> None:
    """Whoever's lips are moving emits `syllable`, for a voice to be made of."""
    if world.tick % SYLLABLE_TICKS == 0:
        for entity, face in world.query(Face):
            if face.speaking:
                world.events.emit("syllable", entity)


def plugin(registry: Registry) -> None:
    registry.system(Phase.LOGIC, murmur)
    registry.action("speak", SpeakConfig, speak, speak)
    registry.action("meet", MeetConfig, meet, meet)
    registry.action("gather", GatherConfig, gather)
    registry.action("strike_up", StrikeUpConfig, strike_up)
