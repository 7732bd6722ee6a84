"""The windowed loop, and pictures drawn with no window."""
