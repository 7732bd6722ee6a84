"""What is anchored to the screen: panels, text, images, bars and hints about controls."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from engine.assets.images import load_image
from engine.config.schema import Config
from engine.config.values import Boolean, Color, Fraction, Name
from engine.core.errors import DataError, located
from engine.ecs.fields import setting
from engine.ecs.world import Entity
from engine.ui.actions import check_action
from engine.ui.attributes import caption, extent, extent_or_none, pair, rgba, share
from engine.ui.element import Element, ElementConfig
from engine.ui.layout import Anchor
from engine.ui.theme import Theme
from engine.ui.values import Fonts, Length, Offset, PicturePath, Size, TextSize, Words
from engine.visuals.material_config import WHITE

MAX_NESTING = 16


class WidgetConfig(ElementConfig):
    anchor: Anchor = "top_left"
    """The side or corner of the screen, or of its panel, that it keeps to."""
    offset: Offset = (0.0, 0.0)
    """Points to the right of that place, and down. The screen is about 1280 x 720 points at any resolution."""
    inside: Name | None = None
    """An entity whose `panel` it is anchored to, and fades with."""
    color: Color | None = None
    """In place of the theme's colour."""


class Widget(Element):
    """Something anchored to the screen."""

    schema: ClassVar[type[Config]] = WidgetConfig
    rank = 3
    theme_color: ClassVar[str] = "text"

    anchor: Anchor = setting()
    offset: tuple[float, float] = setting(unit="pt", tidy=pair)
    color: tuple[float, ...] = setting(tidy=rgba)

    def __init__(self, entity: Entity, config: WidgetConfig) -> None:
        super().__init__(entity, config)
        self.color = config.color or getattr(self.world.setting(Theme), self.theme_color, WHITE)
        self.panel: Panel | None = None

    @property
    def alpha(self) -> float:
        if self.panel is None:
            return super().alpha
        return super().alpha * self.panel.alpha if self.panel.entity.get(Panel) is self.panel else 0.0


class PanelConfig(WidgetConfig):
    """A rounded, translucent rectangle for other widgets to lie `inside`."""

    shorthand = "size"

    size: Size | None = None
    """Its width and height in points. With none it covers the screen, as for a fade to black."""


class Panel(Widget):
    """A rectangle for other widgets to lie inside."""

    schema, rank, theme_color = PanelConfig, 2, "panel"
    size: tuple[float, float] | None = setting(unit="pt", tidy=extent_or_none)


class TextConfig(WidgetConfig):
    """Text on the screen."""

    shorthand = "text"

    text: Words = ""
    """Shown exactly as written: there is no markup."""
    size: TextSize = 22.0
    """The font's size in points."""
    width: Length | None = None
    """Points at which lines wrap; by default the width of its panel or of the screen."""
    align: Literal["auto", "left", "center", "right"] = "auto"
    """How lines of different lengths line up. `auto` follows the anchor, and the direction of the writing."""
    font: Fonts = ()
    """In place of the theme's."""
    shadow: Boolean = True
    """Whether a soft shadow keeps it readable over anything."""
    backdrop: Boolean = False
    """Whether it has a panel of its own that fits it."""


class Text(Widget):
    """Text on the screen."""

    schema = TextConfig
    text: str = setting(tidy=caption)

    def __init__(self, entity: Entity, config: TextConfig) -> None:
        super().__init__(entity, config)
        self.config = config


class ImageConfig(WidgetConfig):
    """A picture on the screen. `color` tints it."""

    shorthand = "file"

    file: PicturePath
    """A PNG, JPEG or other picture."""
    size: Size | None = None
    """Its width and height in points; by default one for each of its pixels."""


class Image(Widget):
    """A picture on the screen."""

    schema, theme_color = ImageConfig, "none"
    size: tuple[float, float] = setting(unit="pt", tidy=extent)

    def __init__(self, entity: Entity, config: ImageConfig) -> None:
        super().__init__(entity, config)
        self.picture = load_image(config.file)
        self.size = config.size or self.picture.size


class BarConfig(WidgetConfig):
    """A gauge that fills from the left."""

    shorthand = "value"

    value: Fraction = 1.0
    """How full it is."""
    size: Size = (220.0, 12.0)
    """Its width and height in points."""
    text: Words = ""
    """A caption above it."""


class Bar(Widget):
    """A gauge."""

    schema, theme_color = BarConfig, "accent"
    value: float = setting(tidy=share)
    size: tuple[float, float] = setting(unit="pt", tidy=extent)
    text: str = setting(tidy=caption)


class HintsConfig(WidgetConfig):
    """The controls, as key caps that follow the bindings and the device in use."""

    actions: Annotated[dict[Name, Words], Field(max_length=32)]
    """Input actions, each with what to call it: `{move: Walk, jump: Jump}`."""
    anchor: Anchor = "bottom_left"
    """The side or corner that it keeps to. At `top` and `bottom` it is a row, and elsewhere a column."""


class Hints(Widget):
    """The controls, as key caps."""

    schema = HintsConfig

    def __init__(self, entity: Entity, config: HintsConfig) -> None:
        for action in config.actions:
            check_action(entity.world, action, config.where("actions", action), button=False)
        super().__init__(entity, config)
        self.actions: Mapping[str, str] = config.actions


def put_inside(widget: Widget, config: WidgetConfig) -> None:
    if config.inside is None:
        return
    with located(config.where("inside")):
        panel = outer = widget.world.find(config.inside).require(Panel, "panel")
        for _ in range(MAX_NESTING):
            if outer is widget:
                raise DataError(f"`{widget.entity.name}` would be inside itself")
            if outer.panel is None:
                widget.panel = panel
                return
            outer = outer.panel
        raise DataError(f"panels lie inside panels deeper than the limit of {MAX_NESTING}")
