# A tarn with a sandy shore: the bed fades through green to blue with depth, and the sky shows more toward the horizon.
# To look up from below: --set "entities.camera.transform={position: [0, -1.6, 8], look_at: [0, 2, 3]}"
version: 1
environment:
  sun: {direction: [-0.35, -0.42, 0.85], intensity: 1.4}
  fog: {aerial: 0.002}
entities:
  camera:
    transform: {position: [-1.5, 2.6, 29], look_at: [0.5, -0.6, 16]}
    camera: {fov: 52}
  tarn:
    water:
      size: [80, 80]
      color: "#0f4a58"
      absorption: [0.75, 0.24, 0.2]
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
  land:
    material:
      roughness: 1
      layers:
        - {color: "#cdb98c"}
        - {color: "#62853f", height: [0.9, 99], height_blend: 0.4, ragged: 1}
        - {color: "#7d7a76", slope: [36, 90], ragged: 1}
    terrain:
      size: [80, 80]
      heights:
        - [9, 9, 17, 25, 29, 21, 13, 14, 23, 25, 18, 8, 13, 27, 24, 12, 21]
        - [8, 10, 12, 14, 18, 15, 13, 14, 14, 10, 9, 8, 10, 12, 17, 19, 24]
        - [8, 12, 8, 7, 11, 11, 14, 13, 7, 7, 7, 9, 10, 8, 13, 20, 28]
        - [12, 15, 9, 8, 8, 10, 10, 8, 5, 6, 7, 7, 8, 12, 13, 15, 18]
        - [20, 13, 10, 9, 6, 5, 3, 0.8, 0.2, 1.1, 3, 4, 4, 6, 10, 8, 7]
        - [19, 10, 9, 8, 4, 1.5, -0.3, -0.8, -0.5, -0.3, -0.2, 0.7, 2.7, 4, 7, 9, 10]
        - [18, 12, 9, 8, 2, 0, -1.2, -1.9, -1.5, -1.8, -1.4, -0.7, 1.2, 4, 8, 14, 17]
        - [20, 15, 7, 4, 0.2, -0.4, -1.7, -3, -3, -2.8, -2.5, -1.3, 0.3, 4, 8, 13, 22]
        - [19, 14, 7, 1.9, -0.3, -1.2, -2.8, -5, -5, -3, -3, -1.5, 0, 3, 6, 6, 15]
        - [16, 13, 7, 2.3, 0.1, -0.8, -2.2, -5, -5, -4, -2.4, -1.3, -0.3, 2.4, 4, 8, 19]
        - [16, 11, 9, 4, 0.4, -0.4, -1.9, -3, -4, -2.3, -1.6, -1.5, -0.3, 3, 5, 14, 16]
        - [16, 11, 11, 7, 1.9, -0.1, -1.4, -2.1, -2.1, -1.3, -0.6, -0.3, 2.3, 4, 3, 11, 19]
        - [22, 14, 13, 9, 4, 1.7, -0.1, -0.6, -0.5, -0.2, 0.4, 2.2, 4, 5, 7, 16, 33]
        - [12, 10, 8, 6, 4, 2.1, 0.7, -0.4, -0.5, -0.4, 0.7, 2.1, 4, 6, 8, 10, 12]
        - [12, 10, 8, 6, 4, 2.8, 1.3, 0.3, 0.2, 0.3, 1.3, 2.8, 4, 6, 8, 10, 12]
        - [13, 11, 9, 7, 5, 3, 2, 0.9, 0.8, 0.9, 2, 3, 5, 5, 9, 11, 13]
        - [14, 11, 9, 7, 6, 4, 2.6, 1.5, 1.4, 1.5, 2.6, 4, 6, 2.7, 9, 11, 14]
