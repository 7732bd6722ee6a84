# yaml-language-server: $schema=schemas/graph.schema.json
# The hero: idle, walk and run by speed, a jump in three parts, and feet that find the ground.
version: 1
parameters: {speed: 0, grounded: true, jump: trigger}
root:
  states:
    move:
      blend1d: speed
      damping: 0.05
      points: [{at: auto, play: idle}, {at: auto, play: walk}, {at: auto, play: run}]
    jump: {clip: jump, loop: false}
    fall: fall
    land: {clip: land, loop: false}
  transitions:
    - {from: any, to: jump, when: jump, fade: 0.1, mode: inertial}
    - {from: [jump, fall], to: move, when: grounded and speed > 1, fade: 0.2, mode: inertial}
    - {from: [jump, fall], to: land, when: grounded, fade: 0.12, mode: inertial}
    - {from: jump, to: fall, when: finished, fade: 0.25, curve: smoothstep}
    - {from: [move, land], to: fall, when: not grounded, fade: 0.3, curve: ease_in}
    - {from: land, to: move, when: finished or speed > 1, fade: 0.2, curve: smoothstep}
ik:
  - {feet: auto}
