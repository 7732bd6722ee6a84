"""Drawing the body toward its character: gently while it is near, so that feet hardly slip, and firmly at a limit."""

import math

from engine.animation.evaluator.feeding import has_character
from engine.core import quat, vec
from engine.core.arrays import Records
from engine.core.kernel import inline, kernel
from engine.ecs.transform_kernels import world_pose
from engine.physics.contact import level

_GENTLE_SECONDS, _FIRM_SECONDS, _HEIGHT_SECONDS = 0.25, 0.05, 0.1
_FIRM_FROM = 0.6  # of the limit
_AT_REST, _OF_SPEED = 0.25, 0.3  # the gentle pull at its fastest: metres a second, and a share of the speed
_FASTEST_TURN = math.radians(150)


@kernel
def note_headings(instances: Records, transforms: Records, first: int, end: int, seconds: float) -> None:
    """Before the nodes add their drift. A first pose, or a teleport, puts the body with its entity."""
    for row in range(first, end):
        instance = instances[row]
        if instance.alive:
            heading = quat.yaw_of(world_pose(transforms, instance.transform)[1])
            if seconds > 0.0 and transforms[instance.transform].has_previous:
                instance.spin = quat.wrap_angle(heading - instance.heading) / seconds
            else:
                instance.spin = instance.turn = 0.0
                vec.store(instance.shift, vec.ZERO)
            instance.heading, instance.turn_rate = heading, 0.0
            vec.store(instance.shift_rate, vec.ZERO)


@kernel
def draw_in(instances: Records, characters: Records, distance: float, angle: float, seconds: float) -> None:
    """Moves each body by its drift and by the pull. `distance` is at the model's own size."""
    for row in range(len(instances)):
        instance = instances[row]
        if not instance.alive:
            continue
        before, speed, floor = vec.load(instance.shift), 0.0, vec.Y
        if has_character(instance, characters):
            character = characters[instance.character]
            speed = vec.length(vec.load(character.velocity))
            floor = vec.unit(vec.load(character.floor_normal), vec.Y) if character.grounded else vec.Y
        shift = level(vec.along(before, vec.load(instance.shift_rate), seconds))
        fastest = _AT_REST * instance.size + _OF_SPEED * speed
        x, _, z = shift = vec.scale(shift, _left(vec.length(shift), distance * instance.size, fastest, seconds))
        on_floor = -vec.dot(shift, floor) / max(floor[1], 0.5)
        shift = x, before[1] + (on_floor - before[1]) * vec.approach(seconds, _HEIGHT_SECONDS), z
        vec.store(instance.shift, shift)
        vec.store(instance.shift_rate, vec.scale(vec.sub(shift, before), 1.0 / seconds))
        turn = instance.turn + instance.turn_rate * seconds
        instance.turn = turn * _left(abs(turn), angle, _FASTEST_TURN, seconds)


@inline
def _left(gap: float, limit: float, fastest: float, seconds: float) -> float:
    """The share of a gap that is left after this tick."""
    if gap < 1e-6 or limit == 0.0:
        return 0.0
    gentle = min(vec.approach(seconds, _GENTLE_SECONDS), fastest * seconds / gap)
    firm = vec.approach(seconds, _FIRM_SECONDS) * vec.smoothstep((gap / limit - _FIRM_FROM) / (1.0 - _FIRM_FROM))
    return min((1.0 - gentle) * (1.0 - firm), limit / gap)
