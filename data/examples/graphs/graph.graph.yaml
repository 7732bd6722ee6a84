# yaml-language-server: $schema=../../schemas/graph.schema.json
# Another file's graph, standing where a node could.
version: 1
parameters: {speed: 1.5}
root:
  layers:
    - play: {graph: blend1d.graph.yaml}
    - {play: carry, mask: left_shoulder}
