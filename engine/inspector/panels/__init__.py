"""Everything that calls imgui: the windows, and a backend on the engine's own events and GL objects."""
