# yaml-language-server: $schema=../schemas/scene.schema.json
# A walled yard: a guard patrols round it, a courier finds the gate, villagers wander, and a small friend follows you.
version: 1
environment:
  sun: {direction: [0.5, -0.7, 0.4], intensity: 1.3}
entities:
  land:
    terrain: {size: [60, 60]}
    material: {texture: ../textures/grass.png, tiling: 12}
  wood:
    transform: {position: [0, 0, 22]}
    scatter: {model: ../models/pine.glb, count: 30, area: [50, 10], spacing: 3, trunk_radius: 0.25}
  front: &wall
    transform: {position: [0, 0.6, 2]}
    shape: {box: [10.4, 1.2, 0.4]}
    material: {color: "#9a948a", roughness: 1}
    collider: {}
  back: {<<: *wall, transform: {position: [0, 0.6, 12]}}
  east: {<<: *wall, transform: {position: [-5, 0.6, 7], rotation: [0, 90, 0]}}
  west: {<<: *wall, transform: {position: [5, 0.6, 5], rotation: [0, 90, 0]}, shape: {box: [6, 1.2, 0.4]}}
  hero:
    <<: &person {model: ../models/hero.glb, animator: ../hero.graph.yaml, character: {}}
    transform: {position: [0, ground, -4]}
    player: {}
  camera:
    camera: {}
    follow: {target: hero, distance: 11, pitch: 32}
  friend:
    <<: *person
    transform: {position: [-6, ground, -6], scale: 0.6}
    character: {radius: 0.2, height: 1.1}
    agent: {follow: hero, distance: 1.5}
  guard:
    <<: *person
    transform: {position: [-7, ground, 0]}
    agent: {patrol: [[7, 0], [-7, 14]], wait: 2}
  courier:
    <<: *person
    transform: {position: [-3, ground, -2]}
    agent: {go_to: [-3, 4], run: true}
  villager1: &villager
    <<: *person
    transform: {position: [1, ground, 6]}
    agent: {wander: 8, wait: [1, 3]}
  villager2: {<<: *villager, transform: {position: [9, ground, 8]}}
  villager3: {<<: *villager, transform: {position: [0, ground, 20]}}
