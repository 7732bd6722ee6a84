# yaml-language-server: $schema=../schemas/scene.schema.json
# The five beacons, each with its task. light.scene.yaml places their banks of fog.
version: 1
prefabs:
  fire:
    light: {color: "#ff9447", intensity: 0, range: 20}
    particles:
      emitting: false
      rate: 55
      life: {between: [0.6, 1.15]}
      cone: {angle: 10, radius: 0.36}
      speed: {between: [0.6, 1.3]}
      gravity: -2.6
      turbulence: 2.6
      turbulence_size: 0.8
      size: {between: [0.6, 1], over_life: [0.7, 1, 0.6, 0.1]}
      stretch: 0.14
      color: {over_life: ["#ffe09000", "#ffb040f0", "#ff6a18d0", "#c0280800"]}
      brightness: 2.2
      noise: 0.9
    wiring:
      on: lit
      from: parent
      do:
        - {set: self.particles.emitting, to: true}
        - {set: embers.particles.emitting, to: true}
        - {emit: burning, entity: self}
        - {set: halo.particles.emitting, to: true}
        - {burst: 120, entity: embers}
        - {tween: self.light.intensity, to: 10, seconds: 0.6}
    children:
      halo:  # seen only from afar
        particles:
          emitting: false
          rate: 2
          life: 1.5
          offset: [0, 1, 0]
          size: 7
          color: {over_life: ["#ff903000", "#ff903070", "#ff903000"]}
          brightness: 1.5
          blend: additive
          soft: 2
          near_fade: 70
      embers:
        particles:
          emitting: false
          rate: 14
          life: {between: [1.5, 3.5]}
          sphere: 0.4
          velocity: {between: [[-1.2, 2, -1.2], [1.2, 6, 1.2]]}
          drag: 1
          wind: [0.8, 1.2, 0.3]
          turbulence: 3
          size: {between: [0.03, 0.06]}
          stretch: 0.035
          color: {over_life: ["#ffd080", "#ff7a28", "#c0300800"]}
          brightness: 5
          blend: additive
          soft: 0
  step:
    material: {texture: ../textures/path.png, tiling: 2}
    collider: {}
  beacon:
    marker: {objective: true, near: 5, visible: false, offset: [0, 3.8, 0]}
    prompt: {text: Light the beacon, range: 3, offset: [0, 2, 0], visible: false}
    tags: beacon
    model: ../models/beacon.glb
    collider: {capsule: {radius: 0.85, height: 4.4}, offset: [0, 1, 0]}
    wiring:
      - {on: set_out, do: {set: self.prompt.visible, to: true}}
      - on: reached_for
        do:
          - {set: self.prompt.visible, to: false}
          - {set: self.marker.visible, to: false}
          - {show: close_up, seconds: 1}
      - {on: lit, after: 0.5, do: [{show: vista, seconds: 2.2}, {tween: bank.fog_volume.density, to: 0, seconds: 4}]}
      - {on: admired, do: {show: camera, seconds: 1.2}}
    children:
      lower_step: {prefab: step, transform: {position: [0, -0.5, 0]}, shape: {cylinder: {radius: 3, height: 0.6}}}
      top_step: {prefab: step, transform: {position: [0, -0.2, 0]}, shape: {cylinder: {radius: 2.4, height: 0.4}}}
      wick: {transform: {position: [0, 1.3, 0.8]}}
      fire: {prefab: fire, transform: {position: [0, 2.55, 0]}}
      close_up:
        transform: {position: [-4.2, 1.5, 2.4], rotation: [5, -69, 0]}
        camera: {fov: 48, active: false}
      vista:
        transform: {position: [-5.5, 3.6, 8.5], rotation: [-7, -26, 0]}
        camera: {fov: 55, active: false}
      bank:
        fog_volume: {ellipsoid: [100, 8, 96], density: 0.018, soft_edge: 0.9, noise: 0.7, noise_size: 26, sun_scatter: 0.4}
  bare_rock: {material: {shader: stone.glsl, uniforms: {grain: ../textures/rock.png}}}
  hold: {model: ../models/hold.glb, material: {casts_shadows: false}}
  buttress: {prefab: bare_rock, model: ../models/crag.glb, collider: {box: [7.5, 14, 5.5], offset: [0, 3, 0]}}

