# yaml-language-server: $schema=../../schemas/graph.schema.json
# Between a walk and a run. Their footfalls are found, and kept together.
version: 1
parameters: {hurry: 0.5}
root: {lerp: hurry, of: [walk, run]}
