# yaml-language-server: $schema=../schemas/scene.schema.json
# Run by a spare core on first start, to compile the foot and face kernels.
version: 1
entities:
  hero:
    model: ../models/hero.glb
    face: {}
    animator: {graph: {root: idle, ik: [{feet: auto}]}}
