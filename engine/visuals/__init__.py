"""What things look like, as plain data: models, shapes, materials, lights and render settings."""
