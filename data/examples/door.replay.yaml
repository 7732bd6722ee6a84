# yaml-language-server: $schema=../schemas/replay.schema.json
# Written by hand, so it has no hashes: fellwalk play --replay door.replay.yaml
version: 1
scene: door.scene.yaml
steps:
  - {ticks: 390, input: {move: [0, 1]}}
  - {ticks: 90}
