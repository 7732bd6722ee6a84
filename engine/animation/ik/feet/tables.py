"""What the foot IK kernels read and write.

Points and lengths are in the entity's space and units unless they say otherwise, angles in radians, times in seconds.
"""

from typing import NamedTuple

from engine.core.arrays import Floats, Ints, Records, record

LEG = record(
    length="f8",  # from the hip to the ankle, along its bones
    folded="f8",  # the least height of the hip over an ankle that is right under it
    ball="3f8",  # in the foot's own space
    # The foot at rest: the heights of two joints over its sole, and the sole's extent from under the ankle.
    ankle_height="f8",
    ball_height="f8",
    forward="3f8",  # level and unit
    to_heel="f8",
    to_ball="f8",
    to_tip="f8",
    half_width="f8",
    toes="i8",  # the joints that stay flat while the heel rises, as `toes:toes_end`
    toes_end="i8",
    is_matched=bool,  # its graph has a `match` node
)
STEP = record(
    depth="f8",  # how far inside a contact it is, as a share of the stride; negative in the air
    say="f8",  # scales the clip's weight when depths are blended
    spot="2f8",  # x and z of the ankle
    landing="2f8",  # the same, at the nearest touch-down
    to_landing="f8",  # negative in the first half of a contact
    to_lift="f8",  # negative in the first half of a swing
    stance="f8",  # how long the nearest contact lasts
    cycle="f8",  # from one landing to the next; 0 in a clip that takes no steps
)
"""One foot at one moment of a clip. Blending `depth` blends the times of landing and of lifting."""

FOOT = record(
    planted=bool,
    pinned="f8",  # for how long it has been planted, after the tick of its landing
    uneven=bool,  # there is a step or an edge on its way, so its swing is planned over a profile of the ground
    bounds=bool,  # it is carried over them with the body, which is too fast for it to find a tread
    carried="f8",  # the same, eased from 0 to 1
    has_foothold=bool,
    foothold="3f8",  # in the world: where its ankle is to come down
    fit="2f8",  # x and z by which that is, or was, shifted from where the clips land it
    offset="2f8",  # x and z from the animated foot
    offset_rate="2f8",
    lift="f8",  # y from the animated foot
    sole="f8",  # the height of the ground that it would just rest on
    sole_rate="f8",
    wanted="f8",  # the same, were nothing in its way
    hoist="f8",  # how far above all that its leg has it, for want of reach
    bulge="f8",  # how much further its knee was from the leg's line than the animation had it
    hip_rise="f8",  # by the pitch of the trunk
    shortfall="f8",  # its stride's, on the previous tick
    datum="f8",  # the height that the clip's arc is measured from
    datum_rate="f8",
    overhang="f8",  # how far the ground under it is above its foothold
    step_left="f8",  # of a step of its own, which the clips do not have
    yaw="f8",  # from the animated foot
    yaw_rate="f8",
    slope="3f8",  # that its sole is tilted to, as a probe has it
    roll="f8",  # the angle by which its heel is raised
    ankle="3f8",  # before the heel is raised, and however far the leg reaches
    ankle_at="3f8",  # in the world, as are the rest but `goal`
    ball_at="3f8",
    heading="3f8",  # the entity's +Z, turned by `yaw`
    support="i8",  # the entity under it, or 0
    support_position="3f8",
    support_rotation="4f8",
    goal="3f8",  # where the ankle was sent
)
"""One foot, from tick to tick."""
STANCE = record(
    known=bool,  # this and its feet hold the previous tick
    eases_in=bool,  # the previous tick showed the bare animation, so the next may not jump to a solution
    origin="3f8",  # in the world, as is `facing`
    facing="3f8",
    lags=bool,  # the limiter has a joint short of where it is wanted
    grounded=bool,
    airborne="f8",  # for how long
    tread="f8",  # the length of those of the stairs that it is on, or 0
    haste="f8",  # the share by which its clips are sped up for them
    climb="f8",  # the body's vertical speed, smoothed just enough to take out the edges of stairs
    slope="3f8",  # in the world: the level vector of its rise for each unit, over the last few stairs
    drop="f8",  # of the pelvis
    pitch="f8",  # of a quadruped's trunk: the sine of the angle by which its front is raised
    pelvis_rate="f8",  # its vertical speed over the ground
)
"""The body over its feet, from tick to tick."""
TRACK = record(
    known=bool,
    place="3f8",
    step="3f8",  # from its place on the tick before
    change="3f8",  # from the step before
    lag="3f8",  # from where it was wanted
    animated="3f8",  # as the first three, with no IK
    animated_step="3f8",
    animated_change="3f8",
)
"""How a joint has been moving."""
ANKLE, KNEE = range(2)

