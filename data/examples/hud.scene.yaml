# yaml-language-server: $schema=../schemas/scene.schema.json
# Everything that the HUD offers. Walk up to the stone and press E; Escape opens the menu.
version: 1

entities:
  ground: {terrain: {size: [160, 160]}, material: {color: "#6f8f57"}}
  hero:
    model: ../models/hero.glb
    animator: ../hero.graph.yaml
    character: {}
    player: {}
  camera: {camera: {}, follow: {target: hero}}

  stone:
    transform: {position: [-1.4, 0.6, 1.6]}
    shape: {box: [0.7, 1.2, 0.4]}
    material: {color: "#8d8f98"}
    prompt: {text: Read the stone, offset: [0, 1.1, 0]}
    dialogue:
      speaker: The stone
      lines:
        - Few come this far up the fell, and fewer still stop to read. Follow the marker to the cairn, and keep your flame out of the wind.
        - {speaker: You, text: And if it goes out?}
        - {text: Then you will find the way back much longer., event: warned}
  cairn:
    transform: {position: [7, 1, 26]}
    shape: {cone: {radius: 1, height: 2}}
    marker: {text: Cairn, objective: true, near: 3}
  home:
    transform: {position: [-30, 0, -8]}
    marker: {text: Home, objective: true, color: "#9fd4ff"}

  quest: {panel: {size: [300, 104]}}
  quest_name: {text: {text: Reach the cairn, inside: quest, shadow: false}}
  flame: {bar: {text: Flame, value: 0.7, inside: quest, anchor: bottom, size: [264, 8]}}
  place: {text: {text: "High Fell\nВысокий холм", anchor: top_right}}
  controls:
    hints: {actions: {move: Move, look: Look, run: Run, jump: Jump, pause: Menu}}

  pause_menu:
    menu:
      title: Paused
      action: pause
      pause: true
      items:
        - {button: Resume, close: true}
        - {button: Settings, open: settings}
        - {button: Load, enabled: false}
        - {button: Quit, event: quit}
  settings:
    menu:
      title: Settings
      items:
        - heading: Picture
        - {choice: Quality, name: quality, options: [Auto, Low, Medium, High, Ultra]}
        - {choice: Anti-aliasing, name: antialias, options: [None, FXAA, MSAA 4x], value: FXAA}
        - heading: Sound and controls
        - {slider: Volume, name: volume, value: 0.8, step: 0.05, show: percent}
        - {slider: Sensitivity, name: sensitivity, range: [0.2, 3], step: 0.1, value: 1}
        - {toggle: Invert look, name: invert}
        - {toggle: Subtitles, name: subtitles, value: true}
        - {button: Back, close: true}
