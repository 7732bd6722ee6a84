# yaml-language-server: $schema=../schemas/scene.schema.json
# What floats on the lake.
version: 1
environment: {wind: [3, 0.6]}
dynamics: {wave_range: 20}
prefabs:
  flotsam:
    model: ../models/crate.glb
    collider: {box: 0.7, layer: loose}
    rigid_body: {density: 200, sleeping: true}
entities:
  raft:
    transform: {position: [19, 8.03, 5.5], rotation: [0, 85, 0]}
    model: ../models/raft.glb
    collider: {box: [2.6, 0.3, 2.7], layer: loose}
    rigid_body: {density: 400, sleeping: true}
    raft: {}
    prompt: {text: Sail, range: 2.5, offset: [0, 1.2, 0]}
    children:
      sail:
        transform: {position: [0, 3.5, 1.2]}  # over the camera's line to the island
        cloth: {size: [1.7, 1.4], cell: 0.34, range: 22, pin: [top, {sphere: 0.2, offset: [0, -0.7, 0]}], ignore: loose}
        material: {texture: ../textures/sail.png, wrap: clamp}
  flotsam_1: {prefab: flotsam, transform: {position: [29, 8.2, 7.2], rotation: [0, 20, 0]}}
  flotsam_2: {prefab: flotsam, transform: {position: [36, 8.2, 5.4], rotation: [0, 55, 0]}}
  flotsam_3: {prefab: flotsam, transform: {position: [42, 8.2, 9.3], rotation: [0, -15, 0]}}
wiring:
  - {on: cast_off, from: raft, do: {set: raft.prompt.visible, to: false}}
  - {on: moored, from: raft, do: {set: raft.prompt.visible, to: true}}
