"""The test kit: pictures of a simulation, with no window."""

from engine.app.offscreen import screenshot
from engine.app.pictures import save_gif, save_picture
from engine.testing.pictures import contact_sheet, filmstrip

__all__ = ["contact_sheet", "filmstrip", "save_gif", "save_picture", "screenshot"]
