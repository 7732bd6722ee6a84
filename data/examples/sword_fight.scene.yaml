# yaml-language-server: $schema=../schemas/scene.schema.json
# No Python: attack three times for a combo, and roll to cancel it or to dodge. The graphs are in sword_fight/.
version: 1
environment:
  sun: {direction: [0.55, -0.5, 0.35], color: "#ffe6c4", intensity: 1.3}
  wind: [-1.2, -0.4]
input:
  actions: {attack: [mouse_left, j, pad_x], roll: [space, pad_a], jump: []}
prefabs:
  fighter:
    character: {walk_speed: 1.5, run_speed: 4.5, radius: 0.35}
    wiring:
      - {on: swing, do: {sound: ../sounds/swish.wav, at: self}}
      - {on: window_opened, data: {window: hit}, do: {set: sword.trigger.enabled, to: true}}
      - {on: window_closed, data: {window: hit}, do: {set: sword.trigger.enabled, to: false}}
      - {on: trigger_entered, from: sword, do: {trigger: struck, entity: $other}}
      - on: state_entered
        data: {state: stagger}
        do: &impact [{sound: ../sounds/clang.wav, at: self}, {burst: 24, entity: sparks}, {emit: impact}]
      - {on: state_entered, data: {state: tumble}, do: *impact}
      # Both freeze for a moment, which gives a blow its weight.
      - {on: impact, do: {set: self.animator.playback_speed, to: 0}}
      - {on: impact, after: 0.06, do: {set: self.animator.playback_speed, to: 1}}
    children:
      sword:
        model: ../models/sword.glb
        socket: {entity: parent, joint: grip}
        trigger: {capsule: {radius: 0.1, height: 0.9}, offset: [0, 0.48, 0], enabled: false}
      sparks:
        transform: {position: [0, 1.15, 0.2]}
        particles:
          life: {between: [0.25, 0.5]}
          cone: 110
          speed: {between: [2, 5]}
          gravity: 9.8
          size: 0.02
          stretch: 0.03
          color: {over_life: ["#fff0c0", "#ff902c", "#c0300800"]}
          brightness: 6
  stone: {model: ../models/standing_stone.glb, collider: {}}
entities:
  moor:
    terrain: {size: [160, 160]}
    material: {texture: ../textures/grass.png, tiling: 32}
  pines:
    transform: {position: [0, 0, 42]}
    scatter: {model: ../models/pine.glb, count: 120, area: [130, 40], spacing: 3, sway: 0.03, trunk_radius: 0.25}
  stone_1: {prefab: stone, transform: {position: [-6.5, 0, 7], rotation: [0, 130, 0]}}
  stone_2: {prefab: stone, transform: {position: [0.5, 0, 10.5], rotation: [0, 185, 0]}}
  stone_3: {prefab: stone, transform: {position: [7, 0, 6], rotation: [0, 240, 0]}}
  stone_4: {prefab: stone, transform: {position: [7.5, 0, -2], rotation: [0, 300, 0]}}
  stone_5: {prefab: stone, transform: {position: [-7.5, 0, -1.5], rotation: [0, 70, 0]}}
  knight:
    prefab: fighter
    model: ../models/knight.glb
    animator: sword_fight/knight.graph.yaml
    player: {}
  rival:
    prefab: fighter
    transform: {position: [0, 0, 5], rotation: [0, 180, 0]}
    model: ../models/knight_rival.glb
    animator: sword_fight/rival.graph.yaml
    children:
      reach: {trigger: {sphere: 2.1}}
  camera:
    camera: {fov: 50}
    follow: {target: knight, distance: 4.6, yaw: 25}
  controls:
    hints: {actions: {move: Move, run: Run, attack: Attack, roll: Roll}}
wiring:
  - {on_press: attack, do: {trigger: attack, entity: knight}}
  - {on_press: roll, do: {trigger: roll, entity: knight}}
  - {on: window_opened, data: {window: heavy}, do: {set: rival.animator.heavy_blow, to: true}}
  - {on: window_closed, data: {window: heavy}, do: {set: rival.animator.heavy_blow, to: false}}
  - {on: trigger_entered, from: rival/reach, do: {set: rival.animator.near, to: true}}
  - {on: trigger_exited, from: rival/reach, do: {set: rival.animator.near, to: false}}
