# yaml-language-server: $schema=schemas/scene.schema.json
# Lanterns in the Mist: relight five beacons, and then dance. docs/game.md is the guide to these files.
version: 1
game: lanterns
plugins: game.lanterns
include:
  - game/valley.scene.yaml
  - game/village.scene.yaml
  - game/beacons.scene.yaml
  - game/villagers.scene.yaml
  - game/mill.scene.yaml
  - game/lake.scene.yaml
  - game/gully.scene.yaml
  - game/bridge.scene.yaml
  - game/wood.scene.yaml
  - game/cast.scene.yaml
  - game/light.scene.yaml
  - game/interface.scene.yaml
  - game/story.scene.yaml
  - game/sound.scene.yaml
