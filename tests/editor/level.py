"""The small level that the editor's tests work on."""

import shutil

from tests.support import DATA

SCENE = """\
# A yard.
render: {quality: low, scale: 0.25, tonemap: none, shadow_cascades: 0, antialias: none}
environment: {background: "#203040"}
prefabs:
  lamp:
    shape: {box: [0.2, 2, 0.2]}
    material: {unlit: true}
    light: {range: 3}
entities:
  land: {terrain: {size: [40, 40]}, material: {color: "#406040", unlit: true}}
  camera: {transform: {position: [0, 7, 11], look_at: [0, 0, 0]}, camera: {}}
  crate:
    transform: {position: [-3, ground+0.5, 0]}  # by the gate
    shape: {box: 1}
    material: {color: "#ff0000", unlit: true}
  hero: {transform: {position: [2, ground, -3]}, model: hero.glb, animator: hero.graph.yaml, material: {unlit: true}}
"""
GRAPH = """\
parameters: {speed: 0}
root:
  states:
    rest: idle  # at first
    move:
      blend1d: speed
      points: [{at: 2, play: run}, {at: auto, play: walk}]
    cheer: {clip: wave, loop: false}
  transitions:
    - {from: move, to: cheer, when: speed < 0.1}
    - {from: rest, to: move, when: speed < -1}
"""


def write_level(folder, scene=SCENE):
    shutil.copy(DATA / "models" / "hero.glb", folder)
    (folder / "hero.graph.yaml").write_text(GRAPH)
    (folder / "yard.scene.yaml").write_text(scene)
    return folder / "yard.scene.yaml"
