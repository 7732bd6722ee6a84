# yaml-language-server: $schema=../schemas/scene.schema.json
# A lawn, a hero and a camera, for other examples to include.
version: 1
environment:
  sun: {direction: [0.4, -0.6, 0.5]}
entities:
  lawn:
    terrain: {size: [120, 120]}
    material: {color: "#6f9150"}
  hero:
    model: ../models/hero.glb
    animator:
      graph:
        parameters: {speed: 0}
        root:
          blend1d: speed
          points: [{at: auto, play: idle}, {at: auto, play: walk}, {at: auto, play: run}]
    character: {walk_speed: 1.5, run_speed: 4.5}
    player: {}
    tags: player
  camera:
    camera: {fov: 55}
    follow: {target: hero, distance: 5}
