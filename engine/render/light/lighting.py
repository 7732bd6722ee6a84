"""Sets up all that lighting.glsl reads."""

from engine.render.frame import Frame
from engine.render.gpu import Gpu
from engine.render.gpu_scene import GpuScene
from engine.render.light.interiors import Interiors
from engine.render.light.light_shadows import LightShadows
from engine.render.light.points import choose_lights, light_block, light_slots, shadow_slots
from engine.render.light.shadows import Shadows
from engine.render.objects import Buffer, Owner
from engine.visuals.light import ALL_ROUND


class Lighting(Owner):
    def __init__(self, gpu: Gpu, scene: GpuScene) -> None:
        super().__init__(gpu)
        self._scene, self._block = scene, Buffer(self)
        self._sun_shadows, self._light_shadows = Shadows(gpu), LightShadows(gpu)
        self._interiors = Interiors(self, scene)

    def prepare(self, frame: Frame) -> dict[str, float]:
        """Draws the shadows, and returns the shader's defines."""
        defines = self._sun_shadows.draw(frame, self._scene) | self._interiors.prepare(frame)
        if frame.quality.ambient_occlusion and frame.environment.ambient and self._scene.is_lit:
            defines["AMBIENT_OCCLUSION"] = True
        slots = light_slots(frame)
        shadowed = shadow_slots(frame) if slots and self._scene.is_lit else 0
        if slots:
            shining = choose_lights(frame, slots, shadowed > 0)
            self._block.write(light_block(shining, slots))
            self._block.bind_block("Lights")
            defines["POINT_LIGHTS"] = slots
            if min(frame.extraction.lights["spot"].tolist()) < ALL_ROUND:
                defines["SPOT_LIGHTS"] = True
        if shadowed:
            defines |= self._light_shadows.draw(frame, self._scene, shining, shadowed)
        else:
            self._light_shadows.forget()
        return defines
