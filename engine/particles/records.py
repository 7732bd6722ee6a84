"""Particles and emitters as kernels see them, and the small functions that every kernel shares."""

import numpy as np

from engine.core.arrays import Floats, record
from engine.core.kernel import inline

MAX_KEYS = 16

BOX, SPHERE, CONE = range(3)  # a point is a box of no size
PASS, BOUNCE, DIE = range(3)

# A particle stores one seed. Each thing that it draws at random has its own number here.
LIFE, MASS, SPEED, SIZE, COLOR, ANGLE, SPIN, PATTERN, HEIGHT, AROUND, REACH, DISC = range(12)
PLACE, VELOCITY = 12, 15  # three each

PARTICLE = record(
    position="3f4",  # these two are in the world, or in the emitter's frame if that is local
    velocity="3f4",
    age="f4",
    life="f4",
    damping="f4",  # drag over mass
    seed="u4",
    emitter="i4",
)

EMITTER = record(
    alive=bool,
    retired=bool,  # its entity is gone, and the row lasts until its particles are too
    emitting=bool,
    is_local=bool,
    transform="i8",
    seed="i8",
    born="i8",
    count="i8",
    # Where it is.
    offset="3f8",
    joint_position="3f8",  # in the world
    has_joint=bool,
    origin="3f8",
    rotation="4f8",
    scale="3f8",
    previous_origin="3f8",
    previous_rotation="4f8",
    # When it emits.
    clock="f8",
    rate="f8",
    owed="f8",  # the fraction of a particle that `rate` has built up
    due="i8",  # particles that `rate` asks for on this tick
    burst_size="i8",
    burst_every="f8",  # 0 for once
    first_burst="i8",  # the bursts of this tick, counted from the start
    next_burst="i8",
    # What a particle is born with: pairs are the ends of a range.
    form="i8",
    extent="3f8",
    cone_cosine="f8",
    life="2f8",
    mass="2f8",
    speed="2f8",
    velocity="(2,3)f8",
    # What moves it.
    gravity="f8",
    drag="f8",
    wind="3f8",
    turbulence="f8",
    turbulence_size="f8",
    pull="3f8",  # these two are gravity and wind in the particles' frame
    air="3f8",
    on_terrain="i8",
    bounce="f8",
    friction="f8",
    brightness="f8",
)

LOOK = record(
    width="2f4",
    width_keys="i8",
    width_curve=f"{MAX_KEYS}f4",
    spin="2f4",  # radians
    spin_keys="i8",
    spin_curve=f"{MAX_KEYS}f4",
    color="(4,2)f4",  # linear, by channel
    color_keys="i8",
    color_curve=f"(4,{MAX_KEYS})f4",
    largest="f4",
    angle="2f4",
    stretch="f4",
    frames="2f4",
    frame_rate="f4",
    noise="f4",
    additive="f4",
    lit="f4",
    soft="f4",
    near_fade="f4",
    image="i8",  # an index into `Particles.images`, or -1
)
"""What only drawing reads, kept apart so that the tick's rows stay small."""


@inline
def scramble(number: int) -> int:
    """A 32-bit hash. Its products fit 63 bits, so compiled and plain Python agree."""
    x = np.int64(number) & 0xFFFFFFFF
    x = ((x ^ (x >> 16)) * 0x21F0AAAD) & 0xFFFFFFFF
    x = ((x ^ (x >> 15)) * 0x735A2D97) & 0xFFFFFFFF
    return x ^ (x >> 15)  # type: ignore[return-value]


@inline
def chance(seed: int, purpose: int) -> float:
    """From 0 to 1, the same whenever this particle asks for this purpose."""
    return scramble(seed + purpose * 0x9E3779B9) / 4294967296.0


@inline
def pick(ends: Floats, share: float) -> float:
    return float(ends[0] + (ends[1] - ends[0]) * share)
