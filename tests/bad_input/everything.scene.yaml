# A small use of every component and setting, for the mutation test. An entity stands alone unless it names another.
version: 1
input: {actions: {dig: q}}
render: {antialias: none, scale: 1}
environment: {sun: {direction: [1, -1, 0], intensity: 1}, fog: {density: 0.01, height_density: 0.01}, wind: [1, 0]}
navigation: {cell: 1}
animation: {lod: true}
dynamics: {gravity: 9.81}
remember: false
theme: {margin: 10}
audio: {music: ../../data/sounds/jump.wav, volumes: {music: 0.5}}
wiring: [{on: start, do: {emit: begun}}]
entities:
  ground: {terrain: {size: [16, 16], heights: [[0, 0], [0, 1]], height: 1}}
  post: {transform: {position: [2, ground+1, 2], rotation: [0, 10, 0], scale: 1}, tags: [post]}
  figure: {model: ../../data/models/hero.glb}
  crate:
    transform: {position: [0, 1, 1]}
    shape: {cylinder: {radius: 1, height: 1}}
    material: {texture: {file: checker, lod_bias: 0}, tiling: [1, 2], color: [1, 1, 1]}
    collider: {capsule: {radius: 0.5, height: 2}}
    light: {intensity: 1}
  hill: {terrain: {heightmap: ../../data/textures/rock.png, size: [9, 9], height: 2}, material: {layers: [{texture: checker, tile: 4, slope: [0, 30]}]}}
  lump:
    voxels:
      cell: 0.5
      materials: {rock: {color: "#888888", speckle: 0.1}}
      steps: [{box: [1, 2, 1], at: [0, 1, 0], rotation: [0, 0, 0], scale: 1, material: rock, share: 1}, {sphere: 0.5, mode: carve}]
  zone: {trigger: {box: [2, 2, 2]}, align_to_ground: {amount: 1}}
  walker: {transform: {position: [0, ground, 0]}, character: {}, player: {}}
  stray: {transform: {position: [0, ground, 0]}, character: {}, agent: {patrol: [[1, 1], [3, 3]], wait: [0, 1]}}
  rambler: {character: {}, agent: {wander: 3}}
  weeds: {scatter: {shape: {box: 1}, count: 5, scale: [1, 2], slope: [0, 40]}}
  camera: {camera: {fov: 50}, follow: {target: post}}
  smoke:
    particles:
      {rate: 60, burst: 3, life: {between: [1, 2]}, size: {over_life: [1, 2]}, cone: {angle: 20}, speed: 1, velocity: [0, 1, 0], on_terrain: bounce, turbulence: 1}
  mist: {fog_volume: {box: [2, 2, 2], noise: 0.5, drift: [1, 0, 0]}}
  pond: {water: {size: [4, 4]}}
  panel: {panel: {size: [100, 50]}}
  words: {text: {text: Hello, offset: [1, 1]}}
  icon: {image: {file: ../../data/textures/rock.png}}
  gauge: {bar: {value: 0.5}}
  help: {hints: {actions: {move: Move}}}
  sign: {marker: {text: Here}, prompt: {text: Read}, dialogue: {lines: [Hello, {speaker: You, text: Hi}]}}
  options:
    menu:
      items:
        - {button: Back, close: true}
        - {slider: Volume, name: volume, range: [0, 1], step: 0.1, value: 0.5}
        - {choice: Quality, name: quality, options: [Low, High], value: Low}
        - {toggle: Invert, name: invert, value: true}
  bell: {sound: [{file: ../../data/sounds/jump.wav, volume: 1, near: 1, far: 10, loop: true}, {file: ../../data/sounds/land.wav, on: tap, vary: 0.1}]}
  switch:
    light: {}
    wiring:
      - on: start
        after: 0.01
        every: 1
        do:
          - {tween: self.transform.position, to: [1, 2, 3], seconds: 0.03, repeat: loop}
          - {set: self.light.intensity, by: 1}
          - {emit: rung, data: {times: 1}}
          - {delete: self}
  row: {copies: {prefab: pebble.prefab.yaml, grid: [2, 2], spacing: 1, jitter: 0.1, yaw: [0, 90], scale: [1, 2]}}
  brick: {transform: {position: [0, 2, 0]}, collider: {box: 1}, rigid_body: {mass: 2, velocity: [1, 0, 0]}}
  gate: {transform: {position: [0, 3, 0]}, collider: {sphere: 1}, rigid_body: {}, joint: {hinge: world, limits: [0, 90]}}
  jelly: {transform: {position: [0, 2, 0]}, shape: {box: 1}, soft_body: {cell: 0.5, young: 2e4, pin: top}}
  flag: {transform: {position: [0, 3, 0]}, cloth: {size: [1, 0.6], cell: 0.3, pin: left}}
  doll: {model: ../../data/models/hero.glb, animator: {graph: {root: idle}}, ragdoll: {active: true, strength: 0.2}}
  hurdle: {character: {}, agent: {wander: 3}, nav_link: {jump: [0, 0, 3], cost: 0}}
  lookout: {sight: {of: post, range: 6, angle: 270, memory: 0.2}}
  shed: {level: {file: ../../data/models/well.glb}}
  hat: {socket: {entity: figure, joint: head}}
  smiler: {model: {file: ../../data/models/hero.glb, units: 1}, face: {units: {AU12: {jawOpen: 1}}, expressions: {grin: {AU12: 1}}, blink: 4}}
  dancer:
    model: ../../data/models/hero.glb
    character: {}
    animator:
      phase: 0.5
      graph:
        parameters: {speed: 0, mix: 0.5, go: trigger}
        clips: {step: {clip: stride, range: [0, 0.8], root_motion: true, events: {tap: [0, 0.01]}, markers: {left: 0, right: 0.4}}}
        root:
          layers:
            - play:
                start: move
                states:
                  move: {blend1d: speed, damping: 0.1, points: [{at: 0, play: step}, {at: auto, play: walk}]}
                  mix: {blend2d: [mix, 0.2], points: [{at: [0, 0], play: walk}, {at: [1, 0], play: run}, {at: [0, 1], play: fall}]}
                transitions:
                  - {from: move, to: mix, when: time > 0.02 or go, fade: 0.2, curve: {bezier: [0.3, 0, 0.6, 1]}, mode: inertial}
                  - {from: any, to: move, exit_time: 0.02, fade: 0.1, curve: [[0, 0], [1, 1]], sync: true}
            - {play: {lerp3: [0.2, mix], of: [walk, run, {clip: fall, speed: 2}]}, mask: {spine: 0.5}, feather: 1, weight: 0.5}
            - {play: {add: 1, of: [run, {lerp: mix, of: [land, flinch]}], reference: {clip: run, time: 0.1}}, weight: 0.2}
  reacher:
    model: ../../data/models/hero.glb
    animator:
      graph:
        parameters: {goal: [0.3, 1, 0.3]}
        root: walk
        ik:
          - {two_bone: [left_upper_arm, left_hand], target: goal, pole: [0, 0, -1], soft: 0.1, weight: 1, damping: 0.1}
          - {ccd: [spine, head], target: goal, iterations: 5, max_step: 20, tolerance: 0.01, limits: {all: {cone: 40, axis: [0, 1, 0], twist: [-9, 9]}}}
          - {fabrik: [right_upper_arm, right_hand], target: post, limits: {right_lower_arm: {hinge: [0, 1, 0], range: [0, 90]}}}
          - {jacobian: hips, targets: {left_hand: goal}, iterations: 5}
          - {look_at: head, target: goal, max_angle: 60}
          - {feet: auto, lock: true}
          - {balance: auto}
          - {avoid: auto}
          - {spring: [neck, head], stiffness: 1}
