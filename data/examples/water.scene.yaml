# yaml-language-server: $schema=../schemas/scene.schema.json
# A tarn with a sandy shore: the bed fades through green to blue with depth, and the sky shows more toward the horizon.
# To look up from below: --set "entities.camera.transform={position: [0, -1.6, 8], look_at: [0, 2, 3]}"
version: 1
environment:
  sun: {direction: [-0.42, -0.5, 0.7], intensity: 1.5}
  fog: {aerial: 0.0008}
entities:
  camera:
    transform: {position: [-1.5, 2.4, 29], look_at: [0.5, 0.1, 16]}
    camera: {fov: 52}
  tarn:
    water:
      size: [80, 80]
      color: "#0f4a58"
      absorption: [0.85, 0.26, 0.2]
      wave_height: 0.1
      wave_length: 3.5
      ripples: 0.6
      shore: 0.16
      foam: 0.6
  fountain:
    transform: {position: [5, 0, 14]}
    particles:
      rate: 500
      prewarm: 2
      life: 1.35
      cone: 9
      speed: {between: [4.5, 6.5]}
      gravity: 9.8
      size: {between: [0.03, 0.07], over_life: [1, 1.6]}
      stretch: 0.03
      color: {over_life: ["#ffffffc0", "#e8f4ff70"]}
      soft: 0
  jetty:
    transform: {position: [-4.2, 0.55, 22]}
    shape: {box: [1.5, 0.1, 9]}
    material: &wood {color: "#8a6844", roughness: 1}
  post1: &post
    transform: {position: [-3.45, -1, 17.8]}
    shape: {cylinder: {radius: 0.1, height: 4}}
    material: *wood
  post2: {<<: *post, transform: {position: [-4.95, -1, 17.8]}}
  post3: {<<: *post, transform: {position: [-3.45, -1, 20.6]}}
  post4: {<<: *post, transform: {position: [-4.95, -1, 20.6]}}
  post5: {<<: *post, transform: {position: [-3.45, -1, 23.4]}}
  post6: {<<: *post, transform: {position: [-4.95, -1, 23.4]}}
  rock1: &rock
    transform: {position: [2.6, -0.3, 22.5], rotation: [10, 30, 15], scale: [1.3, 0.8, 1]}
    shape: {sphere: 0.9}
    material: {color: "#8b8984", roughness: 0.9}
  rock2: {<<: *rock, transform: {position: [3.7, -0.2, 23.6], scale: [0.7, 0.5, 0.6]}}
  rock3: {<<: *rock, transform: {position: [-0.3, ground, 23], rotation: [0, 50, 0], scale: [0.6, 0.35, 0.45]}}
  rock4: {<<: *rock, transform: {position: [-0.8, ground, 19], scale: [1, 0.6, 0.8]}}
  pine1: &pine
    transform: {position: [-20, ground+2, -22]}
    shape: {cone: {radius: 1.3, height: 5.5}}
    material: {color: "#2f5a3a", roughness: 1}
  pine2: {<<: *pine, transform: {position: [-23, ground+2, -17], scale: 1.2}}
  pine3: {<<: *pine, transform: {position: [-16, ground+2, -24], scale: 0.9}}
  pine4: {<<: *pine, transform: {position: [-27, ground+2, -12], scale: 1.1}}
  pine5: {<<: *pine, transform: {position: [-6, ground+2, -27], scale: 1.2}}
  pine6: {<<: *pine, transform: {position: [-3, ground+2, -25], scale: 0.8}}
  pine7: {<<: *pine, transform: {position: [14, ground+2, -23], scale: 1.1}}
  pine8: {<<: *pine, transform: {position: [18, ground+2, -19], scale: 1.3}}
  pine9: {<<: *pine, transform: {position: [21, ground+2, -20], scale: 0.9}}
  pine10: {<<: *pine, transform: {position: [26, ground+2, -7], scale: 1.2}}
  pine11: {<<: *pine, transform: {position: [27, ground+2, -2], scale: 0.9}}
  land:
    material:
      roughness: 1
      layers:
        - {color: "#cdb98c"}
        - {color: "#6f9a45", height: [0.9, 99], height_blend: 0.4, ragged: 1}
        - {color: "#7d7a76", slope: [36, 90], ragged: 1}
    terrain:
      size: [80, 80]
      heights:
        - [-1, 0.6, 5, 9, 12, 9, 6, 7, 10, 10, 6, 2.7, 4, 9, 8, 6, 7]
        - [-0.7, 1, 2.8, 5, 7, 7, 6, 6, 6, 5, 3, 2.1, 2.8, 5, 6, 7, 10]
        - [0.9, 2.2, 2.1, 2.8, 4, 5, 6, 6, 4, 2.9, 2.7, 2.8, 3, 3, 5, 7, 11]
        - [4, 4, 3, 3, 4, 5, 4, 3, 1.9, 2.1, 2.5, 2.6, 2.8, 4, 4, 5, 6]
        - [7, 5, 4, 3, 2.7, 2.5, 1.5, 0.2, -0.1, 0.6, 1.2, 1.4, 1.6, 2.3, 3, 2.8, 2.2]
        - [8, 5, 4, 4, 1.8, 0.8, -0.2, -0.8, -0.5, -0.3, -0.2, 0.1, 0.7, 1.3, 2.4, 3, 4]
        - [8, 6, 4, 3, 1, -0.1, -1, -1.8, -1.4, -1.5, -1.3, -0.7, 0.5, 1.6, 3, 6, 8]
        - [9, 6, 4, 1.7, 0.2, -0.5, -1.9, -3, -3, -3, -2.5, -1.2, 0.3, 1.9, 3, 6, 9]
        - [9, 6, 3, 0.8, -0.2, -1, -2.6, -5, -5, -4, -3, -1.4, 0, 1.5, 2.4, 4, 7]
        - [8, 6, 3, 1, 0.1, -0.6, -2.4, -5, -6, -4, -2.8, -1.6, -0.4, 1.1, 2, 4, 7]
        - [7, 5, 4, 1.7, 0.4, -0.4, -2.1, -4, -4, -2.6, -1.8, -1.4, -0.3, 1.2, 2, 5, 8]
        - [7, 6, 5, 2.7, 0.9, -0.1, -1.4, -2.3, -2.2, -1.4, -0.8, -0.3, 0.6, 1.5, 2, 5, 10]
        - [9, 7, 6, 4, 2, 0.9, -0.1, -0.6, -0.6, -0.2, 0.4, 1.1, 1.4, 1.9, 2.9, 7, 14]
        - [10, 8, 8, 6, 4, 2, 0.7, -0.4, -0.5, -0.4, 0.7, 2.1, 1.7, 2, 4, 8, 12]
        - [9, 9, 8, 6, 4, 2.8, 1.3, 0.3, 0.2, 0.3, 1.3, 2.8, 1.3, 1.9, 5, 7, 10]
        - [9, 11, 9, 7, 5, 3, 2, 0.9, 0.8, 0.9, 2, 3, 1.5, 1.2, 5, 8, 10]
        - [10, 11, 9, 7, 6, 4, 2.6, 1.5, 1.4, 1.5, 2.6, 4, 2.3, 0.5, 5, 9, 10]
