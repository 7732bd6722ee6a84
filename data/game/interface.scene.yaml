# yaml-language-server: $schema=../schemas/scene.schema.json
# The HUD and the menus.
version: 1
theme:
  font: package:fontpkg-alegreya-sans/AlegreyaSans-Medium.ttf
  title_font: &display package:fontpkg-alegreya-sans/AlegreyaSans-BoldItalic.ttf
  text: "#fbf1dc"
  muted: "#c2b8b4"
  panel: "#181324d8"
  radius: 9
entities:
  quest: {panel: {size: [400, 112], visible: false, fade: 0.6, opacity: 0.85}}
  objective: {text: {text: Talk to the keeper, inside: quest, size: 22, shadow: false}}
  tally: {text: {text: 0 of 5 beacons lit, inside: quest, anchor: bottom_left, size: 19, color: "#ffc266", shadow: false}}
  flame_gauge: {bar: {text: Flame, value: 0, inside: quest, anchor: bottom_right, size: [150, 7]}}
  controls:
    hints:
      visible: false
      fade: 0.6
      anchor: bottom_left
      actions: {move: Move, look: Look, run: Run, jump: Jump, aim: Raise, pause: Menu}
  notice: {text: {anchor: top_right, size: 21, visible: false, fade: 0.5, backdrop: true, layer: 2}}
  blackout: {panel: {color: "#0b0d1c", visible: false, fade: 0.8, layer: 1}}

  title_name:
    text: {text: "Lanterns\nin the Mist", font: *display, size: 92, anchor: top_left, offset: [44, 44], color: "#fff3dc", fade: 0.7}
  title:
    menu:
      visible: true
      closable: false
      anchor: bottom_left
      offset: [20, -20]
      width: 260
      fade: 0.4
      items:
        - {button: Continue, event: continue, enabled: false}
        - {button: New game, event: begin}
        - {button: Settings, open: settings}
        - {button: Quit, event: quit}
  pause_menu:
    menu:
      title: Paused
      action: pause
      pause: true
      layer: 2
      items:
        - {button: Resume, close: true}
        - {button: Settings, open: settings}
        - {button: Back to the last beacon, event: give_up, close: true}
        - {button: Restart, event: restart}
        - {button: Quit, event: quit}
  settings:
    settings: {}
    menu:
      title: Settings
      layer: 2
      items:
        - {choice: Quality, name: quality, options: [Auto, Low, Medium, High, Ultra]}
        - choice: Texture filter
          name: filter
          options: [Auto, Nearest, Bilinear, Trilinear, Anisotropic 2, Anisotropic 4, Anisotropic 8, Anisotropic 16]
        - {choice: Anti-aliasing, name: antialias, options: [Auto, None, FXAA, MSAA 2, MSAA 4, MSAA 8, SSAA 4]}
        - {slider: Volume, name: volume, value: 1, step: 0.05, show: percent}
        - {slider: Sensitivity, name: sensitivity, range: [0.2, 3], step: 0.1, value: 1}
        - {toggle: Invert look, name: invert}
        - {button: Back, close: true}
  ending:
    menu:
      title: The valley is clear
      text: Thank you for playing.
      anchor: bottom_right
      width: 400
      fade: 1
      items:
        - {button: Join the dance, close: true}
        - {button: Play again, event: restart}
        - {button: Quit, event: quit}
