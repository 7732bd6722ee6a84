"""A compiled graph as flat tables, and the state of each character that plays it.

Nodes are numbered in depth-first order, so a node's subtree is `index:end`, its first child is `index + 1`, and each
next sibling is at the `end` of the last. A span is a pair (start, stop) into another table.
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from engine.core.arrays import Floats, Ints, Records, record

NONE = -1
SPAN = "2i8"

# A whole pose is float32 [channels, lanes]: a lane for each joint, and these first channels.
TRANSLATION, ROTATION, SCALE, MORPHS = 0, 3, 7, 10

# An instance's values: what conditions know of their state, then the parameters, among which triggers, windows
# and warps keep their own few numbers.
TIME, FINISHED, FIRST_PARAMETER = 0, 1, 2

CLIP, SPACE, LAYERS, MACHINE, SELECT = range(5)
"""Node kinds. Lerps are small blend spaces, and `add` is two layers. Those from `MACHINE` on have states."""

MIX, OVERRIDE, ADD = range(3)
"""How a node's pose joins those of its earlier siblings."""

LOOKUPS = 4

SMOOTH, FROZEN, INERTIAL = range(3)

LAST_POSE, POSE_BEFORE, SOURCE, SOURCE_VELOCITY, MEMORY_SLOTS = range(5)
"""What a machine remembers. `SOURCE` is the pose that a frozen fade holds, or an inertial one's offset."""


class Op(IntEnum):
    CONSTANT = 0
    LOAD = 1
    ADD = 2
    SUBTRACT = 3
    MULTIPLY = 4
    DIVIDE = 5
    MODULO = 6
    POWER = 7
    ABS = 8
    MIN = 9  # also `and`, as booleans are 0 and 1
    MAX = 10  # also `or`
    LESS = 11
    AT_MOST = 12
    EQUAL = 13
    ONLY_IF = 14


INSTRUCTION = record(op="i8", a="i8", b="i8", constant="f8")

NODE = record(
    kind="i8",
    parent="i8",
    end="i8",
    x=SPAN,  # instructions: a clip's speed, the position in a space, or a select's index
    y=SPAN,  # the same, or a select's start time
    # As a child:
    join="i8",
    amount=SPAN,  # instructions: a layer's weight
    mask="i8",
    under="i8",  # the layer before it
    root_share="f8",  # the part of a layer's weight that falls on root motion
    at="2f8",  # in a space
    is_measured=bool,  # `at` is a velocity, which grows with the size of the instance
    is_synced=bool,  # shares a clock with its siblings
    resumes=bool,  # a state that may carry on when it is re-entered while fading out
    exits=SPAN,  # indices: the transitions out of a state, in the order of writing
    is_final=bool,  # a state with no transition of its own out of it
    # As a clip:
    keys=SPAN,
    duration="f8",
    loops=bool,
    is_selected=bool,  # it starts at the time that its parent, a select, has chosen
    clock="i8",
    marks=SPAN,  # clip times at which its clock passes a whole number: one cycle, and the first of the next
    loops_per_mark="f8",  # one over the count of intervals between those
    pace="f8",  # its speed over the ground, where its blend was laid out by that; else 1
    # As a space:
    triangles=SPAN,
    edges=SPAN,  # of the hull
    damping="f8",
    keeps_up=bool,  # plays faster when asked for a speed beyond the hull
    # As layers or a machine:
    lead="i8",  # the base layer, or the start state
    machine="i8",
)
NODE_STATE = record(
    running=bool,
    fresh=bool,  # started on this tick
    current=bool,  # in no state that is fading out
    share="f8",  # within its parent
    share_before="f8",  # as the fade began
    motion_share="f8",  # of a layer: what the layers over it leave of its root motion
    weight="f8",  # in the final pose
    heard="f8",  # the same, were every fade over
    pull="f8",  # on its clock
    motion="f8",  # on root motion
    rate="f8",
    haste="f8",  # the share by which foot IK speeds a clip up, on stairs
    entry_phase="f8",  # where its loops start, if not negative
    position="2f8",  # a space's, after damping
    time="f8",  # a clip's, counting on through its loops
    previous_time="f8",
    played="f8",  # clip lengths since it started
)

