"""The machine: windows, GL contexts and input devices, through pygame."""
