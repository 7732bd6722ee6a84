"""The world: entities, the fixed tick, events, transforms and input."""
