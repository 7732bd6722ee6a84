# yaml-language-server: $schema=../schemas/scene.schema.json
# The wisps, and the giant mushrooms: by the north trail, under the stack, and in the wood.
version: 1
prefabs:
  mushroom:
    model: ../models/mushroom_stem.glb
    collider: {capsule: {radius: 0.24, height: 1.7}, offset: [0, -0.8, 0], layer: loose}
    children:
      cap:
        tags: mushroom
        model: ../models/mushroom_cap.glb
        material: {glow: 0.22, roughness: 0.6}
        soft_body:
          young: 3e4
          density: 30
          pin: {box: [0.9, 0.3, 0.9]}
          damping: 3
          launch: 10
          gravity_scale: 0
          sleeping: true
          layer: loose
          ignore: [terrain, loose, trunks, shunned]
        sound: {file: ../sounds/jump.wav, on: bounced, pitch: -7, vary: 2}
      ring:  # which only the hero enters
        collider: {capsule: {radius: 1.05, height: 4}, layer: shunned}
      spores:
        particles:
          offset: [0, 0.3, 0]
          life: {between: [0.8, 1.8]}
          cone: {angle: 80, radius: 0.8}
          speed: {between: [1, 3]}
          drag: 2
          turbulence: 1.5
          size: {between: [0.03, 0.06]}
          color: {over_life: ["#ffe6a0", "#ffa04000"]}
          brightness: 3
          blend: additive
    wiring: {on: bounced, from: cap, do: {burst: 40, entity: spores}}
  wisp:
    character: {walk_speed: 1.2, run_speed: 4.3, acceleration_time: 0.5}
    agent: {wander: 5}
    wisp: {}
    tags: wisp
    wiring:
      - on: scared
        do: &dissolve
          - {tween: core.material.amount, to: 1, seconds: 1}
          - {tween: core.light.intensity, to: 0, seconds: 1}
          - {set: trail.particles.emitting, to: false}
          - {burst: 20, entity: trail}
      - on: rekindled
        do:
          - {tween: core.material.amount, to: 0, seconds: 1}
          - {tween: core.light.intensity, to: 2.5, seconds: 1}
          - {set: trail.particles.emitting, to: true}
      - {on: lit, from: glade_beacon, do: *dissolve}
      - {on: lit, from: glade_beacon, after: 2, do: {delete: self}}
      - {on: scared, after: 5, do: {emit: rekindled, entity: self}}
    children:
      core:
        transform: {position: [0, 1.2, 0]}
        model: ../models/wisp.glb
        material: {shader: wisp.glsl, casts_shadows: false}
        light: {color: "#58c8ff", intensity: 2.5, range: 7}
      trail:
        transform: {position: [0, 1.2, 0]}
        particles:
          rate: 30
          life: {between: [0.6, 1.1]}
          sphere: 0.08
          speed: 0.25
          gravity: -0.9
          turbulence: 2
          turbulence_size: 0.6
          size: {between: [0.2, 0.4], over_life: [1, 0.7, 0.1]}
          color: {over_life: ["#80e0ffa0", "#4080ff70", "#5030c000"]}
          brightness: 1.4
          noise: 0.6
          blend: additive

entities:
  mushroom_1: {prefab: mushroom, transform: {position: [22, ground+0.3, -48.2], rotation: [0, 67, 0], scale: 1.5}}
  mushroom_2: {prefab: mushroom, transform: {position: [17.5, ground+1.3, -47.5], rotation: [0, 134, 0], scale: 1.9}}
  mushroom_3: {prefab: mushroom, transform: {position: [12.5, ground+2.2, -49], rotation: [0, 201, 0], scale: 2.2}}
  mushroom_4: {prefab: mushroom, transform: {position: [-86, ground+2.4, -74.6], rotation: [0, 268, 0], scale: 3.4}}
  mushroom_5: {prefab: mushroom, transform: {position: [-85.2, ground+1.4, -68.4], rotation: [0, 335, 0], scale: 2.4}}
  mushroom_6: {prefab: mushroom, transform: {position: [-84, ground+0.3, -63.2], rotation: [0, 42, 0], scale: 1.7}}
  mushroom_7: {prefab: mushroom, transform: {position: [-84, ground+0.25, -20.5], rotation: [0, 109, 0], scale: 1.5}}
  mushroom_8: {prefab: mushroom, transform: {position: [-82.5, ground+1.2, -14.5], rotation: [0, 176, 0], scale: 2}}
  mushroom_9: {prefab: mushroom, transform: {position: [-84.5, ground+0.3, 3], rotation: [0, 243, 0], scale: 1.5}}
  mushroom_10: {prefab: mushroom, transform: {position: [-85, ground+0.3, 20], rotation: [0, 310, 0], scale: 1.6}}
  mushroom_11: {prefab: mushroom, transform: {position: [-87, ground+1.3, 27], rotation: [0, 17, 0], scale: 2.1}}
  mushroom_12: {prefab: mushroom, transform: {position: [-86, ground+0.3, 49], rotation: [0, 84, 0], scale: 1.5}}

  wisp_1: {prefab: wisp, transform: {position: [-86, ground, -16]}}
  wisp_2: {prefab: wisp, transform: {position: [-78, ground, 4]}}
  wisp_3: {prefab: wisp, transform: {position: [-92, ground, 12]}}
  wisp_4: {prefab: wisp, transform: {position: [-90, ground, 28]}}
  wisp_5: {prefab: wisp, transform: {position: [-76, ground, 30]}}
  wisp_6: {prefab: wisp, transform: {position: [-86, ground, 46]}}
  wisp_7: {prefab: wisp, transform: {position: [-68, ground, 52]}}
