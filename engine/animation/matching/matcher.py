"""One tick of a `match` node for a whole crowd, after characters have moved and before they are posed.

To the evaluator the node is a `select` between one long clip and its `idle`. This sets the values that steer that, so
a jump is an inertial fade on the next tick. Only a node that has just started is put at its frame at once.
"""

import math

import numpy as np

from engine.animation.evaluator.expressions import evaluate
from engine.animation.evaluator.feeding import has_character
from engine.animation.evaluator.tables import NONE, Graph, States
from engine.animation.evaluator.tree import states_of
from engine.animation.matching import tables
from engine.animation.matching.search import nearest
from engine.animation.matching.tables import (
    AGE,
    CARRIED,
    CHOICE,
    CHOSEN,
    FACING,
    FEATURES,
    FRAME_RATE,
    JUMP,
    KIND,
    OUTCOME,
    PATH,
    QUERY,
    RATE,
    STANDING,
    START,
    STILL,
    VELOCITY,
    WAIT,
    WANTED,
    Library,
    Matcher,
)
from engine.animation.matching.trajectory import predict, predict_standing
from engine.animation.shift import Placement, body_pose, from_body, handedness, to_body
from engine.core import vec
from engine.core.arrays import Floats, Record, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.ecs.transform_kernels import world_pose
from engine.physics.contact import level

BETTER_BY = 0.9
LEAST_GAIN = 0.3
"""A jump must cost less than that share of playing on, and less by this much."""

_GOLDEN = 0.6180339887
_NEAR_BEHIND, _NEAR_AHEAD = 12, 4  # frames around the present one that are no jump
_SURPRISE = 0.5  # metres a second from now: so great a change in the path is searched for at once
_SHORTEST_PLAY = 0.06  # seconds after a jump before that: a turning body would otherwise jump on every tick
_RATE_SECONDS, _CARRY_SECONDS, _HOLD_SECONDS = 0.15, 0.1, 0.12
_SHORTEST_PATH = 0.25  # metres, for a pace to be judged by
_SETTLED, _LONGEST_STOP = 0.15, 1.0  # seconds of standing before `idle`, at least and at most
_FACES = math.cos(math.radians(35))


@kernel
def match_motion(
    matcher: Matcher,
    library: Library,
    graph: Graph,
    instances: Records,
    states: States,
    characters: Records,
    transforms: Records,
    shown: Floats,
    results: Floats,
    scratch: Floats,
    first: int,
    end: int,
    seconds: float,
) -> int:
    """Rows `first:end`. `shown` are the last tick's joint matrices. Returns how many searched."""
    searches = 0
    for row in range(first, end):
        instance = instances[row]
        if not instance.alive:
            continue
        state = states_of(states, row)
        own, node, leaf = state.values[matcher.slot :], state.nodes[matcher.node], state.nodes[matcher.node + 1]
        body, played, velocity = body_pose(transforms, instance), seconds * instance.playback_speed, vec.ZERO
        if has_character(instance, characters):
            speed = predict(characters[instance.character], instance, body, own, seconds)
            velocity = level(vec.load(characters[instance.character].velocity))
        else:
            speed = predict_standing(own)
        is_still = (
            speed < STANDING / 2.0 and vec.length(velocity) < STANDING and own[WANTED + FEATURES - PATH - 1] > _FACES
        )
        has_jumped = own[JUMP] != 0.0
        own[JUMP], own[STILL], own[AGE] = 0.0, own[STILL] + played if is_still else 0.0, own[AGE] + played
        if not node.running:
            own[CHOICE] = tables.IDLE if matcher.has_idle and is_still else tables.TAKES
            continue

        kind = _wanted_kind(matcher, library, graph, state.values, results)
        frame = _keep_in_take(matcher, library, state, leaf) if leaf.running and not node.fresh else NONE
        if node.fresh:  # rows take turns to search, so that every tick costs the same
            own[WAIT], own[RATE], own[OUTCOME] = matcher.interval * (row * _GOLDEN % 1.0), 1.0, tables.NOT_SEARCHED
        own[WAIT] -= played
        is_due = own[WAIT] <= 0.0
        own[WAIT] %= matcher.interval

        if frame == NONE:
            is_due = leaf.running or not (is_still or played == 0.0)
        elif matcher.has_idle and _has_stopped(library.frames[frame], own[STILL]):
            own[CHOICE], own[JUMP], is_due = tables.IDLE, 1.0, False
        else:
            is_due = is_due or _is_surprised(own) or kind != own[KIND] or _runs_out(library, frame, own, played)
            is_due = is_due and played > 0.0
        if is_due and node.current:
            if frame == NONE:
                _describe_pose(
                    matcher, shown[instance.pose], world_pose(transforms, instance.transform), body, velocity, own
                )
            _search(matcher, library, frame, kind, own, scratch, played)
            searches += 1
        if node.fresh and leaf.running:
            own[JUMP], frame = 0.0, _frame_at(library, own[START])
            leaf.previous_time = own[START]
            _seek(matcher, library, state, leaf, own[START])
        if frame != NONE:
            _set_rate(library, frame, own, speed, played)
        if seconds > 0.0:
            _drift(library, frame, node, leaf, instance, body, velocity, own, has_jumped, seconds)
    return searches


