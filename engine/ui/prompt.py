"""The `prompt` component: "press E to ...", over something that the player can use."""

import numpy as np

from engine.config.values import Name, Positive, Vector3
from engine.core.arrays import Records
from engine.ecs.fields import setting
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.ui.actions import check_action
from engine.ui.attributes import caption
from engine.ui.element import Element, ElementConfig, Fade
from engine.ui.players import Players
from engine.ui.prompt_kernels import PLACE, measure_places
from engine.ui.values import Words


class PromptConfig(ElementConfig):
    """A key cap and a caption over the entity, while the player is near. Only the nearest prompt is offered."""

    shorthand = "text"

    text: Words = ""
    """What pressing the key will do."""
    action: Name = "interact"
    """The input action that takes up the offer."""
    event: Name = "interact"
    """The event that this entity then emits."""
    range: Positive = 2.5
    """Metres from the entity to the player, or else to the camera."""
    offset: Vector3 = (0.0, 2.0, 0.0)
    """Metres from the entity to where it is drawn, along the world's axes."""


class Prompt(Element):
    """One that is not `visible` cannot be used."""

    schema, rank = PromptConfig, 1
    text: str = setting(tidy=caption)

    def __init__(self, entity: Entity, config: PromptConfig) -> None:
        check_action(entity.world, config.action, config.where("action"))
        super().__init__(entity, config)
        self.config, self.transform = config, entity[Transform]
        self.offer = Fade(self.world, config.fade, False)
        self._prompts = self.world.resource(Prompts)
        self._prompts.add(self)
        self.world.events.declared.add(config.event)

    @property
    def offered(self) -> bool:
        return self.offer.on

    @property
    def alpha(self) -> float:
        return super().alpha * self.offer.eased

    def detach(self) -> None:
        self._prompts.remove(self)
        super().detach()


class Prompts:
    """A resource: finds the prompt on offer. That is worked out afresh on every tick, so it has no state."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.all: list[Prompt] = []
        self.offered: Prompt | None = None
        self._places: Records | None = None

    def add(self, prompt: Prompt) -> None:
        self.all.append(prompt)
        self._places = None

    def remove(self, prompt: Prompt) -> None:
        self.all.remove(prompt)
        self._places, self.offered = None, None if self.offered is prompt else self.offered

    def update(self, busy: bool) -> None:
        """Nothing is offered while a menu or a dialogue has the player `busy`."""
        nearest = None if busy or not self.all else self._nearest()
        if nearest is not self.offered:
            for prompt in filter(None, (self.offered, nearest)):
                prompt.offer.turn(prompt is nearest)
            self.offered = nearest
        if nearest and self._world.input.pressed(nearest.config.action):
            self._world.events.emit(nearest.config.event, nearest.entity)

    def _nearest(self) -> Prompt | None:
        if (player := self._world.resource(Players).transform) is None:
            return None
        if self._places is None:
            self._places = np.array([(prompt.transform.row, prompt.config.range, 0) for prompt in self.all], PLACE)
        if not measure_places(self._places, player.rows.data, player.row):
            return None
        near = [(distance, at) for at, (_, reach, distance) in enumerate(self._places.tolist()) if distance <= reach]
        return next((self.all[at] for _, at in sorted(near) if self.all[at].visible), None)
