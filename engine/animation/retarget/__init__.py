"""Moving a clip from one skeleton to another, once, at load time."""
