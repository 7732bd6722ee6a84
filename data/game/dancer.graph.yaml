# yaml-language-server: $schema=../schemas/graph.schema.json
# One of four dances, retargeted to whichever villager plays it.
version: 1
parameters: {dance: 0}
clips:
  jig: {file: ../models/dances.glb}
  sway: {file: ../models/dances.glb}
  clap: {file: ../models/dances.glb}
  spin: {file: ../models/dances.glb}
root:
  blend1d: dance
  sync: false
  points: [{at: 0, play: spin}, {at: 1, play: jig}, {at: 2, play: clap}, {at: 3, play: sway}]
