"""YAML to typed, validated config that remembers where each value was written."""
