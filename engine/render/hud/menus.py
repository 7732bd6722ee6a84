"""Draws menus."""

import math

from engine.render.hud.brush import CLEAR, Rgba, faded
from engine.render.hud.painter import Painter
from engine.ui.layout import Rect
from engine.ui.menus.config import ButtonConfig, ChoiceConfig, HeadingConfig, SliderConfig, ToggleConfig
from engine.ui.menus.geometry import TEXT_LINE
from engine.ui.menus.menu import Item, Menu, Menus

TITLE_TEXT, SMALL_TEXT, VALUE_TEXT = 1.55, 0.76, 0.88
"""Of the menu's text size."""
DISABLED = 0.45


def draw_menu(painter: Painter, menu: Menu) -> None:
    geometry, theme, em, bare = menu.geometry, painter.theme, menu.geometry.em, not menu.config.backdrop
    if not bare:
        painter.panel(geometry.panel)
    align = 0.5 if geometry.only_buttons else 0.0
    title = geometry.title.inset(0.7 * em, 0)._replace(height=geometry.title.height - 0.5 * em)
    painter.label(menu.title, title, TITLE_TEXT * em, theme.text, align, bare, painter.title_font)
    for number, line in enumerate(menu.config.text.split("\n")):
        rect = title._replace(y=geometry.text.y + number * TEXT_LINE * em, height=TEXT_LINE * em)
        painter.label(line, rect, SMALL_TEXT * em, theme.text if bare else theme.muted, align, bare)
    has_keys = menu.world.resource(Menus).active is menu or not menu.visible or not menu.uncovered.on
    for slot in range(geometry.rows):
        item = menu.items[menu.top + slot]
        _draw_item(painter, menu, item, slot, has_keys and item is menu.focused and item.usable)
    if geometry.rows < len(menu.items):
        track = geometry.scroll_bar.inset(0.36 * em, 0.2 * em)
        height = max(track.height * geometry.rows / len(menu.items), em)
        y = track.y + (track.height - height) * menu.top / (len(menu.items) - geometry.rows)
        painter.brush.box(track, faded(theme.text, 0.08), em)
        painter.brush.box(track._replace(y=y, height=height), faded(theme.text, 0.45), em)


def _draw_item(painter: Painter, menu: Menu, item: Item, slot: int, focused: bool) -> None:
    brush, theme, geometry, em = painter.brush, painter.theme, menu.geometry, menu.geometry.em
    row, config, bare = geometry.row(slot).inset(0, 0.1 * em), item.config, not menu.config.backdrop
    words, control, radius = row.inset(0.7 * em, 0), geometry.control(slot), theme.radius * 0.65
    color = theme.text if item.enabled else faded(theme.muted, DISABLED)
    if isinstance(config, HeadingConfig):
        align = 0.5 * geometry.only_buttons
        painter.label(item.text, words.moved(0, 0.3 * em), SMALL_TEXT * em, theme.accent, align, bare)
        return
    if isinstance(config, ButtonConfig):
        brush.box(row, theme.accent if focused else faded(theme.panel, 0.7) if bare else faded(color, 0.06), radius)
        painter.label(item.text, words, em, painter.ink if focused else color, 0.5)
        return
    if focused or bare:
        rim = faded(theme.accent, 0.85) if focused else CLEAR
        brush.box(row, theme.panel if bare else faded(theme.accent, 0.13), radius, rim, 1.5)
    lit = theme.accent if item.enabled else color
    if isinstance(config, ToggleConfig):
        control = control.place((2.1 * em, 1.1 * em), "right")
        brush.box(control, lit if item.value else faded(color, 0.2), em)
        knob = control.right - 0.55 * em if item.value else control.x + 0.55 * em, control.center[1]
        brush.spot(knob, 0.4 * em, painter.ink if item.value else color)
    elif isinstance(config, ChoiceConfig):
        painter.label(item.value, control.inset(0.9 * em, 0), VALUE_TEXT * em, color, 0.5)
        for way, x in ((-1, control.x + 0.3 * em), (1, control.right - 0.3 * em)):
            brush.chevron((x, control.center[1]), (way, 0), 0.27 * em, lit if focused else theme.muted)
    elif isinstance(config, SliderConfig):
        _draw_slider(painter, geometry.track(slot), config.share_of(item.value), em, lit, color)
        painter.label(_printed(config, item.value), control, VALUE_TEXT * em, color if focused else theme.muted, 1.0)
    painter.label(item.text, words._replace(width=control.x - words.x - 0.6 * em), em, color)


def _draw_slider(painter: Painter, track: Rect, share: float, em: float, lit: Rgba, color: Rgba) -> None:
    groove = Rect.around(track.center, track.width, 0.26 * em)
    painter.brush.box(groove, faded(color, 0.2), em)
    painter.brush.box(groove._replace(width=groove.width * share), lit, em)
    painter.brush.spot((groove.x + groove.width * share, groove.center[1]), 0.38 * em, color)


def _printed(config: SliderConfig, value: float) -> str:
    """With as many decimals as tell one step from the next."""
    if config.show != "number":
        return f"{value:.0%}" if config.show == "percent" else ""
    exact = (n for n in range(4) if config.step and all(round(x, n) == x for x in (config.step, config.range[0])))
    return f"{value:z.{next(exact, max(math.ceil(-math.log10(config.stride)), 0))}f}"
