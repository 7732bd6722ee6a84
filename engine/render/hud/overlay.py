"""The overlay that draws a world's HUD."""

from collections.abc import Callable
from functools import cached_property
from itertools import groupby
from typing import Any

from engine.render.frame import Frame
from engine.render.gpu import Gpu
from engine.render.hud import markers, widgets
from engine.render.hud.brush import Brush
from engine.render.hud.menus import draw_menu
from engine.render.hud.painter import Painter
from engine.render.objects import Canvas
from engine.ui.dialogue import Dialogue
from engine.ui.element import Element, Hud
from engine.ui.markers import Marker, Strokes
from engine.ui.menus.menu import Menu
from engine.ui.prompt import Prompt
from engine.ui.theme import Theme
from engine.ui.widgets import Bar, Hints, Image, Panel, Text

_DRAW: dict[type, Callable[[Painter, Any], None]] = {
    Marker: markers.draw_marker,
    Strokes: markers.draw_strokes,
    Prompt: markers.draw_prompt,
    Panel: widgets.draw_panel,
    Text: widgets.draw_text,
    Image: widgets.draw_image,
    Bar: widgets.draw_bar,
    Hints: widgets.draw_hints,
    Dialogue: widgets.draw_dialogue,
    Menu: draw_menu,
}


class HudOverlay:
    """A scene with no HUD costs nothing, not even a texture."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._theme: Theme | None = None

    def __call__(self, frame: Frame, canvas: Canvas) -> None:
        hud = frame.world.resources.get(Hud)
        if not (hud and hud.visible and hud.elements):
            return
        brush = self.brush
        brush.begin(canvas.size)
        painter = Painter(brush, frame)
        if painter.theme is not self._theme:
            self._theme = painter.theme
            brush.forget()
        for _, layer in groupby(hud.elements, key=lambda element: (element.layer, element.rank)):
            _draw_group(painter, list(layer))
        brush.finish()

    @cached_property
    def brush(self) -> Brush:
        return Brush(self._gpu)


def _draw_group(painter: Painter, elements: list[Element]) -> None:
    """The menus of a layer share one veil, which lies behind them all and stays while a sub-menu stands in."""
    brush = painter.brush
    brush.alpha = max((e.dim * e.opacity * e.fade.eased for e in elements if isinstance(e, Menu)), default=0.0)
    if brush.alpha:
        brush.box(brush.screen, painter.ink)
    for element in elements:
        brush.alpha = element.alpha
        if brush.alpha:
            _DRAW[type(element)](painter, element)
