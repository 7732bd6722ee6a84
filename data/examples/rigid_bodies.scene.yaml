# yaml-language-server: $schema=../schemas/scene.schema.json
# A playground. Push the crates and the boulder, tip the seesaw, cross the rope bridge, and ride the raft.
# The yellow plate fires a shot at the tower. F1, Draw has Rigid bodies and Joints.
version: 1
prefabs:
  crate:
    shape: {box: 0.6}
    material: &wood {color: "#a8683f"}
    collider: {}
    rigid_body: {mass: 12}
  plank:
    shape: {box: [0.56, 0.08, 1.2]}
    material: *wood
    collider: {}
    rigid_body: {mass: 25, damping: 0.5, angular_damping: 2}
    joint: {ball: world, at: [-0.3, 0, 0], axis: [1, 0, 0], limits: [-4, 4]}
  shot:
    shape: {sphere: 0.15}
    material: {color: "#33363b", metallic: 1, roughness: 0.4}
    collider: {}
    rigid_body: {mass: 10, velocity: [0, 2, 25], angular_damping: 2}
    wiring: {on: spawned, after: 8, do: {delete: self}}
entities:
  lawn:
    material: {color: "#7fa35a"}
    terrain:
      size: [48, 48]
      heights:
        - [0, 0, 0, 0, 0, 0, 0, 0, 0]
        - [0, 0, 0, 0, 0, 0, 0, 0, 0]
        - [0, 0, 0, 0, 0, 0, 0, 0, 0]
        - [0, 0, 0, 0, 0, 0, 0, 0, 0]
        - [0, 0, 0, 0, 0, 0, 0, 0, 0]
        - [0, 0, 0, 0, 0, 0, 0, 0, 0]
        - [0, 0, 0, -2, -2, -2, 0, 0, 0]
        - [0, 0, 0, -2, -2, -2, 0, 0, 0]
        - [0, 0, 0, 0, 0, 0, 0, 0, 0]
  hero:
    transform: {position: [0, ground, -4]}
    model: ../models/hero.glb
    animator: ../hero.graph.yaml
    character: {layer: player}
    player: {}
  camera:
    camera: {}
    follow: {target: hero, distance: 7, pitch: 22}
  crate1: {prefab: crate, transform: {position: [2, 0.3, 2]}}
  crate2: {prefab: crate, transform: {position: [2, 0.9, 2], rotation: [0, 10, 0]}}
  crate3: {prefab: crate, transform: {position: [2, 1.5, 2], rotation: [0, -12, 0]}}
  crate4: {prefab: crate, transform: {position: [2, 2.1, 2], rotation: [0, 5, 0]}}
  plate:
    transform: {position: [2, 0.01, -4]}
    shape: {plane: [1, 1]}
    material: {color: "#e8c04a"}
    trigger: {box: [1, 2, 1], layers: player}
    wiring: {on: trigger_entered, do: {spawn: shot, position: [0, 0.8, 1]}}
  boulder:
    transform: {position: [-1.5, 1, 0]}
    model: ../models/rock.glb
    collider: {}
    rigid_body: {mass: 60}
  seesaw:
    transform: {position: [5.5, 0.4, 1]}
    shape: {box: [1, 0.08, 4]}
    material: *wood
    collider: {}
    rigid_body: {mass: 40, angular_damping: 1}
    joint: {hinge: world, axis: [1, 0, 0]}
  sweeper:
    transform: {position: [5, 0.3, 5.2]}
    shape: {box: [3, 0.2, 0.2]}
    material: {color: "#cf4636"}
    collider: {}
    rigid_body: {}
    joint: {hinge: world, motor_speed: 45, motor_force: 300}

  # A rope bridge: each plank hangs from the one before, and the last from the far bank too.
  near_bank: &bank
    transform: {position: [-7.8, 0.5, 3]}
    shape: {box: [1, 1, 1.6]}
    material: {color: "#b9b2a6"}
    collider: {}
  far_bank: {<<: *bank, transform: {position: [-3.2, 0.5, 3]}}
  plank1: {prefab: plank, transform: {position: [-7, 0.96, 3]}, joint: {ball: near_bank}}
  plank2: {prefab: plank, transform: {position: [-6.4, 0.96, 3]}, joint: {ball: plank1}}
  plank3: {prefab: plank, transform: {position: [-5.8, 0.96, 3]}, joint: {ball: plank2}}
  plank4: {prefab: plank, transform: {position: [-5.2, 0.96, 3]}, joint: {ball: plank3}}
  plank5: {prefab: plank, transform: {position: [-4.6, 0.96, 3]}, joint: {ball: plank4}}
  plank6:
    prefab: plank
    transform: {position: [-4, 0.96, 3]}
    joint: {ball: plank5}
    children:
      rope:
        transform: {position: [0.2, 0, 0]}
        joint: {spring: far_bank, other_at: [-0.5, 0.46, 0], stiffness: 0, damping: 0, max_length: 0.16}

  pond:
    transform: {position: [0, -0.4, 15]}
    water: {size: [24, 18], wave_height: 0.04}
  raft:
    transform: {position: [0, -0.3, 10]}
    shape: {box: [2.4, 0.3, 2.4]}
    material: *wood
    collider: {}
    rigid_body: {density: 350}
