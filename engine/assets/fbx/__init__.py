"""The reader of FBX 7, binary and ASCII."""
