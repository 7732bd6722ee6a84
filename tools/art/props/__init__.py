"""Things that stand in the valley. Each has its origin on the ground, faces +Z, and reaches a little below."""
