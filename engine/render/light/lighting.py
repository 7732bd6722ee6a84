"""Sets up all that lighting.glsl reads."""

from collections.abc import Iterator

import numpy as np

from engine.render.frame import Frame
from engine.render.gpu import Gpu
from engine.render.gpu_scene import GpuScene
from engine.render.light.interiors import Interiors
from engine.render.light.light_shadows import LightShadows
from engine.render.light.points import Shining, choose_lights, light_block, light_slots, shadow_slots
from engine.render.light.shadows import Shadows
from engine.render.light.zones import EVERYWHERE, FULL, SMOOTH, Zones, nearer_than
from engine.render.objects import Buffer, Owner
from engine.visuals.light import ALL_ROUND


class Lighting(Owner):
    def __init__(self, gpu: Gpu, scene: GpuScene) -> None:
        super().__init__(gpu)
        self._scene, self._block = scene, Buffer(self)
        self._sun_shadows, self._light_shadows = Shadows(gpu), LightShadows(gpu)
        self._interiors = Interiors(self, scene)
        self._world: object = None
        self._most_shadowed = 0

    def prepare(self, frame: Frame) -> Zones:
        """Draws the shadows, and says which shader suits where."""
        smooth, edges = self._sun_shadows.draw(frame, self._scene), self._interiors.prepare(frame)
        spheres = [(*sphere, FULL) for sphere in self._interiors.spheres]
        if smooth:
            spheres.append((*nearer_than(frame.view, frame.quality.shadow_distance), SMOOTH))
        is_occluded = frame.quality.ambient_occlusion and frame.environment.ambient and self._scene.is_lit
        daylight: dict[str, float] = {"AMBIENT_OCCLUSION": True} if is_occluded else {}
        slots = light_slots(frame)
        shadowed = self._shadow_slots(frame) if slots and self._scene.is_lit else 0
        if slots:
            shining = choose_lights(frame, slots, shadowed > 0)
            self._block.write(light_block(shining, slots))
            self._block.bind_block("Lights")
            smooth["POINT_LIGHTS"] = slots
            if min(frame.extraction.lights["spot"].tolist()) < ALL_ROUND:
                edges["SPOT_LIGHTS"] = True
            spheres += _spheres_of(shining)
        if shadowed:
            edges |= self._light_shadows.draw(frame, self._scene, shining, shadowed)
        else:
            self._light_shadows.forget()
        defines = daylight, daylight | smooth, daylight | smooth | edges
        is_frugal = self._scene.gpu.is_frugal(frame.quality)
        return Zones(defines, np.array(spheres).reshape(-1, 5) if is_frugal else EVERYWHERE)

    def _shadow_slots(self, frame: Frame) -> int:
        """On a frugal driver a light takes one only once it has been lit. It keeps it, so that it may flash."""
        needed, most = shadow_slots(frame)
        if frame.world is not self._world:
            self._world, self._most_shadowed = frame.world, 0
        self._most_shadowed = max(self._most_shadowed, needed)
        return min(self._most_shadowed, most) if self._scene.gpu.is_frugal(frame.quality) else most


def _spheres_of(shining: Shining) -> Iterator[tuple[float, ...]]:
    columns = shining.matrices[:, :, 3].tolist(), shining.lights["range"].tolist(), shining.lights["spot"].tolist()
    for number, (place, reach, spot) in enumerate(zip(*columns, strict=True)):
        yield *place, reach, FULL if number < len(shining.shows_figures) or spot < ALL_ROUND else SMOOTH
