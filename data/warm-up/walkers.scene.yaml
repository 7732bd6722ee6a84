# yaml-language-server: $schema=../schemas/scene.schema.json
# Run by a spare core on first start, to compile the character and navigation kernels.
version: 1
entities:
  ground:
    terrain: {size: [10, 10]}
  crate:
    transform: {position: [-3, 0, 3]}
    collider: {box: 1}
  walker:
    character: {}
    agent: {wander: 3}
