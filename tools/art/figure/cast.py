"""Who is who."""

from dataclasses import replace

from tools.art import palette as p
from tools.art.figure.build import Build, Colors
from tools.art.figure.dances import dance_clips
from tools.art.figure.deeds import deed_clips
from tools.art.figure.gaits import gait_clips
from tools.art.figure.gestures import gesture_clips
from tools.art.figure.person import person
from tools.art.figure.rising import rising_clips
from tools.art.figure.talking import talking_clips

KEEPER = Build(
    height=1.62,
    legs=0.85,
    girth=1.25,
    hem=0.55,
    hair="bald",
    hat="brimmed",
    beard=True,
    old=True,
    pack=False,
    colors=Colors(
        hair=p.SILVER, coat=p.LODEN, eyes=p.CORNFLOWER * 0.7, hat=p.LEATHER, scarf=p.HEATHER, trousers=p.PEAT * 1.8
    ),
)
_CROWD = Build(crowd=True, pack=False, scarf=False, hat=None)
VILLAGERS = {
    # A child
    1: replace(
        _CROWD,
        height=1.15,
        legs=0.62,
        girth=1.05,
        hat="bobble",
        colors=Colors(coat=p.ROWAN, hat=p.GORSE, trousers=p.TEAL),
    ),
    # A lanky shepherd
    2: replace(
        _CROWD,
        height=1.95,
        legs=1.2,
        girth=0.92,
        hem=0.78,
        hat="brimmed",
        colors=Colors(skin=p.OLIVE, hair=p.PEAT, coat=p.TEAL, hat=p.STRAW, trousers=p.TAN),
    ),
    # A stout smith
    3: replace(
        _CROWD,
        height=1.7,
        legs=0.82,
        girth=1.45,
        hair="bald",
        beard=True,
        colors=Colors(hair=p.FOX, coat=p.FLEECE, trousers=p.LODEN, wool=p.TAN),
    ),
    # A grandmother
    4: replace(
        _CROWD,
        height=1.48,
        legs=0.78,
        girth=1.15,
        hem=0.45,
        hair="bun",
        scarf=True,
        colors=Colors(hair=p.SILVER, coat=p.HEATHER, scarf=p.FLEECE, trousers=p.HEATHER * 0.7),
    ),
    # A young woman
    5: replace(
        _CROWD,
        height=1.72,
        legs=1.1,
        girth=0.95,
        hem=0.52,
        hair="bun",
        colors=Colors(skin=p.UMBER, hair=p.LASH, coat=p.BLUSH, trousers=p.ROWAN, boots=p.PEAT),
    ),
    # A lad
    6: replace(
        _CROWD,
        height=1.5,
        hem=0.78,
        scarf=True,
        colors=Colors(hair=p.AUTUMN, coat=p.CORNFLOWER, scarf=p.GORSE, trousers=p.PEAT),
    ),
}


def hero() -> bytes:
    return person(Build(), gesture_clips, gait_clips, deed_clips, rising_clips)


def keeper() -> bytes:
    return person(KEEPER, talking_clips)


def villager(number: int) -> bytes:
    return person(VILLAGERS[number])


def dancer() -> bytes:
    return person(replace(_CROWD, girth=1.1), dance_clips)
