# yaml-language-server: $schema=../schemas/scene.schema.json
# Everything that is heard, laid over the entities and prefabs of the other files.
version: 1
audio:
  music: {file: ../sounds/music_dusk.wav, volume: 0.6}
prefabs:
  fire:
    sound: {file: ../sounds/fire.wav, loop: true, on: burning, fade: 1, near: 4, far: 35, group: ambience}
  beacon:
    sound: {file: ../sounds/ignite.wav, on: lit, positional: false}
  crate:
    sound: {file: ../sounds/land.wav, on: collided, pitch: 5, vary: 3, volume: 0.5}
  wisp:
    sound: {file: ../sounds/wisp.wav, loop: true, fade: 1, vary: 3, near: 2, far: 18}
entities:
  hero:
    sound:
      - {file: [../sounds/step_grass_1.wav, ../sounds/step_grass_2.wav, ../sounds/step_grass_3.wav], on: step_grass, vary: 1.5}
      - {file: [../sounds/step_stone_1.wav, ../sounds/step_stone_2.wav, ../sounds/step_stone_3.wav], on: step_stone, vary: 1.5}
      - {file: [../sounds/splash_1.wav, ../sounds/splash_2.wav], on: step_water, vary: 2}
      - {file: ../sounds/jump.wav, on: jumped, vary: 1}
      - {file: ../sounds/land.wav, on: landed, vary: 1}
      - {file: ../sounds/land.wav, on: felled, pitch: -6}
      - {file: ../sounds/snuff.wav, on: flame_out}
  keeper:
    sound: {file: [../sounds/voice_1.wav, ../sounds/voice_2.wav, ../sounds/voice_3.wav], on: syllable, vary: 1, group: voice}
  rockfall:
    sound: {file: [../sounds/dig_1.wav, ../sounds/dig_2.wav], on: struck, vary: 2, near: 8}
  wall:
    sound: {file: ../sounds/step_stone_1.wav, on: gripped, pitch: 4, vary: 3, volume: 0.6, near: 12}
  lake:
    sound: {file: ../sounds/water.wav, loop: true, near: 36, far: 70, group: ambience}
  sky:
    sound: {file: ../sounds/wind.wav, loop: true, fade: 2, volume: 0.7, positional: false, group: ambience}
wiring:
  - {on: menu_moved, from: any, do: {sound: {file: ../sounds/menu_move.wav, group: interface}}}
  - {on: menu_changed, from: any, do: {sound: {file: ../sounds/menu_move.wav, group: interface, pitch: 3}}}
  - {on: menu_pressed, from: any, do: {sound: {file: ../sounds/menu_select.wav, group: interface}}}
  - {on: flame_given, from: any, do: {sound: {file: ../sounds/ignite.wav, volume: 0.4, pitch: 5}}}
  - {on: stung, tag: wisp, do: {sound: {file: ../sounds/snuff.wav, volume: 0.6, pitch: 6}}}
  - {on: set_out, do: {sound: ../sounds/fox_yip.wav, at: fox}}
  - {on: admired, tag: beacon, do: {sound: {file: ../sounds/fox_yip.wav, vary: 2}, at: fox}}
  - {on: game_won, do: {strike_up: ../sounds/music_dance.wav}}
