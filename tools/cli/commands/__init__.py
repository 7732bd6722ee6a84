"""A module for each command, with `run(arguments)` returning the exit status."""
