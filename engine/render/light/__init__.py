"""The sky, the sun and its shadows, and point lights."""
