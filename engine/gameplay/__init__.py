"""Game logic without Python: tags, and wiring from events to actions."""
