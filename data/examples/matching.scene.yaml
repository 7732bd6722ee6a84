# yaml-language-server: $schema=../schemas/scene.schema.json
# You and three villagers move by motion matching; the fourth, who patrols, is on a blend space, to compare with.
# F1 can draw their trajectories. Ask what one plays: fellwalk why matching.scene.yaml villager1 --tick 200
version: 1
entities:
  land:
    terrain: {size: [60, 60]}
    material: {texture: ../textures/grass.png, tiling: 12}
  hero:
    <<: &person {model: ../models/hero.glb, animator: graphs/match.graph.yaml, character: {}}
    transform: {position: [0, ground, -3]}
    player: {}
  camera:
    camera: {}
    follow: {target: hero, distance: 6, pitch: 18}
  villager1: &villager
    <<: *person
    transform: {position: [3, ground, 3]}
    agent: {wander: 5, wait: [1, 3]}
  villager2: {<<: *villager, transform: {position: [-3, ground, 4]}}
  villager3:
    <<: *person
    transform: {position: [-5, ground, 8]}
    agent: {patrol: [[5, 8], [-5, 8]], wait: 1, run: true}
  blended:
    <<: *person
    animator: ../hero.graph.yaml
    transform: {position: [-5, ground, 10]}
    agent: {patrol: [[5, 10], [-5, 10]], wait: 1, run: true}
