# These files stand for what the first release wrote. Never write them again: add a folder for a new version.
version: 1
game: yard
prefabs:
  gem: {tags: loot, particles: {rate: 4, life: 1}, children: {glow: {light: {range: 3}}}}
entities:
  land: {terrain: {size: [20, 20]}}
  hero: {character: {}, player: {}}
  crate: {}
  gate: {}
wiring:
  - {on: start, do: {tween: gate.transform.position, by: [0, 4, 0], seconds: 2}}
  - {on_press: jump, once: true, do: [{spawn: gem, name: gem, at: crate}, {delete: crate}]}
