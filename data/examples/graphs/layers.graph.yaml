# yaml-language-server: $schema=../../schemas/graph.schema.json
# The legs walk while the upper body waves, easing in over two joints of the spine.
version: 1
root:
  layers:
    - play: walk
    - {play: wave, mask: spine, feather: 2}
