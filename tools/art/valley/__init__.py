"""The sample game's level: its plan, its ground, and the maps that paint and plant it."""
