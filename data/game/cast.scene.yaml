# yaml-language-server: $schema=../schemas/scene.schema.json
# The hero, the keeper, the fox and the cameras.
version: 1
input:
  actions:
    aim: [mouse_right, q, left_trigger]
navigation: {cell: 1, size: [270, 320], center: [0, 8], wade: 0.25, ignore: loose}

prefabs:
  lantern:
    model: ../models/lantern.glb
    material: {only: glow}
    children:
      glow:
        transform: {position: [0, -0.2, 0.12]}
        light: {color: "#ffb060", intensity: 0, range: 9, shadows: true}

entities:
  hero:
    transform: {position: [-0.4, ground, 108], rotation: [0, 180, 0]}
    model: ../models/hero.glb
    animator: hero.graph.yaml
    face: {blink: 4}
    character: {walk_speed: 2.1, run_speed: 5, acceleration_time: 0.2, ignore: shunned}
    player: {}
    hero: {}
    ragdoll: {fade: 0.45, ignore: shunned}
    stumbler: {}
    wiring:
      - {on: stung, from: any, do: [{trigger: hurt}, {burst: 24, entity: sparks}]}
      - {on: lit, tag: beacon, do: [{tween: self.face.AU12, to: 1, seconds: 0.5}, {tween: self.face.AU6, to: 0.6, seconds: 0.5}]}
      - {on: admired, tag: beacon, do: [{tween: self.face.AU12, to: 0.3, seconds: 2}, {tween: self.face.AU6, to: 0, seconds: 2}]}
      - {on: felled, do: [{tween: self.animator.sprawled, to: 1, seconds: 0.2}, {burst: 16, entity: dust}]}
      - {on: ragdoll_recovered, after: 1, do: {tween: self.animator.sprawled, to: 0, seconds: 0.5}}
      - {on: climb_began, from: any, do: {tween: self.animator.stowed, to: 1, seconds: 0.3}}
      - {on: let_go, from: any, do: {tween: self.animator.stowed, to: 0, seconds: 0.3}}
    children:
      eyes: {transform: {position: [0, 1.5, 0]}}
      dust:
        particles:
          burst_on: {step_grass: 2, step_stone: 3, landed: 10}
          life: {between: [0.5, 0.9]}
          cone: {angle: 80, radius: 0.15}
          offset: [0, 0.08, 0]
          speed: {between: [0.3, 0.7]}
          drag: 2
          size: {over_life: [0.14, 0.45]}
          color: {over_life: ["#d8c4a860", "#d8c4a800"]}
          noise: 0.7
          lit: true
      splashes:
        particles:
          burst_on: {step_water: 14}
          life: {between: [0.3, 0.55]}
          cone: {angle: 45, radius: 0.28}
          speed: {between: [0.8, 2]}
          gravity: 9.8
          size: {between: [0.025, 0.06]}
          stretch: 0.03
          color: {over_life: ["#e8ecffd0", "#e8ecff00"]}
          soft: 0
      sparks:
        particles:
          offset: [0.25, 1.1, 0.3]
          life: {between: [0.3, 0.8]}
          speed: {between: [1, 3]}
          gravity: 5
          size: 0.03
          stretch: 0.03
          color: {over_life: ["#ffd080", "#ff602000"]}
          brightness: 4
          blend: additive
  lantern:
    prefab: lantern
    socket: {entity: hero, joint: lantern}
    pendulum: {}
    children:
      glow: {clear_of_walls: {at: [0, -0.2, 0.12], ignore: [loose, rails, shunned]}}
  stowed_lantern:
    prefab: lantern
    socket: {entity: hero, joint: pack}
    transform: {position: [0, -0.05, -0.24]}
    children:
      glow: {transform: {position: [0, 0.5, -0.9]}}

  keeper:
    transform: {position: [2.3, ground, 102.5], rotation: [0, -35, 0]}
    model: ../models/keeper.glb
    animator: keeper.graph.yaml
    face:
      blink: 3
      expressions:
        kind: {AU6: 0.6, AU12: 0.7, AU1: 0.3}
    character: {turn_speed: 200}
    marker: {text: Keeper, objective: true, near: 3, visible: false, offset: [0, 2.2, 0]}
    children:
      eyes: {transform: {position: [0, 1.42, 0]}}
      close_up:
        transform: {position: [-0.85, 1.36, 1.75], rotation: [-1.5, -24, 0]}
        camera: {fov: 36, active: false}

  fox:
    transform: {position: [-1.7, ground, 106.6], rotation: [0, 130, 0]}
    model: ../models/fox.glb
    animator: fox.graph.yaml
    character: {radius: 0.25, height: 0.6, step_height: 0.25, walk_speed: 1.6, run_speed: 5.6, turn_speed: 420, acceleration_time: 0.3}
    align_to_ground: {}
    agent: {follow: hero, distance: 2.2, catch_up: 1.2}
    companion: {nose: [0, 0.54, 0.35], tail: [0, 0.26, -1]}

  camera:
    camera: {fov: 55}
    follow: {target: hero, distance: 4.4, pitch: 11, height: 1.55, max_distance: 9, ignore: [trunks, loose, rails, shunned]}
  director:
    camera: {}
    director: title_view
  title_view:
    transform: {position: [-2.3, ground+2.9, 115.5], look_at: [0, 18.5, 40]}
    camera: {fov: 46, active: false}
