# yaml-language-server: $schema=../schemas/scene.schema.json
# Four shaders of a game's own on one walking figure: a hit flash, a dissolve, a rim and toon shading.
version: 1
environment:
  sun: {direction: [-0.6, -0.55, -0.55]}
prefabs:
  walker:
    model: ../models/hero.glb
    animator: {graph: {root: walk}}
entities:
  camera:
    transform: {position: [0, 1.5, 4.4], look_at: [0, 0.85, 0]}
    camera: {fov: 36}
  ground:
    shape: {plane: [200, 200]}
    material: {color: "#6f7f66", roughness: 1}

  flash:
    prefab: walker
    transform: {position: [-1.8, 0, 0], rotation: [0, 25, 0]}
    material: {shader: shaders/flash.glsl, uniforms: {amount: 0.6, flash_color: "#ffd0c0"}}
    wiring: {on: start, do: {tween: self.material.amount, to: 0, seconds: 0.8, repeat: loop}}
  dissolve:
    prefab: walker
    transform: {position: [-0.6, 0, 0], rotation: [0, 25, 0]}
    material: {shader: shaders/dissolve.glsl, uniforms: {amount: 0.35}}
    wiring: {on: start, do: {tween: self.material.amount, to: 1, seconds: 2.5, repeat: loop}}
  rim:
    prefab: walker
    transform: {position: [0.6, 0, 0], rotation: [0, 25, 0]}
    material: {shader: shaders/rim.glsl, uniforms: {pulses: 1}}
  toon:
    prefab: walker
    transform: {position: [1.8, 0, 0], rotation: [0, 25, 0]}
    material: {shader: shaders/toon.glsl}
