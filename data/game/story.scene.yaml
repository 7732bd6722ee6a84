# yaml-language-server: $schema=../schemas/scene.schema.json
# What is said, and what follows from what.
version: 1
prefabs:
  conversation:
    tags: conversation
    prompt: {text: Talk, range: 3, visible: false}
    dialogue: {speaker: The keeper, speed: 26, lines: Hm.}
  thought:
    dialogue: {wait: 3.5, speed: 60, lines: Hm.}

entities:
  keeper:
    children:
      greeting:
        prefab: thought
        dialogue: {speaker: The keeper, speed: 26, wait: 2, lines: [{text: "Traveller! Over here, and bring that lantern.", expression: kind}]}
        wiring: {on: dialogue_line, do: {speak: keeper}}
      call:
        prefab: thought
        dialogue: {speaker: The keeper, speed: 40, wait: 2.5, lines: [{text: "Not that way, not with a cold lantern! Come back for a flame.", expression: surprise}]}
        wiring: {on: dialogue_line, do: {speak: keeper}}
      errand:
        prefab: conversation
        prompt: {visible: true}
        dialogue:
          lines:
            - {text: "Three nights ago the mist came down, and put out all five beacons.", expression: frown}
            - {text: "Hardly anyone has dared to open a door since. And on dance night!", expression: surprise}
            - {text: "My knees are past it. Here, take the last of my flame.", expression: kind, event: flame_given}
            - {text: "Each fire will burn off its own mist. Start with the mill, at the end of the old road.", event: points}
            - {text: "If water or wisps come near, hold the lantern high. The fox knows the way.", expression: smile}
      reminder:
        prefab: conversation
        dialogue:
          lines: [{text: "The mill, the island, the gully, the crag and the wood. I will keep the kettle on.", expression: kind}]
      thanks:
        prefab: conversation
        dialogue:
          lines:
            - {text: "All five! I watched them catch, one after another.", expression: surprise}
            - {text: "You have given us our valley back. Listen: the doors are opening.", expression: smile}
  in_the_mist:
    prefab: thought
    dialogue: {lines: The mist is too thick without a flame. The keeper has one.}
  in_the_mill:
    prefab: thought
    dialogue: {lines: "The beacon is on the roof. Raise the lantern, and follow the fox."}
  on_the_raft:
    prefab: thought
    dialogue: {lines: Steer for the island. Jump to let go of the sail.}
  in_the_gully:
    prefab: thought
    dialogue: {lines: "Boulders! Keep out of their way.", wait: 2}
  on_the_stack:
    prefab: thought
    dialogue: {lines: It is a long way down. That mushroom looks soft.}
  in_the_lake:
    prefab: thought
    dialogue: {lines: The spray will drown the flame. Raise the lantern to keep it dry.}
  on_the_wall:
    prefab: thought
    dialogue: {lines: "Follow the holds: up, and across. Jump to let go."}
  among_wisps:
    prefab: thought
    dialogue: {lines: "Wisps! Outrun them, bounce over them, or face them with the lantern raised."}
  in_the_dark:
    prefab: thought
    dialogue: {lines: The flame is out. Back to the last fire for another., layer: 2, wait: 2}

