# yaml-language-server: $schema=../../schemas/graph.schema.json
# One clip, cut from a longer one, with an event.
version: 1
clips:
  greeting: {clip: wave, range: [0.2, 1.8], events: {waved: 0.8}}
root: {clip: greeting, speed: 1.2}
