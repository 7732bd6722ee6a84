"""What the matching kernels read, and what each instance keeps among its values.

Features are in the body's frame, which stands on the ground under the hips and faces +Z, at the model's own size.
"""

from typing import NamedTuple

from engine.core.arrays import Floats, Ints, Records, record

FRAME_RATE = 30
AHEAD = (1 / 3, 2 / 3, 1.0)
"""The seconds at which a trajectory is sampled."""

FEET, FOOT_VELOCITY, HIP_VELOCITY, PATH, FACING, FEATURES = 0, 6, 12, 15, 21, 27
"""Where each group starts: (x, y, z) of the left and right foot, twice, and of the hips; then (x, z) for `AHEAD`."""
GROUPS = {
    "feet": slice(FEET, FOOT_VELOCITY),
    "foot_velocity": slice(FOOT_VELOCITY, HIP_VELOCITY),
    "hip_velocity": slice(HIP_VELOCITY, PATH),
    "path": slice(PATH, FACING),
    "facing": slice(FACING, FEATURES),
}

STANDING = 0.2
"""Metres a second under which a body is at rest."""
SLOWEST_PLAYBACK, FASTEST_PLAYBACK = 0.75, 1.35
"""How far a take is slowed down or sped up, to keep pace with the character."""

FRAME = record(
    first="i8",  # of its take
    last="i8",
    holds=bool,  # its take comes to rest, and may stay at its last frame
    kind="i8",  # its take's set of tags
    velocity="3f8",  # of the body: x, radians a second about Y, and z
)


class Index(NamedTuple):
    """The frames that may be jumped to, in blocks of neighbours in feature space. All floats are float32."""

    blocks: Floats
    """[blocks, features, lanes], scaled. Spare lanes repeat a frame."""
    frames: Ints
    """[blocks, lanes]."""
    lows: Floats
    highs: Floats
    """Both [features, blocks]: each block's bounding box."""
    kinds: Ints
    """[sets of tags, (a bit for each tag, first block, end of blocks)]."""


class Library(NamedTuple):
    """All takes, end to end."""

    frames: Records
    features: Floats
    """[frames, features]."""
    scales: Floats
    """[features]: a cost is the squared distance between features that are multiplied by these."""
    index: Index  # type: ignore[assignment] # hides the tuple's method


class Matcher(NamedTuple):
    """One `match` node. Its first child plays the takes, as one long clip, and its second is its `idle`."""

    node: int
    clock: int
    slot: int
    """Of the first of an instance's values."""
    has_idle: bool
    interval: float
    conditions: Ints
    """[tags, span of instructions]."""
    feet: Ints
    """The left and right joints."""


# An instance's values. The first four are what the evaluator plays on the next tick.
CHOICE, START, JUMP, RATE = range(4)
WAIT, STILL, KIND = range(4, 7)
"""Seconds to the next search, seconds for which it has wanted to stand, and the set of tags that it wants."""
VELOCITY, CARRIED, BLOCKED = 7, 10, 13
"""The body's velocity, as in a `FRAME`; the part of that from before a jump; and what collision takes away."""
CHOSEN, AGE, OUTCOME = range(16, 19)
"""Of the latest search: the frame that it settled on, the seconds since, and one of the next four."""
NOT_SEARCHED, STARTED, JUMPED, PLAYED_ON = range(4)
QUERY = 19
"""The features that it looked for."""
WANTED = QUERY + FEATURES
"""The path and facing that the character's steering predicts, on the latest tick."""
SLOTS = WANTED + FEATURES - PATH

TAKES, IDLE = 0.0, 1.0
"""What `CHOICE` may be."""