MOTION = record(
    position="3f8",  # the body's frame, in the world
    rotation="4f8",
    scale="3f8",
    weight="f8",  # the solver's
    jolt="f8",  # the limiter's
    drop="f8",  # of the pelvis, as it is shown: weighted, and limited
    has_survey=bool,
    snaps=bool,  # there is no previous tick to be continuous with
    anchored=bool,  # the previous tick's places in the world still hold; else corrections stay with the body
    kept="f8",  # the share of every correction that is left after this tick: under 1 in the air
    velocity="3f8",  # its own, over what it stands on
    carried="3f8",  # in the world: how far anything else moved it
    speed="f8",  # level
    running="f8",  # from 0 at a walk to 1 at a run
    gallops=bool,  # it covers a tread in less time than a foot needs to land on one
    grade="f8",  # rise for each unit along `velocity`
    slope="3f8",  # the same, as a level vector
    step_height="f8",  # the most that the ground may be above or below it for a foot to use
    clearance="f8",  # under a foot that moves
)
"""The body, within one tick."""
STRIDE = record(
    anchored=bool,  # as the body's, unless the foot's own place has jumped
    to_landing="f8",
    to_lift="f8",
    landing="3f8",  # where the clips will land the ankle, as the body then moves on
    animated="3f8",  # the ankle
    turn="4f8",  # of the foot, from its animated rotation
    to_ball="3f8",  # from the ankle, after that turn
    moved="3f8",  # over the ground, since the previous tick
    way="3f8",  # level and unit, towards its foothold
    axis="3f8",  # level and unit: the line along which a foothold is sought
    first_ray="i8",
    end_ray="i8",
    surveyed=bool,  # its rays take a profile of the ground
    least_rate="f8",  # at which it must rise to clear that
    shortening="f8",  # how much nearer it lands for the body's haste
    ground="f8",  # the height that it stands on, or will
    headroom="f8",  # from its ankle, were that on the floor, up to its animated hip
    trailing="f8",  # from 0 for a foot under the body or ahead of it, to 1 for one that it has left behind
    upper="f8",  # the lengths of its bones, and from its hip to its ankle, as they are animated
    lower="f8",
    span="f8",
    spare="f8",  # how much further it may stretch
    roll="4f8",  # the turn over its ball that raises its heel
    shortfall="f8",  # the height by which its hip is then still too far above it for comfort
    hip_shift="f8",  # along Z, by the pitch of the trunk
    most_drop="f8",  # of its hip, before the leg is folded as far as it goes; negative if the hip must rise
    easy_drop="f8",  # the same, with room to spare
    cached_support="i8",  # an entity, and its row among the bodies: a search is made only when they are stale
    cached_body="i8",
)
"""One foot, within one tick."""
PROBE = record(
    spot="3f8",  # where its ray starts, and then where that met the ground
    slope="3f8",  # the level vector of the ground's rise for each unit; none where it is too steep for a sole
    entity="i8",
    found=bool,  # not over a drop, nor at a wall
    is_wall=bool,
)
"""One look at the ground."""


class Walk(NamedTuple):
    """A rig's legs, and how each clip of the graph moves them."""

    limbs: Records
    legs: Records
    clips: Ints
    """[clips, (node, first step, count of steps, whether it may be hastened)].

    As many steps again follow each clip's, for when it is played backwards.
    """
    steps: Records
    """[moments, legs]."""
    body: tuple[int, int]
    """The range of joints that goes with the pelvis."""
    locks: bool
    stair_cadence: float


class Walkers(NamedTuple):
    """A crowd's state and scratch. Each array is [rows] for bodies, or [rows, legs] for feet."""

    stances: Records
    feet: Records
    pelvises: Records
    tracks: Records
    """[rows, legs, (`ANKLE`, `KNEE`)]."""
    motions: Records
    strides: Records


class Scene(NamedTuple):
    """The rows of the rest of the world."""

    characters: Records
    transforms: Records
    bodies: Records


class Rays(NamedTuple):
    """In the world, as `Solids.raycast` takes them."""

    origins: Floats
    directions: Floats
    limits: Floats
