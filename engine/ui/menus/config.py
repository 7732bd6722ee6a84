"""A menu as it is written."""

from collections import Counter
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from engine.config.family import Family
from engine.config.needs import Needs
from engine.config.values import Boolean, Fraction, Integer, Name, Number, Positive, Vector2, read_boolean, read_number
from engine.core.errors import DataError, located, unknown
from engine.ui.element import ElementConfig
from engine.ui.layout import Anchor
from engine.ui.values import AT_LEAST_ONE, Length, Offset, TextSize, Words

MAX_ITEMS = 2000
SLIDER_STEPS = 20

Value = bool | float | str


class ItemConfig(Family):
    """One row of a menu. Bare text is a button."""

    noun = "menu item"
    shorthand = "button"

    name: Name | None = None
    """What events and code call it; by default its caption."""
    event: Name | None = None
    """An event to emit when it is pressed or changed, beside `menu_pressed` or `menu_changed`."""
    enabled: Boolean = True
    """Otherwise it is dimmed, and skipped."""

    @property
    def caption(self) -> str:
        return str(getattr(self, self.kind or ""))

    @property
    def key(self) -> str:
        return self.name or self.caption

    def first_value(self) -> Value | None:
        return None

    def checked(self, value: Any) -> Value:
        """`value` as one that this item can have."""
        raise DataError(f"`{self.key}` is a {self.kind}, and has no value")


class HeadingConfig(ItemConfig):
    """Text between items."""

    kind = "heading"

    event: Annotated[Name | None, Needs()] = None
    """A heading is never pressed."""
    heading: Words
    """Its caption."""


class ButtonConfig(ItemConfig):
    """Something to press."""

    kind = "button"

    button: Words
    """Its caption."""
    open: Name | None = None
    """An entity whose `menu` takes this one's place until it is closed."""
    close: Boolean = False
    """Whether pressing it closes this menu."""


class ToggleConfig(ItemConfig):
    """A switch."""

    kind = "toggle"

    toggle: Words
    """Its caption."""
    value: Boolean = False
    """Whether it is on at first."""

    def first_value(self) -> bool:
        return self.value

    def checked(self, value: Any) -> bool:
        return read_boolean(value)


class ChoiceConfig(ItemConfig):
    """One of several options."""

    kind = "choice"

    choice: Words
    """Its caption."""
    options: Annotated[tuple[Words, ...], Field(max_length=MAX_ITEMS), AT_LEAST_ONE]
    """In order."""
    value: Words | None = None
    """The option that is chosen at first; by default the first."""

    @model_validator(mode="after")
    def _sound_options(self) -> Self:
        if len(set(self.options)) < len(self.options):
            raise ValueError(f"the option `{Counter(self.options).most_common(1)[0][0]}` is listed twice")
        self.first_value()
        return self

    def first_value(self) -> str:
        return self.options[0] if self.value is None else self.checked(self.value)

    def checked(self, value: Any) -> str:
        if str(value) not in self.options:
            raise unknown("option", str(value), self.options)
        return str(value)


class SliderConfig(ItemConfig):
    """A number within a range."""

    kind = "slider"

    slider: Words
    """Its caption."""
    range: Vector2 = (0.0, 1.0)
    """Its least and greatest values."""
    step: Positive | None = None
    """What one press of left or right adds, and what dragging snaps to. By default 1/20 of the range, with no snap."""
    value: Number | None = None
    """Its first value; by default the least."""
    show: Literal["number", "percent", "none"] = "number"
    """How its value is printed."""

    @model_validator(mode="after")
    def _sound_range(self) -> Self:
        if self.range[1] - self.range[0] < 1e-6:
            raise ValueError("`range` is [least, greatest], and they must differ")
        if self.step is not None and self.step < 1e-6:
            raise ValueError("`step` should be at least 0.000001")
        if self.value is not None and not self.range[0] <= self.value <= self.range[1]:
            raise ValueError(f"`value` lies outside the range of {self.range[0]:g} to {self.range[1]:g}")
        return self

    @property
    def stride(self) -> float:
        return self.step or (self.range[1] - self.range[0]) / SLIDER_STEPS

    def first_value(self) -> float:
        return self.range[0] if self.value is None else self.value

    def checked(self, value: Any) -> float:
        return round(min(max(read_number(value), self.range[0]), self.range[1]), 9)

    def value_at(self, share: float) -> float:
        along = share * (self.range[1] - self.range[0])
        return self.checked(self.range[0] + (round(along / self.step) * self.step if self.step else along))

    def share_of(self, value: float) -> float:
        return (value - self.range[0]) / (self.range[1] - self.range[0])


class MenuConfig(ElementConfig):
    """A list of items for keys, mouse or gamepad. While one is open the mouse is free, and players stand still."""

    shorthand = "items"
    has_own_files: ClassVar[bool] = True

    items: Annotated[tuple[ItemConfig, ...], Field(max_length=MAX_ITEMS), AT_LEAST_ONE]
    """From the top."""
    title: Words = ""
    """Its heading."""
    text: Words = ""
    """Smaller lines under the title. They do not wrap."""
    visible: Boolean = False
    """Whether it is open at first."""
    action: Name | None = None
    """An input action, such as `pause`, that opens it while no menu is open, and closes it again."""
    closable: Boolean = True
    """Whether `menu_back` closes it."""
    pause: Boolean = False
    """Whether the world stands still while it is open."""
    dim: Fraction | None = None
    """How much the scene behind it darkens; by default 0.45 if it pauses, and otherwise not at all."""
    backdrop: Boolean = True
    """Whether it lies on a panel."""
    anchor: Anchor = "center"
    """The side or corner that it keeps to, of the largest 16:9 rectangle in the window."""
    offset: Offset = (0.0, 0.0)
    """Points to the right of that place, and down."""
    size: TextSize = 22.0
    """The size of its text in points. Rows, padding and the title grow with it."""
    width: Length | None = None
    """Points; by default it suits its kinds of item."""
    rows: Annotated[Integer, Field(ge=1, le=100)] | None = None
    """How many items show at once; by default as many as fit. The rest scroll."""

    @model_validator(mode="after")
    def _distinct_names(self) -> Self:
        seen = set()
        for item in self.items:
            if item.key in seen and not isinstance(item, HeadingConfig):
                with located(item.where()):
                    raise DataError(f"two items are called `{item.key}`", hint="give one of them a `name`")
            seen.add(item.key)
        return self