MACHINE_TABLE = record(transitions=SPAN, memory="i8")
TRANSITION = record(
    source="i8",
    target="i8",
    condition=SPAN,
    takes=SPAN,  # indices: the slots of the waiting triggers that it uses up
    exit_time="f8",
    fade="f8",
    curve=SPAN,
    mode="i8",
    sync=bool,
)
MACHINE_STATE = record(
    state="i8",
    resume="i8",  # if not 0, the state to start in this once, as a save asks
    time="f8",  # in that state
    entered_by="i8",  # a transition
    fired=bool,  # on the latest tick
    start_time="f8",  # of a select's clip
    held_share="f8",  # of the frozen pose
    held_share_before="f8",
    inertia="i8",  # the transition whose offset is decaying
    inertia_time="f8",
    capture="i8",  # FROZEN or INERTIAL until posing has captured the source of a new fade
    has_pose=bool,  # its memory holds the pose that was shown last
    pose_interval="f8",  # the seconds that played between that pose and the one before
    jumped=bool,  # its next pose does not follow from that one
    judged="i8",  # the state whose transitions were tried on the latest tick, and what they saw
    judged_time="f8",
    judged_progress="f8",
    judged_finished=bool,
)

CLOCK = record(members=SPAN, stride="i8")
"""Clips that play in step. The clock counts the intervals between their markers, `stride` of them to a full cycle."""

CLIP_EVENT = record(node="i8", times=SPAN, family="i8", offset="i8")
"""One clip's events of one name. Within a family, plus `offset`, the n-th event of each clip is the same event."""
TRACK = record(clip_events=SPAN)
"""The events of one name in one blend."""
TRACK_STATE = record(leader="i8", count="i8")

EVENT, STATE_ENTERED, STATE_EXITED, WINDOW_OPENED, WINDOW_CLOSED = range(5)
EMITTED = record(row="i8", kind="i8", subject="i8", count="i8", weight="f8")
"""Something to tell the world: `subject` is a clip's event, a state's node or a window."""

CURSOR = record(row="i8", count="i8")
"""The row being advanced, and the count of events so far."""

INSTANCE = record(
    alive=bool,
    started=bool,
    transform="i8",
    character="i8",
    pose="i8",
    phase="f8",
    playback_speed="f8",
    size="f8",  # of the entity, as it was built
    unposed="i8",  # ticks since level of detail last let it be posed
    # Where motion matching has the body, from its entity, in the world's axes:
    shift="3f8",
    turn="f8",  # about Y
    heading="f8",  # the entity's own yaw, on the latest tick
    spin="f8",  # the rates of change, over that tick, of `heading`, `shift` and `turn`
    shift_rate="3f8",
    turn_rate="f8",
)


def children_of(nodes: Records, index: int) -> Iterator[int]:
    child = index + 1
    while child < nodes[index].end:
        yield child
        child = int(nodes[child].end)


class Graph(NamedTuple):
    """What advancing reads."""

    nodes: Records
    instructions: Records
    machines: Records
    transitions: Records
    clocks: Records
    clip_events: Records
    tracks: Records
    indices: Ints
    """What spans of triangles, edges, clock members, exits and triggers refer to."""
    numbers: Floats
    """What spans of marks, event times and curves refer to. A curve's span has its times, then its weights."""
    key_times: Floats


class Sections(NamedTuple):
    """Of a packed pose, which is flat, and holds only those numbers of a whole one that the graph can change.

    First comes the x of each rotation, then each y, z and w; then scales; and last translations and morph weights.
    Every section is a whole number of vectors, filled out by repeating what it holds.
    """

    rotations: int
    """How many there are."""
    offsets: int
    """Where the last section starts."""


class Hierarchy(NamedTuple):
    """Joints are in depth-first order."""

    parents: Ints
    depths: Ints
    root: Floats
    """[3, 4], from the model's space to its entity's."""


class PoseTables(NamedTuple):
    """What posing reads, beside the graph."""

    order: Ints
    """The nodes, children before their parents."""
    keys: Floats
    """Packed, as are `masks`."""
    key_lookup: Ints
    """`LOOKUPS` for each key. Those of a clip divide its time evenly, and give the key at the start of each part."""
    masks: Floats
    sections: Sections
    slots: Ints
    """Where each number of a packed pose stands in a whole one."""
    fixed: Floats
    """A whole pose, for all the other numbers."""
    hierarchy: Hierarchy


class States(NamedTuple):
    """Each array has a row for each instance. Kernels pass around the same tuple for one row."""

    values: Floats
    nodes: Records
    machines: Records
    clocks: Floats
    tracks: Records


class Scratch(NamedTuple):
    results: Floats
    """One for each instruction."""
    events: Records
    cursor: Records
    """One `CURSOR`."""
