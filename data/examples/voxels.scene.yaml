# yaml-language-server: $schema=../schemas/scene.schema.json
# A floating island built from shapes, drawn as blocks, among clouds and rocks drawn as smooth surfaces.
version: 1
environment:
  sun: {direction: [0.55, -0.55, -0.6], intensity: 1.15}
  sky: {zenith: "#4f86c6", horizon: "#d9e4ea", ground: "#9db9d3", clouds: 0}
entities:
  island:
    voxels:
      cell: 0.25
      materials:
        rock: {color: "#8b8790", speckle: 0.2}
        soil: {color: "#8a6446", speckle: 0.18}
        grass: {color: "#7fae4e", speckle: 0.14}
        stone: {color: "#e6dcc8", speckle: 0.12}
        tile: {color: "#c5523f", speckle: 0.16}
        wood: {color: "#6b4a34", speckle: 0.15}
        pine: {color: "#3f7a55", speckle: 0.25}
        maple: {color: "#eda03c", speckle: 0.22}
        water: {color: "#58b4d6", roughness: 0.15, speckle: 0.08}
        lamp: {color: "#ffcf70", glow: 3}
      steps:
        # The land: crags hang under a slab of soil, with a knoll on top.
        - {cone: {radius: 6.6, height: 6.5}, at: [0, -4.25, 0], rotation: [180, 0, 0]}
        - {cone: {radius: 3.4, height: 4.5}, at: [4.6, -3.25, 1.6], rotation: [180, 0, 0]}
        - {cone: {radius: 3, height: 4}, at: [-4.2, -3, 2.6], rotation: [180, 0, 0]}
        - {cylinder: {radius: 6.8, height: 1}, at: [0, -0.5, 0], material: soil}
        - {cylinder: {radius: 3.6, height: 1}, at: [4.6, -0.5, 1.6], material: soil}
        - {cylinder: {radius: 3.2, height: 1}, at: [-4.2, -0.5, 2.6], material: soil}
        - {sphere: 1, scale: [4.2, 1.3, 3.8], at: [-1.5, 0, -2], material: soil}
        - {box: 30, mode: cover, material: grass}
        - {cylinder: {radius: 9, height: 0.25}, at: [0, -0.125, 0], mode: paint, material: grass, share: 0.55}
        # A pond, whose stream falls off the edge.
        - {cylinder: {radius: 1.8, height: 1}, at: [2, 0.5, 2.8], mode: carve}
        - {box: [1, 1, 4], at: [2, 0.5, 5.5], mode: carve}
        - {cylinder: {radius: 1.8, height: 0.5}, at: [2, -0.25, 2.8], material: water}
        - {box: [1, 0.5, 3], at: [2, -0.25, 5.25], material: water}
        - {box: [1, 3, 0.25], at: [2, -1.75, 6.875], material: water}
        - {box: [1, 2.5, 0.5], at: [2, -4.5, 7], material: water, color: "#c9ecf5", share: 0.4}
        # A lighthouse.
        - {cylinder: {radius: 1.5, height: 5}, at: [-1.5, 3.5, -2], material: stone}
        - {box: [4, 0.75, 4], at: [-1.5, 4.375, -2], mode: paint, material: tile}
        - {cylinder: {radius: 2, height: 0.25}, at: [-1.5, 6.125, -2], material: wood}
        - {cylinder: {radius: 1.1, height: 1.25}, at: [-1.5, 6.875, -2], material: stone}
        - {box: [1, 0.75, 3], at: [-1.5, 6.875, -2], mode: paint, material: lamp}
        - {box: [3, 0.75, 1], at: [-1.5, 6.875, -2], mode: paint, material: lamp}
        - {cone: {radius: 1.8, height: 2.2}, at: [-1.5, 8.6, -2], material: tile}
        - {box: [1, 1.5, 1], at: [-1.5, 2.25, -0.5], mode: paint, material: wood}
        - {box: [1, 1.25, 0.25], at: [-1.5, 2.125, -0.625], mode: carve}
        - {box: [1, 0.25, 0.5], at: [-1.5, 2.875, -0.75], mode: paint, material: lamp}
        - {box: [1, 1.5, 6], at: [-1.5, 0.75, 2.5], mode: paint, material: stone, share: 0.8}
        # Trees.
        - {box: [0.5, 2.5, 0.5], at: [5.5, 1.25, 0], material: wood}
        - {sphere: 1.6, scale: [1.1, 0.85, 1.1], at: [5.5, 3.4, 0], material: maple}
        - {sphere: 1.1, at: [4.4, 2.7, 0.7], material: maple, color: "#e2792f"}
        - {sphere: 1, at: [6.6, 2.7, 0.6], material: maple, color: "#f3bd4a"}
        - {cylinder: {radius: 2.2, height: 0.5}, at: [5.5, 0.25, 0.6], mode: paint, material: maple, share: 0.15}
        - {box: [0.5, 1.5, 0.5], at: [-5.5, 0.75, 2.5], material: wood}
        - {cone: {radius: 1.6, height: 2.4}, at: [-5.5, 2.2, 2.5], material: pine}
        - {cone: {radius: 1.2, height: 2.4}, at: [-5.5, 3.45, 2.5], material: pine}
        - {box: [0.5, 1.5, 0.5], at: [2.5, 0.75, -4.5], material: wood}
        - {cone: {radius: 1.5, height: 2.6}, at: [2.5, 2.55, -4.5], material: pine}
        - {cone: {radius: 1.1, height: 2.6}, at: [2.5, 3.8, -4.5], material: pine}
        # Flowers.
        - {box: [5, 1, 4], at: [-4.5, 0.5, 4.5], mode: cover, material: grass, color: "#f4f0e6", share: 0.04}
  clouds:
    voxels:
      cell: 0.3
      smooth: true
      materials: {vapour: {color: "#ffffff", glow: 0.2}}
      steps:
        - {sphere: 2.6, at: [-16, -2, -2]}
        - {sphere: 1.9, at: [-13.2, -2.6, -2.4]}
        - {sphere: 1.7, at: [-18.6, -2.8, -0.6]}
        - {sphere: 1.5, at: [-15, -3, 0.2]}
        - {box: [12, 3, 12], at: [-16, -5, -2], mode: carve}
        - {sphere: 2.8, at: [9, 4, -16]}
        - {sphere: 2, at: [12, 3.2, -16.6]}
        - {sphere: 1.8, at: [6.2, 3, -14.8]}
        - {box: [12, 3, 12], at: [9, 0.8, -16], mode: carve}
  skerry:
    transform: {position: [12.5, -2.5, -1.5]}
    voxels:
      cell: 0.12
      smooth: true
      materials: {rock: "#8b8790", moss: "#7fae4e", crystal: {color: "#7fe3e0", glow: 0.8, roughness: 0.3}}
      steps:
        - {cone: {radius: 1.9, height: 3}, at: [0, -1.6, 0], rotation: [180, 0, 0]}
        - {sphere: 1, scale: [2.1, 0.6, 2.1], material: moss}
        - {cone: {radius: 0.5, height: 2.4}, at: [0, 1.4, 0], rotation: [0, 0, 6], material: crystal}
        - {cone: {radius: 0.4, height: 1.5}, at: [0.8, 0.9, 0.2], rotation: [10, 0, -28], material: crystal}
        - {cone: {radius: 0.35, height: 1.2}, at: [-0.6, 0.8, 0.5], rotation: [20, 0, 30], material: crystal}
  camera:
    transform: {position: [9, 10, 28], look_at: [0.5, 0.8, 0]}
    camera: {fov: 38}
