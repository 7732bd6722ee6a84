# yaml-language-server: $schema=../schemas/scene.schema.json
# Dawn in a valley: height fog fills its floor, banks of mist drift along it, and distance turns the ridges blue.
version: 1
environment:
  sun: {direction: [-0.3, -0.22, 0.9], color: "#ffcf9c", intensity: 1.5}
  sky: {zenith: "#4f78b8", horizon: "#e6c3a5", clouds: 0.3}
  fog:
    color: "#a9b2c8"
    height_density: 0.006
    height: 4
    height_falloff: 9
    sun_scatter: 0.35
    aerial: 0.0007
    aerial_color: "#8f9fc0"
entities:
  camera:
    transform: {position: [-22, 34, 215], look_at: [5, 22, 0]}
    camera: {fov: 48}
  near_bank:
    transform: {position: [0, 8, 105], rotation: [0, 20, 0]}
    fog_volume: &bank
      ellipsoid: [170, 22, 80]
      color: "#c4c8da"
      density: 0.03
      soft_edge: 1
      noise: 1
      noise_size: 38
      drift: [2, 0, 0.5]
      sun_scatter: 0.6
  far_bank:
    transform: {position: [10, 14, -50], scale: [1.7, 1.6, 1.6]}
    fog_volume: {<<: *bank, noise_size: 60}
  hanging_cloud:
    transform: {position: [-110, 46, -40], rotation: [0, 0, -6]}
    fog_volume: {<<: *bank, density: 0.018}
  pine1: &pine
    transform: {position: [-48, ground+5, 160]}
    shape: {cone: {radius: 2.8, height: 13}}
    material: {color: "#24402f", roughness: 1}
  pine2: {<<: *pine, transform: {position: [-62, ground+5, 148], scale: 1.4}}
  pine3: {<<: *pine, transform: {position: [-48, ground+5, 130], scale: 1.1}}
  pine4: {<<: *pine, transform: {position: [-61, ground+5, 152], scale: 1.3}}
  pine5: {<<: *pine, transform: {position: [-53, ground+5, 153], scale: 1.1}}
  pine6: {<<: *pine, transform: {position: [-52, ground+5, 156], scale: 1.4}}
  pine7: {<<: *pine, transform: {position: [48, ground+5, 112], scale: 1.4}}
  pine8: {<<: *pine, transform: {position: [22, ground+5, 124], scale: 1.2}}
  pine9: {<<: *pine, transform: {position: [18, ground+5, 140], scale: 0.9}}
  pine10: {<<: *pine, transform: {position: [40, ground+5, 113], scale: 1.1}}
  pine11: {<<: *pine, transform: {position: [16, ground+5, 144], scale: 1.0}}
  pine12: {<<: *pine, transform: {position: [22, ground+5, 138], scale: 1.4}}
  pine13: {<<: *pine, transform: {position: [-15, ground+5, 77], scale: 1.4}}
  pine14: {<<: *pine, transform: {position: [-15, ground+5, 63], scale: 1.1}}
  pine15: {<<: *pine, transform: {position: [-27, ground+5, 84], scale: 1.1}}
  pine16: {<<: *pine, transform: {position: [-32, ground+5, 68], scale: 1.0}}
  pine17: {<<: *pine, transform: {position: [-31, ground+5, 72], scale: 1.1}}
  pine18: {<<: *pine, transform: {position: [81, ground+5, 64], scale: 1.4}}
  pine19: {<<: *pine, transform: {position: [65, ground+5, 59], scale: 1.0}}
  pine20: {<<: *pine, transform: {position: [60, ground+5, 79], scale: 1.4}}
  pine21: {<<: *pine, transform: {position: [74, ground+5, 66], scale: 1.1}}
  pine22: {<<: *pine, transform: {position: [68, ground+5, 78], scale: 0.9}}
  pine23: {<<: *pine, transform: {position: [17, ground+5, 20], scale: 1.4}}
  pine24: {<<: *pine, transform: {position: [5, ground+5, 35], scale: 1.3}}
  pine25: {<<: *pine, transform: {position: [2, ground+5, 45], scale: 1.1}}
  valley:
    material:
      roughness: 1
      layers:
        - {color: "#55703f"}
        - {color: "#6a6668", slope: [27, 90], ragged: 1}
    terrain:
      size: [520, 520]
      heights:
        - [0, 76, 47, 53, 68, 52, 9, 27, 38, 0, 16, 55, 54, 34, 13, 26, 81, 96, 104, 110, 107]
        - [21, 93, 62, 72, 31, 32, 58, 54, 41, 35, 30, 34, 56, 54, 25, 0, 47, 59, 44, 85, 98]
        - [97, 42, 49, 59, 18, 33, 50, 43, 41, 35, 34, 32, 47, 48, 32, 0, 35, 72, 59, 84, 93]
        - [80, 13, 26, 63, 39, 41, 36, 50, 37, 30, 22, 17, 33, 25, 40, 20, 35, 52, 47, 44, 56]
        - [98, 46, 42, 55, 24, 58, 34, 29, 32, 28, 9, 0, 21, 10, 24, 29, 33, 46, 30, 32, 69]
        - [65, 67, 44, 15, 0, 15, 44, 19, 27, 22, 7, 0, 13, 10, 21, 28, 35, 30, 36, 49, 56]
        - [30, 25, 3, 0, 0, 31, 25, 18, 24, 14, 4, 0, 4, 7, 9, 27, 11, 19, 45, 36, 23]
        - [37, 25, 9, 11, 18, 36, 17, 18, 23, 9, 4, 0, 1, 6, 13, 20, 11, 14, 41, 36, 43]
        - [47, 39, 23, 23, 29, 34, 24, 25, 15, 6, 5, 5, 4, 2, 14, 27, 30, 26, 40, 52, 40]
        - [46, 54, 45, 50, 24, 20, 16, 22, 14, 8, 1, 8, 9, 4, 19, 12, 23, 27, 46, 42, 33]
        - [57, 44, 48, 32, 18, 18, 16, 10, 5, 3, 0, 8, 9, 13, 21, 15, 32, 38, 43, 50, 56]
        - [47, 39, 41, 36, 25, 22, 17, 7, 0, 0, 0, 5, 6, 20, 23, 23, 19, 33, 49, 48, 57]
        - [14, 35, 35, 25, 21, 18, 13, 9, 0, 0, 0, 1, 5, 6, 11, 18, 26, 37, 46, 44, 49]
        - [0, 16, 25, 23, 21, 16, 16, 9, 0, 0, 4, 10, 16, 7, 7, 18, 36, 45, 54, 68, 80]
        - [0, 15, 23, 35, 24, 10, 5, 0, 0, 0, 1, 4, 22, 13, 7, 12, 25, 61, 39, 46, 71]
        - [30, 43, 33, 32, 26, 11, 1, 0, 0, 0, 0, 1, 17, 10, 0, 11, 25, 30, 46, 65, 77]
        - [40, 22, 32, 29, 21, 17, 1, 0, 3, 2, 3, 5, 14, 18, 10, 24, 32, 14, 13, 53, 70]
        - [55, 34, 41, 33, 22, 26, 11, 7, 11, 5, 0, 4, 14, 23, 17, 31, 38, 25, 24, 37, 33]
        - [68, 45, 48, 37, 25, 24, 12, 8, 5, 6, 1, 0, 12, 15, 13, 20, 33, 33, 48, 31, 29]
        - [66, 47, 56, 33, 30, 14, 0, 0, 3, 5, 0, 0, 7, 10, 11, 13, 28, 32, 44, 42, 54]
        - [59, 51, 45, 47, 36, 8, 0, 2, 8, 8, 7, 0, 8, 7, 9, 18, 29, 34, 31, 39, 1]
