"""Draws what lies over places in the world."""

import math

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Floats
from engine.render.hud.brush import SHADOW, faded
from engine.render.hud.painter import KEY_HEIGHT, Painter
from engine.ui.layout import Pair, Rect
from engine.ui.markers import Marker, Strokes
from engine.ui.players import Players
from engine.ui.prompt import Prompt

EDGE_GAP = 26.0
"""Points between the margin and an objective that waits at the edge."""
ICON, CAPTION_TEXT, CAPTION_HEIGHT, DISTANCE_TEXT, PROMPT_TEXT = 30.0, 18.0, 22.0, 15.0, 19.0
WIDEST = 480.0
FARTHEST = 1e5
"""Points: a line that ends further off the screen than this is left out."""


def draw_marker(painter: Painter, marker: Marker) -> None:
    brush, theme, config, matrices = painter.brush, painter.theme, marker.config, painter.frame.matrices
    origin, player = matrices[marker.transform.row, :, 3], marker.world.resource(Players).transform
    distance = math.dist(origin, matrices[player.row, :, 3] if player else painter.frame.view.eye)
    brush.alpha *= marker.strength_at(distance)
    if not (brush.alpha and math.isfinite(distance)):
        return
    (x, y), ahead = _project(painter, origin + config.offset)
    way = None
    if config.objective:
        (x, y), way = _keep_within(painter.area.inset(EDGE_GAP, EDGE_GAP), (x, y), ahead)
    elif not (ahead and brush.screen.inset(-WIDEST, -WIDEST).holds((x, y))):
        return
    color = marker.color
    if marker.picture:
        width, height = (side * ICON / max(marker.picture.size) for side in marker.picture.size)
        brush.picture(Rect.around((x, y), width, height), marker.picture, color)
    elif config.objective:
        brush.spot((x, y), 11, faded(theme.panel, 0.7), color, diamond=True)
        brush.spot((x, y), 5, color, diamond=True)
    lift = 30.0 if config.objective or marker.picture else 0.0
    caption = Rect.around((x, y), WIDEST, CAPTION_HEIGHT)
    if way:
        brush.chevron((x + way[0] * 24, y + way[1] * 24), way, 7, color)
    else:
        text_color = theme.text if lift else color
        painter.label(marker.text, caption.moved(0, -lift), CAPTION_TEXT, text_color, 0.5, shadow=True)
    if config.objective:
        below = caption.moved(0, -lift if way and way[1] > 0.3 else lift)
        painter.label(f"{distance:.0f} m", below, DISTANCE_TEXT, theme.text, 0.5, shadow=True)


def draw_prompt(painter: Painter, prompt: Prompt) -> None:
    """It stays on the screen, since it can be used wherever the camera points."""
    keys = painter.keys_of(prompt.config.action)
    caps, words = painter.keys_width(keys), painter.width(prompt.text, PROMPT_TEXT, WIDEST)
    width, height = caps + 18 + (words + 16 if prompt.text else 0), KEY_HEIGHT + 18
    place = painter.frame.matrices[prompt.transform.row, :, 3] + prompt.config.offset
    center, _ = _keep_within(painter.area.inset(width / 2, height / 2), *_project(painter, place))
    pill = Rect.around(center, width, height).moved(0, 8 * (1 - prompt.offer.eased))
    painter.panel(pill)
    painter.keys(keys, (pill.x + 9, pill.center[1]), bright=True)
    painter.label(prompt.text, pill._replace(x=pill.x + caps + 19, width=words), PROMPT_TEXT, painter.theme.text)


def draw_strokes(painter: Painter, strokes: Strokes) -> None:
    brush, color = painter.brush, strokes.color or painter.theme.accent
    ends, ahead = _project_all(painter, strokes.previous + (strokes.segments - strokes.previous) * painter.frame.blend)
    seen = ends[ahead.all(axis=1) & (np.abs(ends) < FARTHEST).all(axis=(1, 2))].tolist()
    for width, fill in ((strokes.width + 2, SHADOW), (strokes.width, color)):
        for start, end in seen:
            brush.stroke(start, end, width, fill)
    for _, end in seen:
        brush.spot(end, strokes.width, painter.theme.text)


def _project_all(painter: Painter, points: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """Places on the screen, and whether each is ahead of the camera. One that is behind keeps its true side."""
    matrix, screen = painter.frame.view.view_projection, painter.brush.screen
    clip = points @ matrix[:, :3].T + matrix[:, 3]
    across = clip[..., :2] / np.maximum(np.abs(clip[..., 3:]), 1e-6)
    return screen.center + across * (screen.width / 2, -screen.height / 2), clip[..., 3] > 0


def _project(painter: Painter, point: Floats) -> tuple[Pair, bool]:
    """The same for one point."""
    x, y, _, w = painter.frame.view.view_projection.dot((*point.tolist(), 1.0)).tolist()
    screen, depth = painter.brush.screen, 2 * max(abs(w), 1e-6)
    return (screen.center[0] + x / depth * screen.width, screen.center[1] - y / depth * screen.height), w > 0


def _keep_within(area: Rect, point: Pair, ahead: bool) -> tuple[Pair, Pair | None]:
    """`point` if it is in sight. Otherwise the place on `area`'s edge that lies its way, and that way."""
    if ahead and area.holds(point):
        return point, None
    center, x, y = area.center, point[0] - area.center[0], point[1] - area.center[1]
    if not ahead:  # it slides round to the bottom as it comes to lie straight behind, whatever its height
        y = y * min(abs(x) / (4 * area.width), 1) ** 2 + area.height * 0.5
    reach, length = max(abs(x) / max(area.width / 2, 1), abs(y) / max(area.height / 2, 1)), math.hypot(x, y)
    return ((center[0] + x / reach, center[1] + y / reach), (x / length, y / length)) if length else (center, None)
