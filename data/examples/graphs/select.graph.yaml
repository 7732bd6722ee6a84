# yaml-language-server: $schema=../../schemas/graph.schema.json
# Each entity chooses a clip, and where in it to begin. This one waves with either hand, and again once it has finished.
version: 1
parameters: {hand: 0, skip: 0.2}
clips:
  other_wave: {clip: wave, mirror: true}
root:
  select: hand
  start: skip
  when: finished
  of: [{clip: wave, loop: false}, {clip: other_wave, loop: false}]
