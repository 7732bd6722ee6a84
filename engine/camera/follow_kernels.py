"""One tick of a follow camera.

The camera hangs on a line from its anchor, a point on the target, to where it would like to be. `share` says how far
out along that line it is: it drops at once to whatever is clear, and grows back slowly.
"""

import math

from engine.core import quat, vec
from engine.core.arrays import Record, Records
from engine.core.kernel import inline, kernel
from engine.core.quat import Quat
from engine.core.vec import Vec
from engine.ecs.transform_kernels import set_world_pose, world_pose
from engine.physics.contact import floor_under
from engine.terrain.surface import Ground

PROBES = 11

WIDEST_ASPECT = 32 / 9
SKIN = 0.08
"""Metres kept clear around the near plane, which also covers the frames drawn between ticks."""
TELEPORT = 2.5
"""Metres that a target must move in one tick for the camera to cut, not glide."""
RETURN_TIME = 0.35
ZOOM_TIME = 0.1


@inline
def _probe(rig: Record, rotation: Quat, index: int) -> Vec:
    """From the eye: five points along the near plane's bottom edge, five along its top, and one behind the eye."""
    if index == PROBES - 1:
        return quat.rotate(rotation, (0.0, 0.0, SKIN))
    across = (index % 5 - 2) * 0.5 * (rig.half_height * WIDEST_ASPECT + SKIN)
    return quat.rotate(rotation, (across, (rig.half_height + SKIN) * (-1.0 if index < 5 else 1.0), -rig.near))


@inline
def _track(ground: Ground, rig: Record, transforms: Records, seconds: float) -> None:
    position, rotation, _ = world_pose(transforms, rig.target)
    anchor = (position[0], max(position[1] + rig.height, floor_under(ground, position)[0] + 3.0 * SKIN), position[2])
    moved = vec.sub(anchor, vec.load(rig.anchor))
    if vec.length(moved) > TELEPORT or not transforms[rig.target].has_previous:
        rig.placed = False
    if rig.placed and rig.recenter > 0.0 and rig.turn[0] == 0.0 and math.hypot(moved[0], moved[2]) > 1e-4:
        # Weighted by the sine, so that walking at the camera does not spin it round.
        swing = math.sin(quat.yaw_of(rotation) - math.radians(rig.yaw))
        rig.yaw += math.degrees(swing) * vec.approach(seconds, 1.0 / rig.recenter)
    vec.store(rig.focus, smoothed(vec.load(rig.focus), vec.load(rig.anchor), anchor, seconds, rig.smoothing))
    vec.store(rig.anchor, anchor)


@inline
def smoothed(value: Vec, start: Vec, end: Vec, seconds: float, time_constant: float) -> Vec:
    """Exponential smoothing after a goal that moves steadily from `start` to `end`: exact for any length of step."""
    lag = vec.scale(vec.sub(end, start), time_constant / seconds)
    left = vec.add(vec.sub(value, start), lag)
    return vec.along(vec.sub(end, lag), left, 1.0 - vec.approach(seconds, time_constant))


@kernel
def follow_target(
    rigs: Records, row: int, transforms: Records, ground: Ground, asked: Vec, lens: tuple[float, float], seconds: float
) -> float:
    """Works out where it would like to be. Returns the share of the way there that it may ease out to.

    `asked` is the input: look right, look up, and zoom. `lens` is the camera's `near` and `fov`.
    """
    rig, (right, up, zoom) = rigs[row], asked
    degrees, halvings = rig.sensitivity * seconds, vec.clamp(zoom * rig.zoom_speed * seconds, -32.0, 32.0)
    rig.turn[0], rig.turn[1] = (right if rig.invert_x else -right) * degrees, (up if rig.invert_y else -up) * degrees
    rig.near, rig.half_height = lens[0], lens[0] * math.tan(math.radians(lens[1]) / 2.0)
    if rig.target >= 0:
        _track(ground, rig, transforms, seconds)
    rig.yaw = (rig.yaw + rig.turn[0] + 180.0) % 360.0 - 180.0
    rig.pitch = vec.clamp(rig.pitch + rig.turn[1], rig.min_pitch, rig.max_pitch)
    rig.distance = vec.clamp(rig.distance * 0.5**halvings, rig.min_distance, rig.max_distance)
    if not rig.placed:
        vec.store(rig.focus, vec.load(rig.anchor))
        rig.placed, rig.eased_distance, rig.share = True, rig.distance, 1.0
        transforms[rig.transform].has_previous = False
    rig.eased_distance += (rig.distance - rig.eased_distance) * vec.approach(seconds, ZOOM_TIME)
    rotation = quat.mul(quat.about(vec.Y, math.radians(rig.yaw + 180.0)), quat.about(vec.X, -math.radians(rig.pitch)))
    quat.store(rig.rotation, rotation)
    for index in range(PROBES):
        vec.store(rig.probes[index], _probe(rig, rotation, index))
    vec.store(rig.wanted, vec.along(vec.load(rig.focus), quat.rotate(rotation, vec.Z), rig.eased_distance))
    return float(rig.share + (1.0 - rig.share) * vec.approach(seconds, RETURN_TIME))


@kernel
def place_camera(rigs: Records, row: int, transforms: Records, ground: Ground) -> None:
    """It rises where pulling in is not enough: in a crevice, or off the edge of the map."""
    rig = rigs[row]
    eye, lift = vec.lerp(vec.load(rig.anchor), vec.load(rig.wanted), rig.share), 0.0
    for index in range(PROBES):
        point = vec.add(eye, vec.load(rig.probes[index]))
        lift = max(lift, floor_under(ground, point)[0] - point[1])
    set_world_pose(transforms, rig.transform, (eye[0], eye[1] + lift, eye[2]), quat.load(rig.rotation))
