# yaml-language-server: $schema=../schemas/scene.schema.json
# The rope bridge from the crag to the stack that its beacon stands on.
version: 1
prefabs:
  span:
    model: ../models/span.glb
    collider: {box: [1, 0.08, 1.6], layer: loose}
    rigid_body: {mass: 45, damping: 0.4, angular_damping: 2, sleeping: true, ignore: [rails, default, terrain]}
    joint: {ball: world, at: [0.5, 0, 0], axis: [1, 0, 0], limits: [-1.5, 1.5]}
  landing:
    model: ../models/landing.glb
    collider: {box: [1.9, 0.2, 2], offset: [0, -0.1, -1]}
  handrail:  # the ropes are only drawn: one that was leant on would tip the bridge over
    collider: {box: [11, 1.3, 0.1], layer: rails}
entities:
  stack:
    prefab: bare_rock
    transform: {position: [-86, 21, -83]}
    model: ../models/stack.glb
    collider: {}
    vicinity: 14
  bridge:
    transform: {position: [-75.5, 21, -83]}
    vicinity: {range: 13, every: 2.6}
    wiring: {on: pulse, do: [{impulse: [0, 0, 70], entity: span_5}, {impulse: [0, 0, 70], entity: span_7}]}
    children:
      east: {prefab: landing, transform: {position: [5.5, 0.06, 0], rotation: [0, -90, 0]}}
      west: {prefab: landing, transform: {position: [-5.5, 0.06, 0], rotation: [0, 90, 0]}}
      north: {prefab: handrail, transform: {position: [0, -0.1, -0.85]}}
      south: {prefab: handrail, transform: {position: [0, -0.1, 0.85]}}
  # They turn a hero who runs at the bridge askew onto it, and not over the edge.
  bridge_fence_north: {prefab: fence, transform: {position: [-67.6, 21, -84.8], rotation: [0, 35, 0]}}
  bridge_fence_south: {prefab: fence, transform: {position: [-67.6, 21, -81.2], rotation: [0, -35, 0]}}
  bridge_lamp: {prefab: lit_lamp_post, transform: {position: [-67.9, ground, -80.6], rotation: [0, 180, 0]}}
  bridge_sign: {prefab: signpost, transform: {position: [-52, ground, -82], rotation: [0, 180, 0]}}
  span_1: {prefab: span, transform: {position: [-70.5, 20.937, -83], rotation: [0, 0, 9.4]}}
  span_2: {prefab: span, transform: {position: [-71.5, 20.789, -83], rotation: [0, 0, 7.5]}, joint: {ball: span_1}}
  span_3: {prefab: span, transform: {position: [-72.5, 20.673, -83], rotation: [0, 0, 5.7]}, joint: {ball: span_2}}
  span_4: {prefab: span, transform: {position: [-73.5, 20.590, -83], rotation: [0, 0, 3.8]}, joint: {ball: span_3}}
  span_5: {prefab: span, transform: {position: [-74.5, 20.541, -83], rotation: [0, 0, 1.9]}, joint: {ball: span_4}}
  span_6: {prefab: span, transform: {position: [-75.5, 20.524, -83], rotation: [0, 0, 0.0]}, joint: {ball: span_5}}
  span_7: {prefab: span, transform: {position: [-76.5, 20.541, -83], rotation: [0, 0, -1.9]}, joint: {ball: span_6}}
  span_8: {prefab: span, transform: {position: [-77.5, 20.590, -83], rotation: [0, 0, -3.8]}, joint: {ball: span_7}}
  span_9: {prefab: span, transform: {position: [-78.5, 20.673, -83], rotation: [0, 0, -5.7]}, joint: {ball: span_8}}
  span_10: {prefab: span, transform: {position: [-79.5, 20.789, -83], rotation: [0, 0, -7.5]}, joint: {ball: span_9}}
  span_11:
    prefab: span
    transform: {position: [-80.5, 20.937, -83], rotation: [0, 0, -9.4]}
    joint: {ball: span_10}
    children:
      knot: {transform: {position: [-0.5, 0, 0]}, joint: {ball: world, axis: [1, 0, 0], limits: [-1.5, 1.5]}}