entities:
  road_beacon:
    prefab: beacon
    transform: {position: [-10, ground+10.7, -16], rotation: [0, 5, 0]}
    beacon: Follow the old road, and climb the mill

  lake_beacon:
    prefab: beacon
    transform: {position: [62, ground+0.4, 10], rotation: [0, 110, 0]}
    beacon: Sail or wade out to the island

  shelf_beacon:
    prefab: beacon
    transform: {position: [66, ground+0.4, -108], rotation: [0, 200, 0]}
    beacon: Dig through the rockfall in the gully
  rockfall:
    prefab: bare_rock
    transform: {position: [62, 12, -75]}
    diggable: {}
    material: {uniforms: {tile: 3.5}}
    voxels:
      cell: 0.3
      smooth: true
      materials: {stone: {color: "#b4b0a6", speckle: 0.12}}
      steps:
        - {box: [9, 5.6, 3.3], at: [0, 1.8, -0.95], color: "#8c7458"}
        - {sphere: 0.8, at: [-1, 1.9, -1.3], mode: paint, color: "#b4b0a6"}
        - {sphere: 0.7, at: [1.1, 0.7, -0.7], mode: paint, color: "#969ca8"}
        - {sphere: 1, at: [0.7, 3.1, -2.2], mode: paint, color: "#c8bca4"}
        - {sphere: 1.2, at: [-2.3, 0.9, -2.3], mode: paint, color: "#969ca8"}
        - {sphere: 1.1, at: [2.4, 1.3, -2.4], mode: paint, color: "#b4b0a6"}
        - {box: [2.2, 1.9, 2], at: [-1.5, 0.6, 1.2], rotation: [12, 28, 15]}
        - {box: [1.7, 2, 1.7], at: [0.7, 0.6, 1.3], rotation: [-14, -30, 24], color: "#c8bca4"}
        - {box: [1.6, 1.6, 1.7], at: [2.7, 0.9, 1.3], rotation: [20, 40, -10], color: "#969ca8"}
        - {box: [1.8, 1.5, 1.8], at: [-0.5, 2.7, 1.1], rotation: [25, 35, -28], color: "#d0c8b8"}
        - {box: [1.9, 1.5, 1.7], at: [1.8, 2.8, 1], rotation: [-18, 35, 18]}
        - {box: [1.7, 1.8, 1.8], at: [-2.7, 2.7, 0.9], rotation: [10, -30, 30], color: "#969ca8"}
        - {box: [2.2, 1.7, 2.2], at: [0.5, 4.8, 0.4], rotation: [30, 20, 20], color: "#b8b4a8"}
        - {box: [2, 1.9, 2.2], at: [-2.1, 4.8, 0.2], rotation: [-20, 50, 12], color: "#c8bca4"}
        - {box: [1.8, 2, 2.2], at: [2.9, 4.7, 0.2], rotation: [15, -25, -22], color: "#9ca0a8"}
        - {box: [9, 2, 5], at: [0, 6.3, 0], rotation: [8, 0, 4], mode: paint, color: "#5c7848"}
    children:
      face:
        prompt: {text: Dig, range: 3, offset: [0, 0.9, 0], visible: false, fade: 0.1}
      dust:
        particles:
          burst_on: {struck: 12}
          life: {between: [0.6, 1.2]}
          sphere: 0.8
          speed: 0.8
          drag: 1.5
          size: {over_life: [0.6, 1.3]}
          color: {over_life: ["#c8b8a070", "#c8b8a000"]}
          noise: 0.8
          lit: true
      chips:
        particles:
          burst_on: {struck: 40}
          life: {between: [0.7, 1.4]}
          sphere: 0.7
          speed: {between: [1, 3.5]}
          gravity: 12
          on_terrain: bounce
          bounce: 0.3
          size: {between: [0.04, 0.12]}
          color: "#6f675e"
          lit: true
          soft: 0
  gully_lamp: {prefab: lit_lamp_post, transform: {position: [63.9, ground, -70.3], rotation: [0, -100, 0]}}
  gully_west: {prefab: buttress, transform: {position: [54.2, 12, -68], rotation: [0, 15, 0]}}
  gully_east: {prefab: buttress, transform: {position: [70.4, 12, -68], rotation: [0, -20, 0]}}

  crag_beacon:
    prefab: beacon
    transform: {position: [-86, 21.4, -83], rotation: [0, 170, 0]}
    beacon: Climb the crag, and cross the rope bridge
  wall:
    transform: {position: [-50, 12, -70.8]}
    prompt: {text: Climb, range: 2.6, offset: [0, 2.2, 0]}
    climbable:
      top: 9
      route: [[0, 0], [0, 2], [1.9, 2.5], [1.9, 4.4], [-1.4, 5.2], [-1.4, 7.6]]
    wiring:
      - {on: climb_began, do: {set: self.prompt.visible, to: false}}
      - {on: climb_ended, do: {set: self.prompt.visible, to: true}}
    children:
      slab:
        prefab: bare_rock
        model: ../models/rock_face.glb
        collider: {box: [10, 10.04, 1.5], offset: [0, 4, -0.75]}
  wall_lamp: {prefab: lit_lamp_post, transform: {position: [-53, ground, -68.8], rotation: [0, 80, 0]}}
  wall_west: {prefab: buttress, transform: {position: [-59.5, 12, -72.5], rotation: [0, -10, 0], scale: 1.1}}
  wall_east: {prefab: buttress, transform: {position: [-40.2, 12, -73.2], rotation: [0, 25, 0], scale: 1.05}}

  glade_beacon:
    prefab: beacon
    transform: {position: [-84, ground+0.4, 72], rotation: [0, -70, 0]}
    beacon: Cross the wisps' wood
