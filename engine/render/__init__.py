"""Drawing with OpenGL 3.3: a list of passes over a read-only description of the frame."""
