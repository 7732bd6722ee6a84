# yaml-language-server: $schema=../schemas/scene.schema.json
# Copies of prefabs: a grid of walkers out of step with each other, in a seeded scatter of trees.
version: 1
include: yard.scene.yaml
prefabs:
  walker:
    model: ../models/hero.glb
    animator: {graph: {root: walk}}
  runner:
    prefab: walker
    animator: {graph: {root: run}}
  pine: {model: ../models/pine.glb}
  birch: {model: ../models/birch.glb}
entities:
  parade:
    transform: {position: [0, ground, 7], rotation: [0, 180, 0]}
    copies: {prefab: {walker: 3, runner: 1}, grid: [6, 3], spacing: 1.6, jitter: 0.3, phase: [0, 1], scale: [0.9, 1.1]}
  wood:
    transform: {position: [0, ground, 24]}
    copies: {prefab: [pine, birch], count: 24, area: [50, 16], spacing: 3.5, yaw: [0, 360], scale: [0.8, 1.3]}
