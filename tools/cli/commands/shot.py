"""`fellwalk shot`."""

from argparse import Namespace

from engine.app.offscreen import screenshot
from engine.app.pictures import write_shot
from engine.app.precompile import sharing_the_start
from tools.cli.graphics import needs_graphics
from tools.cli.scenes import compile_progress, load_scene, scratch_user_data, ticks_to_run
from tools.cli.warm_up import warming_up

STILL_TICKS, STILL_SIZE = 1, (1280, 720)
GIF_TICKS, GIF_SIZE = 180, (640, 360)


@needs_graphics()
def run(arguments: Namespace) -> int:
    ticks, size = (GIF_TICKS, GIF_SIZE) if arguments.out.suffix.lower() == ".gif" else (STILL_TICKS, STILL_SIZE)
    with warming_up(arguments.scene), sharing_the_start() as is_shared, compile_progress(), scratch_user_data():
        simulation = load_scene(arguments)
        if is_shared():
            screenshot(simulation, size)
        write_shot(simulation, arguments.out, ticks_to_run(arguments, arguments.ticks, ticks), arguments.size or size)
    print(arguments.out)
    return 0
