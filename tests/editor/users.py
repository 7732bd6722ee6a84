"""Someone at the editor's window, with a mouse and keys: real ones, or events that are posted in this process."""

import difflib
import json

import numpy as np

from engine.platform.sdl import pygame


class User:
    """A place is a widget's label, a point of the screen (x, y), or one of the world (x, y, z)."""

    def at(self, place, across=0.5):
        seen = self.seen()
        if isinstance(place, str):
            assert place in seen["items"], f"no `{place}` among {sorted(seen['items'])}: {seen['message']}"
            left, top, right, bottom = seen["items"][place]
            return round(left + (right - left) * across), round((top + bottom) / 2)
        if len(place) == 3:
            x, y, _, w = np.array(seen["view"]) @ (*place, 1)
            place = (1 + x / w) * seen["size"][0] / 2, (1 - y / w) * seen["size"][1] / 2
        return int(place[0]), int(place[1])

    def click(self, place, button=1):
        self.move(*self.at(place))
        self.press(button, True)
        self.press(button, False)

    def drag(self, start, end, button=1, release=True):
        start, end = self.at(start), self.at(end)
        self.move(*start)
        self.press(button, True)
        self.move((start[0] + end[0]) // 2, (start[1] + end[1]) // 2)
        self.move(*end)
        if release:
            self.press(button, False)

    def key(self, chord):
        for name in chord.split("+"):
            self.hold(name, True)
        for name in reversed(chord.split("+")):
            self.hold(name, False)

    def answer(self, text):
        """In the field that has the keyboard."""
        User.key(self, "ctrl+a")
        self.type(text)
        self.key("Return")

    def fill(self, place, text):
        self.hold("ctrl", True)
        self.click(place)
        self.hold("ctrl", False)
        self.answer(text)

    def pull_arrow(self, origin, way, metres, **more):
        """Of the gizmo that stands at `origin`."""
        origin, way = np.array(origin, float), np.array(way, float)
        grabbed = origin + way * 45 / np.hypot(*np.subtract(self.at(origin + way), self.at(origin)))
        self.drag(grabbed, grabbed + way * metres, **more)


class RealUser(User):
    def __init__(self, window, report):
        self.window, self.report = window, report

    def seen(self):
        return json.loads(self.report.read_text())

    def move(self, x, y):
        self._send(f"mousemove {x} {y}", 2)

    def press(self, button, is_down):
        self._send(f"mouse{'down' if is_down else 'up'} {button}", 2 if is_down else 4)

    def key(self, chord):
        self._send(f"key {chord}", 6)

    def hold(self, name, is_down):
        self._send(f"key{'down' if is_down else 'up'} {name}", 2)

    def type(self, text):
        self._send("key " + " ".join(f"U{ord(letter):04X}" for letter in text), 4 + len(text))

    def _send(self, words, turns):
        self.window.xdotool(words)
        until = self.seen()["turns"] + turns
        self.window.wait_until(lambda: self.seen()["turns"] >= until, words)


class PostedUser(User):
    def __init__(self, loop, probe):
        self.loop, self.probe, self.session, self.workspace = loop, probe, loop.session, loop.tool.workspace
        self.editor, self._pointer, self._modifiers = loop.editor, (0, 0), 0
        self.wait(2)

    def seen(self):
        return self.probe.report(self.loop)

    def wait(self, turns, seconds=0.0):
        for _ in range(turns):
            self.loop.turn(seconds)

    def move(self, x, y):
        self._pointer = x, y
        self.post(1, pygame.MOUSEMOTION, pos=(x, y), rel=(0, 0), buttons=(0, 0, 0))

    def press(self, button, is_down):
        kind = pygame.MOUSEBUTTONDOWN if is_down else pygame.MOUSEBUTTONUP
        self.post(1 if is_down else 3, kind, pos=self._pointer, button=button)

    def hold(self, name, is_down):
        modifier = getattr(pygame, f"KMOD_{name.upper()}", 0)
        self._modifiers = self._modifiers | modifier if is_down else self._modifiers & ~modifier
        name = f"L{name}" if modifier else name
        key = getattr(pygame, f"K_{name}", None) or getattr(pygame, f"K_{name.upper()}")
        scancode, kind = getattr(pygame, f"KSCAN_{name.upper()}"), pygame.KEYDOWN if is_down else pygame.KEYUP
        self.post(1 if is_down or modifier else 3, kind, key=key, scancode=scancode, mod=self._modifiers)

    def type(self, text):
        self.post(1, pygame.TEXTINPUT, text=text)

    def post(self, turns, kind, **details):
        pygame.event.post(pygame.Event(kind, **details))
        self.wait(turns)


def changed_lines(before, after):
    return [line for line in difflib.ndiff(before.splitlines(), after.splitlines()) if line[0] in "+-"]
