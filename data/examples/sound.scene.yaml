# yaml-language-server: $schema=../schemas/scene.schema.json
# Music, a fire that is heard from where it burns, varied footsteps, and a menu that clicks.
version: 1

audio:
  music: {file: ../sounds/music_dusk.wav, volume: 0.6}
  volumes: {ambience: 0.8}

entities:
  ground: {terrain: {size: [160, 160]}, material: {color: "#6f8f57"}}
  camera: {camera: {}, follow: {target: hero}}
  hero:
    model: ../models/hero.glb
    character: {}
    player: {}
    animator:
      graph:
        parameters: {speed: 0}
        clips:
          walk: {events: {footstep: [0, 0.45]}}
          run: {events: {footstep: [0, 0.33]}}
        root:
          blend1d: speed
          points: [{at: auto, play: idle}, {at: auto, play: walk}, {at: auto, play: run}]
    sound:
      on: footstep
      file: [../sounds/step_grass_1.wav, ../sounds/step_grass_2.wav, ../sounds/step_grass_3.wav]
      vary: 2

  fire:
    transform: {position: [4, 0.4, 12]}
    shape: {cone: {radius: 0.5, height: 0.8}}
    material: {color: "#ff8a30", unlit: true}
    sound: {file: ../sounds/fire.wav, loop: true, group: ambience, far: 30}

  pause_menu:
    menu: {title: Paused, action: pause, pause: true, items: [{button: Resume, close: true}, {button: Quit, event: quit}]}
    sound:
      - {on: menu_moved, file: ../sounds/menu_move.wav, group: interface, positional: false}
      - {on: menu_pressed, file: ../sounds/menu_select.wav, group: interface, positional: false}
