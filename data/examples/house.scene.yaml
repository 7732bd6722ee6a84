# yaml-language-server: $schema=../schemas/scene.schema.json
# A two-storey house by torchlight, loaded as one `level`. Walk in, and take the stairs on the left.
# The file brings the walls, their collision, the lights and the swaying chandelier. Its flames name the prefabs below.
version: 1
include: yard.scene.yaml
render: {bloom: 0.25, shadowed_lights: 8}
environment:
  sun: {direction: [0.55, -0.6, -0.5], color: "#9db4ff", intensity: 0.14}
  sky: {zenith: "#0d1430", horizon: "#2c3a63", ground: "#10121c", clouds: 0.15, stars: 0.9}
  ambient: 2.2
  fog: {color: "#1d2745", density: 0.02, sky_depth: 4}
prefabs:
  flame:
    particles:
      rate: 50
      prewarm: 1
      life: {between: [0.25, 0.45]}
      sphere: 0.035
      offset: [0, -0.17, -0.02]
      velocity: [0, 0.45, 0]
      gravity: -2.5
      turbulence: 1.5
      turbulence_size: 0.3
      size: {between: [0.12, 0.19], over_life: [0.8, 1, 0.6, 0.1]}
      stretch: 0.08
      color: {over_life: ["#ffd27a60", "#ffa03cd0", "#ff6420a0", "#b0200800"]}
      brightness: 1.8
      noise: 0.6
      blend: additive
    wiring:
      on: start
      do: {tween: self.light.intensity, by: 0.3, seconds: 0.17, curve: smoothstep, repeat: back_and_forth}
  fire:
    prefab: flame
    particles: {rate: 110, sphere: 0.2, life: {between: [0.4, 0.7]}, size: {between: [0.3, 0.5]}, brightness: 1.2}
    sound: {file: ../sounds/fire.wav, loop: true}
entities:
  house:
    level: ../models/house.glb
    wiring:
      - on: trigger_entered
        from: Porch
        do: {tween: Door.transform.rotation, to: [0, 100, 0], seconds: 0.6, curve: ease_in_out}
      - on: trigger_exited
        from: Porch
        do: {tween: Door.transform.rotation, to: [0, 0, 0], seconds: 1.2, curve: ease_in_out}
  pine: &pine {transform: {position: [-9.5, 0, 1], scale: 1.3}, model: ../models/pine.glb}
  pine2: {<<: *pine, transform: {position: [-13, 0, -6], scale: 1.7}}
  pine3: {<<: *pine, transform: {position: [11, 0, -5], scale: 1.6}}
  well: {transform: {position: [5.5, 0, 9]}, model: ../models/well.glb, collider: {}}
  hero:
    transform: {position: [0, ground, 13], rotation: [0, 180, 0]}
  camera:
    follow: {distance: 4, pitch: 0}
