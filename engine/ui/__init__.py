"""The HUD, dialogue and menus, as plain data that says what to show."""
