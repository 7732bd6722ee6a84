"""`fellwalk export`: a game as a folder that runs with no Python."""
