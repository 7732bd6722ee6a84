# yaml-language-server: $schema=../schemas/scene.schema.json
# The land and what grows on it. tools/art/valley/ draws the maps; north is -z.
version: 1
render:
  presets:
    low:
      filter: mipmap
      shadow_cascades: 1
      shadow_size: 768
      shadow_distance: 25
      lod_error: 3.5
      point_lights: 2
      scatter_distance: 0.46
      scatter_density: 0.3
    high: {bloom: 0.25, ambient_occlusion: 1}
entities:
  valley:
    terrain: {heightmap: ../terrain/valley.png, size: [384, 384], height: 100}
    material:
      splat: ../terrain/splat.png
      layers:
        - {texture: ../textures/grass.png, tile: 5}
        - {texture: ../textures/grass.png, tile: 5, color: "#ffd9a8", splat: blue}
        - {texture: ../textures/earth.png, tile: 3, splat: green}
        - {texture: ../textures/paving.png, tile: 3, splat: red}
        - {texture: ../textures/rock.png, tile: 9, slope: [41, 90], ragged: 0.6}
  skyline:
    model: ../terrain/skyline.glb
    material: {texture: ../terrain/skyline.png, casts_shadows: false}
  waymarks:
    model: ../terrain/waymarks.glb
    material: {glow: 3.4, casts_shadows: false}
  lake:
    transform: {position: [58, 8, 14]}
    water: {size: [104, 96], depth: 1.2, color: "#1c4a5c", absorption: [2.2, 1.1, 0.9], wave_height: 0.05, wave_length: 3, shore: 0.15, foam: 0.3}

  pines:
    scatter: &pines
      model: ../models/pine.glb
      levels: [{model: ../models/pine_far.glb, beyond: 50}]
      mask: ../terrain/trees.png
      count: 260
      slope: [0, 30]
      height: [8.5, 23]
      spacing: 3
      scale: [0.8, 1.5]
      sway: 0.03
      trunk_radius: 0.25
  fell_pines:  # out of reach, so they need no trunks, and `low` can thin them
    scatter: {model: ../models/pine_far.glb, mask: ../terrain/trees.png, count: 900, slope: [0, 36], height: [24.5, 52], spacing: 3, scale: [0.8, 1.5], distance: 700}
  wood:
    scatter: {<<: *pines, mask_channel: alpha, count: 150, spacing: 3.6, scale: [1.3, 2]}
  birches:
    scatter:
      <<: *pines
      model: ../models/birch.glb
      levels: [{model: ../models/birch_far.glb, beyond: 50}]
      mask_channel: green
      count: 100
      slope: [0, 24]
      height: [8.5, 26]
      spacing: 4
      scale: [0.8, 1.3]
      trunk_radius: 0.18
  boulders:
    scatter:
      model: ../models/rock.glb
      levels: [{model: ../models/rock_far.glb, beyond: 35}]
      mask: ../terrain/trees.png
      mask_channel: blue
      count: 600
      slope: [0, 40]
      height: [8, 34]
      spacing: 4
      scale: [0.5, 1.5]
      align: 0.8
      distance: 100
      trunk_radius: 0.7
  grass:
    scatter: {model: ../models/grass_tuft.glb, mask: ../terrain/plants.png, count: 70000, slope: [0, 30], height: [8.3, 26], scale: [0.7, 1.3], sway: 0.5, distance: 26}
    material: {casts_shadows: false}
  flowers:
    scatter: {model: ../models/flowers.glb, mask: ../terrain/plants.png, mask_channel: green, count: 2600, slope: [0, 25], height: [8.4, 26], sway: 0.3, distance: 30}
    material: {casts_shadows: false}
  gorse:
    scatter: {model: ../models/bush.glb, mask: ../terrain/plants.png, mask_channel: blue, count: 260, slope: [0, 25], height: [8.6, 26], spacing: 2, scale: [0.5, 1.1], distance: 70}
  reeds:
    transform: {position: [58, 0, 14]}
    scatter: {model: ../models/reeds.glb, area: [104, 96], count: 420, height: [7.7, 8.1], scale: [0.7, 1.2], sway: 0.25, distance: 55}
    material: {casts_shadows: false}
