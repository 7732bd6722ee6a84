# yaml-language-server: $schema=../../schemas/graph.schema.json
# Plays whichever frames of the takes best follow the steering of the entity's `character`.
version: 1
root: {match: ../../takes/}
