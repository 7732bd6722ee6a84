"""`fellwalk play`."""

import sys
from argparse import Namespace
from pathlib import Path

from engine.app.play import has_display, play, set_quality, walk_to_picture
from tools.cli.graphics import needs_graphics
from tools.cli.scenes import compile_progress, load_scene

FALLBACK_PICTURE = Path("fellwalk.png")


@needs_graphics()
def run(arguments: Namespace) -> int:
    if has_display():
        play(lambda: load_scene(arguments), arguments.quality)
        return 0
    with compile_progress():
        simulation = set_quality(load_scene(arguments), arguments.quality)
        print("There is no display to open a window on. Drawing a short walk to a picture.", file=sys.stderr)
        path = _unused(FALLBACK_PICTURE).resolve()
        walk_to_picture(simulation, path)
    print(path)
    return 0


def _unused(path: Path) -> Path:
    """Nobody asked for this file, so it must not replace one."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in range(2, sys.maxsize))
    return next(name for name in numbered if not name.exists()) if path.exists() else path
