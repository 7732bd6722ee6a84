"""Sound, as plain data that says what to play."""
