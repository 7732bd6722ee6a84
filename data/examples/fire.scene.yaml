# yaml-language-server: $schema=../schemas/scene.schema.json
# A camp fire at dusk, with no textures: four emitters on one spot, sorted together.
version: 1
render: {bloom: 0.2}
environment:
  sun: {direction: [0.7, -0.03, 0.7], intensity: 0.5}
  sky: {zenith: "#141c3a", horizon: "#6b4a58", ground: "#14141c", clouds: 0.15, stars: 0.7}
  ambient: 1.6
  fog: {color: "#433850", density: 0.025, sky_depth: 4}
entities:
  camera:
    transform: {position: [0, 1.15, 4.6], look_at: [0.1, 1.3, 0]}
    camera: {fov: 48}
  ground:
    terrain: {size: [400, 400]}
    material: {color: "#4d5238", roughness: 1}

  flames:
    transform: {position: [0, 0.22, 0]}
    light: {color: "#ff9447", intensity: 5, range: 9}
    particles:
      rate: 90
      prewarm: 1
      life: {between: [0.5, 1]}
      cone: {angle: 12, radius: 0.24}
      speed: {between: [0.3, 0.8]}
      gravity: -1.6
      turbulence: 2.4
      turbulence_size: 0.6
      size: {between: [0.3, 0.55], over_life: [0.7, 1, 0.6, 0.1]}
      stretch: 0.16
      color: {over_life: ["#ffc26000", "#ffa03cc0", "#ff6420a0", "#b0200800"]}
      brightness: 1.3
      noise: 0.9
      blend: additive
  embers:
    transform: {position: [0, 0.5, 0]}
    particles:
      rate: 22
      prewarm: 3
      life: {between: [1, 3]}
      sphere: 0.25
      velocity: {between: [[-0.5, 1, -0.5], [0.5, 2.6, 0.5]]}
      drag: 1
      wind: [0.5, 0.8, 0]
      turbulence: 3
      turbulence_size: 0.8
      size: {between: [0.012, 0.026]}
      stretch: 0.035
      color: {over_life: ["#ffd080", "#ff7a28", "#c0300800"]}
      brightness: 5
      blend: additive
  sparks:
    transform: {position: [0, 0.3, 0]}
    particles:
      burst: 14
      burst_every: 1.7
      life: {between: [0.8, 1.6]}
      cone: 45
      speed: {between: [2, 4.5]}
      gravity: 9.8
      on_terrain: bounce
      bounce: 0.35
      size: 0.018
      stretch: 0.025
      color: {over_life: ["#fff0c0", "#ff902c", "#c0300800"]}
      brightness: 6
      blend: additive
      soft: 0
  smoke:
    transform: {position: [0, 0.9, -0.1]}
    particles:
      rate: 11
      prewarm: 6
      life: {between: [3.5, 5]}
      cone: {angle: 18, radius: 0.12}
      speed: {between: [0.7, 1.1]}
      drag: 0.5
      wind: [0.6, 0.65, -0.2]
      turbulence: 0.35
      size: {between: [0.8, 1.2], over_life: [0.45, 1.2, 1.8, 2.4]}
      color: {over_life: ["#c0704000", "#86706c90", "#77737c70", "#6c6c7c40", "#66687a00"]}
      angle: {between: [0, 360]}
      spin: {between: [-25, 25]}
      noise: 1

  log1: &log
    transform: {position: [0.2, 0.22, 0.1], rotation: [0, -25, 52]}
    shape: {cylinder: {radius: 0.06, height: 0.8}}
    material: {color: "#3a2418", roughness: 1}
  log2: {<<: *log, transform: {position: [-0.04, 0.22, 0.22], rotation: [0, -100, 55]}}
  log3: {<<: *log, transform: {position: [-0.22, 0.22, 0.02], rotation: [0, -172, 50]}}
  log4: {<<: *log, transform: {position: [0.05, 0.22, -0.2], rotation: [0, 75, 54]}}
  bench:
    transform: {position: [-1.9, 0.17, -0.7], rotation: [0, 55, 90]}
    shape: {cylinder: {radius: 0.2, height: 1.9}}
    material: {color: "#6a4a32", roughness: 1}
  stone1: &stone
    transform: {position: [0.7, 0.04, 0.05], rotation: [10, 80, 0], scale: [1.2, 0.7, 0.9]}
    shape: {sphere: 0.16}
    material: {color: "#77726e", roughness: 1}
  stone2: {<<: *stone, transform: {position: [0.59, 0.04, 0.38], rotation: [9, 57, 0], scale: [1.2, 0.8, 0.8]}}
  stone3: {<<: *stone, transform: {position: [0.29, 0.04, 0.64], rotation: [13, 25, 0], scale: [1.1, 0.7, 1.0]}}
  stone4: {<<: *stone, transform: {position: [-0.10, 0.04, 0.69], rotation: [10, -8, 0], scale: [1.1, 0.7, 0.8]}}
  stone5: {<<: *stone, transform: {position: [-0.46, 0.04, 0.53], rotation: [7, -41, 0], scale: [1.2, 0.6, 1.0]}}
  stone6: {<<: *stone, transform: {position: [-0.67, 0.04, 0.20], rotation: [-4, -74, 0], scale: [1.1, 0.7, 0.8]}}
  stone7: {<<: *stone, transform: {position: [-0.67, 0.04, -0.20], rotation: [-3, -106, 0], scale: [1.1, 0.6, 1.0]}}
  stone8: {<<: *stone, transform: {position: [-0.46, 0.04, -0.53], rotation: [7, -139, 0], scale: [1.1, 0.7, 1.0]}}
  stone9: {<<: *stone, transform: {position: [-0.10, 0.04, -0.69], rotation: [13, -172, 0], scale: [1.3, 0.7, 0.8]}}
  stone10: {<<: *stone, transform: {position: [0.29, 0.04, -0.64], rotation: [-7, -205, 0], scale: [1.1, 0.8, 0.9]}}
  stone11: {<<: *stone, transform: {position: [0.59, 0.04, -0.38], rotation: [-12, -237, 0], scale: [1.2, 0.8, 0.9]}}
  pine1: &pine
    transform: {position: [-7, 3.5, -9]}
    shape: {cone: {radius: 1.5, height: 7}}
    material: {color: "#1f3528", roughness: 1}
  pine2: {<<: *pine, transform: {position: [-10.5, 4.5, -13], scale: 1.3}}
  pine3: {<<: *pine, transform: {position: [-5.5, 3.5, -17], scale: 1}}
  pine4: {<<: *pine, transform: {position: [-15, 4.2, -22], scale: 1.2}}
  pine5: {<<: *pine, transform: {position: [8, 3.9, -10], scale: 1.1}}
  pine6: {<<: *pine, transform: {position: [11, 4.9, -17], scale: 1.4}}
  pine7: {<<: *pine, transform: {position: [7, 3.1, -24], scale: 0.9}}
  pine8: {<<: *pine, transform: {position: [-9, 3.9, -34], scale: 1.1}}
  pine9: {<<: *pine, transform: {position: [17, 3.5, -27], scale: 1}}
  pine10: {<<: *pine, transform: {position: [-1, 3.5, -48], scale: 1}}
  pine11: {<<: *pine, transform: {position: [4, 4.2, -42], scale: 1.2}}
