# yaml-language-server: $schema=../../schemas/graph.schema.json
# Each clip stands at its own measured speed.
version: 1
parameters: {speed: 2.5}
root:
  blend1d: speed
  damping: 0.1
  points: [{at: auto, play: idle}, {at: auto, play: walk}, {at: auto, play: run}]
