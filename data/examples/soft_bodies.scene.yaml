# yaml-language-server: $schema=../schemas/scene.schema.json
# A playground. Jump on the toadstools, walk the diving board, push the jelly and the ball, and brush through the curtain.
# F1, Draw, Soft body stress shows the tetrahedra.
version: 1
environment: {wind: [6, 2]}
prefabs:
  toadstool:
    shape: {cylinder: {radius: 0.3, height: 1}}
    material: {color: "#efe4cb"}
    collider: {}
    children:
      cap:
        transform: {position: [0, 0.3, 0], scale: [1.3, 0.4, 1.3]}
        shape: {sphere: 1}
        material: {color: "#cf4636", roughness: 0.5}
        soft_body:
          young: 4e4
          density: 40
          cell: 0.45
          pin: {box: [0.7, 1, 0.7], offset: [0, -0.7, 0]}
          launch: 9
          gravity_scale: 0
          sleeping: true
entities:
  lawn:
    terrain: {size: [60, 60]}
    material: {color: "#7fa35a"}
  hero:
    transform: {position: [0, ground, -3]}
    model: ../models/hero.glb
    animator: ../hero.graph.yaml
    character: {}
    player: {}
  camera:
    camera: {}
    follow: {target: hero, distance: 6, pitch: 18}
  low: {prefab: toadstool, transform: {position: [3, 0.2, 2]}}
  high: {prefab: toadstool, transform: {position: [5, 0.7, 4.5], scale: 1.4}}
  jelly:
    transform: {position: [-1.5, 2, 1], rotation: [25, 20, 10]}
    shape: {box: 1}
    material: {color: "#e8a23a", roughness: 0.25}
    soft_body: {young: 2500, density: 40, cell: 0.33}
  ball:
    transform: {position: [0.8, 3, 0]}
    shape: {sphere: 0.45}
    material: {color: "#4a8fd0", roughness: 0.4}
    soft_body: {young: 4000, density: 30}
  pier:
    transform: {position: [-6, 0.45, 3]}
    shape: {box: [1.5, 0.9, 1.5]}
    material: &stone {color: "#b9b2a6"}
    collider: {}
  board:
    transform: {position: [-3.7, 0.8, 3]}
    shape: {box: [3, 0.2, 0.6]}
    material: {color: "#3fb0a0"}
    soft_body: {young: 3e7, density: 200, cell: 0.4, pin: left, quality: accurate}
  weight:
    transform: {position: [-2.6, 2, 3]}
    shape: {box: 0.4}
    material: &wood {color: "#a8683f"}
    collider: {}
    rigid_body: {mass: 20}
  pole:
    transform: {position: [-2, 2, 7]}
    shape: {cylinder: {radius: 0.04, height: 4}}
    material: *wood
    children:
      flag:
        transform: {position: [0.8, 1.45, 0]}
        cloth: {size: [1.5, 1], pin: left}
        material: {color: "#e8c04a"}
  rail:
    transform: {position: [1.2, 2.3, 6]}
    shape: {box: [2, 0.06, 0.06]}
    material: *wood
    children:
      curtain:
        transform: {position: [0, -1.05, 0]}
        cloth: {size: [1.8, 2], cell: 0.25, density: 0.6, drag: 0.5, pin: top}
        material: {color: "#8a5aa8"}