@inline
def _frame_at(library: Library, time: float) -> int:
    return int(vec.clamp(time * FRAME_RATE + 0.5, 0.0, len(library.frames) - 1.0))


@inline
def _seek(matcher: Matcher, library: Library, state: States, leaf: Record, time: float) -> None:
    leaf.time, state.clocks[matcher.clock] = time, time * FRAME_RATE / (len(library.frames) - 1)


@inline
def _keep_in_take(matcher: Matcher, library: Library, state: States, leaf: Record) -> int:
    """One that runs out with no jump, as it may while it fades out, holds its last frame. Returns the nearest frame."""
    last = library.frames[_frame_at(library, leaf.previous_time)].last / FRAME_RATE
    if leaf.time > last:
        _seek(matcher, library, state, leaf, last)
    return _frame_at(library, leaf.time)


@inline
def _wanted_kind(matcher: Matcher, library: Library, graph: Graph, values: Floats, results: Floats) -> int:
    """The set of tags that differs least from those whose conditions hold."""
    wanted, best, fewest = 0, 0, len(matcher.conditions) + 1
    for tag in range(len(matcher.conditions)):
        if evaluate(graph.instructions, matcher.conditions[tag, 0], matcher.conditions[tag, 1], values, results):
            wanted |= 1 << tag
    for kind in range(len(library.index.kinds)):
        differences = 0
        for tag in range(len(matcher.conditions)):
            differences += (library.index.kinds[kind, 0] ^ wanted) >> tag & 1
        if differences < fewest:
            best, fewest = kind, differences
    return best


@inline
def _has_stopped(frame: Record, still: float) -> bool:
    return still > (_SETTLED if math.hypot(frame.velocity[0], frame.velocity[2]) < STANDING else _LONGEST_STOP)


@inline
def _is_surprised(own: Floats) -> bool:
    if own[OUTCOME] == tables.JUMPED and own[AGE] < _SHORTEST_PLAY:
        return False
    now, then = WANTED + FACING - PATH - 2, QUERY + FACING - 2
    return math.hypot(own[now] - own[then], own[now + 1] - own[then + 1]) > _SURPRISE


@inline
def _runs_out(library: Library, frame: int, own: Floats, seconds: float) -> bool:
    left = library.frames[frame].last - frame - 0.5
    return not library.frames[frame].holds and left < seconds * own[RATE] * FRAME_RATE


@inline
def _describe_pose(
    matcher: Matcher, joints: Floats, entity: Placement, body: Placement, velocity: Vec, own: Floats
) -> None:
    """For a pose that came from no take. In any gait, the feet keep up with the body on average."""
    moving = to_body(body, velocity)
    for side in range(2):
        joint = joints[matcher.feet[side]]
        place = vec.add(entity[0], from_body(entity, vec.load(joint[:, 3])))
        vec.store(own[QUERY + tables.FEET + 3 * side :], to_body(body, vec.sub(place, body[0])))
        vec.store(own[QUERY + tables.FOOT_VELOCITY + 3 * side :], moving)
    vec.store(own[QUERY + tables.HIP_VELOCITY :], moving)


