"""The `dialogue` component: lines that are typed out one after another."""

from collections.abc import Collection, Iterable, Mapping
from typing import Annotated, Any, ClassVar, TypeAlias

from pydantic import Field

from engine.config.schema import Config
from engine.config.values import Boolean, Name, Names, NonNegative, Positive
from engine.ecs.events import Event
from engine.ecs.fields import state
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.world import Entity, World
from engine.ui.element import Element, ElementConfig
from engine.ui.players import Players
from engine.ui.values import AT_LEAST_ONE, Words, printable

MAX_LINES = 1000
ADVANCING = ("menu_confirm", "interact", "click")

Count: TypeAlias = Annotated[int, Field(ge=0)]


class LineConfig(Config):
    """What is said in one go."""

    shorthand = "text"

    text: Words
    """Shown exactly as written: there is no markup."""
    speaker: Words | None = None
    """In place of the dialogue's."""
    expression: Name | None = None
    """A word that the `dialogue_line` event passes on, for game code to give to a face."""
    event: Name | None = None
    """One more event to emit as the line begins."""


class DialogueConfig(ElementConfig):
    """A conversation in a box at the foot of the screen. One runs at a time."""

    shorthand = "lines"
    has_own_files: ClassVar[bool] = True

    lines: Annotated[tuple[LineConfig, ...], Field(max_length=MAX_LINES), AT_LEAST_ONE]
    """In order."""
    speaker: Words = ""
    """The name above the text."""
    on: Names = ("interact",)
    """Events of this entity that start it. A `prompt` emits `interact`."""
    visible: Boolean = False
    """Whether it starts at once."""
    speed: Positive = 40.0
    """Letters a second."""
    wait: NonNegative | None = None
    """Seconds after which a finished line goes by itself, as a subtitle does. The player is then free to move."""


class Dialogue(Element):
    """Emits `dialogue_started`, `dialogue_line` and `dialogue_typed` for each line, and `dialogue_ended`."""

    schema, rank, edits_in_place = DialogueConfig, 4, False

    index: Count = state(0)
    """The line."""
    ticks: Count = state(0)
    """Since that began, or was finished."""
    typed: Count = state(0)
    """How many of its letters show."""
    _lines: list[dict[str, Any]] = state([])
    """Those that `start` was given, if any."""

    def __init__(self, entity: Entity, config: DialogueConfig) -> None:
        super().__init__(entity, config.model_copy(update={"visible": False}))
        self.config, self.lines = config, config.lines
        self._talk = self.world.resource(Talk)
        self.world.events.declared.update(line.event for line in config.lines if line.event)
        for name in config.on:
            self.world.events.on(name, self._hear)
        self.visible = config.visible

    @property
    def text(self) -> str:
        return self.lines[self.index].text

    @property
    def speaker(self) -> str:
        own = self.lines[self.index].speaker
        return self.config.speaker if own is None else own

    @property
    def typing(self) -> bool:
        return self.visible and self.typed < len(self.text)

    def start(self, lines: Iterable[str | Mapping[str, Any] | LineConfig] | None = None) -> None:
        """From its first line, ending any other dialogue. `lines` replace those of the scene for this once."""
        given = [lines] if isinstance(lines, str) else lines or ()
        spoken = tuple(LineConfig.parse(printable(line) if isinstance(line, str) else line) for line in given)
        if self._talk.current:
            self._talk.current.stop()
        self.lines, self._talk.current = spoken or self.config.lines, self
        self._lines = [line.model_dump() for line in spoken]
        self._turn(True)
        if self._talk.waits_for_player:
            self.world.resource(Players).hold(True)
        self.world.events.emit("dialogue_started", self.entity)
        self._begin(0)

    def advance(self) -> None:
        """Finish typing this line or, if that is done, go on to the next."""
        if self.typing:
            self._type(len(self.text))
        elif self.visible and self.index + 1 < len(self.lines):
            self._begin(self.index + 1)
        else:
            self.stop()

    def stop(self) -> None:
        if self.visible:
            self._turn(False)
            self._talk.current = None
            finished = self.index + 1 == len(self.lines) and self.typed == len(self.text)
            self.world.events.emit("dialogue_ended", self.entity, finished=finished)

    def update(self, listening: bool) -> None:
        self.ticks += 1
        seconds, wait = self.ticks * TICK_SECONDS + 1e-9, self.config.wait
        if wait is None and listening and any(map(self.world.input.pressed, ADVANCING)):
            self.advance()
        elif self.typing:
            self._type(int(seconds * self.config.speed))
        elif wait is not None and seconds >= wait:
            self.advance()

    def changed(self, keys: Collection[str]) -> None:
        super().changed(keys)
        if "lines" in keys:
            self.lines = tuple(map(LineConfig.parse, self._lines)) or self.config.lines
        if self.index >= len(self.lines):  # the scene has been cut since the save
            self.index = len(self.lines) - 1
        if "visible" in keys and (self.visible or self._talk.current is self):
            self._talk.current = self if self.visible else None

    def detach(self) -> None:
        self.stop()
        for name in self.config.on:
            self.world.events.off(name, self._hear)
        super().detach()

    def _show(self, visible: bool) -> None:
        if visible != self.visible:
            self.start() if visible else self.stop()

    def _hear(self, event: Event) -> None:
        if event.entity == self.entity:
            self.visible = True

    def _begin(self, index: int) -> None:
        self.index, self.ticks, self.typed, line = index, 0, 0, self.lines[index]
        said = {"index": index, "speaker": self.speaker, "text": line.text, "expression": line.expression}
        for name in filter(None, ("dialogue_line", line.event)):
            self.world.events.emit(name, self.entity, **said, speed=self.config.speed)
        self._type(0)

    def _type(self, letters: int) -> None:
        self.typed = min(letters, len(self.text))
        if not self.typing:
            self.ticks = 0
            self.world.events.emit("dialogue_typed", self.entity, index=self.index)


class Talk:
    """A resource: the dialogue that is running."""

    def __init__(self, world: World) -> None:
        self.current: Dialogue | None = None

    @property
    def waits_for_player(self) -> bool:
        return self.current is not None and self.current.config.wait is None
