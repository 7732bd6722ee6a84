# yaml-language-server: $schema=../schemas/graph.schema.json
# The fox: it trots, gallops and sits down to wait. Its `companion` component sets every parameter but `speed`.
version: 1
parameters: {speed: 0, nose: [0, 0, 0], tail: [0, 0, 0], alert: 0, calm: 1, indoors: false}
root:
  states:
    stand: idle
    go:
      blend1d: speed
      damping: 0.06
      points: [{at: 0, play: idle}, {at: auto, play: walk}, {at: auto, play: run}]
    sit: sit
  transitions:
    - {from: [stand, sit], to: go, when: speed > 0.1, fade: 0.2}
    - {from: go, to: stand, when: speed < 0.05 and calm > 0.95, fade: 0.25}
    - {from: stand, to: sit, when: time > 4, fade: 0.6, curve: smoothstep}
ik:
  - feet:
      - [front_left_upper, front_left_foot]
      - [front_right_upper, front_right_foot]
      - [hind_left_upper, hind_left_foot]
      - [hind_right_upper, hind_right_foot]
  - {fabrik: [tail_1, tail_5], target: tail, weight: 0.5 * alert}
  - ccd: [neck_1, head]
    target: nose
    weight: 0.7 * alert * calm
    max_step: 8
    iterations: 6
    limits: {all: {cone: 25}}
  - {look_at: head, target: hero/eyes, max_angle: 55, weight: alert if speed < 1 else 0, damping: 0.3}
  - {spring: [tail_2, tail_5], stiffness: 3, drag: 6, gravity: 2, collide: false, weight: 0 if indoors else 0.5, damping: 0.2}
