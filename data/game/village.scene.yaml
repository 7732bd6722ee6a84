# yaml-language-server: $schema=../schemas/scene.schema.json
# The village, the props along the ways, and the dancers who come out at the end.
version: 1
prefabs:
  thatched:
    model: ../models/cottage.glb
    material: &lamplight {only: glow, glow: 2.2}
    collider: {box: [6.4, 6, 4.5], offset: [0, 2.5, 0]}
    children:
      smoke:
        transform: {position: [1.6, 6, 0]}
        particles: &smoke
          rate: 3.5
          prewarm: 5
          life: {between: [3.5, 5]}
          velocity: [0, 0.7, 0]
          drag: 0.4
          wind: [0.9, 0.5, 0.3]
          turbulence: 0.3
          size: {over_life: [0.35, 1.7]}
          color: {over_life: ["#cfc8d400", "#cfc8d470", "#cfc8d430", "#cfc8d400"]}
          noise: 0.8
          lit: true
  slated:
    model: ../models/cottage_2.glb
    material: *lamplight
    collider: {box: [4.6, 7, 5.2], offset: [0, 3, 0]}
    children:
      smoke: {transform: {position: [-1, 6.9, -1.2]}, particles: *smoke}
  lamp_post:
    model: ../models/lamp_post.glb
    material: *lamplight
    collider: &post {capsule: {radius: 0.14, height: 3}, offset: [0, 1.2, 0]}
  lit_lamp_post:
    prefab: lamp_post
    children:
      light: {transform: {position: [0, 2.2, 0.7]}, light: {color: "#ffae58", intensity: 4.5, range: 9}}
  fence:
    model: ../models/fence.glb
    collider: {box: [3, 1.4, 0.15], offset: [0, 0.3, 0]}
  signpost: {model: ../models/signpost.glb, collider: *post}
  bunting: {model: ../models/bunting.glb}
  stone:
    model: ../models/standing_stone.glb
    collider: {capsule: {radius: 0.45, height: 3.4}, offset: [0, 1, 0]}
  dancer:
    animator: {graph: dancer.graph.yaml}
    collider: {capsule: {radius: 0.22, height: 1.6}, offset: [0, 0.8, 0], layer: loose}
    tags: dancer
  child: {prefab: dancer, model: ../models/villager_1.glb}
  shepherd: {prefab: dancer, model: ../models/villager_2.glb}
  smith: {prefab: dancer, model: ../models/villager_3.glb}
  grandmother: {prefab: dancer, model: ../models/villager_4.glb}
  weaver: {prefab: dancer, model: ../models/villager_5.glb}
  miller: {prefab: dancer, model: ../models/villager_6.glb}

