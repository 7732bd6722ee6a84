"""`fellwalk view`."""

import sys
from argparse import Namespace

from engine.app.pictures import save_picture
from engine.app.windowed import play_in_window
from engine.platform.context import has_display
from engine.viewer.filmstrip import draw_filmstrip
from engine.viewer.scene import load_viewer
from tools.cli.graphics import fallback_picture, needs_graphics
from tools.cli.scenes import compile_progress


@needs_graphics()
def run(arguments: Namespace) -> int:
    shown, path = (arguments.model, arguments.clips_from, arguments.clip, arguments.skeleton), arguments.out
    if path is None and has_display():
        play_in_window(lambda: load_viewer(*shown), title=f"{arguments.model.name} - Fellwalk")
        return 0
    with compile_progress():
        filmstrip = draw_filmstrip(*shown)
    if path is None:
        print("There is no display to open a window on. Drawing a filmstrip to a picture.", file=sys.stderr)
        path = fallback_picture()
    save_picture(filmstrip, path)
    print(path)
    return 0
