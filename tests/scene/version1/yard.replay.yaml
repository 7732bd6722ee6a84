version: 1
scene: yard.scene.yaml
seed: 3
overrides:
  entities.hero.character.walk_speed: 2
steps:
  - {ticks: 10, input: {move: [0, 1]}}
  - {ticks: 1, input: {jump: 1, move: [0, 1]}}
  - {ticks: 49, input: {move: [0, 1]}}
