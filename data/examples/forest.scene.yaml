# yaml-language-server: $schema=../schemas/scene.schema.json
# Terrain layers, a forest with a simpler model for the distance, and grass in the wind.
version: 1
environment:
  sun: {direction: [0.7, -0.45, -0.4], intensity: 1.4}
  fog: {density: 0.0008, aerial: 0.0008}
entities:
  land:
    terrain: {heightmap: ../terrain/fell.png, size: [600, 600], height: 125}
    material:
      layers:
        - {texture: ../textures/grass.png, tile: 5}
        - {texture: ../textures/rock.png, tile: 14, slope: [36, 90], ragged: 0.8}
        - {color: "#f4f6fa", height: [88, 1000], slope: [0, 48], height_blend: 6, ragged: 1.2}
  pines:
    scatter:
      model: ../models/pine.glb
      levels: [{model: ../models/pine_far.glb, beyond: 50}]
      count: 4000
      slope: [7, 33]
      height: [0, 70]
      spacing: 2
      sway: 0.04
      trunk_radius: 0.25
      distance: 450
  grass:
    scatter: {model: ../models/grass_tuft.glb, count: 20000, area: [100, 100], align: 0.7, sway: 0.5, distance: 35}
    material: {casts_shadows: false}
  camera:
    transform: {position: [0, ground+2.2, -14], look_at: [0, ground+2.5, 0]}
    camera: {}
