# yaml-language-server: $schema=../../schemas/graph.schema.json
# Strafing: each clip stands at its own measured velocity.
version: 1
parameters: {velocity_x: 0.7, velocity_z: 0.7}
root:
  blend2d: [velocity_x, velocity_z]
  points:
    - {at: auto, play: idle}
    - {at: auto, play: walk}
    - {at: auto, play: walk_back}
    - {at: auto, play: walk_left}
    - {at: auto, play: walk_right}
