# yaml-language-server: $schema=../../schemas/graph.schema.json
# A flinch's movement, on top of a walk.
version: 1
parameters: {pain: 1}
root: {add: pain, of: [walk, flinch]}