wiring:
  # The title
  - on: begin
    from: any
    once: true
    do:
      - {set: title.menu.visible, to: false}
      - {set: title_name.text.visible, to: false}
      - {show: camera, seconds: 1.5}
      - {set: keeper.marker.visible, to: true}
      - {set: quest.panel.visible, to: true}
      - {set: controls.hints.visible, to: true}
      - {set: keeper/greeting.dialogue.visible, to: true}
  - {on: announced, do: {set: notice.text.visible, to: true}}
  - {on: announced, after: 5, do: {set: notice.text.visible, to: false}}
  - {on: restart, from: any, do: {scene: ../main.scene.yaml}}

  # The keeper
  - on: strayed
    from: village
    do:
      - {set: keeper/greeting.dialogue.visible, to: false}
      - {set: keeper/call.dialogue.visible, to: true}
      - {lead: keeper}
      - {sound: ../sounds/fox_yip.wav, at: fox}
  - {on: turned_back, from: village, do: [{set: keeper/call.dialogue.visible, to: false}, {set: in_the_mist.dialogue.visible, to: true}]}
  - {on: set_out, do: {lead: hero}}
  - on: dialogue_started
    tag: conversation
    do:
      - {meet: [hero, keeper]}
      - {show: keeper/close_up, seconds: 0.9}
      - {set: keeper.animator.talking, to: true}
      - {set: hero.animator.listening, to: true}
      - {set: keeper.marker.visible, to: false}
      - {set: quest.panel.visible, to: false}
      - {set: controls.hints.visible, to: false}
  - {on: dialogue_line, tag: conversation, do: {speak: keeper}}
  - on: dialogue_ended
    tag: conversation
    do:
      - {show: camera, seconds: 0.9}
      - {set: keeper.animator.talking, to: false}
      - {set: hero.animator.listening, to: false}
      - {set: quest.panel.visible, to: true}
      - {set: controls.hints.visible, to: true}
  - {on: flame_given, from: any, do: [{set: hero.hero.flame, to: 1}, {burst: 30, entity: hero/sparks}]}
  - {on: points, from: any, do: {trigger: point, entity: keeper}}
  - on: dialogue_ended
    from: keeper/errand
    do:
      - {set: keeper/errand.prompt.visible, to: false}
      - {set: keeper/reminder.prompt.visible, to: true}
      - {emit: set_out}

  # The beacons
  - {on: lit, tag: beacon, do: {tween: sky.weather.stage, by: 0.2, seconds: 4}}
  - {on: reached_for, tag: beacon, do: [{set: controls.hints.visible, to: false}, {set: quest.panel.visible, to: false}]}
  - {on: admired, tag: beacon, do: [{set: controls.hints.visible, to: true}, {set: quest.panel.visible, to: true}]}
  - {on: approached, from: mill_door, once: true, do: {set: in_the_mill.dialogue.visible, to: true}}
  - {on: cast_off, from: raft, once: true, do: {set: on_the_raft.dialogue.visible, to: true}}
  - {on: approached, from: gully, once: true, do: {set: in_the_gully.dialogue.visible, to: true}}
  - {on: lit, from: crag_beacon, after: 3, do: [{set: camera.follow.yaw, to: 0}, {set: camera.follow.pitch, to: 36}]}
  - {on: admired, from: crag_beacon, after: 1, do: {set: on_the_stack.dialogue.visible, to: true}}
  - {on: left, from: stack, do: {tween: camera.follow.pitch, to: 11, seconds: 2}}
  - {on: wading, from: hero, once: true, do: {set: in_the_lake.dialogue.visible, to: true}}
  - {on: climb_began, from: wall, once: true, do: {set: on_the_wall.dialogue.visible, to: true}}
  - {on: noticed, tag: wisp, once: true, do: {set: among_wisps.dialogue.visible, to: true}}
  - {on: flame_out, from: hero, do: {set: in_the_dark.dialogue.visible, to: true}}
  - {on: leaving, from: hero, do: {set: blackout.panel.visible, to: true}}
  - {on: returned, from: hero, do: {set: blackout.panel.visible, to: false}}

  # The ending
  - on: all_lit
    do:
      - {set: objective.text.text, to: Go back to the keeper}
      - {set: keeper.marker.visible, to: true}
      - {set: keeper/reminder.prompt.visible, to: false}
      - {set: keeper/thanks.prompt.visible, to: true}
  - on: dialogue_ended
    from: keeper/thanks
    do:
      - {set: keeper/thanks.prompt.visible, to: false}
      - {set: blackout.panel.visible, to: true}
      - {set: quest.panel.visible, to: false}
      - {set: controls.hints.visible, to: false}
      - {emit: lit, entity: square}
      - {set: square/sparks.particles.emitting, to: true}
  - on: dialogue_ended
    from: keeper/thanks
    after: 1
    do:
      - {set: sky.weather.stage, to: 2}
      - {set: square/fire.light.intensity, to: 42}
      - {set: square/fire.light.range, to: 34}
      - {gather: square, count: 200, prefabs: [child, shepherd, smith, grandmother, weaver, miller]}
      - {show: square/crane/view, seconds: 0.01}
      - {tween: square/crane.transform.rotation, to: [0, -75, 0], seconds: 30, repeat: back_and_forth}
      - {set: blackout.panel.visible, to: false}
      - {emit: game_won}
  - {on: game_won, after: 5, do: {set: ending.menu.visible, to: true}}
  - {on: menu_closed, from: ending, do: [{show: camera, seconds: 2}, {set: controls.hints.visible, to: true}]}
