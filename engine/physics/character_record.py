"""A character's row, for the kernels that move and animate it. Vectors are in world space."""

from engine.core.arrays import record

NO_PLATFORM = -1

CHARACTER = record(
    alive=bool,
    enabled=bool,
    transform="i8",
    skipped="i8",  # the layers that it passes through
    # Settings, in metres, seconds and radians.
    radius="f8",
    height="f8",
    walk_speed="f8",
    run_speed="f8",
    acceleration_time="f8",
    air_control="f8",
    turn_speed="f8",
    max_rise="f8",  # the tangent of the slope limit
    step_height="f8",
    gravity="f8",
    jump_height="f8",
    jump_buffer="f8",
    coyote_time="f8",
    # Steering, from a player or game code.
    wish="3f8",  # level, and at most 1 long: times `run_speed` if `running`, else `walk_speed`
    running=bool,
    facing="3f8",  # level; zero to face along `wish`
    jump_asked="f8",  # seconds for which a jump still waits for the ground
    # Root motion, from the animator. Each tick's movement uses the step and turn, then clears them.
    root_driven=bool,
    root_steers=bool,  # `root_turn` includes all the turning that the clips allow
    root_step="3f8",
    root_turn="f8",
    # Carried from tick to tick.
    motion="3f8",  # the velocity that it would have with nothing in its way
    left_at="3f8",  # where movement last put it: if it is elsewhere, something else has moved it
    coyote_left="f8",
    stalled="f8",  # seconds spent off its feet without getting away from `stalled_at`
    stalled_at="3f8",
    wedged=bool,  # a slide that went nowhere: it stands there, however steep, so that no crevice is a trap
    unsettled=bool,  # just made, put somewhere or let go: whether it stands on anything is yet to be found
    # What it stands on.
    floor_height="f8",
    floor_normal="3f8",
    platform="i8",  # a transform's row, or NO_PLATFORM on terrain and in the air
    platform_entity="i8",
    platform_position="3f8",  # these two are as they were on the last tick
    platform_rotation="4f8",
    drift="3f8",  # the platform's velocity, which it keeps in the air
    # Passed from one stage of a tick to the next.
    feet="3f8",
    shove="3f8",  # the level step that keeps it apart from other characters
    displaced=bool,  # it was put somewhere, or pushed out of something
    # What the last tick did.
    velocity="3f8",  # what was really travelled
    grounded=bool,
    sliding=bool,
    jumped=bool,
    landed=bool,
    landing_speed="f8",
)
