# yaml-language-server: $schema=../schemas/graph.schema.json
# The keeper: he gestures as he talks, points the way, and watches the hero.
version: 1
parameters: {talking: false, point: trigger}
root:
  states: {idle: idle, talk: talk, point: {clip: point, loop: false}}
  transitions:
    - {from: any, to: point, when: point, fade: 0.3, curve: smoothstep}
    - {from: idle, to: talk, when: talking, fade: 0.4, curve: smoothstep}
    - {from: talk, to: idle, when: not talking, fade: 0.5, curve: smoothstep}
    - {from: point, to: idle, fade: 0.3, curve: smoothstep}
ik:
  - {feet: auto}
  - {look_at: auto, target: hero/eyes, max_angle: 80}
