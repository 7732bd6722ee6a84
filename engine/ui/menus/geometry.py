"""Where a menu's parts lie on the stage. Drawing and the pointer both ask here, and no font is needed."""

from engine.ui.layout import STAGE, Pair, Rect
from engine.ui.menus.config import ButtonConfig, HeadingConfig, MenuConfig

# In units of the menu's text size.
PADDING = 0.9
ROW = 2.1
TITLE = 2.9
TEXT_LINE = 1.2
NARROW, WIDE = 16.0, 27.0
LONGEST_CAPTION = 15.0
CONTROL_SHARE = 0.46


class Geometry:
    def __init__(self, config: MenuConfig, margin: float) -> None:
        em, area = config.size, STAGE.inset(margin, margin)
        self.em, self.row_height = em, ROW * em
        title_height = TITLE * em if config.title else 0.0
        text_height = (TEXT_LINE * (config.text.count("\n") + 1) + 0.7) * em if config.text else 0.0
        frame_height = title_height + text_height + 2 * PADDING * em
        fitting = max(int((area.height - frame_height) / self.row_height), 1)
        self.rows = min(config.rows or fitting, fitting, len(config.items))
        """How many items show at once."""
        self.only_buttons = all(isinstance(item, ButtonConfig | HeadingConfig) for item in config.items)
        width = config.width or (NARROW if self.only_buttons else WIDE) * em
        self.panel = area.place((width, frame_height + self.rows * self.row_height), config.anchor, config.offset)
        inner = self.panel.inset(PADDING * em, PADDING * em)
        self.title = inner._replace(height=title_height)
        self.text = inner._replace(y=self.title.bottom, height=text_height)
        self.list = inner._replace(y=self.text.bottom, height=self.rows * self.row_height)
        self.scroll_bar = Rect(inner.right, self.list.y, PADDING * em, self.list.height)

    def row(self, slot: int) -> Rect:
        """The `slot`th of the rows that show."""
        return self.list._replace(y=self.list.y + slot * self.row_height, height=self.row_height)

    def slot_at(self, point: Pair) -> int | None:
        return min(int((point[1] - self.list.y) / self.row_height), self.rows - 1) if self.list.holds(point) else None

    def control(self, slot: int) -> Rect:
        """The right-hand part of a row, where its value is."""
        row = self.row(slot).inset(0.7 * self.em, 0)
        return row.place((max(row.width * CONTROL_SHARE, row.width - LONGEST_CAPTION * self.em), row.height), "right")

    def track(self, slot: int) -> Rect:
        """A slider's, which leaves room for its number."""
        control = self.control(slot)
        return control._replace(width=max(control.width - 3.1 * self.em, 1.0))
