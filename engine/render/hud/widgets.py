"""Draws what is anchored to the screen."""

from engine.render.hud.brush import faded
from engine.render.hud.painter import KEY_HEIGHT, PANEL_PADDING, Painter
from engine.ui.dialogue import Dialogue
from engine.ui.layout import Pair, Rect, shares_of
from engine.ui.menus.menu import Menus
from engine.ui.widgets import Bar, Hints, Image, Panel, Text, Widget

BACKDROP_PADDING = (0.8, 0.4)
"""Of the font's size."""
SMALL_TEXT, CAPTION_HEIGHT = 17.0, 26.0
HINT_GAP, HINT_ROW, HINT_SPACING = 10.0, 34.0, 26.0
DIALOGUE_WIDTH, DIALOGUE_TEXT, DIALOGUE_PADDING, SPEAKER_HEIGHT = 820.0, 23.0, (30.0, 20.0), 32.0


def draw_panel(painter: Painter, panel: Panel) -> None:
    if panel.size is None:
        painter.brush.box(_panel_rect(painter, panel), panel.color)
    else:
        painter.panel(_panel_rect(painter, panel), panel.color)


def draw_text(painter: Painter, text: Text) -> None:
    config = text.config
    across, down = (share * config.size * config.backdrop for share in BACKDROP_PADDING)
    width = config.width or _area(painter, text).width - 2 * across
    paragraph = painter.paragraph(text.text, config.size, width, config.font)
    rect = _place(painter, text, (paragraph.size[0] + 2 * across, paragraph.size[1] + 2 * down))
    if config.backdrop and text.text:
        painter.panel(rect)
    align = (shares_of(text.anchor)[0] or None) if config.align == "auto" else shares_of(config.align)[0]
    shadow = config.shadow and not config.backdrop
    paragraph.draw(rect.inset(across, down), text.color, align, shadow)


def draw_image(painter: Painter, image: Image) -> None:
    painter.brush.picture(_place(painter, image, image.size), image.picture, image.color)


def draw_bar(painter: Painter, bar: Bar) -> None:
    theme, (width, height) = painter.theme, bar.size
    rect = _place(painter, bar, (width, height + CAPTION_HEIGHT * bool(bar.text)))
    track, on_panel = rect.place(bar.size, "bottom"), bar.panel is not None
    caption = rect._replace(height=CAPTION_HEIGHT - 6)
    painter.label(bar.text, caption, SMALL_TEXT, theme.muted if on_panel else theme.text, shadow=not on_panel)
    painter.brush.box(track, faded(theme.text, 0.16) if on_panel else faded(theme.panel, 0.8), theme.radius)
    if bar.value:
        painter.brush.box(track._replace(width=width * bar.value), bar.color, theme.radius)


def draw_hints(painter: Painter, hints: Hints) -> None:
    rows = [(painter.keys_of(action), text) for action, text in hints.actions.items()]
    caps = [painter.keys_width(keys) + HINT_GAP for keys, _ in rows]
    widths = [cap + painter.width(text, SMALL_TEXT) for cap, (_, text) in zip(caps, rows, strict=True)]
    in_a_row, align = hints.anchor in ("top", "bottom"), shares_of(hints.anchor)[0]
    row_size = sum(widths) + HINT_SPACING * (len(rows) - 1), KEY_HEIGHT
    rect = _place(painter, hints, row_size if in_a_row else (max(widths, default=0), HINT_ROW * len(rows) - 8))
    x, y = rect.x, rect.y
    for (keys, text), cap, width in zip(rows, caps, widths, strict=True):
        left = x if in_a_row else x + (rect.width - width) * align
        keys_x, text_x = (left + width - cap + HINT_GAP, left) if align == 1 else (left, left + cap)
        painter.keys(keys, (keys_x, y + KEY_HEIGHT / 2))
        caption = Rect(text_x, y, width - cap, KEY_HEIGHT)
        painter.label(text, caption, SMALL_TEXT, hints.color, shadow=True)
        x, y = (x + width + HINT_SPACING, y) if in_a_row else (x, y + HINT_ROW)


def draw_dialogue(painter: Painter, dialogue: Dialogue) -> None:
    """It makes way for a menu that pauses it."""
    theme, (across, down) = painter.theme, DIALOGUE_PADDING
    menus = dialogue.world.resource(Menus).all
    painter.brush.alpha *= 1 - max((menu.fade.eased for menu in menus if menu.config.pause), default=0.0)
    waits, heading = dialogue.config.wait is None, SPEAKER_HEIGHT * bool(dialogue.speaker)
    keys = painter.keys_of("interact") if waits else []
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


def _place(painter: Painter, widget: Widget, size: Pair) -> Rect:
    return _area(painter, widget).place(size, widget.anchor, widget.offset)


def _panel_rect(painter: Painter, panel: Panel) -> Rect:
    if panel.size is not None:
        return _place(painter, panel, panel.size)
    return _panel_rect(painter, panel.panel) if panel.panel else painter.brush.screen
