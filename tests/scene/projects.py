"""A small game on disk, for tests that edit its files."""

import os
import shutil

import numpy as np
from PIL import Image

from engine import Simulation
from tests.audio.tones import tone
from tests.support import DATA

FILES = {
    "main.scene.yaml": """
include: props.scene.yaml
render: {quality: low, tonemap: none}
prefabs:
  ball: {shape: {sphere: 0.5}, material: {color: "#ff0000"}}
entities:
  land: {terrain: {heightmap: land.png, size: [60, 60], height: 10}, material: {layers: [{texture: paint.png}]}}
  grass: {scatter: {shape: {box: 0.1}, count: 50}, material: {texture: paint.png}}
  camera: {camera: {}, follow: {target: hero, distance: 4}}
  hero:
    transform: {position: [0, ground, 0]}
    model: hero.glb
    character: {walk_speed: 2}
    player: {}
    animator: hero.graph.yaml
""",
    "props.scene.yaml": """
entities:
  crate: {prefab: crate.prefab.yaml, transform: {position: [9, ground, 9]}}
  smoke: {particles: smoke.emitter.yaml, sound: {file: hum.wav, loop: true}}
""",
    "crate.prefab.yaml": "shape: {box: 1}\nmaterial: wood.material.yaml\n",
    "wood.material.yaml": 'color: "#804000"\ntexture: paint.png\n',
    "smoke.emitter.yaml": "rate: 60\nlife: 100\n",
    "hero.graph.yaml": """
parameters: {mood: 0, haste: 1, go: trigger}
root:
  states: {still: idle, going: {lerp: mood * haste / 10, of: [walk, run]}}
  transitions: [{from: still, to: going, when: go, fade: 0.1}]
""",
}


class Project:
    def __init__(self, folder):
        self.folder = folder
        for name, text in FILES.items():
            (folder / name).write_text(text)
        shutil.copy(DATA / "models/hero.glb", folder / "hero.glb")
        shutil.move(tone(folder, seconds=0.6), folder / "hum.wav")
        self.paint("land.png", 0)
        self.paint("paint.png", (255, 255, 255))

    def load(self, **options):
        return Simulation.load(self.folder / "main.scene.yaml", **options)

    def write(self, name, content):
        """With a new stamp, however coarse the clock."""
        path = self.folder / name
        then = path.stat().st_mtime_ns if path.exists() else 0
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        os.utime(path, ns=(then + 10**9,) * 2)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        self.write(name, text.replace(old, new))

    def touch(self, name):
        self.write(name, (self.folder / name).read_bytes())

    def paint(self, name, value):
        Image.fromarray(np.full((8, 8, *np.shape(value)), value, np.uint8)).save(self.folder / "new.png")
        self.write(name, (self.folder / "new.png").read_bytes())
