# yaml-language-server: $schema=../schemas/scene.schema.json
# Boulders. The first blow at the rockfall shakes two out of it, and more come down the gully until its beacon is lit.
version: 1
prefabs:
  boulder:
    tags: boulder
    model: ../models/boulder.glb
    collider: {sphere: 0.58, layer: loose}
    rigid_body: {mass: 250, friction: 0.9, bounce: 0.25, angular_damping: 1.1}
    sound: {file: [../sounds/dig_1.wav, ../sounds/dig_2.wav], on: collided, pitch: -9, vary: 2, near: 6}
    wiring:  # it crumbles, or the gully would fill
      - {on: start, after: 6, do: [{burst: 14, entity: dust}, {tween: self.transform.scale, to: 0.1, seconds: 0.25}]}
      - {on: start, after: 6.25, do: [{set: self.material.visible, to: false}, {set: self.collider.enabled, to: false}]}
      - {on: start, after: 7.2, do: {delete: self}}
    material: {}
    children:
      dust:
        particles:
          burst_on: {collided: 3}
          life: {between: [0.5, 0.9]}
          sphere: 0.5
          speed: 0.9
          drag: 1.5
          size: {over_life: [0.6, 1.4]}
          color: {over_life: ["#c8b8a080", "#c8b8a000"]}
          noise: 0.8
          lit: true
entities:
  gully:
    transform: {position: [62, ground, -87]}
    vicinity: {range: 11, every: 4.5, until: shelf_beacon}
    wiring:
      - {on: approached, do: {tween: camera.follow.pitch, to: -12, seconds: 1.2, curve: smoothstep}}  # to see them come
      - {on: left, do: {tween: camera.follow.pitch, to: 11, seconds: 1.2, curve: smoothstep}}
      - {on: pulse, do: {spawn: boulder, position: [-1.2, ground+1.5, -14], with: &rolling {rigid_body: {velocity: [0, 0, 2]}}}}
      - {on: pulse, after: 1.5, do: {spawn: boulder, position: [1.2, ground+1.5, -14], with: *rolling}}
      - {on: pulse, after: 3, do: {spawn: boulder, position: [0, ground+1.5, -14], with: *rolling}}
      - on: struck
        from: rockfall
        once: true
        do:
          - {spawn: boulder, position: [-1.7, ground+6.4, 15], with: {rigid_body: {velocity: [0, 0, 4], angular_damping: 0.3}}}
          - {spawn: boulder, position: [1.7, ground+7, 15], with: {rigid_body: {velocity: [0, 0, 5], angular_damping: 0.3}}}