@inline
def _search(
    matcher: Matcher, library: Library, frame: int, kind: int, own: Floats, scratch: Floats, seconds: float
) -> None:
    """`frame` is the one that is playing, or `NONE` if the query already holds the pose."""
    on_cost, skipped = 0.0, (NONE, NONE)
    for feature in range(FEATURES):
        if feature >= PATH:
            own[QUERY + feature] = own[WANTED + feature - PATH]
        elif frame != NONE:
            own[QUERY + feature] = library.features[frame, feature]
        scratch[feature] = np.float32(own[QUERY + feature]) * library.scales[feature]
        on_cost += (library.features[max(frame, 0), feature] * library.scales[feature] - scratch[feature]) ** 2
    must_jump = frame == NONE
    if frame != NONE:
        playing = library.frames[frame]
        must_jump = playing.kind != kind or _runs_out(library, frame, own, max(matcher.interval, seconds))
        skipped = max(frame - _NEAR_BEHIND, playing.first), min(frame + _NEAR_AHEAD, playing.last)
    found, cost = nearest(library.index, kind, skipped, scratch)
    own[KIND], own[AGE], own[CHOSEN], own[OUTCOME] = kind, 0.0, frame, tables.PLAYED_ON
    if must_jump or cost < min(on_cost * BETTER_BY, on_cost - LEAST_GAIN):
        found = found if found != NONE else library.frames[max(frame, 0)].first
        own[CHOICE], own[START], own[JUMP] = tables.TAKES, found / FRAME_RATE, 1.0
        own[CHOSEN], own[OUTCOME] = found, tables.STARTED if frame == NONE else tables.JUMPED


@inline
def _set_rate(library: Library, frame: int, own: Floats, speed: float, seconds: float) -> None:
    """So that the take covers the wanted path in time. One that ends at rest eases into its last frame."""
    frame = _frame_at(library, own[START]) if own[JUMP] != 0.0 and own[CHOICE] == tables.TAKES else frame
    covered = math.hypot(library.features[frame, PATH + 2], library.features[frame, PATH + 3])
    rate = 1.0
    if speed > STANDING and covered > _SHORTEST_PATH:
        asked = math.hypot(own[WANTED + 2], own[WANTED + 3])
        rate = vec.clamp(asked / covered, tables.SLOWEST_PLAYBACK, tables.FASTEST_PLAYBACK)
    own[RATE] = max(own[RATE], tables.SLOWEST_PLAYBACK)
    own[RATE] += (rate - own[RATE]) * vec.approach(seconds, _RATE_SECONDS)
    if library.frames[frame].holds:
        own[RATE] = min(own[RATE], (library.frames[frame].last - frame + 0.5) / FRAME_RATE / _HOLD_SECONDS)


@inline
def _drift(
    library: Library,
    frame: int,
    node: Record,
    leaf: Record,
    instance: Record,
    body: Placement,
    velocity: Vec,
    own: Floats,
    has_jumped: bool,
    seconds: float,
) -> None:
    """Adds the node's share of how the body parts from its entity. Like the pose, it carries on through a jump."""
    moving = vec.ZERO
    if node.fresh:
        moving = to_body(body, velocity)
    elif frame != NONE:
        moving = vec.scale(vec.load(library.frames[frame].velocity), (leaf.time - leaf.previous_time) / seconds)
    carried = (
        vec.ZERO if node.fresh else vec.sub(vec.load(own[VELOCITY:]), moving) if has_jumped else vec.load(own[CARRIED:])
    )
    carried = vec.scale(carried, 1.0 - vec.approach(seconds, _CARRY_SECONDS))
    x, turning, z = vec.add(moving, carried)
    vec.store(own[CARRIED:], carried)
    vec.store(own[VELOCITY:], (x, turning, z))
    apart = vec.sub(level(from_body(body, (x, 0.0, z))), velocity)
    vec.store(instance.shift_rate, vec.along(vec.load(instance.shift_rate), apart, node.motion))
    instance.turn_rate += (turning * handedness(body) - instance.spin) * node.motion
