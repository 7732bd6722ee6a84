"""Game logic without Python: wiring from events to actions."""
