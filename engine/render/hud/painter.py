"""The themed pieces that every element is made of: panels, labels, paragraphs and key caps."""

from functools import lru_cache
from pathlib import Path

from engine.ecs.bindings import Binding
from engine.platform.fonts import Line
from engine.render.frame import Frame
from engine.render.hud.brush import Brush, Rgba, faded
from engine.ui.actions import binding_of, control_labels
from engine.ui.element import Hud
from engine.ui.layout import Pair, Rect
from engine.ui.theme import Theme

LINE_HEIGHT = 1.35
"""Of the font's size."""
KEY_HEIGHT, KEY_TEXT, KEY_GAP = 26.0, 15.0, 4.0
PANEL_PADDING = 18.0


class Painter:
    """For one frame. Sizes are in points."""

    def __init__(self, brush: Brush, frame: Frame) -> None:
        self.brush, self.frame, self.theme = brush, frame, frame.world.setting(Theme)
        self.area = brush.screen.inset(self.theme.margin, self.theme.margin)
        self.title_font = self.theme.title_font + self.theme.font
        self.ink: Rgba = (*self.theme.panel[:3], 1.0)
        """For text on a light colour."""

    def panel(self, rect: Rect, color: Rgba | None = None) -> None:
        self.brush.repeat(Painter._panel, self, rect, color)

    def _panel(self, rect: Rect, color: Rgba | None) -> None:
        self.brush.box(rect, color or self.theme.panel, self.theme.radius, faded(self.theme.text, 0.13))

    def width(self, text: str, size: float, most: float = 1000.0) -> float:
        """Of a label that has at `most` that much room."""
        face = self.brush.face(self.theme.font, size)
        return face.shortened(text, most * self.brush.scale).width / self.brush.scale

    def label(
        self,
        text: str,
        rect: Rect,
        size: float,
        color: Rgba,
        align: float = 0.0,
        shadow: bool = False,
        font: tuple[Path, ...] = (),
    ) -> None:
        """One line, shortened to fit. `align` goes from 0 for the left to 1 for the right."""
        self.brush.repeat(Painter._label, self, text, rect, size, color, align, shadow, font)

    def _label(
        self, text: str, rect: Rect, size: float, color: Rgba, align: float, shadow: bool, font: tuple[Path, ...]
    ) -> None:
        face, scale = self.brush.face(font or self.theme.font, size), self.brush.scale
        line = face.shortened(text, round(rect.width * scale) + 1)
        self.brush.line(face, line, (rect.x + (rect.width - line.width / scale) * align, rect.center[1]), color, shadow)

    def paragraph(self, text: str, size: float, width: float, font: tuple[Path, ...] = ()) -> "Paragraph":
        return Paragraph(self.brush, text, font + self.theme.font, size, width)

    def keys_of(self, action: str) -> tuple[str, ...]:
        world = self.frame.world
        binding, hud = binding_of(world, action), world.resource(Hud)
        return _labels(binding, hud.gamepad, tuple(hud.key_labels.items())) if binding else ()

    def keys_width(self, keys: tuple[str, ...]) -> float:
        return sum(self._key_width(key) + KEY_GAP for key in keys) - KEY_GAP * bool(keys)

    def keys(self, keys: tuple[str, ...], at: Pair, bright: bool = False) -> None:
        """Key caps in a row, from `at`, which is half way up."""
        self.brush.repeat(Painter._keys, self, keys, at, bright)

    def _keys(self, keys: tuple[str, ...], at: Pair, bright: bool) -> None:
        x, theme = at[0], self.theme
        for key in keys:
            cap = Rect(x, at[1] - KEY_HEIGHT / 2, self._key_width(key), KEY_HEIGHT)
            fill = theme.accent if bright else faded(theme.panel, 0.8)
            self.brush.box(cap, fill, min(theme.radius, 6), faded(theme.text, 0.4))
            self.label(key, cap, KEY_TEXT, self.ink if bright else theme.text, 0.5)
            x = cap.right + KEY_GAP

    def _key_width(self, key: str) -> float:
        return KEY_HEIGHT if len(key) == 1 else self.width(key, KEY_TEXT) + 16


class Paragraph:
    """Wrapped text, measured before it is placed."""

    def __init__(self, brush: Brush, text: str, font: tuple[Path, ...], size: float, width: float) -> None:
        self._brush, self._face, self._line_height = brush, brush.face(font, size), size * LINE_HEIGHT
        self.lines: list[Line] = self._face.lines(text, round(width * brush.scale))
        self.size = max(line.width for line in self.lines) / brush.scale, len(self.lines) * self._line_height

    def draw(
        self, rect: Rect, color: Rgba, align: float | None = None, shadow: bool = False, letters: int | None = None
    ) -> None:
        """With no `align`, each line keeps to the side that its writing starts from."""
        for number, line in enumerate(self.lines):
            slack = rect.width - line.width / self._brush.scale
            x = rect.x + slack * (line.right_to_left if align is None else align)
            shown = None if letters is None else letters - line.start
            self._brush.line(self._face, line, (x, rect.y + (number + 0.5) * self._line_height), color, shadow, shown)


@lru_cache(256)
def _labels(binding: Binding, gamepad: bool, key_labels: tuple[tuple[str, str], ...]) -> tuple[str, ...]:
    return tuple(control_labels(binding, gamepad, dict(key_labels)))
