"""pygame's events, for imgui. Its own pygame backend calls `set_mode` on a resize, which would lose the context."""

import contextlib
import string
import time

from imgui_bundle import imgui

from engine.platform.sdl import pygame
from engine.platform.window import Window

_KEYS = {
    pygame.K_TAB: imgui.Key.tab,
    pygame.K_LEFT: imgui.Key.left_arrow,
    pygame.K_RIGHT: imgui.Key.right_arrow,
    pygame.K_UP: imgui.Key.up_arrow,
    pygame.K_DOWN: imgui.Key.down_arrow,
    pygame.K_HOME: imgui.Key.home,
    pygame.K_END: imgui.Key.end,
    pygame.K_DELETE: imgui.Key.delete,
    pygame.K_BACKSPACE: imgui.Key.backspace,
    pygame.K_RETURN: imgui.Key.enter,
    pygame.K_KP_ENTER: imgui.Key.keypad_enter,
    pygame.K_ESCAPE: imgui.Key.escape,
    **{ord(letter): getattr(imgui.Key, letter) for letter in string.ascii_lowercase},
}
_MODIFIERS = {
    pygame.KMOD_CTRL: imgui.Key.mod_ctrl,
    pygame.KMOD_SHIFT: imgui.Key.mod_shift,
    pygame.KMOD_ALT: imgui.Key.mod_alt,
    pygame.KMOD_GUI: imgui.Key.mod_super,
}
_COMMAND = pygame.KMOD_CTRL | pygame.KMOD_GUI
_BUTTONS = {pygame.BUTTON_LEFT: 0, pygame.BUTTON_RIGHT: 1, pygame.BUTTON_MIDDLE: 2}


class InputBridge:
    """For the current imgui context, which works in the window's units whatever the screen's density."""

    def __init__(self, window: Window) -> None:
        self._window, self._io = window, imgui.get_io()
        self.takes_keys = False
        """Whether imgui hears keys while no field is being typed in."""
        self._typing = False
        self._time = time.perf_counter()
        self._io.set_ini_filename(None)  # or it would leave a file in the working folder
        platform = imgui.get_platform_io()
        platform.platform_get_clipboard_text_fn = lambda _: _paste()
        platform.platform_set_clipboard_text_fn = lambda _, text: _copy(text)

    @property
    def has_events_waiting(self) -> bool:
        return len(imgui.get_current_context().input_events_queue) > 0

    def feed(self, event: pygame.Event) -> bool:
        """Returns whether the panels want the event to themselves."""
        io = self._io
        match event.type:
            case pygame.MOUSEMOTION:
                io.add_mouse_pos_event(*event.pos)
                return io.want_capture_mouse
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP if event.button in _BUTTONS:
                io.add_mouse_pos_event(*event.pos)
                io.add_mouse_button_event(_BUTTONS[event.button], event.type == pygame.MOUSEBUTTONDOWN)
                return io.want_capture_mouse
            case pygame.MOUSEWHEEL:
                io.add_mouse_wheel_event(-event.precise_x, event.precise_y)
                return io.want_capture_mouse
            case pygame.KEYDOWN | pygame.KEYUP:
                for mask, modifier in _MODIFIERS.items():
                    io.add_key_event(modifier, bool(getattr(event, "mod", 0) & mask))
                # imgui takes one change of a key a frame, so those that steer the game or type letters must not queue.
                is_letter = pygame.K_a <= event.key <= pygame.K_z and not getattr(event, "mod", 0) & _COMMAND
                is_wanted = (self._typing or self.takes_keys) and not is_letter
                if event.key in _KEYS and (is_wanted or event.type == pygame.KEYUP):
                    io.add_key_event(_KEYS[event.key], event.type == pygame.KEYDOWN)
                return self._typing
            case pygame.TEXTINPUT if self._typing:
                io.add_input_characters_utf8(event.text)
                return True
            case pygame.WINDOWFOCUSLOST | pygame.WINDOWFOCUSGAINED:
                io.add_focus_event(event.type == pygame.WINDOWFOCUSGAINED)
        return False

    def begin_frame(self) -> None:
        now, size = time.perf_counter(), self._window.window.size
        self._io.delta_time, self._time = max(now - self._time, 1e-4), now
        self._io.display_size = imgui.ImVec2(max(size[0], 1), max(size[1], 1))
        self._io.display_framebuffer_scale = imgui.ImVec2(*self._window.to_pixels((1, 1)))
        self._set_typing(self._io.want_text_input)

    def forget(self) -> None:
        """For when events stop coming: nothing stays held, and no field keeps the keyboard."""
        self._io.clear_events_queue()
        self._io.clear_input_keys()
        self._io.clear_input_mouse()
        imgui.internal.clear_active_id()
        self._io.want_text_input = False
        self._set_typing(False)

    def _set_typing(self, typing: bool) -> None:
        if typing != self._typing:
            self._typing = typing
            (pygame.key.start_text_input if typing else pygame.key.stop_text_input)()


def _paste() -> str:
    with contextlib.suppress(pygame.error):
        return pygame.scrap.get_text()
    return ""


def _copy(text: str) -> None:
    with contextlib.suppress(pygame.error):
        pygame.scrap.put_text(text)
