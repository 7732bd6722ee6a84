# yaml-language-server: $schema=../schemas/scene.schema.json
# The few who are out of doors before the dance. They move by motion matching, and are there only while the hero is near.
version: 1
prefabs:
  villager:
    tags: villager
    animator:
      graph:
        root: {match: [../takes/stand.bvh, ../takes/stroll.bvh, ../takes/turn.bvh, ../takes/start_turn.bvh, ../takes/start_about.bvh, ../takes/walk.bvh, ../takes/walk_turn.bvh, ../takes/walk_veer.bvh]}
    character: {walk_speed: 1.2, run_speed: 1.2, acceleration_time: 0.5, turn_speed: 200}
    agent: {wander: 7, wait: [1, 5]}
    prompt: {text: Greet, range: 1.8}
    dialogue: {wait: 3, speed: 50, lines: Hm.}
    wiring: [{on: left, from: village, do: {delete: self}}, {on: game_won, do: {delete: self}}]
  strolling_shepherd:
    prefab: villager
    model: ../models/villager_2.glb
    dialogue: {speaker: The shepherd, lines: "Stones come down that gully one at a time. Watch them, and step aside."}
  strolling_weaver:
    prefab: villager
    model: ../models/villager_5.glb
    dialogue: {speaker: The weaver, lines: "We piled crates on the road to keep the mist out. It came round."}
  strolling_smith:
    prefab: villager
    model: ../models/villager_3.glb
    dialogue: {speaker: The smith, lines: "I jumped off the stack once. Aim for the mushroom, is my advice."}
  strolling_miller:
    prefab: villager
    model: ../models/villager_6.glb
    dialogue: {speaker: The miller's lad, lines: "It's pitch dark in the mill, but that fox knows the stairs."}
entities:  # here too, so that their takes are read as the game loads
  shepherd: {prefab: strolling_shepherd, transform: {position: [-9, ground, 108]}}
  weaver: {prefab: strolling_weaver, transform: {position: [-3, ground, 117]}}
  smith: {prefab: strolling_smith, transform: {position: [8, ground, 126]}}
  miller: {prefab: strolling_miller, transform: {position: [-7, ground, 129]}}
  village:
    transform: {position: [0, ground, 126]}
    vicinity: 75
    bounds: {call: 32, limit: 46}
    wiring:
      on: approached
      do:
        - {spawn: strolling_shepherd, name: shepherd, position: [-9, ground, -18]}
        - {spawn: strolling_weaver, name: weaver, position: [-3, ground, -9]}
        - {spawn: strolling_smith, name: smith, position: [8, ground, 0]}
        - {spawn: strolling_miller, name: miller, position: [-7, ground, 3]}
