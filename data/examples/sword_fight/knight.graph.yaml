# yaml-language-server: $schema=../../schemas/graph.schema.json
# The player's knight: a three-hit combo, and a roll that cancels any of it.
version: 1
parameters:
  speed: 0
  attack: {trigger: 0.35}  # a press a little early still counts
  roll: {trigger: 0.25}
  struck: trigger
clips:
  slash:
    travel: {by: [0, 0, 0.6], during: [0.14, 0.28], curve: smoothstep}
    windows: {aim: [0, 0.14], hit: [0.22, 0.34], combo: [0.38, 0.7]}
    events: {swing: 0.16}
  backhand:
    travel: {by: [0, 0, 0.6], during: [0.11, 0.25], curve: smoothstep}
    windows: {aim: [0, 0.11], hit: [0.2, 0.32], combo: [0.36, 0.7]}
    events: {swing: 0.13}
  chop:
    travel: {by: [0, 0, 1.4], during: [0.18, 0.52], curve: smoothstep}
    windows: {aim: [0, 0.18], hit: [0.47, 0.6], heavy: [0.45, 0.65]}
    events: {swing: 0.4}
  roll:
    travel: {by: [0, 0, 3], during: [0.02, 0.64], curve: {bezier: [0.15, 0.1, 0.75, 0.95]}}
    windows: {aim: [0, 0.12], dodging: [0, 0.6]}
  stagger:
    travel: {by: [0, 0, -0.6], during: [0, 0.22], curve: ease_out}
root:
  states:
    move:
      blend1d: speed
      damping: 0.06
      points: [{at: 0, play: guard}, {at: auto, play: walk}, {at: auto, play: run}]
    # Near the rival, each blow closes to a sword's length. Otherwise the stick aims it, but only as it begins.
    slash:
      clip: slash
      loop: false
      steer: 720 if aim else 0
      warp: {target: rival, during: [0.02, 0.28], distance: 1.15, within: 3}
    backhand:
      clip: backhand
      loop: false
      steer: 720 if aim else 0
      warp: {target: rival, during: [0.02, 0.25], distance: 1.15, within: 3}
    chop:
      clip: chop
      loop: false
      steer: 720 if aim else 0
      warp: {target: rival, during: [0.02, 0.52], distance: 1.4, within: 4}
    roll: {clip: roll, loop: false, steer: 1500 if aim else 0}
    stagger: {clip: stagger, loop: false, steer: 0}
  transitions:
    - {from: any, to: stagger, when: struck and not dodging, fade: 0.12, mode: inertial}
    - {from: [move, slash, backhand, chop], to: roll, when: roll, fade: 0.15, mode: inertial}
    - {from: move, to: slash, when: attack, fade: 0.1}
    - {from: slash, to: backhand, when: attack and combo, fade: 0.12, mode: inertial}
    - {from: backhand, to: chop, when: attack and combo, fade: 0.15, mode: inertial}
    - {from: [slash, backhand, chop, roll, stagger], to: move, exit_time: 0.85, fade: 0.15}
ik:
  - {spring: [cape_left_1, cape_left_4], stiffness: 1, drag: 5, max_angle: 55, radius: 0.04, wind: scene}
  - {spring: [cape_back_1, cape_back_4], stiffness: 1, drag: 5, max_angle: 55, radius: 0.04, wind: scene}
  - {spring: [cape_right_1, cape_right_4], stiffness: 1, drag: 5, max_angle: 55, radius: 0.04, wind: scene}
  - {spring: [plume_1, plume_3], stiffness: 3, drag: 5, gravity: 2, max_angle: 45}
