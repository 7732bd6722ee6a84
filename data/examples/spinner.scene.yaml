# yaml-language-server: $schema=../schemas/scene.schema.json
# A plugin beside the scene. Jump to reverse the vane.
version: 1
plugins: spinner
include: yard.scene.yaml
entities:
  vane:
    transform: {position: [0, ground+1, 3]}
    shape: {box: [2, 0.3, 0.1]}
    spinner: {speed: 120}
    wiring: {on: jumped, from: hero, do: {reverse: self}}
