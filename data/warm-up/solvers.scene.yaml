# yaml-language-server: $schema=../schemas/scene.schema.json
# Run by a spare core on first start, to compile the IK and socket kernels.
version: 1
entities:
  hero:
    model: ../models/hero.glb
    animator:
      graph:
        ik:
          - {ccd: [hips, head], target: lamp}
          - {fabrik: [hips, head], target: lamp}
          - {jacobian: [hips, left_hand], target: lamp}
          - {look_at: auto, target: lamp}
          - {two_bone: [left_upper_arm, left_hand], target: lamp}
  lamp:
    socket: {entity: hero, joint: right_hand}
