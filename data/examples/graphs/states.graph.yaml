# yaml-language-server: $schema=../../schemas/graph.schema.json
# A machine that runs by itself, through each kind of fade.
version: 1
root:
  states:
    stroll: walk
    sprint: run
    greet: {clip: wave, loop: false}
  transitions:
    - {from: stroll, to: sprint, exit_time: 2, fade: 0.4, curve: smoothstep, sync: true}
    - {from: sprint, to: greet, when: time > 1.5, fade: 0.3, mode: inertial}
    - {from: greet, to: stroll, when: finished, fade: 0.3, mode: frozen, curve: {bezier: [0.4, 0, 0.2, 1]}}
