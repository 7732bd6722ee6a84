# An evening walk. WASD moves, Shift runs, Space jumps, and the mouse looks around.
version: 1
environment:
  sun: {direction: [0.55, -0.36, -0.5], intensity: 1.3}
  fog: {color: "#b7b3c4", density: 0.002, height_density: 0.004, height: 6, height_falloff: 8, sun_scatter: 0.3}
entities:
  valley:
    terrain: {heightmap: terrain/fell.png, size: [256, 256], height: 48}
    material:
      layers:
        - {texture: textures/grass.png, tile: 5}
        - {texture: textures/rock.png, tile: 9, slope: [32, 90], ragged: 1}
  pines:
    scatter:
      model: models/pine.glb
      levels: [{model: models/pine_far.glb, beyond: 45}]
      count: 700
      slope: [7, 30]
      spacing: 3
      sway: 0.04
  birches:
    scatter:
      model: models/birch.glb
      levels: [{model: models/birch_far.glb, beyond: 45}]
      count: 70
      slope: [0, 12]
      spacing: 6
      sway: 0.06
  rocks:
    scatter: {model: models/rock.glb, count: 160, align: 1, scale: [0.3, 1.4], distance: 90}
  grass:
    scatter: {model: models/grass_tuft.glb, count: 30000, slope: [0, 25], sway: 0.5, distance: 24}
    material: {casts_shadows: false}
  hero:
    transform: {position: [0, ground, 0]}
    model: models/hero.glb
    animator: hero.graph.yaml
    face: {blink: 4}
    character: {walk_speed: 1.5, run_speed: 4.5}
    player: {}
  camera:
    camera: {fov: 55}
    follow: {target: hero, distance: 4.5}
  mist:
    transform: {position: [0, ground+1, 34]}
    fog_volume: {ellipsoid: [70, 10, 30], color: "#d5d2de", density: 0.06, soft_edge: 1}
  smoke:
    transform: {position: [3, ground, 8]}
    particles:
      rate: 12
      life: {between: [2.5, 4]}
      velocity: [0.2, 0.8, 0]
      size: {over_life: [0.4, 1.8]}
      color: {over_life: ["#b8b2b066", "#b8b2b000"]}
      soft: 0.5
