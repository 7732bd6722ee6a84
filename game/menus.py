"""The title screen, the `settings` component, and the only code that touches the player's own files."""

from engine import (
    Config,
    DataError,
    Entity,
    Event,
    Follow,
    Menu,
    Phase,
    Registry,
    Remember,
    RenderSettings,
    Resource,
    Sounds,
    Text,
    UserSettings,
    World,
    state,
)

GAME, SLOT = "lanterns", "beacon"
HOLD_TO_BEGIN = 20
"""Ticks. The keys that move also steer the menu, so a tap of one must not start the game."""
PICTURE = ("quality", "filter", "antialias")


class SettingsConfig(Config):
    """Applies this entity's `menu`: `quality`, `filter`, `antialias`, `volume`, `sensitivity` and `invert`."""


class Settings:
    def __init__(self, entity: Entity, _: SettingsConfig) -> None:
        self.world, self.menu = entity.world, entity[Menu]
        self._render = self.world.setting(RenderSettings)
        self._sensitivity = self.world.find("camera")[Follow].sensitivity
        self._file: UserSettings | None = None
        self.world.events.on("menu_changed", self._changed)

    def recall(self) -> None:
        """A file that cannot be used is left alone, and what it has not given stays as it is."""
        try:
            file = UserSettings(GAME)
            for name in self.menu.values.keys() & file.keys():
                self.menu[name].value = file[name]
            self._file = file
        except DataError as error:
            announce(self.world, f"Your settings were not read: {error.problems[0].message}")
        self.apply()

    def apply(self) -> None:
        """`Auto` leaves a key as the scene has it, and `--quality` wins until the player picks another."""
        values, follow = self.menu.values, self.world.find("camera")[Follow]
        chosen = {key: str(values[key]).lower().replace(" ", "") for key in PICTURE if values[key] != "Auto"}
        parsed = RenderSettings.parse(chosen)
        changes = {key: getattr(parsed, key) for key in chosen if key != "quality" or self._render.quality == "auto"}
        self.world.settings[RenderSettings] = self._render.model_copy(update=changes)
        self.world.resource(Sounds).set_volume("master", float(values["volume"]))
        follow.sensitivity, follow.invert_y = self._sensitivity * float(values["sensitivity"]), bool(values["invert"])

    def _changed(self, event: Event) -> None:
        if event.entity != self.menu.entity:
            return
        if event.data["item"] == "quality":
            self._render = self._render.model_copy(update={"quality": "auto"})
        self.apply()
        if self._file is not None:
            try:
                self._file.update(self.menu.values)
                self._file.save()
            except DataError as error:
                announce(self.world, f"Your settings were not kept: {error.problems[0].message}")


def announce(world: World, text: str) -> None:
    world.find("notice")[Text].text = text
    world.events.emit("announced")


class MoveHeld(Resource):
    """For how long the player has pushed to move at the title screen."""

    ticks: int = state(0)


class Title:
    """A resource. It is made on a world's first tick, which for a saved game is after the save has been applied."""

    def __init__(self, world: World) -> None:
        self.world, self.menu = world, world.find("title")[Menu]
        if world.setting(Remember).on:
            self._use_files()
        else:
            world.find("settings")[Settings].apply()

    def update(self) -> None:
        controls, held = self.world.input, self.world.resource(MoveHeld)
        waiting = self.menu.visible and not self.world.find("settings")[Menu].visible
        held.ticks = held.ticks + 1 if waiting and controls.held("move") and not controls.held("menu_down") else 0
        if held.ticks >= (HOLD_TO_BEGIN if controls.held("menu_up") else 1):
            self.menu.press(self.menu["New game"])

    def _use_files(self) -> None:
        world, on = self.world, self.world.events.on
        world.find("settings")[Settings].recall()
        if self.menu.visible and world.has_save(SLOT):
            self.menu["Continue"].enabled, self.menu.focus = True, 0
        on("continue", lambda _: world.restore(SLOT))
        on("admired", lambda _: self._save())
        on("save_failed", lambda event: announce(world, f"The game was not saved: {event.data['message']}"))
        on("restore_failed", lambda event: announce(world, f"The save did not open: {event.data['message']}"))

    def _save(self) -> None:
        self.world.save(SLOT)
        announce(self.world, "Progress saved")


def plugin(registry: Registry) -> None:
    registry.component("settings", SettingsConfig, Settings)
    registry.system(Phase.LOGIC, lambda world: world.resource(Title).update())