entities:
  keepers_house: {prefab: thatched, transform: {position: [8.2, ground, 103.5], rotation: [0, -68, 0]}}
  house_1: {prefab: slated, transform: {position: [12.5, ground, 111.5], rotation: [0, -55, 0]}}
  house_2: {prefab: thatched, transform: {position: [19.5, ground, 121], rotation: [0, -78, 0]}}
  house_3: {prefab: slated, transform: {position: [18.5, ground, 134], rotation: [0, -112, 0]}}
  house_4: {prefab: thatched, transform: {position: [8, ground, 144], rotation: [0, -156, 0]}}
  house_5: {prefab: slated, transform: {position: [-5, ground, 145], rotation: [0, 165, 0]}}
  house_6: {prefab: thatched, transform: {position: [-16.5, ground, 137], rotation: [0, 124, 0]}}
  house_7: {prefab: slated, transform: {position: [-20.5, ground, 127], rotation: [0, 92, 0]}}
  well:
    transform: {position: [-10, ground, 113.5], rotation: [0, 40, 0]}
    model: ../models/well.glb
    collider: {capsule: {radius: 0.95, height: 4}, offset: [0, 0.8, 0]}
  gate_lamp: {prefab: lit_lamp_post, transform: {position: [3.1, ground, 105.2], rotation: [0, -90, 0]}}
  gate_sign: {prefab: signpost, transform: {position: [-3.1, ground, 101], rotation: [0, 55, 0]}}
  fence_1: {prefab: fence, transform: {position: [-5.4, ground, 100.6], rotation: [0, 8, 0]}}
  fence_2: {prefab: fence, transform: {position: [-8.3, ground, 101.3], rotation: [0, 18, 0]}}
  fence_3: {prefab: fence, transform: {position: [-11.1, ground, 102.5], rotation: [0, 28, 0]}}
  fence_4: {prefab: fence, transform: {position: [4.4, ground, 99.6], rotation: [0, 5, 0]}}
  bunting_1: {prefab: bunting, transform: {position: [14.4, ground, 127], rotation: [0, 86, 0]}}
  bunting_2: {prefab: bunting, transform: {position: [10.4, ground, 136], rotation: [0, 46, 0]}}
  bunting_3: {prefab: bunting, transform: {position: [1, ground, 140.4], rotation: [0, 4, 0]}}
  bunting_4: {prefab: bunting, transform: {position: [-9, ground, 137.3], rotation: [0, -38, 0]}}
  bunting_5: {prefab: bunting, transform: {position: [-14.2, ground, 128.5], rotation: [0, -80, 0]}}
  road_lamps_east:
    transform: {position: [-0.7, ground, 52], rotation: [0, 5.2, 0]}
    copies: {prefab: lamp_post, grid: [1, 4], spacing: 24, yaw: -90}
  road_lamps_west:
    transform: {position: [-7.9, ground, 40], rotation: [0, 5.2, 0]}
    copies: {prefab: lamp_post, grid: [1, 4], spacing: 24, yaw: 90}

  lake_sign: {prefab: signpost, transform: {position: [-2, ground, -10], rotation: [0, -35, 0]}}
  crag_sign: {prefab: signpost, transform: {position: [56, ground, -56], rotation: [0, 175, 0]}}
  wood_sign: {prefab: signpost, transform: {position: [-62, ground, -57.5], rotation: [0, 215, 0]}}
  jetty:
    transform: {position: [19.5, 8.05, -3.5], rotation: [0, 68, 0]}
    model: ../models/jetty.glb
    collider: {box: [1.9, 2, 6], offset: [0, -0.5, 3]}  # down to the bed, or the fox wedges itself under the deck
  boat:
    transform: {position: [25, 8, -3.6], rotation: [0, 80, 0]}
    model: ../models/boat.glb
    collider: {box: [1.3, 1.6, 3.3]}
  stone_1: {prefab: stone, transform: {position: [-16, ground, -13], rotation: [0, 60, 0]}}
  stone_2: {prefab: stone, transform: {position: [-15, ground, -21], rotation: [0, 30, 0], scale: 1.2}}
  stone_3: {prefab: stone, transform: {position: [-5, ground, -21], rotation: [0, -35, 0]}}
  stone_4: {prefab: stone, transform: {position: [-89, ground, 77], rotation: [0, 100, 0], scale: 1.3}}
  stone_5: {prefab: stone, transform: {position: [-82, ground, 78.5], rotation: [0, 150, 0]}}
  stone_6: {prefab: stone, transform: {position: [-78, ground, 68], rotation: [0, -110, 0], scale: 1.15}}

  square:
    transform: {position: [0, ground, 126]}
    model: ../models/beacon.glb
    collider: {capsule: {radius: 0.85, height: 4.4}, offset: [0, 1, 0]}
    children:
      fire: {prefab: fire, transform: {position: [0, 2.55, 0]}}
      sparks:
        particles:
          emitting: false
          rate: 130
          life: {between: [3, 5]}
          offset: [0, 3, 0]
          cone: 45
          speed: {between: [7, 14]}
          gravity: 2.6
          drag: 0.75
          turbulence: 1.2
          size: {between: [0.05, 0.1]}
          stretch: 0.05
          color: {over_life: ["#ffd070", "#ffa030", "#ff7020", "#ff402000"]}
          brightness: 4
          blend: additive
          soft: 0
      crane:
        children:
          view:
            transform: {position: [0, 4.2, 14.5], rotation: [-4, 0, 0]}
            camera: {fov: 55, active: false}
