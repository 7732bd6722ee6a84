# yaml-language-server: $schema=../../schemas/graph.schema.json
# The second and third clips take their weights, and the first has the rest.
version: 1
parameters: {hurry: 0.2, sidle: 0.4}
root: {lerp3: [hurry, sidle], of: [walk, run, walk_left]}
