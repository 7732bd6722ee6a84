"""The terrain brushes: their settings, and strokes of the mouse."""

from functools import partial
from pathlib import Path

import numpy as np
from imgui_bundle import imgui

from engine.core.arrays import Floats
from engine.editing.sculpting import TerrainEditor, hex_color
from engine.editor.panels.controls import Pending, button, row
from engine.editor.panels.viewport import Viewport
from engine.editor.project import PICTURE_SUFFIXES
from engine.editor.session import Session
from engine.inspector import wires
from engine.inspector.layers.strokes import Strokes
from engine.inspector.panels.theme import ACCENT, caption, note
from engine.scene.portable import relative
from engine.terrain.layers import name_of
from engine.terrain.terrain import Terrain

BRUSHES = {
    "Raise": "With Shift it lowers",
    "Smooth": "Evens out bumps",
    "Flatten": "Towards the height at which the stroke began",
    "Paint": "With Shift it rubs out",
}
RISE = 0.6
"""Radii a second, at full strength."""
BLENDING = 8.0
"""Shares a second, at full strength."""
LONGEST_DAB = 0.15
"""Seconds, however slow the frame."""

_TICKS = np.linspace(-0.7, 0.7, 9)
_ROWS = np.stack(np.meshgrid(_TICKS, 0.0, _TICKS), axis=-1)[0]
_GRID = np.concatenate(
    [np.stack([each[:-1], each[1:]], axis=2).reshape(-1, 2, 3) for each in (_ROWS, _ROWS.swapaxes(0, 1))]
)


class Brushes:
    def __init__(self, session: Session, viewport: Viewport, pending: Pending) -> None:
        self.session, self.viewport, self.pending = session, viewport, pending
        self.brush, self.radius, self.strength, self.layer = "Raise", 4.0, 0.5, 0
        self._color = [0.55, 0.42, 0.28]
        self._stroke: TerrainEditor | None = None
        self._level = 0.0
        self._last: Floats = np.zeros(3)

    def show(self, files: list[Path]) -> None:
        if (name := self._terrain()) is None:
            note("This scene has no terrain. Add an empty entity, and give it a `terrain`.")
            return
        note(f"Brushes on {name}", ACCENT)
        for brush, about in BRUSHES.items():
            self.brush = brush if button(brush, about, brush == self.brush) else self.brush
        imgui.new_line()
        caption("radius")
        flags = imgui.SliderFlags_.logarithmic | imgui.SliderFlags_.always_clamp
        self.radius = imgui.slider_float("##radius", self.radius, 0.25, 200, "%.1f m", flags)[1]
        caption("strength")
        self.strength = imgui.slider_float("##strength", self.strength, 0.02, 1, "%.2f", flags)[1]
        if self.brush == "Paint":
            self._layers(name, files)

    def stroke(self) -> Strokes:
        """The brush follows the pointer over the terrain, and works while the button is held."""
        name, viewport = self._terrain(), self.viewport
        if not imgui.is_mouse_down(0):
            self._stroke = None
        if name is None or viewport.steering is not None or not (self._stroke or viewport.is_hovered):
            return
        terrain = self.session.shown[name][Terrain]
        if not (hit := terrain.raycast(*viewport.ray())):
            return
        point = np.array(hit.point)
        if imgui.is_mouse_clicked(0):
            with self.session.attempt("Not changed"):
                self._stroke, self._level, self._last = TerrainEditor(self.session.editor, name), point[1], point
        if self._stroke:
            self._dab(self._stroke, point)
        ring = wires.SPHERE[48:] * self.radius + point
        ring[..., 1] = terrain.height_at(ring[..., 0], ring[..., 2])
        yield ACCENT[:3], ring
        if self._stroke and self.brush != "Paint":  # the terrain itself follows as fast as it can be rebuilt
            yield (1.0, 1.0, 1.0), self._stroke.surface(_GRID * self.radius + point)

    def _dab(self, stroke: TerrainEditor, point: Floats) -> None:
        """Along the way from the last frame's point, so that a quick stroke has no gaps."""
        io, radius = imgui.get_io(), self.radius
        count = min(int(np.linalg.norm((point - self._last)[::2]) / radius * 4) + 1, 64)
        amount = self.strength * max(min(io.delta_time, LONGEST_DAB) / count, LONGEST_DAB / 3 * (count > 1))
        with self.session.attempt("Not changed"):
            for at in np.linspace(self._last, point, count + 1)[1:]:
                match self.brush:
                    case "Raise":
                        stroke.lift(at, radius, RISE * radius * amount * (-1 if io.key_shift else 1))
                    case "Smooth":
                        stroke.smooth(at, radius, BLENDING * amount)
                    case "Flatten":
                        stroke.flatten(at, radius, BLENDING * amount, self._level)
                    case "Paint":
                        stroke.paint(at, radius, 2 * BLENDING * amount, 0 if io.key_shift else self.layer)
            self.pending.edit(stroke, None, stroke.write)
        self._last = point

    def _terrain(self) -> str | None:
        """The one that is selected, or else the first."""
        found = [entity for entity in self.session.entities if Terrain in entity]
        found = found or [entity for entity, _ in self.session.shown.world.query(Terrain)]
        return found[0].name if found else None

    def _layers(self, name: str, files: list[Path]) -> None:
        layers = self.session.shown[name][Terrain].style.layers
        imgui.separator_text("Layers")
        for number, layer in enumerate(layers):
            imgui.begin_disabled(bool(number) and not layer.splat)
            remark = " (by height or slope)" * (bool(number) and not layer.splat)
            if row(name_of(layer, number) + remark, number == self.layer, 4, number):
                self.layer = number
            imgui.end_disabled()
        imgui.separator_text("Add a layer")
        imgui.set_next_item_width(-1)
        if imgui.begin_combo("##texture", "With a texture"):
            for file in (file for file in files if file.suffix.lower() in PICTURE_SUFFIXES):
                if row(relative(file, self.session.folder)):
                    self.session.edit(partial(self._add_layer, name, {"texture": file}))
            imgui.end_combo()
        if button("With this colour"):
            self.session.edit(partial(self._add_layer, name, {"color": hex_color(self._color)}))
        self._color = list(imgui.color_edit3("##color", self._color, imgui.ColorEditFlags_.no_inputs)[1])

    def _add_layer(self, name: str, layer: dict[str, object]) -> None:
        self.layer = TerrainEditor(self.session.editor, name).add_layer(layer)
