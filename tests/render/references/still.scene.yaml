version: 1
render: {shadow_size: 512, shadow_distance: 40}
environment:
  sun: {direction: [0.7, -0.6, -0.3]}
entities:
  land:
    terrain: {heights: [[9, 14, 5, 10], [2, 0, 0, 3], [0, 0, 0, 0], [0, 0, 0, 0]], size: [60, 60]}
  cones:
    transform: {position: [0, 0, -14]}
    scatter: {shape: {cone: {radius: 0.8, height: 3}}, count: 30, area: [40, 12], spacing: 2}
    material: {color: "#3c6b45"}
  crate:
    transform: {position: [-2.6, 0.7, 0], rotation: [0, 30, 0]}
    shape: {box: 1.4}
    material: {texture: checker, color: "#d98c4a"}
  gold:
    transform: {position: [-0.6, 0.8, 0]}
    shape: {sphere: 0.8}
    material: {color: "#ffd27a", metallic: 1, roughness: 0.25}
  glass:
    transform: {position: [1.2, 1, 0.5]}
    shape: {capsule: {height: 2}}
    material: {color: "#6fa8ff80", roughness: 0.2}
  lamp:
    transform: {position: [2.8, 0.6, 1]}
    shape: {sphere: 0.25}
    material: {emissive: "#ff9a40", glow: 12, casts_shadows: false}
    light: {color: "#ff9a40", intensity: 1.5}
  camera:
    transform: {position: [0, 2, 6], look_at: [0, 1.3, 0]}
    camera: {}
