# The stage for `fellwalk view`. The model, its clips and its morphs are filled in by engine/viewer/scene.py.
version: 1

environment:
  background: "#2b303d"
  sun: {direction: [-0.45, -0.8, -0.55], color: "#fff6ea"}
  ambient: 1.3

render: {shadow_distance: 14, scale: 1}  # a slower frame is better here than a blurred one

theme: {margin: 18}

entities:
  camera: {camera: {fov: 30, near: 0.02, far: 200}}
  floor:
    shape: {cylinder: {radius: 1, height: 0.02}}
    material: {color: "#596073", roughness: 1}
  subject: {}
