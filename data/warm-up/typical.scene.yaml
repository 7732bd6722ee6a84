# yaml-language-server: $schema=../schemas/scene.schema.json
# Drawn and walked by spare cores on first start, in place of a game that has not asked for `warm_up`.
version: 1
entities:
  ground:
    terrain: {size: [40, 40]}
  hero:
    model: ../models/hero.glb
    animator: ../hero.graph.yaml
    character: {}
    player: {}
  camera:
    camera: {}
    follow: {target: hero}
