# yaml-language-server: $schema=../schemas/scene.schema.json
# No Python: throw the walker down the steps, and it gets up again. Or strike the knight, which flinches and keeps its feet.
version: 1
input:
  actions: {throw: [mouse_left, j, pad_x], strike: [mouse_right, k, pad_y], limp: [l, pad_b]}
prefabs:
  step: {shape: {box: [5, 0.4, 3]}, material: {color: "#b9ad98"}, collider: {}}
  crate: {shape: {box: 0.5}, material: {color: "#a9713c"}, collider: {}, rigid_body: {mass: 6}}
  # Whoever has come to rest gets up, a second later.
  stuntman:
    character: {}
    ragdoll: {fade: 0.7}
    wiring: {on: ragdoll_rested, after: 1, do: {set: self.ragdoll.active, to: false}}
entities:
  ground:
    terrain: {size: [80, 80]}
    material: {texture: ../textures/grass.png, tiling: 16}
  step_1: {prefab: step, transform: {position: [0, 0.2, -1]}}
  step_2: {prefab: step, transform: {position: [0, 0.6, -1.5]}}
  step_3: {prefab: step, transform: {position: [0, 1, -2]}}
  step_4: {prefab: step, transform: {position: [0, 1.4, -2.5]}}
  step_5: {prefab: step, transform: {position: [0, 1.8, -3]}}
  crate_1: {prefab: crate, transform: {position: [-0.27, 0.25, 1.6]}}
  crate_2: {prefab: crate, transform: {position: [0.27, 0.25, 1.6]}}
  crate_3: {prefab: crate, transform: {position: [0, 0.75, 1.6]}}
  walker:
    prefab: stuntman
    transform: {position: [0, 2, -1.9]}
    model: ../models/hero.glb
    character: {step_height: 0.45}
    player: {}
    animator:
      graph:
        parameters: {speed: 0}
        root: {blend1d: speed, damping: 0.06, points: [{at: 0, play: idle}, {at: auto, play: walk}, {at: auto, play: run}]}
        ik: [{feet: auto}]
  knight:
    prefab: stuntman
    transform: {position: [-2.2, 0, 1.3], rotation: [0, 90, 0]}
    model: ../models/knight.glb
    animator:
      graph:
        root: guard
        ik:
          - {spring: [cape_left_1, cape_left_4], stiffness: 1, drag: 5, max_angle: 55, radius: 0.04}
          - {spring: [cape_back_1, cape_back_4], stiffness: 1, drag: 5, max_angle: 55, radius: 0.04}
          - {spring: [cape_right_1, cape_right_4], stiffness: 1, drag: 5, max_angle: 55, radius: 0.04}
          - {spring: [plume_1, plume_3], stiffness: 3, drag: 5, gravity: 2, max_angle: 45}
  camera:
    camera: {fov: 50}
    follow: {target: walker, distance: 10, yaw: 205}
  controls:
    hints: {actions: {move: Move, throw: Throw the walker, strike: Strike the knight, limp: Drop the knight}}
wiring:
  - on_press: throw
    do: [{set: walker.ragdoll.active, to: true}, {impulse: [0, 60, 290], entity: walker, joint: chest}]
  - {on_press: strike, do: {impulse: [-70, 0, 15], entity: knight, joint: head}}
  - {on_press: limp, do: {set: knight.ragdoll.active, to: true}}
