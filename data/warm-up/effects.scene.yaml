# yaml-language-server: $schema=../schemas/scene.schema.json
# Run by a spare core on first start, to compile the particle, character and navigation kernels.
version: 1
entities:
  ground:
    terrain: {size: [10, 10]}
  smoke:
    particles: {rate: 100}
  walker:
    character: {}
    agent: {wander: 3}
