"""Input as named actions, fixed once a tick, so that devices, tests and replays all drive the game the same way."""

import math
from typing import Any, TypeAlias

from engine.core.errors import unknown

ActionValue: TypeAlias = float | tuple[float, float]
Command: TypeAlias = dict[str, ActionValue]
"""One tick's input: every action that is not at rest."""

PRESSED_AGAIN = 2.0
"""A button's value when it is tapped on the tick after it was down, so that the command alone shows both presses."""


class Input:
    """`hold`, `release` and `press` drive the coming ticks; `held`, `pressed`, `axis` and `vector` read this one."""

    def __init__(self) -> None:
        self.is_vector: dict[str, bool] = {}
        """The declared actions."""
        self.command: Command = {}
        self.previous: Command = {}
        self.presses: list[str] = []
        """The actions that went down on this tick."""
        self.forced: Command | None = None
        """A replay's command for the next tick, which then ignores what is held and pressed."""
        self._held: Command = {}
        self._taps: set[str] = set()

    def hold(self, **actions: Any) -> None:
        """Keep each action at a value until it is released: a boolean, a number, or (x, y) for a vector."""
        for name, value in actions.items():
            checked = self._checked(name, value)
            if checked in (0.0, (0.0, 0.0)):
                self._held.pop(name, None)
            else:
                self._held[name] = checked

    def release(self, *names: str) -> None:
        """Let go of the named actions, or of all."""
        for name in names or list(self._held):
            self._held.pop(self._known(name), None)

    def press(self, name: str) -> None:
        """Hold a button for the next tick only."""
        self._checked(name, True)
        self._taps.add(name)

    def held(self, name: str) -> bool:
        return self._known(name) in self.command

    def pressed(self, name: str) -> bool:
        """Whether the action went down on this tick."""
        return self._known(name) in self.command and self._went_down(name)

    def axis(self, name: str) -> float:
        return self.command.get(self._known(name), 0.0)  # type: ignore[return-value]

    def vector(self, name: str) -> tuple[float, float]:
        return self.command.get(self._known(name), (0.0, 0.0))  # type: ignore[return-value]

    def coming(self) -> Command:
        """What the next tick's command will be."""
        if self.forced is not None:
            return self.forced
        if not self._taps:
            return self._held.copy()
        return self._held | {name: PRESSED_AGAIN if name in self.command else 1.0 for name in sorted(self._taps)}

    def latch(self) -> None:
        self.previous, self.command, self.forced = self.command, self.coming(), None
        self.presses = list(filter(self._went_down, self.command))
        self._taps.clear()

    def resume(self, command: Command) -> None:
        """Take `command` as the last tick's, as a save had it."""
        self.command = {name: self._checked(name, value) for name, value in command.items() if name in self.is_vector}

    def take_over(self, other: "Input") -> None:
        """Go on from another world's input, so that a key that stays down is not pressed anew."""

        def shared(command: Command) -> Command:
            return {name: value for name, value in command.items() if self.is_vector.get(name) == other.is_vector[name]}

        self.command, self._held = shared(other.command), shared(other._held)

    def hold_only(self, held: Command) -> None:
        """Those of these actions that it knows, as another world's input held them."""
        self._held = {name: value for name, value in held.items() if self.is_vector.get(name) == (type(value) is tuple)}
        self._taps.clear()

    def _went_down(self, name: str) -> bool:
        return name not in self.previous or self.command[name] == PRESSED_AGAIN

    def _known(self, name: str) -> str:
        if name not in self.is_vector:
            raise unknown("input action", name, self.is_vector)
        return name

    def _checked(self, name: str, value: Any) -> ActionValue:
        is_vector = self.is_vector[self._known(name)]
        try:
            parts = [float(part) for part in (value if is_vector else [value])]
        except (TypeError, ValueError):
            parts = []
        if len(parts) != 1 + is_vector or not all(map(math.isfinite, parts)):
            raise ValueError(f"`{name}` takes {'(x, y)' if is_vector else 'a boolean or a number'}, not {value!r}")
        return (parts[0], parts[1]) if is_vector else parts[0]
