# yaml-language-server: $schema=../schemas/scene.schema.json
# Walk about: the feet find the slope, the head follows the lamp, and a lantern rides in one hand.
version: 1
entities:
  hill:
    terrain:
      size: [40, 40]
      heights: [[4, 1, 3, 5, 6], [2, 0, 0, 2, 5], [1, 0, 1, 4, 4], [3, 2, 4, 5, 2], [6, 5, 7, 3, 4]]
    material: {texture: ../textures/grass.png, tiling: 8}
  lamp:
    transform: {position: [-2, ground+2, 4]}
    shape: {sphere: 0.15}
    material: {emissive: "#ffc070", glow: 4}
  hero:
    transform: {position: [0, ground, 0]}
    model: ../models/hero.glb
    character: {walk_speed: 1.5, run_speed: 4.5}
    player: {}
    face: {blink: 4, expression: smile}
    animator:
      graph:
        parameters: {grounded: true}
        root:
          states:
            move: {graph: graphs/graph.graph.yaml}
            air: fall
          transitions:
            - {from: move, to: air, when: not grounded, mode: inertial}
            - {from: air, to: move, when: grounded, mode: inertial}
        ik:
          - {feet: auto}
          - {look_at: auto, target: lamp}
  lantern:
    model: ../models/lantern.glb
    socket: {entity: hero, joint: lantern}
  camera:
    camera: {}
    follow: {target: hero, distance: 3.5}
