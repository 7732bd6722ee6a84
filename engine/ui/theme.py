"""The scene's `theme` section."""

from typing import Annotated, ClassVar

from pydantic import Field

from engine.config.schema import Config
from engine.config.values import Color, Number
from engine.ui.values import Fonts


class Theme(Config):
    """The fonts, colours and shapes of the HUD and its menus."""

    has_own_files: ClassVar[bool] = True

    font: Fonts = ()
    """A TrueType or OpenType file, or `package:NAME/FILE`. From a list, each word takes the first that has it."""
    title_font: Fonts = ()
    """The same, for titles and speakers' names; by default `font`."""
    text: Color = (0.96, 0.94, 0.9, 1.0)
    """The colour of text."""
    muted: Color = (0.68, 0.71, 0.78, 1.0)
    """The colour of text that matters less."""
    accent: Color = (1.0, 0.76, 0.4, 1.0)
    """The colour of focus, bars and markers."""
    panel: Color = (0.06, 0.075, 0.12, 0.84)
    """The colour behind menus, dialogue and prompts."""
    radius: Annotated[Number, Field(ge=0, le=100)] = 14.0
    """Points: the rounding of a panel's corners."""
    margin: Annotated[Number, Field(ge=0, le=200)] = 28.0
    """Points between the screen's edge and what is anchored to it."""
