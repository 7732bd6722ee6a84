"""The mouse over the picture: it steers the camera, selects, and drops what it carries."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np
from imgui_bundle import imgui

from engine.config.schema import Config
from engine.core.arrays import Floats
from engine.core.errors import DataError
from engine.ecs.transform import Place, Transform, TransformConfig, Transforms
from engine.ecs.world import Entity
from engine.editor import commands
from engine.editor.camera import FreeCamera
from engine.editor.placing import bounds_of
from engine.editor.project import Asset
from engine.editor.session import Session
from engine.inspector import wires
from engine.inspector.layers.strokes import Strokes, ranked
from engine.inspector.panels.diagrams import pointer, vec
from engine.inspector.panels.theme import ACCENT, INK, PAPER, ink
from engine.inspector.picking import cast, ray_through
from engine.physics.player import Player
from engine.physics.queries import Solids
from engine.platform.sdl import pygame
from engine.render.frame import Frame
from engine.render.framing import camera_view
from engine.terrain.terrain import Terrain

ICON_RADIUS = 7
OUTLINED = 30
"""So many of those that are selected get a box."""

_DRAWN = {"shape", "model", "terrain", "voxels", "scatter", "level", "water"}
_ICONS = {"light": "L", "fog_volume": "F", "trigger": "T", "camera": "C", "sound": "S", "particles": "P"}
_FLYING = {
    pygame.KSCAN_D: (1, 0, 0),
    pygame.KSCAN_A: (-1, 0, 0),
    pygame.KSCAN_E: (0, 1, 0),
    pygame.KSCAN_Q: (0, -1, 0),
    pygame.KSCAN_W: (0, 0, 1),
    pygame.KSCAN_S: (0, 0, -1),
}


class Viewport:
    frame: Frame
    """The one being drawn."""

    def __init__(self, session: Session) -> None:
        self.session, self.camera = session, _first_camera(session)
        self.carried: Asset | None = None
        self.middle = 0j
        """Of the part of the picture that no panel covers."""
        self.snap = 0.0
        """Metres."""
        self.steering: int | None = None
        """The mouse button that steers the camera."""
        self._held: set[int] = set()
        self._pressed_at: complex | None = None
        self._icons: tuple[object, list[tuple[Entity, str]]] = None, []
        self._icons_shown: list[tuple[complex, Entity]] = []
        self._boxes: tuple[object, list[tuple[Entity, Floats]]] = None, []

    @property
    def is_hovered(self) -> bool:
        flags = imgui.HoveredFlags_
        blocked = flags.allow_when_blocked_by_active_item | flags.allow_when_blocked_by_popup
        popups = imgui.PopupFlags_.any_popup_id | imgui.PopupFlags_.any_popup_level
        is_covered = imgui.is_window_hovered(flags.any_window | blocked) or imgui.is_popup_open("", popups)
        return imgui.is_mouse_pos_valid() and not is_covered

    def hear(self, event: pygame.Event) -> None:
        """Flying goes by the keys' places, whatever their letters."""
        if event.type == pygame.KEYDOWN:
            self._held.add(event.scancode)
        elif event.type in (pygame.KEYUP, pygame.WINDOWFOCUSLOST):
            self._held -= {event.scancode} if event.type == pygame.KEYUP else set(self._held)

    def ray(self, at: complex | None = None) -> tuple[Floats, Floats]:
        at, size = pointer() if at is None else at, imgui.get_io().display_size
        return ray_through(self.frame.view, ((at.real + 0.5) / size.x, (at.imag + 0.5) / size.y))

    def on_screen(self, point: Floats) -> complex | None:
        x, y, _, w = self.frame.view.view_projection @ (*point, 1)
        size = imgui.get_io().display_size
        return complex((1 + x / w) * size.x, (1 - y / w) * size.y) / 2 if w > self.frame.view.near else None

    def surface_at(self, at: complex | None = None) -> tuple[Floats, bool]:
        """The point seen there, snapped in x and z, and whether it is on terrain. In the void, y is 0 if it can be."""
        origin, way = self.ray(at)
        entity, distance = cast(self.frame, origin, way)
        if entity is None:
            distance = -origin[1] / way[1] if way[1] * origin[1] < -0.02 else self.camera.distance
        point, on_ground = origin + way * distance, entity is not None and Terrain in entity
        if self.snap:
            point[::2] = np.round(point[::2] / self.snap) * self.snap
        if on_ground:
            point[1] = self.frame.world.resource(Solids).ground_height(*point[::2])
        return point, on_ground

    def add_in_the_middle(self, asset: Asset) -> None:
        commands.add(self.session, asset, *self.surface_at(self.middle))

    def look_at_selection(self) -> None:
        if entities := self.session.entities:
            size = imgui.get_io().display_size
            self.camera.frame(bounds_of(entities), room=min(self.middle.imag / size.y * 1.3, 0.6))
            shift = (self.middle - complex(size.x, size.y) / 2) / size.y
            self.camera.pan(shift.real, shift.imag)

    def steer(self) -> bool:
        """Returns whether the mouse is steering the camera."""
        io, camera = imgui.get_io(), self.camera
        if self.steering is not None and not imgui.is_mouse_down(self.steering):
            self.steering = None
        match self.steering:
            case 0:
                camera.orbit(io.mouse_delta.x, io.mouse_delta.y)
            case 1:
                camera.look(io.mouse_delta.x, io.mouse_delta.y)
                way = np.sum([(0, 0, 0), *(_FLYING[key] for key in self._held & _FLYING.keys())], axis=0)
                camera.fly(way, min(io.delta_time, 0.25) * (4 if io.key_shift else 1))
            case 2:
                camera.pan(io.mouse_delta.x / io.display_size.y, io.mouse_delta.y / io.display_size.y)
            case None if self.is_hovered:
                self.steering = next((each for each in range(not io.key_alt, 3) if imgui.is_mouse_clicked(each)), None)
        if self.is_hovered:
            camera.dolly(io.mouse_wheel)
        return self.steering is not None or (self.is_hovered and io.mouse_wheel != 0)

    def select(self, may_begin: bool) -> None:
        """By a click, or by a box dragged round entities' origins."""
        io = imgui.get_io()
        if may_begin and self.is_hovered and imgui.is_mouse_clicked(0):
            self._pressed_at = pointer()
        if (start := self._pressed_at) is None:
            return
        is_box, adds = abs(pointer() - start) > 6, io.key_shift or io.key_ctrl
        (left, right), (top, bottom) = sorted((start.real, pointer().real)), sorted((start.imag, pointer().imag))
        if imgui.is_mouse_down(0):
            if is_box:
                imgui.get_background_draw_list().add_rect((left, top), (right, bottom), ink(ACCENT))
            return
        self._pressed_at = None
        with suppress(DataError):  # a file is not YAML just now
            if is_box:
                self.session.select(*(self.session.selected if adds else ()), *self._within(left, top, right, bottom))
            else:
                self.session.select(*self._clicked(), toggle=adds)

    def drop(self) -> Strokes:
        """What is carried from the project, where it is let go."""
        if self.carried and self.is_hovered:
            point, on_ground = self.surface_at()
            imgui.set_tooltip(self.carried.name)
            yield ACCENT[:3], wires.SPHERE[48:] * 0.02 * np.linalg.norm(point - self.frame.view.eye) + point
            if imgui.is_mouse_released(0):
                commands.add(self.session, self.carried, point, on_ground)
        if not imgui.is_mouse_down(0):
            self.carried = None

    def draw_icons(self) -> None:
        """For entities that have a place, and nothing to see there."""
        world, pen, self._icons_shown = self.frame.world, imgui.get_background_draw_list(), []
        if self._icons[0] != (key := (world, world.rewinds, self.session.version)):
            described = self.session.shown.scene.entities
            self._icons = (
                key,
                [
                    (world.names[name], next((_ICONS[each] for each in configs if each in _ICONS), ""))
                    for name, configs in described.items()
                    if name in world.names and _DRAWN.isdisjoint(configs) and _is_placed(configs)
                ],
            )
        icons = [(entity, letter) for entity, letter in self._icons[1] if entity.alive]
        points = self.frame.matrices[[entity[Transform].row for entity, _ in icons], :, 3]
        for index in ranked(self.frame, points)[::-1]:
            if (center := self.on_screen(points[index])) is not None:
                entity, letter = icons[index]
                color = ink(ACCENT if entity.name in self.session.selected else INK)
                pen.add_circle_filled(vec(center), ICON_RADIUS if letter else 4, ink(PAPER))
                pen.add_circle(vec(center), ICON_RADIUS if letter else 4, color)
                pen.add_text(vec(center - complex(imgui.calc_text_size(letter).x / 2, 7)), color, letter)
                self._icons_shown.append((center, entity))

    def outlines(self) -> Strokes:
        """A box round each that is selected."""
        entities = [entity for entity in self.session.entities[-OUTLINED:] if Terrain not in entity]
        if self._boxes[0] != (key := (entities, self.session.version)):
            self._boxes = key, [(each, bounds_of([each], np.linalg.inv(each[Transform].matrix))) for each in entities]
        for entity, (low, high) in self._boxes[1]:
            box = (wires.BOX * (high - low) + low + high) / 2
            yield ACCENT[:3], wires.placed(self.frame.matrices[[entity[Transform].row]], box)

    def _clicked(self) -> list[str]:
        """The first click takes a whole prefab, and each further one goes a step into it."""
        near = [entity for center, entity in self._icons_shown if abs(center - pointer()) <= ICON_RADIUS + 1]
        entity = near[-1] if near else cast(self.frame, *self.ray())[0]
        if entity is None:
            return []
        name = self.session.editor.owner_of(entity.name) or entity.name
        steps, selected = name.split("/"), self.session.focus.name
        chain = [each for end in range(len(steps)) if (each := "/".join(steps[: end + 1])) in self.session.shown]
        return [chain[min(chain.index(selected) + 1, len(chain) - 1)] if selected in chain else chain[0]]

    def _within(self, left: float, top: float, right: float, bottom: float) -> list[str]:
        layers, world = self.session.editor.layers, self.frame.world
        described, found = self.session.shown.scene.entities, []
        for name in layers.keys(layers.find(("entities",))):
            configs = described.get(name, {})
            is_a_thing = {"shape", "model"} & configs.keys() or _is_placed(configs)
            if name in world.names and is_a_thing and "terrain" not in configs:
                at = self.on_screen(world.names[name][Transform].position)
                found += [name] if at is not None and left <= at.real <= right and top <= at.imag <= bottom else []
        return found


def _is_placed(configs: Mapping[str, Config]) -> bool:
    """A HUD's entities, and a camera that follows, have no place of their own."""
    transform = configs.get("transform")
    has_position = isinstance(transform, TransformConfig) and transform.position != Place()
    return has_position or not {"light", "fog_volume", "trigger"}.isdisjoint(configs)


def _first_camera(session: Session) -> FreeCamera:
    """Behind the player, or else where the scene's own camera is, or else with everything in sight."""
    world, camera = session.shown.world, FreeCamera()
    if players := world.query(Player):
        transform = players[0][0][Transform]
        camera.pivot, camera.yaw = transform.position + transform.forward * 3, transform.rotation[1] + 200
    elif view := camera_view(world, world.resource(Transforms).matrices(), 1.0):
        camera.take_over(view)
    elif world.entities:
        camera.frame(bounds_of(list(world.entities.values())), room=1.0)
    return camera
