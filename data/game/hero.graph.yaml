# yaml-language-server: $schema=../schemas/graph.schema.json
# The hero. The character sets the first five parameters, the ragdoll the next two, and game/ sets the rest.
version: 1
parameters:
  speed: 0
  velocity_x: 0
  velocity_z: 0
  grounded: true
  jump: trigger
  ragdoll: false
  face_up: false
  sprawled: 0
  aiming: false
  raised: 0
  hurt: trigger
  dig: trigger
  cheer: trigger
  reaching: false
  wick: [0, 0, 0]
  climbing: false
  left_hand: [0, 0, 0]
  right_hand: [0, 0, 0]
  left_foot: [0, 0, 0]
  right_foot: [0, 0, 0]
  stowed: 0
  listening: false
clips:
  walk: &steps {events: {footstep: [0, 0.45]}}
  walk_back: *steps
  walk_left: *steps
  walk_right: *steps
  run: {events: {footstep: [0, 0.333]}}
root:
  layers:
    - play:
        states:
          move:
            blend1d: speed
            damping: 0.05
            points: [{at: auto, play: idle}, {at: auto, play: walk}, {at: auto, play: run}]
          strafe:
            blend2d: [velocity_x, velocity_z]
            damping: 0.08
            points:
              - {at: auto, play: idle}
              - {at: auto, play: walk}
              - {at: auto, play: walk_back}
              - {at: auto, play: walk_left}
              - {at: auto, play: walk_right}
          jump: {clip: jump, loop: false}
          fall: fall
          land: {clip: land, loop: false}
          climb: climb
          dig: {clip: dig, loop: false}
          cheer: {clip: cheer, loop: false}
          down: {clip: rise_from_front, speed: 0}
          rise_from_front: {clip: rise_from_front, loop: false}
          rise_from_back: {clip: rise_from_back, loop: false}
        transitions:
          - {from: any, to: down, when: ragdoll}
          - {from: down, to: rise_from_back, when: face_up and not ragdoll, fade: 0}
          - {from: down, to: rise_from_front, when: not ragdoll, fade: 0}
          - {from: [rise_from_front, rise_from_back], to: move, exit_time: 0.92, fade: 0.25, curve: smoothstep}
          - {from: any, to: climb, when: climbing, fade: 0.25, curve: smoothstep}
          - {from: climb, to: fall, when: not climbing, fade: 0.25}
          - {from: [move, strafe, land, dig], to: dig, when: dig, fade: 0.1, mode: inertial}
          - {from: any, to: cheer, when: cheer, fade: 0.2}
          - {from: [dig, cheer], to: move, when: finished or time > 0.6 and speed > 1, fade: 0.25, curve: smoothstep}
          - {from: any, to: jump, when: jump, fade: 0.1, mode: inertial}
          - {from: [jump, fall], to: move, when: grounded and speed > 1, fade: 0.2, mode: inertial}
          - {from: [jump, fall], to: land, when: grounded, fade: 0.12, mode: inertial}
          - {from: jump, to: fall, when: finished, fade: 0.25, curve: smoothstep}
          - {from: [move, strafe, land], to: fall, when: not grounded and not climbing, fade: 0.3, curve: ease_in}
          - {from: land, to: move, when: finished or speed > 1, fade: 0.2, curve: smoothstep}
          - {from: move, to: strafe, when: aiming, fade: 0.2, sync: true}
          - {from: strafe, to: move, when: not aiming, fade: 0.2, sync: true}
    - {play: carry, mask: left_shoulder, weight: 0.9 * (1 - stowed) * (1 - sprawled)}
    - {play: aim, mask: [left_shoulder, right_shoulder], weight: raised}  # not the spine, which undoes a sidestep's turn
    - additive: true
      play:
        states: {calm: {clip: flinch, speed: 0}, flinch: {clip: flinch, loop: false}}
        transitions:
          - {from: [calm, flinch], to: flinch, when: hurt, fade: 0.04, mode: inertial}
          - {from: flinch, to: calm, fade: 0}
ik:
  - {feet: auto, weight: (1 - stowed) * (1 - sprawled)}
  - {look_at: auto, target: keeper/eyes, weight: listening, damping: 0.3}
  - {two_bone: [left_upper_arm, left_hand], target: wick, weight: reaching, damping: 0.22, soft: 0.05}
  - jacobian: hips
    targets: {left_hand: left_hand, right_hand: right_hand, left_foot: left_foot, right_foot: right_foot}
    shift: 0.3
    limits: human
    iterations: 30
    tolerance: 0.005
    weight: stowed
  - {spring: [scarf, scarf_end], stiffness: 1.2, drag: 4, max_angle: 70, wind: scene, weight: grounded and not climbing, damping: 0.12}
  - {spring: [pack, pack], stiffness: 3, drag: 5, gravity: 3, max_angle: 14, collide: false}
