# yaml-language-server: $schema=../schemas/scene.schema.json
# A playground. Climb the stairs, ride the ferry to the turntable, and step on the yellow plate to open the door.
version: 1
entities:
  lawn:
    terrain: {size: [60, 60]}
    material: {color: "#7fa35a"}
  hero:
    transform: {position: [0, ground, -3]}
    model: ../models/hero.glb
    animator: ../hero.graph.yaml
    character: {layer: player}
    player: {}
  camera:
    camera: {}
    follow: {target: hero, distance: 7, pitch: 22}
  landing:
    transform: {position: [4, 0.5, 5]}
    shape: {box: [3, 1, 3]}
    material: &stone {color: "#b9b2a6"}
    collider: {}
  step1: {transform: {position: [4, 0.125, 2.9]}, shape: {box: [2, 0.25, 1.2]}, material: *stone, collider: {}}
  step2: {transform: {position: [4, 0.375, 3.1]}, shape: {box: [2, 0.25, 0.8]}, material: *stone, collider: {}}
  step3: {transform: {position: [4, 0.625, 3.3]}, shape: {box: [2, 0.25, 0.4]}, material: *stone, collider: {}}
  ferry:
    transform: {position: [1.4, 0.9, 5]}
    shape: {box: [2, 0.2, 2]}
    material: &wood {color: "#a8683f"}
    collider: {}
    wiring:
      on: start
      do: {tween: self.transform.position, to: [-2, 0.9, 5], seconds: 3, repeat: back_and_forth}
  turntable:
    transform: {position: [-5.1, 0.9, 5]}
    shape: {cylinder: {radius: 2, height: 0.2}}
    material: *wood
    collider: {}
    wiring:
      on: start
      do: {tween: self.transform.rotation, by: [0, 360, 0], seconds: 10, repeat: loop}
  boulder:
    transform: {position: [-4, ground, 0]}
    model: ../models/rock.glb
    collider: {}
  left_wall: {transform: {position: [3, 1.5, 11]}, shape: {box: [4, 3, 0.5]}, material: *stone, collider: {}}
  right_wall: {transform: {position: [-3, 1.5, 11]}, shape: {box: [4, 3, 0.5]}, material: *stone, collider: {}}
  door:
    transform: {position: [0, 1.5, 11]}
    shape: {box: [2, 3, 0.2]}
    material: *wood
    collider: {}
  plate:
    transform: {position: [0, 0.01, 11]}
    shape: {plane: [2, 5]}
    material: {color: "#e8c04a"}
    trigger: {box: [2, 4, 5], layers: player}
    wiring:
      - {on: trigger_entered, do: {tween: door.transform.position, to: [2.1, 1.5, 11], seconds: 0.5}}
      - {on: trigger_exited, do: {tween: door.transform.position, to: [0, 1.5, 11], seconds: 0.5}}
