# yaml-language-server: $schema=../schemas/scene.schema.json
# The walk to the first beacon: crates across the road, and the dark mill that the beacon stands on.
version: 1
environment: {indoor_ambient: 0.06}
prefabs:
  crate:
    model: ../models/crate.glb
    collider: {box: 0.7, layer: loose}
    rigid_body: {mass: 9, sleeping: true}
    tags: crate
entities:
  barricade:
    transform: {position: [-4.4, ground, 44], rotation: [0, 5, 0]}
    children:
      west: {prefab: fence, transform: {position: [-3.3, 0, 0]}}
      east: {prefab: fence, transform: {position: [3.3, 0, 0]}}
  crate_1: {prefab: crate, transform: {position: [-5.63, ground+0.355, 44], rotation: [0, 1, 0]}}
  crate_2: {prefab: crate, transform: {position: [-4.81, ground+0.355, 44], rotation: [0, -5, 0]}}
  crate_3: {prefab: crate, transform: {position: [-3.99, ground+0.355, 44], rotation: [0, 2, 0]}}
  crate_4: {prefab: crate, transform: {position: [-3.17, ground+0.355, 44], rotation: [0, -4, 0]}}
  crate_5: {prefab: crate, transform: {position: [-5.22, ground+1.055, 44], rotation: [0, 3, 0]}}
  crate_6: {prefab: crate, transform: {position: [-4.40, ground+1.055, 44], rotation: [0, -3, 0]}}
  crate_7: {prefab: crate, transform: {position: [-3.58, ground+1.055, 44], rotation: [0, 4, 0]}}
  crate_8: {prefab: crate, transform: {position: [-4.81, ground+1.755, 44], rotation: [0, -2, 0]}}
  crate_9: {prefab: crate, transform: {position: [-3.99, ground+1.755, 44], rotation: [0, 5, 0]}}

  mill:
    transform: {position: [-10, ground+0.1, -16]}
    level: ../models/mill.glb
  mill_door:
    transform: {position: [-10, ground, -15]}
    vicinity: {range: 11, until: road_beacon}
    wiring:
      - {on: approached, do: [{lead: mill_deck}, {sound: ../sounds/fox_yip.wav, at: fox}]}
      - {on: left, do: {lead: hero}}
  mill_deck: {transform: {position: [-7.6, ground+10.4, -18.6]}}
  mill_lamp: {prefab: lit_lamp_post, transform: {position: [-12.3, ground, -9.6], rotation: [0, 70, 0]}}
