"""`fellwalk view`: a model on a turntable, as an ordinary scene with a plugin of its own."""
