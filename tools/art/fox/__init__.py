"""The fox."""
