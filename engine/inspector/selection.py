"""The entity being looked at, and the list that it is chosen from."""

import re

from engine.animation.animator import Animator
from engine.ecs.rows import NO_ROW
from engine.ecs.world import Entity, World
from engine.physics.character import Character
from engine.physics.player import Player


class Selection:
    """It holds a name, so that it follows its entity through reloads, restores and changes of scene."""

    def __init__(self) -> None:
        self.name: str | None = None
        self.by_hand = False
        """Whether its graph is cut off from its character, which would overwrite `speed` and the like on each tick."""
        self._unlinked: tuple[Entity, Animator] | None = None

    def choose(self, entity: Entity | None) -> None:
        if (name := entity.name if entity else None) != self.name:
            self.name, self.by_hand = name, False

    def choose_default(self, world: World) -> None:
        """The player, or else anything that is animated."""
        found = [entity for entity, _ in world.query(Player)] or [entity for entity, _ in world.query(Animator)]
        self.choose(found[0] if found else None)

    def entity(self, world: World) -> Entity | None:
        return None if self.name is None else world.names.get(self.name)

    def unlink(self, world: World) -> None:
        """Before ticks run."""
        entity = self.entity(world)
        if self.by_hand and entity and (animator := entity.get(Animator)):
            animator.record.character, self._unlinked = NO_ROW, (entity, animator)

    def relink(self) -> None:
        """After them, when the entity, or its whole world, may be gone."""
        if self._unlinked:
            (entity, animator), self._unlinked = self._unlinked, None
            if animator.row != NO_ROW and not entity.world.store.closed and (character := entity.get(Character)):
                animator.record.character = character.row


class Listing:
    """Entities that match a search. The list is made again only when the search or the world's contents change."""

    def __init__(self) -> None:
        self._key: object = None
        self._found: list[Entity] = []

    def matching(self, world: World, search: str) -> list[Entity]:
        """Oldest first. Each word must be part of the entity's name, or start that of a tag or a component."""
        tagged = [len(numbers) for numbers in world.tags.values()]
        key = world, search, world.created, len(world.entities), world.revisions.total(), tagged
        if key != self._key:
            found = list(world.entities.values())
            for word in search.casefold().split():
                having = _having(world, word)
                found = [entity for entity in found if entity.id in having or word in entity.name.casefold()]
            self._key, self._found = key, found
        return self._found


def title_of(kind: type) -> str:
    """`FogVolume` is `fog_volume`, as in a scene."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", kind.__name__).lower()


def _having(world: World, word: str) -> set[int]:
    numbers = {number for tag, tagged in world.tags.items() if tag.casefold().startswith(word) for number in tagged}
    for kind in world.revisions:
        if len(word) > 2 and title_of(kind).startswith(word):  # a letter or two would match everything's transform
            numbers.update(number for number, _ in world.store.query((kind,)))
    return numbers
