"""`fellwalk play`."""

import sys
from argparse import Namespace
from contextlib import ExitStack

from engine import Recorder, Simulation
from engine.app.pictures import write_shot
from engine.app.precompile import sharing_the_start
from engine.app.windowed import play_in_window, walk_to_picture
from engine.platform.context import has_display
from tools.cli import project
from tools.cli.graphics import fallback_picture, needs_graphics
from tools.cli.scenes import compile_progress, load_scene, scratch_user_data, ticks_to_run
from tools.cli.warm_up import warming_up


@needs_graphics()
def run(arguments: Namespace) -> int:
    if arguments.quality:  # as an override, it lasts through a change of scene
        arguments.set.append(f"render.quality={arguments.quality}")
    with warming_up(arguments.scene) as play_begins, ExitStack() as recordings:

        def load() -> Simulation:
            simulation = load_scene(arguments)
            if arguments.record:
                recordings.enter_context(Recorder(simulation, arguments.record))
            return simulation

        if has_display():
            if not (arguments.record or arguments.replay):
                arguments.set.insert(0, "remember=true")  # first, so that the user's own `--set` wins
            game = project.current_project()
            play_in_window(load, game.title, icon=game.icon, is_shipped=game is project.shipped, on_start=play_begins)
        else:
            with sharing_the_start(), compile_progress(), scratch_user_data():
                _draw_instead(load(), arguments)
    return 0


def _draw_instead(simulation: Simulation, arguments: Namespace) -> None:
    subject, path = "the replay's end" if arguments.replay else "a short walk", fallback_picture()
    print(f"There is no display to open a window on. Drawing {subject} to a picture.", file=sys.stderr)
    if arguments.replay:
        write_shot(simulation, path, ticks_to_run(arguments, None, 0))
    else:
        walk_to_picture(simulation, path)
    print(path)
