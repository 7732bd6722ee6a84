"""The gamepads that are plugged in. SDL sends events only for those that are held open."""

import contextlib

from engine.platform.sdl import pygame, sdl

from pygame._sdl2 import controller  # isort: skip - after pygame has been told not to greet


class Gamepads:
    def __init__(self) -> None:
        self._open: dict[int, controller.Controller] = {}
        """By instance id. A device's index is no key, as it shifts whenever an earlier one is unplugged."""
        with contextlib.suppress(pygame.error):
            controller.init()
        self.update()

    def update(self) -> None:
        """Open those that have come, and close those that have gone."""
        present = {sdl().SDL_JoystickGetDeviceInstanceID(index): index for index in range(sdl().SDL_NumJoysticks())}
        for gone in self._open.keys() - present.keys():
            self._open.pop(gone).quit()
        for new in present.keys() - self._open.keys():
            with contextlib.suppress(pygame.error):  # a joystick that is no gamepad, or unplugged again already
                self._open[new] = controller.Controller(present[new])
