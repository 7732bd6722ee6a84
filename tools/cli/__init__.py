"""The `fellwalk` command."""
