"""A model's clips as rows of labelled pictures."""

import logging
from pathlib import Path

import numpy as np

from engine.app.offscreen import screenshot
from engine.core.arrays import Pixels
from engine.ui.widgets import Text
from engine.viewer.scene import load_viewer
from engine.viewer.viewer import Viewer

COLUMNS = 6
FRAME_SIZE = (256, 288)
MAX_ROWS = 8

# A frame is a fifth of the stage's width, so sizes in points are five times those in pixels.
_LABELS = {
    "name": {"text": {"size": 76, "offset": [24, 12], "color": "#ffc266"}},
    "moment": {"text": {"size": 66, "offset": [-24, -8], "anchor": "bottom_right"}},
}
_BONE_WIDTH = 10.0

log = logging.getLogger("fellwalk")


def draw_filmstrip(
    file: Path, clips_from: Path | None = None, clip: str | None = None, skeleton: bool = False
) -> Pixels:
    """A row for each clip, or two for a single one. A model with no clips is seen from all round."""
    with load_viewer(file, clips_from, clip, skeleton, _LABELS) as sim:
        viewer = sim["subject"][Viewer]
        viewer.skeleton.width, viewer.turntable.zoom = _BONE_WIDTH, FRAME_SIZE[1] / FRAME_SIZE[0]
        viewer.settings |= {"play": False, "turn": False}
        count = 1 if clip else len(viewer.subject.clip_names)
        if count > MAX_ROWS:
            log.warning("drawing the first %d of %d clips; choose another with --clip", MAX_ROWS, count)
        frames, length = [], COLUMNS * (2 if count == 1 else 1)
        for index in range(min(count, MAX_ROWS)) if count > 1 else [viewer.index]:
            viewer.choose(index)
            for number in range(length):
                viewer.time = viewer.motion.duration * number / (length - 1)
                viewer.turntable.yaw = 50.0 if viewer.motion.duration else 360 * number / length
                sim["name"][Text].text = "" if number else viewer.name if count else file.name
                moment = f"{viewer.time:.2f} s" if viewer.motion.duration else f"{viewer.turntable.yaw:.0f}°"
                sim["moment"][Text].text = moment
                viewer.show()
                frames.append(screenshot(sim, FRAME_SIZE))
    return np.vstack([np.hstack(frames[first : first + COLUMNS]) for first in range(0, len(frames), COLUMNS)])
