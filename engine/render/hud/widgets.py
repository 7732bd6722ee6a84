"""Draws what is anchored to the screen."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from engine.render.hud.brush import Rgba, faded
from engine.render.hud.painter import KEY_HEIGHT, PANEL_PADDING, Painter
from engine.ui.dialogue import Dialogue
from engine.ui.layout import Anchor, Pair, Rect, shares_of
from engine.ui.menus.menu import Menus
from engine.ui.widgets import Bar, Hints, Image, Panel, Text, Widget

BACKDROP_PADDING = (0.8, 0.4)
"""Of the font's size."""
SMALL_TEXT, CAPTION_HEIGHT = 17.0, 26.0
HINT_GAP, HINT_ROW, HINT_SPACING = 10.0, 34.0, 26.0
DIALOGUE_WIDTH, DIALOGUE_TEXT, DIALOGUE_PADDING, SPEAKER_HEIGHT = 820.0, 23.0, (30.0, 20.0), 32.0


class _Placement(NamedTuple):
    area: Rect
    anchor: Anchor
    offset: Pair

    def of(self, size: Pair) -> Rect:
        return self.area.place(size, self.anchor, self.offset)


class _TextStyle(NamedTuple):
    size: float
    width: float | None
    font: tuple[Path, ...]
    align: str
    shadow: bool
    backdrop: bool


def draw_panel(painter: Painter, panel: Panel) -> None:
    if panel.size is None:
        painter.brush.box(_panel_rect(painter, panel), panel.color)
    else:
        painter.panel(_panel_rect(painter, panel), panel.color)


def draw_text(painter: Painter, text: Text) -> None:
    config = text.config
    style = config.size, config.width, config.font, config.align, config.shadow, config.backdrop
    painter.brush.repeat(_text, painter, _placement(painter, text), text.text, text.color, _TextStyle(*style))


def _text(painter: Painter, placement: _Placement, text: str, color: Rgba, style: _TextStyle) -> None:
    across, down = (share * style.size * style.backdrop for share in BACKDROP_PADDING)
    paragraph = painter.paragraph(text, style.size, style.width or placement.area.width - 2 * across, style.font)
    rect = placement.of((paragraph.size[0] + 2 * across, paragraph.size[1] + 2 * down))
    if style.backdrop and text:
        painter.panel(rect)
    align = (shares_of(placement.anchor)[0] or None) if style.align == "auto" else shares_of(style.align)[0]
    paragraph.draw(rect.inset(across, down), color, align, style.shadow and not style.backdrop)


def draw_image(painter: Painter, image: Image) -> None:
    painter.brush.picture(_placement(painter, image).of(image.size), image.picture, image.color)


def draw_bar(painter: Painter, bar: Bar) -> None:
    placement, on_panel = _placement(painter, bar), bar.panel is not None
    painter.brush.repeat(_bar, painter, placement, bar.size, bar.value, bar.text, bar.color, on_panel)


def _bar(
    painter: Painter, placement: _Placement, size: Pair, value: float, text: str, color: Rgba, on_panel: bool
) -> None:
    theme, (width, height) = painter.theme, size
    rect = placement.of((width, height + CAPTION_HEIGHT * bool(text)))
    track, caption = rect.place(size, "bottom"), rect._replace(height=CAPTION_HEIGHT - 6)
    painter.label(text, caption, SMALL_TEXT, theme.muted if on_panel else theme.text, shadow=not on_panel)
    painter.brush.box(track, faded(theme.text, 0.16) if on_panel else faded(theme.panel, 0.8), theme.radius)
    if value:
        painter.brush.box(track._replace(width=width * value), color, theme.radius)


def draw_hints(painter: Painter, hints: Hints) -> None:
    rows = tuple([(painter.keys_of(action), text) for action, text in hints.actions.items()])
    painter.brush.repeat(_hints, painter, _placement(painter, hints), rows, hints.color)


def _hints(painter: Painter, placement: _Placement, rows: Sequence[tuple[tuple[str, ...], str]], color: Rgba) -> None:
    caps = [painter.keys_width(keys) + HINT_GAP for keys, _ in rows]
    widths = [cap + painter.width(text, SMALL_TEXT) for cap, (_, text) in zip(caps, rows, strict=True)]
    in_a_row, align = placement.anchor in ("top", "bottom"), shares_of(placement.anchor)[0]
    row_size = sum(widths) + HINT_SPACING * (len(rows) - 1), KEY_HEIGHT
    rect = placement.of(row_size if in_a_row else (max(widths, default=0), HINT_ROW * len(rows) - 8))
    x, y = rect.x, rect.y
    for (keys, text), cap, width in zip(rows, caps, widths, strict=True):
        left = x if in_a_row else x + (rect.width - width) * align
        keys_x, text_x = (left + width - cap + HINT_GAP, left) if align == 1 else (left, left + cap)
        painter.keys(keys, (keys_x, y + KEY_HEIGHT / 2))
        caption = Rect(text_x, y, width - cap, KEY_HEIGHT)
        painter.label(text, caption, SMALL_TEXT, color, shadow=True)
        x, y = (x + width + HINT_SPACING, y) if in_a_row else (x, y + HINT_ROW)


def draw_dialogue(painter: Painter, dialogue: Dialogue) -> None:
    """It makes way for a menu that pauses it."""
    theme, (across, down) = painter.theme, DIALOGUE_PADDING
    menus = dialogue.world.resource(Menus).all
    painter.brush.alpha *= 1 - max((menu.fade.eased for menu in menus if menu.config.pause), default=0.0)
    waits, heading = dialogue.config.wait is None, SPEAKER_HEIGHT * bool(dialogue.speaker)
    keys = painter.keys_of("interact") if waits else ()
    width = DIALOGUE_WIDTH - 2 * across - painter.keys_width(keys) - HINT_GAP * waits
    paragraph = painter.paragraph(dialogue.text, DIALOGUE_TEXT, width)
    # A box that waits has room for two lines, so that it keeps its size through most of a conversation.
    height = paragraph.size[1] * (2 if waits and len(paragraph.lines) == 1 else 1)
    rise = 16 * (1 - dialogue.fade.eased)
    panel = painter.area.place((DIALOGUE_WIDTH, heading + height + 2 * down), "bottom", (0, rise))
    painter.panel(panel)
    inner = panel.inset(across, down)
    name, side = Rect(inner.x, inner.y, width, heading - 6), float(paragraph.lines[0].right_to_left)
    painter.label(dialogue.speaker, name, 19, theme.accent, side, font=painter.title_font)
    paragraph.draw(Rect(inner.x, inner.y + heading, width, height), theme.text, letters=dialogue.typed)
    if not dialogue.typing:
        painter.keys(keys, (panel.right - down - painter.keys_width(keys), inner.bottom - KEY_HEIGHT / 2), bright=True)


def _area(painter: Painter, widget: Widget) -> Rect:
    if widget.panel is None or (widget.panel.size is None and widget.panel.panel is None):
        return painter.area
    rect = _panel_rect(painter, widget.panel)
    padding = min(PANEL_PADDING, rect.width / 4, rect.height / 4)
    return rect.inset(padding, padding)


def _placement(painter: Painter, widget: Widget) -> _Placement:
    return _Placement(_area(painter, widget), widget.anchor, widget.offset)


def _panel_rect(painter: Painter, panel: Panel) -> Rect:
    if panel.size is not None:
        return _placement(painter, panel).of(panel.size)
    return _panel_rect(painter, panel.panel) if panel.panel else painter.brush.screen
