"""People: a body, a face and clips from one `Build`."""
