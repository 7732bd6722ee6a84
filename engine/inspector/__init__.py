"""The F1 panels. What to show is gathered here without imgui; `panels/` draws it."""
