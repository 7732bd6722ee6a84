# yaml-language-server: $schema=../schemas/scene.schema.json
# No Python: walk through the door, take the three gems, and you are carried to another scene. F5 saves, F9 restores.
version: 1
game: fellwalk-door
include: yard.scene.yaml
input:
  actions: {quick_save: f5, quick_restore: f9}
prefabs:
  gem:
    transform: {position: [0, 0.9, 0]}
    shape: {sphere: 0.18}
    material: {color: "#ffc857", unlit: true}
    trigger: {sphere: 0.5}
    wiring:
      - on: start
        do: {tween: self.transform.position, by: [0, 0.25, 0], curve: smoothstep, repeat: back_and_forth}
      - on: trigger_entered
        do: [{emit: gem_taken}, {sound: ../sounds/wisp.wav}, {spawn: sparkle}, {delete: self}]
  sparkle:
    particles: {burst: 30, life: 0.8, speed: 2, size: 0.08, color: {over_life: ["#ffe08aff", "#ffe08a00"]}}
    wiring: {on: start, do: {delete: self}}  # particles outlive their emitter
entities:
  door:
    prefab: door.prefab.yaml
    transform: {position: [0, ground, 4]}
  red_door:
    prefab: door.prefab.yaml
    transform: {position: [-4, ground, 4]}
    children: {leaf: {material: {color: "#a3352b"}}}
  gems:
    transform: {position: [0, ground, 8]}
    copies: {prefab: gem, grid: [1, 3], spacing: 1.5}
wiring:
  - {on: gem_taken, every: 3, after: 1, do: {scene: crowd.scene.yaml}}
  - {on_press: quick_save, do: {save: quick}}
  - {on_press: quick_restore, do: {restore: quick}}
