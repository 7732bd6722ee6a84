# yaml-language-server: $schema=../../schemas/graph.schema.json
# The rival walks up to the knight, waits a moment, and leaps. Its wind-up is slow enough to roll away from.
version: 1
parameters: {near: false, struck: trigger, heavy_blow: false}
clips:
  chop:
    travel: {by: [0, 0, 1.1], during: [0.18, 0.52], curve: smoothstep}
    windows: {wind_up: [0, 0.18], hit: [0.47, 0.6]}
    events: {swing: 0.4}
  roll:
    range: [0, 0.66]
    travel: {by: [0, 0, 2.2], during: [0.08, 0.66], curve: ease_in}
  stagger:
    travel: {by: [0, 0, -0.6], during: [0, 0.22], curve: ease_out}
root:
  states:
    guard: {clip: guard, travel: [0, 0, 0], steer: {rate: 120, target: knight}}
    advance: {clip: walk, travel: [0, 0, 1.35], steer: {rate: 240, target: knight}}
    chop:
      clip: chop
      loop: false
      speed: 0.3 if wind_up else 1
      steer: {rate: 180 if wind_up else 0, target: knight}
    stagger: {clip: stagger, loop: false, steer: {rate: 720, target: knight}}
    tumble: {clip: roll, loop: false, speed: -0.8}  # backwards, so it travels backwards
  transitions:
    - {from: any, to: tumble, when: struck and heavy_blow, fade: 0.15, mode: inertial}
    - {from: [guard, advance, chop, stagger], to: stagger, when: struck, fade: 0.12, mode: inertial}
    - {from: guard, to: chop, when: near and time > 1.2, fade: 0.25}
    - {from: guard, to: advance, when: not near and time > 1.5}
    - {from: advance, to: guard, when: near}
    - {from: [chop, stagger, tumble], to: guard, exit_time: 0.9}
ik:
  - {spring: [cape_left_1, cape_left_4], stiffness: 1, drag: 5, max_angle: 55, radius: 0.04, wind: scene}
  - {spring: [cape_back_1, cape_back_4], stiffness: 1, drag: 5, max_angle: 55, radius: 0.04, wind: scene}
  - {spring: [cape_right_1, cape_right_4], stiffness: 1, drag: 5, max_angle: 55, radius: 0.04, wind: scene}
  - {spring: [plume_1, plume_3], stiffness: 3, drag: 5, gravity: 2, max_angle: 45}
