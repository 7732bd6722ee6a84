"""The editor's panels, in imgui."""
