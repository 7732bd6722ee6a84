"""The test kit: scenes written in place, scripted input, assertions about motion, and pictures. Only those need GL."""

from engine.app.offscreen import screenshot
from engine.app.pictures import save_gif, save_picture
from engine.testing.camera import CameraClear
from engine.testing.driving import Script, run_system, scene
from engine.testing.events import EventsOnce
from engine.testing.feet import FeetPlanted
from engine.testing.limbs import LimbsClear
from engine.testing.pictures import contact_sheet, filmstrip
from engine.testing.pops import NoPops
from engine.testing.watch import MotionError, Watch

__all__ = [
    "CameraClear",
    "EventsOnce",
    "FeetPlanted",
    "LimbsClear",
    "MotionError",
    "NoPops",
    "Script",
    "Watch",
    "contact_sheet",
    "filmstrip",
    "run_system",
    "save_gif",
    "save_picture",
    "scene",
    "screenshot",
]
