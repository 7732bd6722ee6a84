# yaml-language-server: $schema=../schemas/prefab.schema.json
# A door that rises while the player is near. Each instance hears only its own `porch`.
version: 1
children:
  left:
    transform: {position: [-1.2, 1.3, 0]}
    shape: {box: [0.4, 2.6, 0.5]}
    material: &stone {color: "#a8a296"}
    collider: {}
  right:
    transform: {position: [1.2, 1.3, 0]}
    shape: {box: [0.4, 2.6, 0.5]}
    material: *stone
    collider: {}
  leaf:
    transform: {position: [0, 1.15, 0]}
    shape: {box: [2, 2.3, 0.15]}
    material: {color: "#7a5236"}
    collider: {}
  porch:
    trigger: {box: [2, 2, 5], offset: [0, 1, 0]}
wiring:
  - on: trigger_entered
    from: porch
    data: {other: {tag: player}}
    do: {tween: leaf.transform.position, by: [0, 2.1, 0], seconds: 0.7, curve: ease_in_out, then: door_opened}
  - on: trigger_exited
    from: porch
    data: {other: {tag: player}}
    do: {tween: leaf.transform.position, by: [0, -2.1, 0], seconds: 0.7, curve: ease_in}
