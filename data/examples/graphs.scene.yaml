# yaml-language-server: $schema=../schemas/scene.schema.json
# A hero for each kind of node. Ask one what it is doing: fellwalk why graphs.scene.yaml states --tick 120
version: 1
entities:
  ground:
    terrain: {size: [60, 60]}
    material: {texture: ../textures/grass.png, tiling: 12}
  camera:
    transform: {position: [0, 2.2, 8.5], look_at: [0, 0.9, 0]}
    camera: {fov: 45}
  clip:
    transform: {position: [-5.2, 0, 0], rotation: [0, 30, 0]}
    model: ../models/hero.glb
    animator: graphs/clip.graph.yaml
  lerp:
    transform: {position: [-3.9, 0, 0], rotation: [0, 30, 0]}
    model: ../models/hero.glb
    animator: graphs/lerp.graph.yaml
  lerp3:
    transform: {position: [-2.6, 0, 0], rotation: [0, 30, 0]}
    model: ../models/hero.glb
    animator: graphs/lerp3.graph.yaml
  add:
    transform: {position: [-1.3, 0, 0], rotation: [0, 30, 0]}
    model: ../models/hero.glb
    animator: graphs/add.graph.yaml
  blend1d:
    transform: {position: [0.0, 0, 0], rotation: [0, 30, 0]}
    model: ../models/hero.glb
    animator: graphs/blend1d.graph.yaml
  blend2d:
    transform: {position: [1.3, 0, 0], rotation: [0, 30, 0]}
    model: ../models/hero.glb
    animator: graphs/blend2d.graph.yaml
  layers:
    transform: {position: [2.6, 0, 0], rotation: [0, 30, 0]}
    model: ../models/hero.glb
    animator: graphs/layers.graph.yaml
  states:
    transform: {position: [3.9, 0, 0], rotation: [0, 30, 0]}
    model: ../models/hero.glb
    animator: graphs/states.graph.yaml
  graph:
    transform: {position: [5.2, 0, 0], rotation: [0, 30, 0]}
    model: ../models/hero.glb
    animator: graphs/graph.graph.yaml
  select:
    transform: {position: [0, 0, -2], rotation: [0, 30, 0]}
    model: ../models/hero.glb
    animator: graphs/select.graph.yaml
  match:
    transform: {position: [-3, 0, -4]}
    model: ../models/hero.glb
    animator: graphs/match.graph.yaml
    character: {}
    agent: {patrol: [[3, -4], [-3, -4]], wait: 1}
